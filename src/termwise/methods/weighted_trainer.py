"""Train one of the papers' methods on weighted bags of words."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.weighting.schemes import Weighting, fit_weighting
from termwise.core.files import PathLike
from termwise.datasets.splits import Split
from termwise.methods.holdout import at_most
from termwise.methods.linear_methods import ELSA, LSA, BagOfWords
from termwise.methods.method import Fitted, Method, Part, Trial
from termwise.models.linear import LinearClassifier
from termwise.models.weighted_scorer import Classifier, WeightedScorer
from termwise.text.corpus import Corpus

_LINEAR: dict[str, Callable[[int, int], Method]] = {"bow": BagOfWords, "lsa": LSA, "elsa": ELSA}
_SCHEME = "log_smooth"
# Choosing takes many fits, so on large data it sees a sample.
_CHOOSING_ROWS = {"train": 20_000, "valid": 10_000}


class WeightedTrainer:
    def __init__(
        self, name: str, corpus: Corpus, vectors: PathLike | None, seed: int, threads: int
    ) -> None:
        self._corpus, self._counts, self._seed = corpus, corpus.counts(), seed
        self._method = _method(name, corpus, vectors, seed, threads)
        self._settings, self.trials = self._method.default, self._method.trials
        self.facts: dict[str, Any] = {}

    def choose(self, split: Split, bar: tqdm) -> Trial:
        labels = self._corpus.labels
        rows = [at_most(n, split[part], labels, self._seed) for part, n in _CHOOSING_ROWS.items()]
        trials = []
        for trial in self._method.search(*self._parts(*rows)[1]):
            trials.append(trial)
            bar.update()
        best = max(trials, key=lambda trial: (trial.accuracy, -trial.loss))
        self._settings = best.settings
        return best

    def fit(self, rows: np.ndarray) -> Fitted:
        weighting, (part,) = self._parts(rows)
        classifier = self._method.fit(part, self._settings)
        scorer = WeightedScorer(self._corpus.terms, weighting, classifier)
        return Fitted(scorer, self._settings, partial(_strengths, classifier, part))

    def _parts(self, *rows: np.ndarray) -> tuple[Weighting, list[Part]]:
        """Weighted as the first rows dictate. A term that those lack gets the weight zero."""
        counts, labels = self._counts, self._corpus.labels
        weighting = self._method.restrict(fit_weighting(_SCHEME, counts[rows[0]], normalize=True))
        return weighting, [Part(own, weighting.apply(counts[own]), labels[own]) for own in rows]


def _method(name: str, corpus: Corpus, vectors: PathLike | None, seed: int, threads: int) -> Method:
    if name in _LINEAR:
        return _LINEAR[name](seed, threads)
    from termwise.methods.neighbor_methods import Neighbors

    return Neighbors(name, corpus, vectors, seed, threads)


def _strengths(classifier: Classifier, part: Part) -> Iterator[np.ndarray]:
    """Per class, the words that favour it most; among equals, those that it uses more."""
    total = np.asarray(part.X.sum(axis=0)).ravel()
    mean_coef = classifier.coef.mean(axis=1) if isinstance(classifier, LinearClassifier) else None
    for label in range(part.y.max() + 1):
        inside = part.y == label
        own = np.asarray(part.X[inside].sum(axis=0)).ravel()
        if isinstance(classifier, LinearClassifier):
            yield (classifier.coef[:, label] - mean_coef) * np.sqrt(own)
        else:
            yield own / inside.sum() - (total - own) / (~inside).sum()
