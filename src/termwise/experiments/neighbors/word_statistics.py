"""What an embedding knows about words: analogies, rated pairs, and the spread of its cosines."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.analogies import Question, best_answers
from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.embeddings.word_similarity import (
    RATING_FILES,
    rank_correlation,
    rated_pairs,
)
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.experiments.cells import encode
from termwise.experiments.results import Results

ANTONYMS = (("good", "bad"), ("happy", "sad"), ("love", "hate"))

_SAMPLED_WORDS = 5000
# Bins of 0.02, whose edges avoid the multiples of 0.002 that one-bit cosines take.
_EDGES = np.linspace(-1.011, 1.009, 102)


def word_statistics(embedding: Embedding, questions: Sequence[Question], seed: int) -> Results:
    """Return the embedding's scores on analogies and rated pairs, and statistics of its cosines."""
    results = Results()
    units = unit_rows(embedding.vectors)
    add_analogies(results, embedding.words, units, questions)
    add_word_similarity(results, embedding.words, units)
    _add_cosines(results, units, seed)
    row_of = {word: row for row, word in enumerate(embedding.words)}
    for word, antonym in ANTONYMS:
        if word in row_of and antonym in row_of:
            cosines = units @ units[row_of[word]]
            cosine = cosines[row_of[antonym]]
            # The word itself is among the nearer ones, so the nearest other word has rank 1.
            rank = np.sum(cosines > cosine)
            results.add("antonyms", word=word, other_word=antonym, cosine=cosine, rank=rank)
    return results


def add_analogies(
    results: Results,
    words: Sequence[str],
    units: np.ndarray | sparse.csr_array,
    questions: Sequence[Question],
    **columns: str,
) -> None:
    """Note each answer as right, wrong or skipped, so that embeddings can be compared in pairs.

    `units` has a vector of length 1 for each of the `words`.
    """
    row_of = {word: row for row, word in enumerate(words)}
    # A question is its section's name, three words, and the answer.
    rows = np.array(
        [[row_of.get(word.lower(), -1) for word in question[1:]] for question in questions]
    )
    is_syntactic = np.array([question[0].startswith("gram") for question in questions])
    for kind, of_kind in (("semantic", rows[~is_syntactic]), ("syntactic", rows[is_syntactic])):
        answerable = np.flatnonzero((of_kind >= 0).all(axis=1))
        if len(answerable):
            is_right = best_answers(units, of_kind[answerable, :3]) == of_kind[answerable, 3]
            cell = encode(is_right, answerable, len(of_kind))
            results.add("analogies", **columns, kind=kind, right=cell)


def add_word_similarity(
    results: Results, words: Sequence[str], units: np.ndarray | sparse.csr_array, **columns: str
) -> None:
    """Note how well the cosines rank each set of pairs that people have rated."""
    for name in RATING_FILES:
        correlation, count = rank_correlation(words, units, rated_pairs(name))
        results.add("word_similarity", **columns, ratings=name, spearman=correlation, pairs=count)


def _add_cosines(results: Results, units: np.ndarray, seed: int) -> None:
    """Note the mean cosine of all pairs of words, and the spread of those of a sample."""
    count = len(units)
    total = units.sum(axis=0, dtype=np.float64)
    sample = units[np.random.default_rng(seed).permutation(count)[:_SAMPLED_WORDS]]
    cosines = (sample @ sample.T)[np.tri(len(sample), k=-1, dtype=bool)]
    quartiles = np.quantile(cosines, [0, 0.25, 0.5, 0.75, 1])
    results.add(
        "cosines",
        words=count,
        sampled_words=len(sample),
        dimensions=units.shape[1],
        # The squared sum holds every pair twice, and a 1 for each word with itself.
        mean=(total @ total - count) / (count * (count - 1)),
        std=cosines.std(dtype=np.float64),
        **dict(zip(("min", "q25", "median", "q75", "max"), quartiles, strict=True)),
    )
    shares = np.histogram(cosines, _EDGES)[0] / len(cosines)
    for low, high, share in zip(_EDGES[:-1], _EDGES[1:], shares, strict=True):
        results.add("cosine_histogram", low=low, high=high, share=share)
