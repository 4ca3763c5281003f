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

_SAMPLES, _SAMPLE_SIDE = 8, 16
_PYEMD_PAIRS = 100
_LENGTHS = (64, 128, 256, 512, 1024)
_REPEATS = 5
_BATCH_SIDE = 2048


def time_all_pairs(task: Task, vectors: np.ndarray, seed: int) -> Results:
    """Solve WMD for random test × training documents: in blocks by our solver, singly by PyEMD."""
    random = np.random.default_rng(seed)
    parts = task.part(seed, "test"), task.part(seed, "train")
    seconds = []
    for _ in range(_SAMPLES + 1):
        X, Y = (part[random.integers(part.shape[0], size=_SAMPLE_SIDE)] for part in parts)
        used = np.union1d(X.indices, Y.indices)
        seconds.append(_seconds(partial(wmd, X[:, used], Y[:, used], vectors[used])))
    results = Results()
    # The first block only loads the compiled code.
    results.add("wmd_all_pairs", pairs=_SAMPLES * _SAMPLE_SIDE**2, seconds=sum(seconds[1:]))
    X, Y = (part[random.integers(part.shape[0], size=_PYEMD_PAIRS)] for part in parts)
    seconds = [pyemd_distance(X[[i]], Y[[i]], vectors)[1] for i in range(_PYEMD_PAIRS)]
    results.add("wmd_pyemd", pairs=_PYEMD_PAIRS, seconds=sum(seconds))
    return results


def pyemd_distance(
    x: sparse.csr_array, y: sparse.csr_array, vectors: np.ndarray
) -> tuple[float, float]:
    """WMD of two rows of counts as the paper solves it, and the seconds spent inside PyEMD."""
    import pyemd

    if not x.nnz or not y.nnz:
        return np.nan, 0.0
    words = np.union1d(x.indices, y.indices)
    first, second = (row[:, words].toarray()[0].astype(float) / row.sum() for row in (x, y))
    costs = distance.cdist(vectors[words], vectors[words])
    started = time.process_time()
    # The solver that PyEMD had in 2019. Its default is now POT's.
    found = pyemd.emd(first, second, costs, backend="cpp")
    return found, time.process_time() - started


def time_scaling(vectors: np.ndarray, seed: int, lengths: Sequence[int] = _LENGTHS) -> Results:
    """Time each measure on random documents of a growing number of distinct words."""
    random = np.random.default_rng(seed)
    units = unit_rows(vectors)
    S, full = similarity_matrix(vectors, limit=100), units @ units.T
    measures: dict[str, Callable[[sparse.csr_array, sparse.csr_array], object]] = {
        "scm_sparse": lambda X, Y: soft_cosine_neighbors(X, Y, 1, S=S),
        "scm_double_sum": lambda X, Y: _double_sums(X, Y, full),
        "wmd": lambda X, Y: wmd(X, Y, vectors),
    }
    results = Results()
    for name, measure in measures.items():
        for length in (length for length in lengths if length <= len(vectors)):
            # Short documents come in larger blocks, or the cost of a call would flatten the slope.
            side = _BATCH_SIDE if name == "scm_sparse" else min(max(1024 // length, 4), 16)
            X, Y = (_random_documents(side, length, len(vectors), random) for _ in "XY")
            measure(X[:1], Y[:1])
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
    words = np.sort([random.choice(terms, length, replace=False) for _ in range(count)])
    arrays = random.uniform(1, 2, words.size), words.ravel(), np.arange(count + 1) * length
    return sparse.csr_array(arrays, shape=(count, terms))


def _double_sums(X: sparse.csr_array, Y: sparse.csr_array, S: np.ndarray) -> list[float]:
    left, right = (
        list(zip(*(np.split(a, M.indptr[1:-1]) for a in (M.indices, M.data)), strict=True))
        for M in (X, Y)
    )
    return [x @ S[np.ix_(i, j)] @ y for i, x in left for j, y in right]
