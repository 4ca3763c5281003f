"""The established methods that ours must beat. Each gets eight settings."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from termwise.methods.pending.contender import Contender, Predictor, Setting, Training
from termwise.methods.pending.fasttext_peer import FASTTEXT
from termwise.methods.pending.ngrams import NGrams
from termwise.methods.pending.softmax import DENSE_GRID, Margins, predictor, softmax_margins
from termwise.text.corpus import Corpus

Fit = Callable[[Setting], Predictor]

# liblinear's own default for its dual solvers is 0.1.
_LIBLINEAR = {"dual": True, "tol": 0.01, "max_iter": 1000}


class NaiveBayesFeatures:
    """Wang and Manning's (2012): present words and bigrams, times their log-count ratios.

    Two classes make one output, and more make one each, against the rest.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.ngrams = NGrams(corpus)
        self.present = self.ngrams.training_counts.sign()
        self.classes = np.unique(corpus.labels)
        outputs = self.classes[1:] if len(self.classes) == 2 else self.classes
        self.targets = [corpus.labels == label for label in outputs]
        self.ratios = np.array([self._ratios(target) for target in self.targets])

    def _ratios(self, target: np.ndarray) -> np.ndarray:
        inside, outside = (1 + self.present.T @ side.astype(float) for side in (target, ~target))
        return np.log(inside / inside.sum()) - np.log(outside / outside.sum())

    def fit(self, model: Any) -> tuple[np.ndarray, np.ndarray]:
        """The model's weights (outputs × features) and intercepts."""
        scaled, weights, intercepts = self.present.copy(), [], []
        for target, ratios in zip(self.targets, self.ratios, strict=True):
            scaled.data = ratios[scaled.indices]
            model.fit(scaled, target)
            weights.append(model.coef_[0])
            intercepts.append(model.intercept_[0])
        return np.array(weights), np.array(intercepts)

    def margins(self, weights: np.ndarray, intercepts: np.ndarray) -> Margins:
        coefficients = np.ascontiguousarray((weights * self.ratios).T)
        return lambda corpus: self.ngrams.counts(corpus).sign() @ coefficients + intercepts


def nbsvm_margins(training: Training) -> Callable[[Setting], Margins]:
    """An L2-loss SVM, interpolated with naive Bayes.

    The intercept shrinks with the SVM's share: left whole, it would swamp the shrunken weights.
    """
    features = NaiveBayesFeatures(training.corpus)

    @cache
    def svm(C: float) -> tuple[np.ndarray, np.ndarray]:
        return features.fit(LinearSVC(C=C, random_state=training.seed, **_LIBLINEAR))

    def fit(setting: Setting) -> Margins:
        (weights, intercepts), beta = svm(setting["C"]), setting["beta"]
        mean_size = np.abs(weights).mean(axis=1, keepdims=True)
        return features.margins((1 - beta) * mean_size + beta * weights, beta * intercepts)

    return fit


def _nbsvm(training: Training) -> Fit:
    fit = nbsvm_margins(training)
    return lambda setting: predictor(training, fit(setting))


def _tfidf_svm(training: Training) -> Fit:
    @cache
    def weighted(longest: int) -> tuple[NGrams, TfidfTransformer, Any]:
        ngrams, tfidf = NGrams(training.corpus, longest), TfidfTransformer(sublinear_tf=True)
        return ngrams, tfidf, tfidf.fit_transform(ngrams.training_counts)

    def fit(setting: Setting) -> Predictor:
        ngrams, tfidf, matrix = weighted(setting["ngrams"])
        svm = LinearSVC(C=setting["C"], random_state=training.seed, **_LIBLINEAR)
        svm.fit(matrix, training.corpus.labels)
        return lambda corpus: svm.predict(tfidf.transform(ngrams.counts(corpus)))

    return fit


def _mean_vector_margins(training: Training) -> Callable[[float], Margins]:
    def means(corpus: Corpus) -> np.ndarray:
        return corpus.counts() @ training.vectors / np.diff(corpus.offsets).clip(1)[:, None]

    return softmax_margins(means, training.corpus)


def _mean_vectors(training: Training) -> Fit:
    margins = _mean_vector_margins(training)
    return lambda setting: predictor(training, margins(setting["C"]))


def _added_margins(training: Training) -> Fit:
    features, dense = NaiveBayesFeatures(training.corpus), cache(_mean_vector_margins(training))

    @cache
    def sparse(C: float) -> Margins:
        model = LogisticRegression(
            C=C, solver="liblinear", random_state=training.seed, **_LIBLINEAR
        )
        return features.margins(*features.fit(model))

    def fit(setting: Setting) -> Predictor:
        of_words, of_vectors = sparse(setting["C_words"]), dense(setting["C_vectors"])
        return predictor(training, lambda corpus: of_words(corpus) + of_vectors(corpus))

    return fit


def _grid(**values: tuple[float, ...]) -> list[Setting]:
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


CONTENDERS = {
    "nbsvm": Contender(_grid(C=(0.01, 0.1, 1, 10), beta=(0.25, 1)), _nbsvm),
    "tfidf_svm": Contender(_grid(ngrams=(1, 2), C=(0.1, 0.5, 3, 30)), _tfidf_svm),
    "fasttext": FASTTEXT,
    "mean_vectors": Contender(DENSE_GRID, _mean_vectors),
    "nb_plus_vectors": Contender(
        # Less the one corner where the words would drown the vectors.
        _grid(C_words=(10, 1, 0.1), C_vectors=(0.003, 0.03, 0.3))[1:],
        _added_margins,
    ),
}
