"""A value for each document as a single cell, which keeps the table of predictions small."""

import numpy as np

MISSING, RIGHT = "?", "."


def encode(values: np.ndarray, positions: np.ndarray | None = None, size: int = 0) -> str:
    """With `positions`, the rest of the `size` documents have no value."""
    texts = np.asarray(values, np.int64).astype(str)
    if positions is None:
        return " ".join(texts)
    cells = np.full(size, MISSING, object)
    cells[positions] = texts
    return " ".join(cells)


def encode_scores(values: np.ndarray) -> str:
    """Return the cell that holds a score between 0 and 1 for each query."""
    return " ".join(f"{value:g}" for value in values.round(5))


def decode(cell: object) -> np.ndarray:
    """Floats, with NaN for a document without a value."""
    return np.array(str(cell).replace(MISSING, "nan").split(), float)


def encode_answers(predicted: np.ndarray, tested: np.ndarray, truth: np.ndarray) -> dict[str, str]:
    """A dot for each right answer compresses well, and pairs methods without the labels.

    A set of labels is their indices, each after a plus sign. The empty one is a lone plus.
    """
    labels, marks = _spelt(truth), np.full(len(truth), MISSING, object)
    answers = _spelt(predicted)
    marks[tested] = np.where(answers == labels[tested], RIGHT, answers)
    return {"predicted": " ".join(marks), "label": " ".join(labels)}


def are_right(predicted: str) -> np.ndarray:
    """Return 1 for each right answer, 0 for a wrong one and NaN for a document without any."""
    marks = np.array(predicted.split())
    return np.where(marks == MISSING, np.nan, marks == RIGHT)


def _spelt(answers: np.ndarray) -> np.ndarray:
    if answers.ndim == 1:
        return answers.astype(str)
    return np.array(["+" + "+".join(map(str, np.flatnonzero(own))) for own in answers])


def decode_answers(label: str, *predicted: str) -> list[np.ndarray]:
    """The truth, then each method's answers, for the documents that all of them answered."""
    cells = np.array([own.split() for own in (label, *predicted)])
    cells = np.where(cells == RIGHT, cells[0], cells)[:, (cells != MISSING).all(axis=0)]
    if "+" not in label:
        return list(cells.astype(np.intp))
    kinds, places = np.unique(cells, return_inverse=True)
    members = [list(map(int, filter(None, kind.split("+")))) for kind in kinds]
    sets = np.zeros((len(kinds), max(max(own, default=0) for own in members) + 1), bool)
    for row, own in enumerate(members):
        sets[row, own] = True
    return list(sets[places.reshape(cells.shape)])
