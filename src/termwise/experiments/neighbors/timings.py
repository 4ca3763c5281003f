"""CPU time per pair of documents, where no search prunes any."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse
from scipy.spatial import distance

from termwise.algorithms.similarity.inputs import unit_rows
from termwise.algorithms.similarity.scm import soft_cosine_neighbors
from termwise.algorithms.similarity.term_matrix import similarity_matrix
from termwise.algorithms.similarity.wmd import wmd
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results

# Our solver is timed on so many blocks of so many × so many documents.
_SAMPLES = 8
_SAMPLE_SIDE = 16
_PYEMD_PAIRS = 100
_LENGTHS = (64, 128, 256, 512, 1024)
_REPEATS = 5
_BATCH_SIDE = 2048


def time_all_pairs(task: Task, vectors: np.ndarray, seed: int) -> Results:
    """Return the seconds of WMD for random test × training documents, by our solver and by PyEMD.

    Ours takes them in blocks, and PyEMD singly. `vectors` has a row for each column of the task.
    """
    random = np.random.default_rng(seed)
    test = task.part(seed, "test")
    train = task.part(seed, "train")

    def drawn(part: sparse.csr_array, count: int) -> sparse.csr_array:
        return part[random.integers(part.shape[0], size=count)]

    seconds = []
    for _ in range(_SAMPLES + 1):
        X = drawn(test, _SAMPLE_SIDE)
        Y = drawn(train, _SAMPLE_SIDE)
        words = np.union1d(X.indices, Y.indices)
        seconds.append(_seconds(partial(wmd, X[:, words], Y[:, words], vectors[words])))
    results = Results()
    # The first block only loads the compiled code.
    results.add("wmd_all_pairs", pairs=_SAMPLES * _SAMPLE_SIDE**2, seconds=sum(seconds[1:]))
    X = drawn(test, _PYEMD_PAIRS)
    Y = drawn(train, _PYEMD_PAIRS)
    seconds = [pyemd_distance(X[[i]], Y[[i]], vectors)[1] for i in range(_PYEMD_PAIRS)]
    results.add("wmd_pyemd", pairs=_PYEMD_PAIRS, seconds=sum(seconds))
    return results


def pyemd_distance(
    x: sparse.csr_array, y: sparse.csr_array, vectors: np.ndarray
) -> tuple[float, float]:
    """Return the WMD of two rows of counts as the paper solves it, and PyEMD's seconds for it."""
    import pyemd

    if not x.nnz or not y.nnz:
        return np.nan, 0.0
    words = np.union1d(x.indices, y.indices)
    x_shares = x[:, words].toarray()[0].astype(float) / x.sum()
    y_shares = y[:, words].toarray()[0].astype(float) / y.sum()
    costs = distance.cdist(vectors[words], vectors[words])
    started = time.process_time()
    # The solver that PyEMD had in 2019. Its default is now POT's.
    least_cost = pyemd.emd(x_shares, y_shares, costs, backend="cpp")
    return least_cost, time.process_time() - started


def time_scaling(vectors: np.ndarray, seed: int, lengths: Sequence[int] = _LENGTHS) -> Results:
    """Return each measure's seconds per pair of random documents with so many distinct words."""
    random = np.random.default_rng(seed)
    units = unit_rows(vectors)
    S = similarity_matrix(vectors, limit=100)
    dense = units @ units.T
    measures: dict[str, Callable[[sparse.csr_array, sparse.csr_array], object]] = {
        "scm_sparse": lambda X, Y: soft_cosine_neighbors(X, Y, 1, S=S),
        "scm_double_sum": lambda X, Y: _double_sums(X, Y, dense),
        "wmd": lambda X, Y: wmd(X, Y, vectors),
    }
    results = Results()
    for name, measure in measures.items():
        for length in lengths:
            if length > len(vectors):
                continue
            # Short documents come in larger blocks, or the cost of a call would flatten the slope.
            side = _BATCH_SIDE if name == "scm_sparse" else min(max(1024 // length, 4), 16)
            X = _random_documents(side, length, len(vectors), random)
            Y = _random_documents(side, length, len(vectors), random)
            measure(X[:1], Y[:1])  # loads the compiled code
            for repeat in range(_REPEATS):
                seconds = _seconds(partial(measure, X, Y)) / side**2
                results.add("scaling", measure=name, words=length, repeat=repeat, seconds=seconds)
    return results


def _seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _random_documents(
    count: int, length: int, terms: int, random: np.random.Generator
) -> sparse.csr_array:
    """Return a `count` × `terms` matrix with `length` random weights in each row."""
    words = np.sort([random.choice(terms, length, replace=False) for _ in range(count)])
    weights = random.uniform(1, 2, words.size)
    row_starts = np.arange(count + 1) * length
    return sparse.csr_array((weights, words.ravel(), row_starts), shape=(count, terms))


def _double_sums(X: sparse.csr_array, Y: sparse.csr_array, S: np.ndarray) -> list[float]:
    """Return x'Sy for every pair of rows, as a sum over all pairs of their words."""
    x_rows = _words_and_weights(X)
    y_rows = _words_and_weights(Y)
    return [x @ S[np.ix_(x_words, y_words)] @ y for x_words, x in x_rows for y_words, y in y_rows]


def _words_and_weights(X: sparse.csr_array) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the columns and the values of each row's entries."""
    row_ends = X.indptr[1:-1]
    return list(zip(np.split(X.indices, row_ends), np.split(X.data, row_ends), strict=True))
