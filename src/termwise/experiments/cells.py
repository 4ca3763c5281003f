"""One small number per document as a single cell, which keeps the summary files small."""

import numpy as np

_MISSING, _RIGHT = "?", "."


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


def encode_answers(predicted: np.ndarray, tested: np.ndarray, truth: np.ndarray) -> dict[str, str]:
    """A dot for each right answer compresses well, and pairs methods without the labels.

    A set of labels is their indices, each after a plus sign. The empty one is a lone plus.
    """
    labels, marks = _spelt(truth), np.full(len(truth), _MISSING, object)
    own = _spelt(predicted)
    marks[tested] = np.where(own == labels[tested], _RIGHT, own)
    return {"predicted": " ".join(marks), "label": " ".join(labels)}


def _spelt(answers: np.ndarray) -> np.ndarray:
    if answers.ndim == 1:
        return answers.astype(str)
    return np.array(["+" + "+".join(map(str, np.flatnonzero(own))) for own in answers])


def decode_answers(label: str, *predicted: str) -> list[np.ndarray]:
    """The truth, then each method's answers, for the documents that all of them answered."""
    cells = np.array([own.split() for own in (label, *predicted)])
    cells = np.where(cells == _RIGHT, cells[0], cells)[:, (cells != _MISSING).all(axis=0)]
    if "+" not in label:
        return list(cells.astype(np.intp))
    kinds, places = np.unique(cells, return_inverse=True)
    members = [list(map(int, filter(None, kind.split("+")))) for kind in kinds]
    sets = np.zeros((len(kinds), max(max(own, default=0) for own in members) + 1), bool)
    for row, own in enumerate(members):
        sets[row, own] = True
    return list(sets[places.reshape(cells.shape)])
