"""A trained wordsum model: a table of weights, looked up and added."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from termwise.algorithms.wordsum.features import Features, Reading
from termwise.core.sparse_rows import gather
from termwise.text.columns import Columns


@dataclass(frozen=True, eq=False)
class WeightTable:
    """`weights` has a row for each word, then each pair, then each piece, times its `scales`.

    It has one column per class, or a single one for the second of two. A listed word's row
    already holds its pieces' weights, so pieces serve unlisted words alone.
    """

    words: Sequence[str]
    pairs: np.ndarray
    pieces: Sequence[str]
    weights: np.ndarray
    intercept: np.ndarray
    scales: np.ndarray | None = None
    reading: Reading = field(default_factory=Reading)

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.words, self.pairs)

    @cached_property
    def _row_of_piece(self) -> dict[str, int]:
        first = len(self.words) + len(self.pairs)
        return dict(zip(self.pieces, range(first, first + len(self.pieces)), strict=True))

    def rows(self, wanted: np.ndarray | slice) -> np.ndarray:
        weights = self.weights[wanted].astype(np.float64)
        return weights if self.scales is None else weights * self.scales[wanted, None]

    def look_up(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """Return each feature's weights by class, zero if unknown, and whether it is listed."""
        words = features.words
        rows = self._columns.find(words, features.pairs)
        found = np.zeros((len(rows), self.weights.shape[1]))
        found[rows >= 0] = self.rows(rows[rows >= 0])
        if len(unlisted := np.flatnonzero(rows[: len(words)] < 0)):
            found[unlisted] = self._from_pieces([words[index] for index in unlisted.tolist()])
        return per_class(found), rows >= 0

    def margins(self, features: Features) -> np.ndarray:
        """Return texts × classes."""
        return features.matrix @ self.look_up(features)[0] + self.intercept

    def _from_pieces(self, words: Sequence[str]) -> np.ndarray:
        row_of, pieces_of = self._row_of_piece, self.reading.pieces_of
        found = [[row_of[piece] for piece in pieces_of(word) if piece in row_of] for word in words]
        used, places = np.unique(
            np.array([r for own in found for r in own], int), return_inverse=True
        )
        owners = np.repeat(np.arange(len(words)), list(map(len, found)))
        return gather(np.ones(len(owners)), owners, places, (len(words), len(used))) @ self.rows(
            used
        )


def per_class(outputs: np.ndarray) -> np.ndarray:
    """A single output speaks for the second class as much as against the first."""
    return outputs * np.array([-0.5, 0.5], np.float32) if outputs.shape[-1] == 1 else outputs


def sigmoid(margins: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -margins))
