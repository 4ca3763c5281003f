"""Baselines that add up word vectors.

The original protocol trains word2vec on all text, test included, and scales nothing. The fair one
trains it on the training part and standardizes the features.
"""

import time
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from termwise.algorithms.embeddings.alignment import align_vectors
from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.logistic import fit_logistic, predict_classes
from termwise.datasets.splits import Split, Splits
from termwise.experiments.linear.scoring import add_predictions
from termwise.experiments.results import Results
from termwise.text.corpus import Corpus

Settings = Mapping[str, Any]

# One matrix product beats libsvm's own kernel tenfold, while all pairs fit in about a gigabyte.
_MOST_DOCUMENTS_FOR_ALL_PAIRS = 12_000


def run_word2vec(corpus: Corpus, splits: Splits, settings: Settings) -> Results:
    from gensim.models import Word2Vec

    results = Results()
    counts, dim = corpus.counts(), settings["dim"]
    for (seed, split), epochs in product(splits.by_seed.items(), settings["vector_epochs"]):
        text = corpus if settings["protocol"] == "original" else corpus.subset(split["train"])
        model = Word2Vec(
            list(text), vector_size=dim, min_count=1, epochs=epochs, workers=1, seed=seed
        )
        features = counts @ align_vectors(model.wv, corpus.terms)
        columns = {"method": "word2vec", "seed": seed, "dim": dim, "vector_epochs": epochs}
        _classify(results, columns, features, splits.labels, split, settings)
    return results


def run_pretrained(
    corpus: Corpus, splits: Splits, embedding: Embedding, settings: Settings
) -> Results:
    results = Results()
    vectors = align_vectors(embedding, corpus.terms)
    features = corpus.counts() @ vectors / np.diff(corpus.offsets).clip(1)[:, None]
    columns = {"method": "pretrained", "embedding": settings["embedding"], "dim": vectors.shape[1]}
    known = np.asarray(vectors.any(axis=1))
    results.add("coverage", **columns, tokens=known[corpus.tokens].mean(), words=known.mean())
    for seed, split in splits.by_seed.items():
        _classify(results, columns | {"seed": seed}, features, splits.labels, split, settings)
    return results


def _classify(
    results: Results,
    columns: dict[str, Any],
    features: np.ndarray,
    labels: np.ndarray,
    split: Split,
    settings: Settings,
) -> None:
    train = split["train"]
    features = features.astype(np.float64)
    if settings["protocol"] == "fair":
        features = StandardScaler().fit(features[train]).transform(features)
    for classifier in settings["classifiers"]:
        fits = _logistic_fits if classifier == "lr" else _svc_fits
        start = time.process_time()
        for setting, predicted in fits(features, labels, train, settings):
            own = columns | {"classifier": classifier, **setting}
            results.add("fits", **own, seconds=time.process_time() - start)
            outcomes = {part: (predicted[rows], labels[rows]) for part, rows in split.items()}
            add_predictions(results, own, outcomes)
            start = time.process_time()


def _logistic_fits(
    features: np.ndarray, labels: np.ndarray, train: np.ndarray, settings: Settings
) -> Iterator[tuple[dict[str, float], np.ndarray]]:
    # The penalty ignores a rotation, and orthogonal columns make the solver's steps cheap.
    rotated = features @ np.linalg.eigh(features[train].T @ features[train])[1]
    for C in settings["C"]:
        coef, intercept = fit_logistic(rotated[train], labels[train], C)
        yield {"C": C}, predict_classes(rotated @ coef + intercept)


def _svc_fits(
    features: np.ndarray, labels: np.ndarray, train: np.ndarray, settings: Settings
) -> Iterator[tuple[dict[str, float], np.ndarray]]:
    """`gammas` are multiples of 1 / features, the thesis's value."""
    all_pairs = len(features) <= _MOST_DOCUMENTS_FOR_ALL_PAIRS
    for factor in settings["gammas"]:
        gamma = factor / features.shape[1]
        inputs = rbf_kernel(features, features[train], gamma) if all_pairs else features
        training_inputs = inputs[train]
        for C in settings["C"]:
            svc = SVC(C=C, gamma=gamma, kernel="precomputed" if all_pairs else "rbf")
            yield {"C": C, "gamma": factor}, svc.fit(training_inputs, labels[train]).predict(inputs)
