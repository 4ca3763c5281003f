"""Ji and Eisenstein's paraphrase classifier, under three weightings.

It has words and word pairs but no parser, and an SVD in the place of their NMF. Weights, factors
and C come from the training pairs alone.
"""

from itertools import product
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from termwise.algorithms.weighting.divergence import divergences
from termwise.datasets.collection import Collection
from termwise.experiments.results import Results
from termwise.text.stems import TOKENIZER

_WEIGHTINGS = ("tf", "tf-idf", "TF-KLD")
_DIMENSIONS, _C = (25, 100, 400), (0.01, 0.1, 1)


def run_paraphrases(collection: Collection) -> Results:
    (train, truth), (test, expected) = (_pairs(collection, part) for part in ("train", "test"))
    inner, held = train_test_split(
        np.arange(len(train)), test_size=0.25, random_state=0, stratify=truth
    )
    results = Results()
    for weighting in _WEIGHTINGS:
        trials = _answers(weighting, train[inner], truth[inner], train[held], _DIMENSIONS, _C)
        dim, C = max(trials, key=lambda setting: np.mean(trials[setting] == truth[held]))
        (given,) = _answers(weighting, train, truth, test, [dim], [C]).values()
        scores = {"accuracy": np.mean(given == expected), "f1": f1_score(expected, given)}
        results.add("paraphrases", weighting=weighting, dim=dim, C=C, pairs=len(test), **scores)
    return results


def _pairs(collection: Collection, part: str) -> tuple[np.ndarray, np.ndarray]:
    judged = collection.parts[part]
    texts = [(collection.queries[id], collection.documents[id]) for id in judged]
    return np.array(texts, object), np.array([judged[id][id] > 0 for id in judged])


def _answers(
    weighting: str, train: np.ndarray, truth: np.ndarray, test: np.ndarray, dims: Any, Cs: Any
) -> dict[tuple[int, float], np.ndarray]:
    counter = CountVectorizer(tokenizer=TOKENIZER, token_pattern=None, ngram_range=(1, 2))
    counts = counter.fit_transform(train.ravel())
    weights = np.ones(counts.shape[1])
    if weighting == "tf-idf":
        weights = np.log(counts.shape[0] / counts.getnnz(axis=0))
    elif weighting == "TF-KLD":
        weights = divergences(counts[::2], counts[1::2], truth)
    rows = [normalize(own.multiply(weights)) for own in (counts, counter.transform(test.ravel()))]
    svd = TruncatedSVD(min(max(dims), min(counts.shape) - 1), random_state=0).fit(rows[0])
    latent, overlaps = (
        [svd.transform(own) for own in rows],
        [_overlaps(own) for own in (train, test)],
    )
    answers = {}
    for dim, C in product(dims, Cs):
        X, X_test = (
            _features(own[:, :dim], more) for own, more in zip(latent, overlaps, strict=True)
        )
        answers[dim, C] = LinearSVC(C=C, dual=False).fit(X, truth).predict(X_test)
    return answers


def _features(latent: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
    one, other = normalize(latent[::2]), normalize(latent[1::2])
    return np.hstack([one + other, abs(one - other), overlaps])


def _overlaps(pairs: np.ndarray) -> np.ndarray:
    """The shares of common runs of 1 to 4 words, and the difference in length (Wan et al. 2006)."""
    rows = []
    for pair in pairs:
        one, other = map(TOKENIZER, pair)
        rows.append([(len(one) - len(other)) / 10, abs(len(one) - len(other)) / 10])
        for n in range(1, 5):
            runs = [
                {tuple(own[at : at + n]) for at in range(len(own) - n + 1)} for own in (one, other)
            ]
            rows[-1] += [len(runs[0] & runs[1]) / max(len(own), 1) for own in runs]
    return np.array(rows)
