"""t-SNE maps of documents and of words."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.embeddings.transforms import commonest
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.algorithms.similarity.matrix_grid import Matrices
from termwise.algorithms.similarity.quadratic_forms import restrict
from termwise.algorithms.similarity.scm import soft_cosine
from termwise.algorithms.similarity.term_matrix import similarity_matrix
from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.experiments.neighbors.selection import PURITY_NEIGHBORS
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results, Row
from termwise.methods.orthogonalized import MATRIX_PARAMETERS
from termwise.text.vocabulary import Vocabulary

STARTS = 3  # how many random starts of t-SNE the purity is measured on

_COMPONENTS = 50
_PERPLEXITY = 30
_ITERATIONS = 500
_WORDS = 40
_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_FACTORABLE = {"symmetric": True, "dominant": True}
_WORD_MATRIX: dict[str, Any] = {
    "limit": 100,
    "threshold": 0,
    "exponent": 1,
    "overflow": "paper",
    **_FACTORABLE,
}


def document_maps(
    task: Task, vectors: np.ndarray, neighbors: TermNeighbors, best: Row, size: int
) -> Results:
    """Return t-SNE maps of `size` of the documents under three measures, and the maps' purity.

    `vectors` has a row for each column of the task, and `best` is the score row of the chosen
    matrix S. The paper maps documents multiplied by the Cholesky factor of S. But PCA needs only
    their inner products, which are x'Sy, so no factor is computed.
    """
    seed = best["seed"]
    documents = np.concatenate(list(task.splits.by_seed[seed].values()))
    rows = np.random.default_rng(seed).permutation(documents)[:size]
    X = fit_weighting("dtb", task.part(seed, "train")).weigh(task.counts[rows])
    setting = {name: best[name] for name in MATRIX_PARAMETERS} | _FACTORABLE
    S = restrict(Matrices(neighbors, task.vocabulary.idf).build(setting), task.ids)
    summed = unit_rows(X @ unit_rows(vectors))
    panels = {
        "scm_dense": summed @ summed.T,
        "scm_quant_ortho": soft_cosine(X, X, S),
        "identity": soft_cosine(X, X, sparse.eye_array(X.shape[1])),
    }
    results = Results()
    for method, products in panels.items():
        _add_maps(results, method, principal_components(products), task.splits.labels[rows])
    return results


def _add_maps(results: Results, method: str, points: np.ndarray, labels: np.ndarray) -> None:
    """Add each start's purity in two dimensions, and the first start's places in two and three."""
    flat = [_tsne(points, 2, start, "cosine") for start in range(STARTS)]
    for start, places in enumerate(flat):
        results.add("map_purity", method=method, start=start, purity=purity(places, labels))
    columns = np.hstack([flat[0], _tsne(points, 3, 0, "cosine")]).round(2)
    for label, place in zip(labels, columns, strict=True):
        coordinates = dict(zip(("x", "y", "x3", "y3", "z3"), place, strict=True))
        results.add("document_maps", method=method, class_index=label, **coordinates)


def principal_components(products: np.ndarray, count: int = _COMPONENTS) -> np.ndarray:
    """Return points × `count` PCA coordinates, from the points × points inner products."""
    centred = products - products.mean(axis=0)
    values, axes = np.linalg.eigh(centred - centred.mean(axis=1, keepdims=True))
    return (axes * np.sqrt(values.clip(0)))[:, ::-1][:, :count]


def purity(places: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean share of a point's nearest other points that have its label."""
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, kind="stable")[:, : min(PURITY_NEIGHBORS, len(places) - 1)]
    return float(np.mean(labels[nearest] == labels[:, None]))


def word_maps(embedding: Embedding, vocabulary: Vocabulary, neighbors: TermNeighbors) -> Results:
    """Return the similarities of the commonest words under three matrices, and a map of each.

    These are the dense matrix, the vocabulary's sparse one, and a sparse one of these words alone.
    """
    common = commonest(embedding, vocabulary, _WORDS + 1)
    # The "s" of possessives is no word. Numerals come first and in order, as a block in the matrix.
    words = [word for word in common.words if word != "s"][:_WORDS]
    words.sort(key=lambda word: _NUMERALS.index(word) if word in _NUMERALS else len(_NUMERALS))
    vectors = common.vectors[[common.words.index(word) for word in words]]
    units = unit_rows(vectors)
    ids = vocabulary.ids(words)
    whole = Matrices(neighbors, vocabulary.idf).build(_WORD_MATRIX | {"idf": True})
    alone = similarity_matrix(vectors, idf=vocabulary.idf[ids], **_WORD_MATRIX)
    matrices = {
        "dense": (units @ units.T).clip(0, 1),
        "sparse": restrict(whole, ids).toarray(),
        "sparse_alone": alone.toarray(),
    }
    results = Results()
    for name, S in matrices.items():
        places = _tsne(1 - S, 2, 0, "precomputed")
        for word, (x, y), row in zip(words, places, S, strict=True):
            results.add("word_maps", matrix=name, word=word, x=x, y=y)
            for other_word, value in zip(words, row.round(3), strict=True):
                results.add(
                    "word_matrices", matrix=name, word=word, other_word=other_word, value=value
                )
    return results


def _tsne(points: np.ndarray, dimensions: int, start: int, metric: str) -> np.ndarray:
    """Return points × `dimensions` coordinates, with `start` as the random seed."""
    from sklearn.manifold import TSNE

    return TSNE(
        dimensions,
        perplexity=min(_PERPLEXITY, len(points) - 1),
        max_iter=_ITERATIONS,
        metric=metric,
        init="random",
        random_state=start,
    ).fit_transform(points)
