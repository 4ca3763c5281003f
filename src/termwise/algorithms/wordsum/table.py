"""A trained wordsum model: a table of weights, looked up and added."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from scipy import sparse

from termwise.algorithms.wordsum.features import Features, pair_keys, piece_counts


class WeightTable:
    """`weights` has a row for each word, then each pair, then each piece.

    It has one column per class, or a single one for the second of two. A listed word's row
    already holds its pieces' weights, so pieces serve unlisted words alone.
    """

    def __init__(
        self,
        words: Sequence[str],
        pairs: np.ndarray,
        pieces: Sequence[str],
        weights: np.ndarray,
        intercept: np.ndarray,
    ) -> None:
        self.words, self.pairs, self.pieces = words, pairs, pieces
        self.weights, self.intercept = weights, intercept
        self._row_of = {word: row for row, word in enumerate(words)}
        self._piece_of = {piece: index for index, piece in enumerate(pieces)}
        # The last key matches no pair, and gives every search a place to end.
        self._keys = np.append(pair_keys(*pairs.T), np.iinfo(np.int64).max)

    def look_up(self, features: Features) -> np.ndarray:
        """Weights for each column of `features.matrix` and each class; zero if unknown."""
        words = features.words
        rows = np.fromiter(map(self._row_of.get, words, repeat(-1)), np.int64, len(words))
        keys = pair_keys(*rows[features.pairs.T])
        places = np.searchsorted(self._keys, keys)
        rows = np.append(rows, np.where(self._keys[places] == keys, len(self.words) + places, -1))
        found = np.zeros((len(rows), self.weights.shape[1]), np.float32)
        found[rows >= 0] = self.weights[rows[rows >= 0]]
        unlisted = np.flatnonzero(rows[: len(words)] < 0)
        found[unlisted] = self._from_pieces([words[index] for index in unlisted.tolist()])
        return per_class(found)

    def margins(self, features: Features, found: np.ndarray | None = None) -> np.ndarray:
        """Texts × classes, whose softmax is the probabilities. `found` is `look_up`'s answer."""
        found = self.look_up(features) if found is None else found
        return features.matrix @ found + self.intercept

    def _from_pieces(self, words: Sequence[str]) -> np.ndarray:
        counts = piece_counts(words, self._piece_of.get, len(self.pieces))
        used = self.weights[len(self.words) + len(self.pairs) + counts.indices]
        entries = counts.data, np.arange(counts.nnz), counts.indptr
        return sparse.csr_matrix(entries, shape=(len(words), counts.nnz)) @ used.astype(np.float32)


def per_class(outputs: np.ndarray) -> np.ndarray:
    """A single output speaks for the second class as much as against the first."""
    return outputs * np.array([-0.5, 0.5], np.float32) if outputs.shape[-1] == 1 else outputs


def word_evidence(features: Features, found: np.ndarray, ranked: np.ndarray) -> sparse.csr_matrix:
    """Texts × words: what each word adds to the lead of class `ranked[:, 0]` over `ranked[:, 1]`.

    A pair's part goes in halves to its two words.
    """
    X, words, pairs = features.matrix, len(features.words), len(features.pairs)
    winner, runner_up = np.repeat(ranked, np.diff(X.indptr), axis=0).T
    leads = X.data * (found[X.indices, winner] - found[X.indices, runner_up])
    halves = np.full(2 * pairs, 0.5), features.pairs.ravel(), np.arange(0, 2 * pairs + 1, 2)
    shares = sparse.vstack([sparse.identity(words), sparse.csr_matrix(halves, (pairs, words))])
    return sparse.csr_matrix((leads, X.indices, X.indptr), shape=X.shape) @ shares.tocsr()
