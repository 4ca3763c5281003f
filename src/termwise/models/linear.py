"""BOW, LSA and eLSA all predict with one weight per term and class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from termwise.algorithms.wordsum.table import per_class


@dataclass(frozen=True, eq=False)
class LinearClassifier:
    """The probabilities are the softmax of `X @ coef + intercept`."""

    coef: np.ndarray  # terms × classes
    intercept: np.ndarray

    @classmethod
    def from_outputs(cls, coef: np.ndarray, intercept: np.ndarray, scale: float = 1.0) -> Self:
        """From one output per class, or from a single one for the second of two classes."""
        coef, intercept = per_class(coef), per_class(intercept)
        return cls(
            np.ascontiguousarray(scale * coef, np.float32), (scale * intercept).astype(np.float32)
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], terms: int, classes: int) -> Self:
        coef, intercept = arrays["coef"], arrays["intercept"]
        if coef.shape != (terms, classes) or intercept.shape != (classes,):
            raise ValueError("the coefficients do not match the terms and classes")
        return cls(coef, intercept)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"coef": self.coef, "intercept": self.intercept}

    def margins(self, X: sparse.csr_matrix) -> np.ndarray:
        # In float32, or SciPy would convert all coefficients for every batch.
        return (X.astype(np.float32) @ self.coef + self.intercept).astype(np.float64)

    def probabilities(self, X: sparse.csr_matrix) -> np.ndarray:
        return softmax(self.margins(X), axis=1)

    def evidence(self, X: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """What each word adds to the winner's lead over the runner-up."""
        probabilities = self.probabilities(X)
        ranked = np.argsort(-probabilities, axis=1, kind="stable")[:, :2]
        winner, runner_up = np.repeat(ranked, np.diff(X.indptr), axis=0).T
        lead = self.coef[X.indices, winner] - self.coef[X.indices, runner_up]
        return probabilities, X.data * lead
