"""Read the static vectors of a spaCy model folder without importing spaCy."""

import json
from collections.abc import Container
from pathlib import Path

import msgpack
import numpy as np

from termwise.algorithms.embeddings.store import Embedding, require_finite
from termwise.core.errors import InputError
from termwise.core.files import reading
from termwise.text.spacy_strings import SYMBOL_OF_KEY, words_by_key

_KIND = "spaCy vocabulary"


def read_spacy_folder(folder: Path, wanted: Container[str] | None) -> Embedding:
    """Return the model's vectors of the `wanted` words, or of all if that is None.

    Words come in the order of their rows. Words that share a row each get a copy of it.
    """
    vocab = _find_vocab(folder)
    _require_word_table(vocab)
    with reading(vocab / "vectors", _KIND):
        table = np.lib.format.open_memmap(vocab / "vectors", mode="r")
    if table.ndim != 2 or not table.size:
        raise InputError(f"{folder}: this spaCy model has no word vectors (no `_sm` model does)")
    if table.dtype.kind != "f":
        raise InputError(f"{vocab / 'vectors'}: holds {table.dtype}, not floating-point numbers")
    row_of_key = _read_rows(vocab / "key2row", len(table))
    with reading(vocab / "strings.json", _KIND):
        strings = json.loads((vocab / "strings.json").read_bytes())
        word_of_key = words_by_key(word for word in strings if wanted is None or word in wanted)
    # spaCy's own symbols have fixed keys, where other words have their hash.
    word_of_key |= {
        key: word for key, word in SYMBOL_OF_KEY.items() if wanted is None or word in wanted
    }
    keys = sorted((key for key in row_of_key if key in word_of_key), key=row_of_key.__getitem__)
    if wanted is None and not keys:
        raise InputError(f"{vocab}: no string of strings.json has a row in key2row")
    with np.errstate(over="ignore", invalid="ignore"):
        vectors = np.asarray(table[[row_of_key[key] for key in keys]], dtype=np.float32)
    embedding = Embedding([word_of_key[key] for key in keys], vectors)
    require_finite(vocab / "vectors", embedding)
    return embedding


def _find_vocab(folder: Path) -> Path:
    """Return the `vocab` folder, given that, its model, or the package folder around it."""
    for pattern in ("key2row", "vocab/key2row", "*/vocab/key2row"):
        matches = sorted(folder.glob(pattern))
        if len(matches) == 1:
            return matches[0].parent
        if matches:
            names = ", ".join(path.parents[1].name for path in matches)
            raise InputError(f"{folder}: holds several spaCy models ({names}); name one")
    raise InputError(f"{folder}: a folder, but not a spaCy model: it has no vocab/key2row")


def _require_word_table(vocab: Path) -> None:
    """Refuse a model whose vectors belong to subwords, as floret's do."""
    path = vocab / "vectors.cfg"
    if path.exists():
        with reading(path, _KIND):
            mode = dict(json.loads(path.read_bytes())).get("mode", "default")
        if mode != "default":
            raise InputError(f"{path}: {mode} vectors belong to subwords, not to a list of words")


def _read_rows(path: Path, n_rows: int) -> dict[int, int]:
    """Return the checked map from each word's key to its row of a table with `n_rows` rows."""
    with reading(path, _KIND):
        row_of_key = msgpack.unpackb(path.read_bytes(), strict_map_key=False)
    if not isinstance(row_of_key, dict):
        raise InputError(f"{path}: expected a map from keys to rows")
    for key, row in row_of_key.items():
        if type(row) is not int or not 0 <= row < n_rows:
            raise InputError(f"{path}: key {key} names row {row}, but there are {n_rows} vectors")
    return row_of_key
