"""What a model asks of its method when it predicts, and when it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Scored:
    probabilities: np.ndarray  # texts × classes
    known: np.ndarray  # for each text: has the model a weight for any of it?
    words: Sequence[str]
    evidence: sparse.csr_matrix | None  # texts × words: how far each speaks for the winner


class Scorer(Protocol):
    @property
    def terms(self) -> Sequence[str]: ...

    def score(self, texts: Sequence[list[str]], explain: bool) -> Scored:
        """Each text is a list of words."""

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Its entries of a model file's header, and its arrays."""
