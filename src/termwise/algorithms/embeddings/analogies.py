"""Accuracy on word analogies (a is to b as c is to d), by the multiplicative rule 3CosMul."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from termwise.core.errors import InputError

# The section, then a, b, c and d.
Question = tuple[str, str, str, str, str]

_EPSILON = np.float32(1e-6)
_SYNTACTIC_PREFIX = "gram"
_BLOCK_WORDS = 4096
_BLOCK_QUESTIONS = 32


class AnalogyAccuracy(NamedTuple):
    """Fractions of the answered questions; NaN for a kind of which none was answered."""

    semantic: float
    syntactic: float
    total: float
    answered: int


def parse_questions(text: str, name: str = "analogy questions") -> list[Question]:
    """Parse `: section` lines and lines of four words. `name` stands for the text in errors."""
    questions, section = [], None
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        if line.startswith(":"):
            section = line[1:].strip()
        elif words := line.split():
            if section is None:
                raise InputError(f"{name}, line {number}: expected ': section' first")
            if len(words) != 4:
                raise InputError(f"{name}, line {number}: expected 4 words, found {len(words)}")
            a, b, c, d = words
            questions.append((section, a, b, c, d))
    return questions


def analogy_accuracy(
    words: Sequence[str], vectors: Any, questions: Iterable[Question]
) -> AnalogyAccuracy:
    """Score dense or sparse row `vectors`, skipping questions with an unknown word.

    Case is ignored: of words that differ only in case, the first stands for all. A word with a
    zero vector counts as unknown. Of tied answers, the earliest word is given.
    """
    if vectors.shape[0] != len(words):
        raise InputError(f"{len(words)} words, but {vectors.shape[0]} vectors")
    vectors = sparse.csr_array(vectors) if sparse.issparse(vectors) else np.asarray(vectors)
    vectors = vectors.astype(np.float32, copy=False)
    norms = np.sqrt((vectors * vectors).sum(axis=1))
    if not np.isfinite(norms).all():
        raise InputError("vectors hold NaN or infinity")
    row_of: dict[str, int] = {}
    for row in np.flatnonzero(norms).tolist():
        row_of.setdefault(words[row].lower(), row)
    rows = np.array(list(row_of.values()), dtype=np.intp)
    index_of = {word: index for index, word in enumerate(row_of)}

    known = [q for q in questions if all(word.lower() in index_of for word in q[1:])]
    if not known:
        return AnalogyAccuracy(np.nan, np.nan, np.nan, 0)
    indices = np.array([[index_of[word.lower()] for word in q[1:]] for q in known])
    units = sparse.diags_array(1 / norms[rows]) @ vectors[rows]
    right = best_answers(units, indices[:, :3]) == indices[:, 3]
    syntactic = np.array([q[0].startswith(_SYNTACTIC_PREFIX) for q in known])
    return AnalogyAccuracy(
        _mean(right[~syntactic]), _mean(right[syntactic]), _mean(right), len(known)
    )


def _mean(right: np.ndarray) -> float:
    return float(right.mean()) if right.size else np.nan


def best_answers(units: Any, asked: np.ndarray) -> np.ndarray:
    """For each row (a, b, c) of `asked`, the best other row of the unit vectors, or -1."""
    distinct, slots = np.unique(asked, return_inverse=True)
    slots = slots.reshape(asked.shape)
    asked_units = units[distinct]
    best_scores = np.full(len(asked), -np.inf, np.float32)
    answers = np.full(len(asked), -1)
    for start in range(0, units.shape[0], _BLOCK_WORDS):
        cosines = asked_units @ units[start : start + _BLOCK_WORDS].T
        closeness = (1 + (cosines.toarray() if sparse.issparse(cosines) else cosines)) / 2
        inverse = 1 / (closeness + _EPSILON)
        for first in range(0, len(asked), _BLOCK_QUESTIONS):
            block = slice(first, first + _BLOCK_QUESTIONS)
            a, b, c = slots[block].T
            scores = closeness[b]
            scores *= closeness[c]
            scores *= inverse[a]
            columns = asked[block] - start
            inside = (columns >= 0) & (columns < scores.shape[1])
            scores[inside.nonzero()[0], columns[inside]] = -np.inf
            winners = scores.argmax(axis=1)
            top = scores[np.arange(len(scores)), winners]
            better = top > best_scores[block]
            best_scores[block][better] = top[better]
            answers[block][better] = start + winners[better]
    return answers
