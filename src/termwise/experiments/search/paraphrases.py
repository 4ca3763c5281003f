"""Ji and Eisenstein's paraphrase classifier, under three weightings and three factorizations.

It has words and word pairs but no parser. Weights, dimensions and C come from the labels of the
training pairs alone. A transductive factorization also reads the test sentences, as theirs did.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from termwise.algorithms.weighting.divergence import divergences
from termwise.datasets.collection import Collection
from termwise.experiments.results import Results
from termwise.text.stems import TOKENIZER

_DIMENSIONS, _C = (25, 100, 400), (0.01, 0.1, 1, 10)
_NMF_STEPS = 50


class _Recipe(NamedTuple):
    weighting: str | None  # without one, the classifier has only the overlaps
    is_transductive: bool = False
    by_nmf: bool = False


_RECIPES = {
    "overlaps alone": _Recipe(None),
    "tf": _Recipe("tf"),
    "tf-idf": _Recipe("tf-idf"),
    "TF-KLD": _Recipe("TF-KLD"),
    "TF-KLD, transductive": _Recipe("TF-KLD", True),
    "TF-KLD, transductive NMF": _Recipe("TF-KLD", True, True),
}


def run_paraphrases(collection: Collection) -> Results:
    (train, truth), (test, expected) = (_pairs(collection, part) for part in ("train", "test"))
    inner, held = train_test_split(
        np.arange(len(train)), test_size=0.25, random_state=0, stratify=truth
    )
    results = Results()
    for name, recipe in _RECIPES.items():
        # An NMF's first factors are no smaller NMF, so it has just the largest size.
        dims = [0] if not recipe.weighting else _DIMENSIONS[-1:] if recipe.by_nmf else _DIMENSIONS
        trials = _answers(recipe, train[inner], truth[inner], train[held], dims, _C)
        dim, C = max(trials, key=lambda setting: np.mean(trials[setting] == truth[held]))
        (answers,) = _answers(recipe, train, truth, test, [dim], [C]).values()
        scores = {"accuracy": np.mean(answers == expected), "f1": f1_score(expected, answers)}
        results.add("paraphrases", weighting=name, dim=dim, C=C, pairs=len(test), **scores)
    return results


def _pairs(collection: Collection, part: str) -> tuple[np.ndarray, np.ndarray]:
    judged = collection.parts[part]
    texts = [(collection.queries[id], collection.documents[id]) for id in judged]
    return np.array(texts, object), np.array([judged[id][id] > 0 for id in judged])


def _answers(
    recipe: _Recipe,
    train: np.ndarray,
    truth: np.ndarray,
    test: np.ndarray,
    dims: Sequence[int],
    Cs: Sequence[float],
) -> dict[tuple[int, float], np.ndarray]:
    """Return the answers for the test pairs under each setting."""
    pairs, answers = np.vstack([train, test]), {}
    latent, overlaps = _latent(recipe, pairs, truth, max(dims)), _overlaps(pairs)
    for dim, C in product(dims, Cs):
        X = _features(latent[:, :dim], overlaps) if dim else overlaps
        answers[dim, C] = (
            LinearSVC(C=C, dual=False).fit(X[: len(train)], truth).predict(X[len(train) :])
        )
    return answers


def _latent(recipe: _Recipe, pairs: np.ndarray, truth: np.ndarray, dim: int) -> np.ndarray:
    """Return a row for each sentence. `truth` labels the first pairs, which are for training."""
    sentences, trained = pairs.ravel(), 2 * len(truth)
    if not recipe.weighting:
        return np.empty((len(sentences), 0))
    seen = len(sentences) if recipe.is_transductive else trained
    # A term of one sentence links it to no other.
    counter = CountVectorizer(tokenizer=TOKENIZER, token_pattern=None, ngram_range=(1, 2), min_df=2)
    counts = sparse.csr_array(counter.fit(sentences[:seen]).transform(sentences))
    weights = np.ones(counts.shape[1])
    if recipe.weighting == "tf-idf":
        weights = np.log(seen / counts[:seen].count_nonzero(axis=0))
    elif recipe.weighting == "TF-KLD":
        weights = divergences(counts[:trained:2], counts[1:trained:2], truth)
    rows = normalize(counts.multiply(weights)).astype(np.float32)
    dim = min(dim, min(rows[:seen].shape) - 1)
    if recipe.by_nmf:
        nmf = NMF(dim, init="nndsvdar", solver="mu", tol=0, max_iter=_NMF_STEPS, random_state=0)
        return nmf.fit_transform(rows)
    return TruncatedSVD(dim, random_state=0).fit(rows[:seen]).transform(rows)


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
