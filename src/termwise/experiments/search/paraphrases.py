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

_DIMENSIONS = (25, 100, 400)
_C = (0.01, 0.1, 1, 10)
_NMF_STEPS = 50


class _Recipe(NamedTuple):
    weighting: str | None  # without one, the classifier has only the overlaps
    is_transductive: bool = False
    by_nmf: bool = False

    def dimensions(self) -> Sequence[int]:
        """Return the sizes of the factorization to choose among. A size of 0 is none."""
        if not self.weighting:
            return [0]
        # An NMF's first factors are no smaller NMF, so it has just the largest size.
        return _DIMENSIONS[-1:] if self.by_nmf else _DIMENSIONS


_RECIPES = {
    "overlaps alone": _Recipe(None),
    "tf": _Recipe("tf"),
    "tf-idf": _Recipe("tf-idf"),
    "TF-KLD": _Recipe("TF-KLD"),
    "TF-KLD, transductive": _Recipe("TF-KLD", is_transductive=True),
    "TF-KLD, transductive NMF": _Recipe("TF-KLD", is_transductive=True, by_nmf=True),
}


def run_paraphrases(collection: Collection) -> Results:
    """Return each recipe's test scores, at the setting that held-out training pairs choose."""
    train, y_train = _pairs(collection, "train")
    test, y_test = _pairs(collection, "test")
    kept, held_out = train_test_split(
        np.arange(len(train)), test_size=0.25, random_state=0, stratify=y_train
    )
    results = Results()
    for name, recipe in _RECIPES.items():
        dims = recipe.dimensions()
        trials = _answers(recipe, train[kept], y_train[kept], train[held_out], dims, _C)
        dim, C = max(trials, key=lambda setting: np.mean(trials[setting] == y_train[held_out]))
        answers = _answers(recipe, train, y_train, test, [dim], [C])[dim, C]
        scores = {"accuracy": np.mean(answers == y_test), "f1": f1_score(y_test, answers)}
        results.add("paraphrases", weighting=name, dim=dim, C=C, pairs=len(test), **scores)
    return results


def _pairs(collection: Collection, part: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the part's pairs × 2 sentences, and whether each pair is a paraphrase.

    The two sentences of a pair are the query and the document of one id.
    """
    judged = collection.parts[part]
    pairs = [(collection.queries[pair_id], collection.documents[pair_id]) for pair_id in judged]
    return np.array(pairs, object), np.array([judged[pair_id][pair_id] > 0 for pair_id in judged])


def _answers(
    recipe: _Recipe,
    train: np.ndarray,
    y_train: np.ndarray,
    test: np.ndarray,
    dims: Sequence[int],
    C_values: Sequence[float],
) -> dict[tuple[int, float], np.ndarray]:
    """Return the answers for the test pairs under each setting, by its dimension and C."""
    pairs = np.vstack([train, test])
    latent = _latent(recipe, pairs, y_train, max(dims))
    overlaps = _overlaps(pairs)
    answers = {}
    for dim, C in product(dims, C_values):
        X = _features(latent[:, :dim], overlaps) if dim else overlaps
        classifier = LinearSVC(C=C, dual=False).fit(X[: len(train)], y_train)
        answers[dim, C] = classifier.predict(X[len(train) :])
    return answers


def _latent(recipe: _Recipe, pairs: np.ndarray, y_train: np.ndarray, dim: int) -> np.ndarray:
    """Return the factors of each sentence, pair after pair. `y_train` labels the first pairs."""
    sentences = pairs.ravel()
    if not recipe.weighting:
        return np.empty((len(sentences), 0))
    train_end = 2 * len(y_train)
    seen_end = len(sentences) if recipe.is_transductive else train_end
    # A term of one sentence links it to no other.
    counter = CountVectorizer(tokenizer=TOKENIZER, token_pattern=None, ngram_range=(1, 2), min_df=2)
    counts = sparse.csr_array(counter.fit(sentences[:seen_end]).transform(sentences))
    weights = np.ones(counts.shape[1])
    if recipe.weighting == "tf-idf":
        weights = np.log(seen_end / counts[:seen_end].count_nonzero(axis=0))
    elif recipe.weighting == "TF-KLD":
        weights = divergences(counts[:train_end:2], counts[1:train_end:2], y_train)
    rows = normalize(counts.multiply(weights)).astype(np.float32)
    dim = min(dim, min(rows[:seen_end].shape) - 1)
    if recipe.by_nmf:
        nmf = NMF(dim, init="nndsvdar", solver="mu", tol=0, max_iter=_NMF_STEPS, random_state=0)
        return nmf.fit_transform(rows)
    return TruncatedSVD(dim, random_state=0).fit(rows[:seen_end]).transform(rows)


def _features(latent: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
    """Return a row for each pair: the sum and distance of its factors, then its overlaps."""
    first = normalize(latent[::2])
    second = normalize(latent[1::2])
    return np.hstack([first + second, abs(first - second), overlaps])


def _overlaps(pairs: np.ndarray) -> np.ndarray:
    """Return each pair's difference in length, and its shares of common runs of 1 to 4 words.

    The features follow Wan et al. (2006).
    """
    rows = []
    for first_sentence, second_sentence in pairs:
        first = TOKENIZER(first_sentence)
        second = TOKENIZER(second_sentence)
        length_gap = (len(first) - len(second)) / 10
        row = [length_gap, abs(length_gap)]
        for length in range(1, 5):
            first_runs = _runs(first, length)
            second_runs = _runs(second, length)
            common = len(first_runs & second_runs)
            row += [common / max(len(first_runs), 1), common / max(len(second_runs), 1)]
        rows.append(row)
    return np.array(rows)


def _runs(words: Sequence[str], length: int) -> set[tuple[str, ...]]:
    """Return the distinct runs of so many adjacent words."""
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}
