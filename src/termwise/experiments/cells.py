"""A value for each document as a single cell, which keeps the table of predictions small."""

import numpy as np

MISSING = "?"
RIGHT = "."


def encode(values: np.ndarray, positions: np.ndarray | None = None, size: int = 0) -> str:
    """Return the cell that holds a whole number for each document.

    With `positions`, the values are those documents', and the rest of the `size` have none.
    """
    texts = np.asarray(values, np.int64).astype(str)
    if positions is None:
        return " ".join(texts)
    marks = np.full(size, MISSING, object)
    marks[positions] = texts
    return " ".join(marks)


def encode_scores(values: np.ndarray) -> str:
    """Return the cell that holds a score between 0 and 1 for each query."""
    return " ".join(f"{value:g}" for value in values.round(5))


def decode(cell: object) -> np.ndarray:
    """Return the cell's value for each document as a float, with NaN where it has none."""
    return np.array(str(cell).replace(MISSING, "nan").split(), float)


def encode_answers(predicted: np.ndarray, tested: np.ndarray, truth: np.ndarray) -> dict[str, str]:
    """Return the cells `predicted` and `label`, which have a mark for each document of `truth`.

    `predicted` holds the answers for the documents at the positions `tested`. A right answer
    becomes a dot, which compresses well, and lets two methods be paired without the labels.
    """
    labels = _as_marks(truth)
    answers = _as_marks(predicted)
    marks = np.full(len(truth), MISSING, object)
    marks[tested] = np.where(answers == labels[tested], RIGHT, answers)
    return {"predicted": " ".join(marks), "label": " ".join(labels)}


def are_right(predicted: str) -> np.ndarray:
    """Return 1 for each right answer, 0 for a wrong one and NaN for a document without any."""
    marks = np.array(predicted.split())
    return np.where(marks == MISSING, np.nan, marks == RIGHT)


def _as_marks(answers: np.ndarray) -> np.ndarray:
    """Return a string for each class index, or for each row of a documents × labels mask.

    A set of labels is their indices, each after a plus sign. The empty set is a lone plus.
    """
    if answers.ndim == 1:
        return answers.astype(str)
    return np.array(["+" + "+".join(map(str, np.flatnonzero(mask))) for mask in answers])


def decode_answers(label: str, *predicted: str) -> list[np.ndarray]:
    """Return the truth, then each method's answers, for the documents that all of them answered.

    Each array holds class indices or, with several labels a text, is a documents × labels mask.
    """
    marks = np.array([cell.split() for cell in (label, *predicted)])
    is_answered = (marks != MISSING).all(axis=0)
    marks = np.where(marks == RIGHT, marks[0], marks)[:, is_answered]
    if "+" not in label:
        return list(marks.astype(np.intp))
    distinct_marks, places = np.unique(marks, return_inverse=True)
    label_sets = [list(map(int, filter(None, mark.split("+")))) for mark in distinct_marks]
    label_count = max(max(labels, default=0) for labels in label_sets) + 1
    masks = np.zeros((len(label_sets), label_count), bool)
    for row, labels in enumerate(label_sets):
        masks[row, labels] = True
    return list(masks[places.reshape(marks.shape)])
