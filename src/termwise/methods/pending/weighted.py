"""The weighted matrix that every latent contender starts from."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from termwise.algorithms.logistic import predict_classes
from termwise.algorithms.weighting.schemes import Weighting, fit_weighting
from termwise.methods.pending.contender import Predictor
from termwise.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Weighted:
    """Unit tf-idf rows over the terms that occur in the training documents."""

    M: sparse.csr_matrix
    labels: np.ndarray
    terms: np.ndarray
    weighting: Weighting
    scales: np.ndarray | float = 1.0  # what the columns of M were then multiplied by
    unlabelled: sparse.csr_matrix | None = None

    def predictor(self, coef: np.ndarray, intercept: np.ndarray) -> Predictor:
        """From terms x outputs coefficients."""
        scaled = (coef.T * self.scales).T

        def predict(corpus: Corpus) -> np.ndarray:
            rows = self.weighting.apply(corpus.counts()[:, self.terms])
            return predict_classes(rows @ scaled + intercept)

        return predict


def weigh(corpus: Corpus) -> Weighted:
    terms = np.unique(corpus.tokens)
    counts = corpus.counts()[:, terms]
    weighting = fit_weighting("tfidf", counts, normalize=True)
    return Weighted(weighting.apply(counts), corpus.labels, terms, weighting)
