"""From texts to their weighted bags of words."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from termwise.algorithms.weighting.schemes import SCHEMES, Weighting
from termwise.core.errors import InputError
from termwise.core.sparse_rows import RowMatrix
from termwise.models.scorer import Stored
from termwise.models.stored import ModelContent
from termwise.text.columns import AnyColumns
from termwise.text.corpus import Texts

_RANGES = {"mean_length": (1e-12, 1e12), "slope": (0, 1), "k1": (0, 1e6)}
_SETTINGS = ("scheme", *_RANGES, "normalize")


@dataclass(frozen=True, eq=False)
class Bag:
    """A model's words, and the weighting that turns their counts into a text's row."""

    columns: AnyColumns
    weighting: Weighting

    def weigh(self, texts: Texts) -> RowMatrix:
        """Return the weighted texts × columns matrix."""
        return self.weighting.weigh(self.columns.gathered(texts))

    def knows(self, texts: Texts) -> np.ndarray:
        """Return for each text whether one of its words has a weight."""
        columns = self.columns.find(texts.terms)
        has_weight = columns >= 0
        has_weight[has_weight] = self.weighting.weights[columns[has_weight]] != 0
        return texts.has_word(has_weight)

    def in_hash_order(self) -> tuple["Bag", np.ndarray]:
        """Return the bag without its words' spelling and order, and where each column was."""
        columns, order = self.columns.in_hash_order()
        return Bag(columns, replace(self.weighting, weights=self.weighting.weights[order])), order

    def stored(self) -> Stored:
        """Return the bag's entries of a model file's header, and its arrays."""
        settings = {name: getattr(self.weighting, name) for name in _SETTINGS}
        arrays = {"columns": self.columns.hashes, "term_weights": self.weighting.weights}
        return {"weighting": settings, "pairs": self.columns.has_pairs}, arrays

    @classmethod
    def from_stored(cls, content: ModelContent) -> Self:
        """Return the bag that a model file holds. A fault is a ValueError."""
        settings = {name: content.header["weighting"][name] for name in _SETTINGS}
        # By name alone: a model file never makes termwise run the code at an address.
        if settings["scheme"] not in SCHEMES:
            raise InputError(
                f"needs {settings['scheme']!r}, which this termwise lacks. Upgrade it."
            )
        for name, (least, most) in _RANGES.items():
            if not least <= settings[name] <= most:
                raise ValueError(f"the weighting's {name} is {settings[name]}")
        columns = content.columns("columns", bool(content.header["pairs"]))
        weights = content.numbers("term_weights", len(columns)).astype(float)
        return cls(columns, Weighting(weights=weights, **settings))
