"""One small number per document as a single cell, which keeps the summary files small."""

import numpy as np

_MISSING = "?"


def encode(values: np.ndarray, positions: np.ndarray | None = None, size: int = 0) -> str:
    """With `positions`, the rest of the `size` documents have no value."""
    texts = np.asarray(values, np.int64).astype(str)
    if positions is None:
        return " ".join(texts)
    cells = np.full(size, _MISSING, object)
    cells[positions] = texts
    return " ".join(cells)


def decode(cell: object) -> np.ndarray:
    """Floats, with NaN for a document without a value."""
    return np.array(str(cell).replace(_MISSING, "nan").split(), float)
