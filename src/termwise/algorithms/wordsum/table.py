"""A trained wordsum model: a table of weights, looked up and added."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from termwise.algorithms.wordsum.features import Features, Reading
from termwise.core.sparse_rows import gather
from termwise.text.columns import HashedColumns


@dataclass(frozen=True, eq=False)
class WeightTable:
    """`weights` has a row for each word or pair, then for each piece, times its `scales`.

    It has one column per class, or a single one for the second of two. A listed word's row
    already holds its pieces' weights, so pieces serve unlisted words alone.
    """

    listed: HashedColumns  # the words and pairs
    pieces: HashedColumns
    weights: np.ndarray
    intercept: np.ndarray
    scales: np.ndarray | None = None
    reading: Reading = field(default_factory=Reading)

    def in_hash_order(self) -> Self:
        """Return the same table, with rows whose order tells nothing of the training texts."""
        listed, listed_rows = self.listed.in_hash_order()
        pieces, piece_rows = self.pieces.in_hash_order()
        rows = np.append(listed_rows, len(listed) + piece_rows)
        scales = None if self.scales is None else self.scales[rows]
        return replace(
            self, listed=listed, pieces=pieces, weights=self.weights[rows], scales=scales
        )

    def rows(self, wanted: np.ndarray | slice) -> np.ndarray:
        weights = self.weights[wanted].astype(np.float64)
        return weights if self.scales is None else weights * self.scales[wanted, None]

    def look_up(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """Return each feature's weights by class, zero if unknown, and whether it is listed."""
        words = features.words
        rows = self.listed.find(words, features.pairs)
        found = np.zeros((len(rows), self.weights.shape[1]))
        found[rows >= 0] = self.rows(rows[rows >= 0])
        if len(unlisted := np.flatnonzero(rows[: len(words)] < 0)):
            found[unlisted] = self._from_pieces([words[index] for index in unlisted.tolist()])
        return per_class(found), rows >= 0

    def margins(self, features: Features) -> np.ndarray:
        """Return texts × classes."""
        return features.matrix @ self.look_up(features)[0] + self.intercept

    def _from_pieces(self, words: Sequence[str]) -> np.ndarray:
        """Return the summed weights of each word's pieces."""
        hashes, owners = self.reading.piece_hashes(words)
        numbers = self.pieces.find_hashes(hashes)
        owners = owners[numbers >= 0]
        used, places = np.unique(numbers[numbers >= 0], return_inverse=True)
        counts = gather(np.ones(len(owners)), owners, places, (len(words), len(used)))
        return counts @ self.rows(len(self.listed) + used)


def per_class(outputs: np.ndarray) -> np.ndarray:
    """A single output speaks for the second class as much as against the first."""
    return outputs * np.array([-0.5, 0.5], np.float32) if outputs.shape[-1] == 1 else outputs


def sigmoid(margins: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -margins))
