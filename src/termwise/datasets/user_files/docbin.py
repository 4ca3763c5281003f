"""spaCy's training files, `.spacy`, read without spaCy."""

import zlib
from itertools import pairwise

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.grid import Grid
from termwise.datasets.user_files.records import Fields, fields_of, records_grid
from termwise.datasets.user_files.source import Source


def docbin_grid(source: Source) -> Grid:
    """Return a row for each document of a DocBin, with its text and its categories."""
    import msgpack

    try:
        content = zlib.decompressobj().decompress(source.start(-1), limits.WHOLE_BYTES + 1)
        limits.check_whole(source.name, len(content))
        records = _records(msgpack.unpackb(content, strict_map_key=False))
    except InputError:
        raise
    except (zlib.error, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{source.name}: a damaged spaCy file, or none ({error!r})") from error
    return records_grid(source.name, "spaCy's DocBin", lambda: enumerate(records, 1), "document")


def _records(stored: dict) -> list[Fields]:
    """Return each document's fields. The unpacked file has all documents' tokens end to end."""
    import numpy as np

    from termwise.text.spacy_strings import SYMBOL_OF_KEY, words_by_key

    word_of_key = words_by_key(stored["strings"]) | SYMBOL_OF_KEY
    # A row of attributes for each token, of which the first is its spelling.
    keys = np.frombuffer(stored["tokens"], "<u8")[:: len(stored["attrs"])].tolist()
    tokens = [
        word_of_key[key] + (" " if has_space else "")
        for key, has_space in zip(keys, stored["spaces"], strict=True)
    ]
    ends = np.frombuffer(stored["lengths"], "<i4").cumsum().tolist()
    return [
        fields_of({"text": "".join(tokens[start:end]), "cats": cats})
        for (start, end), cats in zip(pairwise([0, *ends]), stored["cats"], strict=True)
    ]
