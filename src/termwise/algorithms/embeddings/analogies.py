"""Accuracy on word analogies (a is to b as c is to d), by the multiplicative rule 3CosMul.

The rule answers with the word x that has the largest s(x, b) s(x, c) / s(x, a), where the closeness
s is (1 + cosine) / 2. It never answers a, b or c.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from termwise.core.arrays import Matrix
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
    """Return the questions of a text with `: section` lines and lines of four words.

    `name` stands for the text in error messages.
    """
    questions = []
    section = None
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
    words: Sequence[str], vectors: Matrix, questions: Iterable[Question]
) -> AnalogyAccuracy:
    """Return the shares of the questions that the words × dimensions `vectors` answer rightly.

    The vectors are dense or sparse. A question with an unknown word is skipped, and a word with a
    zero vector counts as unknown. Case is ignored: of words that differ only in case, the first
    stands for all. Of tied answers, the earliest word is given.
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

    answerable = [
        question for question in questions if all(word.lower() in index_of for word in question[1:])
    ]
    if not answerable:
        return AnalogyAccuracy(np.nan, np.nan, np.nan, 0)
    indices = np.array(
        [[index_of[word.lower()] for word in question[1:]] for question in answerable]
    )
    units = sparse.diags_array(1 / norms[rows]) @ vectors[rows]
    is_right = best_answers(units, indices[:, :3]) == indices[:, 3]
    is_syntactic = np.array([question[0].startswith(_SYNTACTIC_PREFIX) for question in answerable])
    return AnalogyAccuracy(
        _mean(is_right[~is_syntactic]),
        _mean(is_right[is_syntactic]),
        _mean(is_right),
        len(answerable),
    )


def _mean(is_right: np.ndarray) -> float:
    """Return the share of right answers, or NaN if there are no answers."""
    return float(is_right.mean()) if is_right.size else np.nan


def best_answers(units: Matrix, asked: np.ndarray) -> np.ndarray:
    """Return the row of `units` that best completes each analogy "a is to b as c is to ?".

    `units` is words × dimensions with rows of length 1, and `asked` is questions × 3: the rows of
    a, b and c. The answer is the other word x with the largest s(x, b) s(x, c) / s(x, a), where
    s = (1 + cosine) / 2. It is -1 if there is no other word.
    """
    # Questions share words, so each asked word's cosines are computed once.
    asked_words, places = np.unique(asked, return_inverse=True)
    places = places.reshape(asked.shape)
    asked_units = units[asked_words]
    best_scores = np.full(len(asked), -np.inf, np.float32)
    answers = np.full(len(asked), -1)
    for first_word in range(0, units.shape[0], _BLOCK_WORDS):
        cosines = asked_units @ units[first_word : first_word + _BLOCK_WORDS].T
        if sparse.issparse(cosines):
            cosines = cosines.toarray()
        closeness = (1 + cosines) / 2
        inverse_closeness = 1 / (closeness + _EPSILON)
        for first_question in range(0, len(asked), _BLOCK_QUESTIONS):
            block = slice(first_question, first_question + _BLOCK_QUESTIONS)
            a, b, c = places[block].T
            scores = closeness[b]
            scores *= closeness[c]
            scores *= inverse_closeness[a]
            # A question's own words cannot be its answer.
            columns = asked[block] - first_word
            is_in_block = (columns >= 0) & (columns < scores.shape[1])
            scores[is_in_block.nonzero()[0], columns[is_in_block]] = -np.inf
            winners = scores.argmax(axis=1)
            winning_scores = scores[np.arange(len(scores)), winners]
            is_better = winning_scores > best_scores[block]
            best_scores[block][is_better] = winning_scores[is_better]
            answers[block][is_better] = first_word + winners[is_better]
    return answers
