"""A trained wordsum model: a table of weights, looked up and added."""

from collections.abc import Sequence

import numpy as np

from termwise.algorithms.wordsum.features import Features, piece_columns
from termwise.core.sparse_rows import gather
from termwise.text.columns import Columns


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
        self._columns = Columns(words, pairs)
        self._piece_of = {piece: index for index, piece in enumerate(pieces)}

    def look_up(self, features: Features) -> np.ndarray:
        """Weights for each column of `features.matrix` and each class; zero if unknown."""
        words = features.words
        rows = self._columns.find(words, features.pairs)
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
        found, ends = piece_columns(words, self._piece_of.get)
        used = self.weights[len(self.words) + len(self.pairs) + found].astype(np.float32)
        rows, ones = (
            np.repeat(np.arange(len(words)), np.diff(ends)),
            np.ones(len(found), np.float32),
        )
        return gather(ones, rows, np.arange(len(found)), (len(words), len(found))) @ used


def per_class(outputs: np.ndarray) -> np.ndarray:
    """A single output speaks for the second class as much as against the first."""
    return outputs * np.array([-0.5, 0.5], np.float32) if outputs.shape[-1] == 1 else outputs
