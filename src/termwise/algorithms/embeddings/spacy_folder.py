"""Read the static vectors of a spaCy model folder without importing spaCy."""

import json
from collections.abc import Container
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from termwise.algorithms.embeddings.store import Embedding, require_finite
from termwise.core.errors import InputError
from termwise.core.files import reading
from termwise.text.spacy_strings import SYMBOL_OF_KEY, words_by_key

_KIND = "spaCy vocabulary"


def read_spacy_folder(folder: Path, wanted: Container[str] | None) -> Embedding:
    """Words come in the order of their rows. Words that share a row each get a copy of it."""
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
        word_of_key = words_by_key(s for s in strings if wanted is None or s in wanted)
    word_of_key |= {k: s for k, s in SYMBOL_OF_KEY.items() if wanted is None or s in wanted}
    keys = sorted((key for key in row_of_key if key in word_of_key), key=row_of_key.__getitem__)
    if wanted is None and not keys:
        raise InputError(f"{vocab}: no string of strings.json has a row in key2row")
    with np.errstate(over="ignore", invalid="ignore"):
        vectors = np.asarray(table[[row_of_key[key] for key in keys]], dtype=np.float32)
    embedding = Embedding([word_of_key[key] for key in keys], vectors)
    require_finite(vocab / "vectors", embedding)
    return embedding


def _find_vocab(folder: Path) -> Path:
    """Accept the model, its `vocab` folder, or the package folder around the model."""
    for pattern in ("key2row", "vocab/key2row", "*/vocab/key2row"):
        found = sorted(folder.glob(pattern))
        if len(found) == 1:
            return found[0].parent
        if found:
            names = ", ".join(path.parents[1].name for path in found)
            raise InputError(f"{folder}: holds several spaCy models ({names}); name one")
    raise InputError(f"{folder}: a folder, but not a spaCy model: it has no vocab/key2row")


def _require_word_table(vocab: Path) -> None:
    path = vocab / "vectors.cfg"
    if path.exists():
        with reading(path, _KIND):
            mode = dict(json.loads(path.read_bytes())).get("mode", "default")
        if mode != "default":
            raise InputError(f"{path}: {mode} vectors belong to subwords, not to a list of words")


def _read_rows(path: Path, rows: int) -> dict[int, int]:
    with reading(path, _KIND):
        row_of_key: Any = msgpack.unpackb(path.read_bytes(), strict_map_key=False)
    if not isinstance(row_of_key, dict):
        raise InputError(f"{path}: expected a map from keys to rows")
    for key, row in row_of_key.items():
        if type(row) is not int or not 0 <= row < rows:
            raise InputError(f"{path}: key {key} names row {row}, but there are {rows} vectors")
    return row_of_key
