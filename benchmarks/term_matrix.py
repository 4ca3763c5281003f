"""Term similarity matrices against gensim's `SparseTermSimilarityMatrix`."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np
from anatomy import apart, examine, kernel_table, product_limit, profile, profile_table
from common import timed
from scipy import sparse
from section import Result, Section, figure, table, times
from word_tasks import Task, load_task, tenth, term_names

from termwise import similarity_matrix
from termwise.algorithms.embeddings.store import Embedding, quantize
from termwise.algorithms.similarity.term_matrix import MatrixBuilder
from termwise.algorithms.similarity.term_neighbors import find_term_neighbors

LIMITS = (100, 200, 400, 800)
TOLERANCE = 1e-5
# Rounding reorders nearly equal cosines, and the greedy pass spreads each such difference.
LEAST_AGREEMENT = 0.995
FLOATS, BITS = "from floats", "from 1-bit vectors"

_PACKAGE = "termwise.algorithms.similarity."
_NEIGHBORS, _MATRIX = f"{_PACKAGE}term_neighbors:", f"{_PACKAGE}term_matrix:"
STAGES = {
    "checking and packing the vectors": [
        f"{_MATRIX}find_term_neighbors",
        f"{_NEIGHBORS}unit_rows",
    ],
    "cosines and choosing neighbours": [
        f"{_NEIGHBORS}_fill_from_floats",
        f"{_PACKAGE}bit_neighbors:_search",
    ],
    "ordering the candidates": [f"{_MATRIX}_order_candidates"],
    "the greedy pass (serial)": [f"{_MATRIX}MatrixBuilder._choose"],
}


def build(vectors: np.ndarray, threads: int, **settings: Any) -> sparse.csc_array:
    return similarity_matrix(vectors, threads=threads, **settings)


def gensim_matrix(
    vectors: np.ndarray, threshold: float = 0, exponent: float = 2, idf: Any = None, **flags: bool
) -> tuple[float, sparse.csc_array]:
    """The seconds that gensim takes, and its matrix."""
    from gensim.corpora import Dictionary
    from gensim.similarities import SparseTermSimilarityMatrix, WordEmbeddingSimilarityIndex

    terms = term_names(len(vectors))
    keyed, dictionary = Embedding(terms, vectors).to_keyed_vectors(), Dictionary([terms])
    index = WordEmbeddingSimilarityIndex(keyed, threshold, exponent)
    tfidf = None if idf is None else SimpleNamespace(idfs=dict(enumerate(idf.tolist())))
    seconds, built = timed(lambda: SparseTermSimilarityMatrix(index, dictionary, tfidf, **flags))
    return seconds, sparse.csc_array(built.matrix)


def equal_entries(ours: sparse.csc_array, theirs: sparse.csc_array) -> float:
    return 1 - (abs(ours - theirs) > TOLERANCE).nnz / ((ours != 0) + (theirs != 0)).nnz


def equal_columns(ours: sparse.csc_array, theirs: sparse.csc_array) -> float:
    """The share of columns that hold the same values, in whichever rows."""
    columns = (map(np.sort, np.split(S.data, S.indptr[1:-1])) for S in (ours, theirs))
    pairs = zip(*columns, strict=True)
    return np.mean([len(a) == len(b) and np.abs(a - b).max() <= TOLERANCE for a, b in pairs])


def compare(vectors: np.ndarray, agreement: Any, repeats: int, **settings: Any) -> dict:
    figures, S, again = examine(partial(build, **settings), vectors, tenth(vectors), repeats)
    (peer_seconds, expected), peer_peak = apart(partial(gensim_matrix, **settings), vectors)
    return figures | {
        "peer_seconds": peer_seconds,
        "peer_peak_mb": peer_peak,
        "threads_agree": (again != S).nnz == 0,
        "agreement": agreement(S, expected),
        "profile": profile(lambda: build(vectors, 1, **settings), STAGES)[0],
    }


def grid(task: Task) -> Iterator[sparse.csc_array]:
    neighbors = find_term_neighbors(task.vectors, max(LIMITS))
    for limit, idf in product(LIMITS, (task.idf, None)):
        builder = MatrixBuilder(neighbors, limit, idf)
        for symmetric, dominant, threshold in product((True, False), (True, False), (-1, 0.5)):
            for exponent in 1, 2, 3, 4:
                yield builder.build(
                    threshold=threshold, exponent=exponent, symmetric=symmetric, dominant=dominant
                )


def measure(quick: bool) -> dict:
    task = load_task("REUTERS", stop_words=False, quick=quick)
    terms, dimensions = task.vectors.shape
    floats = compare(task.vectors, equal_entries, 3)
    floats["limit"] = product_limit(terms**2 * dimensions)
    bits = compare(quantize(task.vectors), equal_columns, 10, symmetric=False)
    bits["limit"] = product_limit(terms**2 / 2 * 3 * -(-dimensions // 32))

    other = {"threshold": 0.5, "exponent": 1, "symmetric": False, "dominant": True, "idf": task.idf}
    peer_seconds, expected = gensim_matrix(task.vectors, **other)
    agreement = equal_entries(similarity_matrix(task.vectors, **other), expected)
    seconds, count = timed(lambda: sum(1 for _ in grid(task)))
    whole_grid = {
        "count": count,
        "seconds": seconds,
        "peer_seconds": count * (peer_seconds + floats["peer_seconds"]) / 2,
        "agreement": agreement,
    }
    return {"shape": task.vectors.shape, "one": {FLOATS: floats, BITS: bits}, "grid": whole_grid}


def describe(data: dict) -> Section:
    (terms, dimensions), one, whole_grid = data["shape"], data["one"], data["grid"]
    jobs = {f"one matrix {name}": job for name, job in one.items()}
    jobs[f"the study's grid of {whole_grid['count']} matrices"] = whole_grid
    rows = [
        {
            "Job": name,
            "gensim, s": figure(job["peer_seconds"]),
            "Ours, s": figure(job["seconds"]),
            "Speed-up": times(job["peer_seconds"] / job["seconds"]),
            "Agreement": f"{job['agreement']:.3%}",
        }
        for name, job in jobs.items()
    ]
    results = [
        Result(
            f"one term similarity matrix {name}",
            "gensim `SparseTermSimilarityMatrix`",
            job["peer_seconds"] / job["seconds"],
            equal_quality=job["agreement"] >= LEAST_AGREEMENT,
        )
        for name, job in one.items()
    ]
    method = f"""REUTERS without stop words: {terms:,} terms with {dimensions} dimensions, and
        C = 100. Agreement is the share of entries within {TOLERANCE:.0e} of gensim's, and equal
        quality is at least {LEAST_AGREEMENT:.1%}: rounding reorders nearly equal cosines. The
        1-bit vectors are the signs of the others. Their cosines tie often, and gensim breaks ties
        by rounding noise, so that matrix is asymmetric and its agreement is the share of columns
        with the same values. gensim's time for the grid is extrapolated from two matrices at the
        cheapest C: the default one, and one with Dom, Idf, t = 0.5 and o = 1."""
    limit = """The counted work is one cosine for each pair of terms: two operations a dimension
        from floats, and three (xor, count, add) for every 32 dimensions from bits, held against
        the same rate. The input that grows is the terms, so that work grows 100 times."""
    reasons = """From bits, every word meets all others, so each pair is counted twice, though with
        fewer operations. Finding each word's C-th score and listing its neighbours then takes about
        two thirds as long as the counting, and is not in the counted work. Threads share all but
        the first checks of the vectors, the greedy pass and the final sort, which weigh most in the
        short run from bits."""
    profiles = profile_table({name: job["profile"] for name, job in one.items()})
    blocks = [method, table(rows), limit, kernel_table(one), reasons, profiles]
    return Section("Term similarity matrix", blocks, results)
