"""Sparse soft cosine search against gensim's `inner_product` and `SoftCosineSimilarity`."""

import numpy as np
from anatomy import apart, bandwidth_limit, examine, kernel_table, profile, profile_table
from common import timed
from scipy import sparse
from section import Result, Section, figure, table, times
from word_tasks import K, load_task, tenth

from termwise import similarity_matrix, soft_cosine, soft_cosine_neighbors
from termwise.core.simd import WIDE

TOLERANCE = 1e-4
PEERS = ("inner_product", "SoftCosineSimilarity")

_SEARCH = "termwise.algorithms.similarity.scm_search:"
_SERIAL = "checking the input and ordering the terms (serial)"
STAGES = {
    _SERIAL: [
        "termwise.algorithms.similarity.scm:as_document_pair",
        "termwise.algorithms.similarity.scm:DatasetTerms",
    ],
    "laying out the documents and S": [
        "termwise.algorithms.similarity.scm:SoftCosineSearch",
        "termwise.algorithms.similarity.dataset_terms:DatasetTerms.restrict",
    ],
    "norms of the training documents": [
        f"{_SEARCH}quadratic_forms",
        "termwise.algorithms.similarity.dataset_terms:fold_to_triangle",
    ],
    "S times the queries": [f"{_SEARCH}_expand"],
    "inner products and top k": [f"{_SEARCH}_keep_best"],
}


def search(inputs: tuple, threads: int) -> tuple[np.ndarray, np.ndarray]:
    queries, train, S = inputs
    return soft_cosine_neighbors(queries, train, K, S=S, threads=threads)


def gensim_search(inputs: tuple, peer: str) -> tuple[float, np.ndarray]:
    """The seconds, without converting the input, and each query's highest scores."""
    from gensim.matutils import Sparse2Corpus
    from gensim.similarities import SoftCosineSimilarity, SparseTermSimilarityMatrix

    matrix = SparseTermSimilarityMatrix(sparse.csc_matrix(inputs[2]))
    queries, train = (list(Sparse2Corpus(X, documents_columns=False)) for X in inputs[:2])
    index = SoftCosineSimilarity(train, matrix)

    def best() -> np.ndarray:
        if peer == "inner_product":
            scores = matrix.inner_product(queries, train, (True, True)).toarray()
        else:
            scores = index[queries]
        top = np.take_along_axis(scores, np.argpartition(scores, -K)[:, -K:], axis=1)
        return np.sort(top)[:, ::-1]

    return timed(best, repeats=3)


def all_pairs(queries: sparse.csr_array, train: sparse.csr_array, S: sparse.csc_array) -> dict:
    """`soft_cosine` against `inner_product`, whose result may stay sparse."""
    from gensim.matutils import Sparse2Corpus
    from gensim.similarities import SparseTermSimilarityMatrix

    matrix = SparseTermSimilarityMatrix(sparse.csc_matrix(S))
    bags = [list(Sparse2Corpus(X, documents_columns=False)) for X in (train, queries)]
    peer_seconds, expected = timed(lambda: matrix.inner_product(*bags, (True, True)), repeats=3)
    seconds, scores = timed(lambda: soft_cosine(train, queries, S), repeats=6)
    error = np.abs(scores.clip(-1, 1) - expected.toarray()).max()
    return {"seconds": seconds, "peer_seconds": peer_seconds, "error": error}


def traffic(queries: sparse.csr_array, train: sparse.csr_array, S: sparse.csc_array) -> int:
    """Bytes. An entry of a sparse matrix has 8, and a row of a block's table 4 for each query."""
    blocks = [queries[start : start + WIDE] for start in range(0, queries.shape[0], WIDE)]
    entries_of_S = sum(np.diff(S.indptr)[np.unique(block.indices)].sum() for block in blocks)
    return 8 * entries_of_S + len(blocks) * (train.nnz * (8 + 4 * WIDE) + S.shape[0] * 4 * WIDE)


def measure(quick: bool) -> dict:
    task = load_task("REUTERS", stop_words=False, quick=quick)
    queries, train = (sparse.csr_array(X.multiply(task.idf)) for X in (task.queries, task.train))
    S = similarity_matrix(task.vectors)
    inputs = queries, train, S
    figures, found, again = examine(search, inputs, (queries, tenth(train), S), repeats=30)
    peers = {}
    for peer in PEERS:
        (seconds, expected), peak = apart(gensim_search, inputs, peer)
        error = np.abs(found[0].clip(-1, 1) - expected).max()  # gensim clips
        peers[peer] = {"seconds": seconds, "error": error, "peak_mb": peak}
    return figures | {
        "terms": S.shape[0],
        "queries": queries.shape[0],
        "train": train.shape[0],
        "threads_agree": np.array_equal(found, again),
        "peers": peers,
        "all_pairs": all_pairs(*inputs),
        "peer_peak_mb": min(peer["peak_mb"] for peer in peers.values()),
        "profile": profile(lambda: [search(inputs, 1) for _ in range(10)], STAGES)[0],
        "limit": bandwidth_limit(traffic(*inputs), held=S.shape[0] * 4 * WIDE),
    }


def describe(data: dict) -> Section:
    pairs, peers = data["queries"] * data["train"], data["peers"]
    everything = data["all_pairs"]
    jobs = [
        (f"the {K} nearest", name, peer["seconds"], data["seconds"], peer["error"])
        for name, peer in peers.items()
    ]
    figures = (everything[key] for key in ("peer_seconds", "seconds", "error"))
    jobs.append(("all pairs, ours in float64", PEERS[0], *figures))
    rows = [
        {
            "Job": job,
            "Peer": f"gensim `{name}`",
            "Peer's million pairs/s": figure(pairs / theirs / 1e6),
            "Ours": figure(pairs / ours / 1e6),
            "Speed-up": times(theirs / ours),
            "Largest difference in a score": f"{error:.0e}",
        }
        for job, name, theirs, ours, error in jobs
    ]
    faster = min(peers, key=lambda name: peers[name]["seconds"])
    results = [
        Result(
            "sparse SCM kNN, with norms and top k",
            f"gensim `{faster}`, the faster of two",
            peers[faster]["seconds"] / data["seconds"],
            equal_quality=all(peer["error"] <= TOLERANCE for peer in peers.values()),
        ),
        Result(
            "`soft_cosine`, all pairs",
            f"gensim `{PEERS[0]}`",
            everything["peer_seconds"] / everything["seconds"],
            equal_quality=everything["error"] <= TOLERANCE,
        ),
    ]
    method = f"""The {K} nearest of {data["train"]:,} training documents for each of
        {data["queries"]:,} queries: REUTERS without stop words ({data["terms"]:,} terms), tf-idf,
        and the default term matrix. Equal quality is scores within {TOLERANCE:.0e} of gensim's,
        and the same bits on two threads."""
    ceiling = 2 / (1 + data["profile"][_SERIAL])
    limit = f"""Each block of {WIDE} queries clears a table with a row per term, reads its terms'
        columns of S, and then reads every training entry and that entry's row. The counted work is
        those bytes, without the norms, and the rate is that of reading an array of the table's
        size. The input that grows is the training set. The serial stage alone holds a second
        thread to {times(ceiling)}; in so short a search, waiting between the stages also counts."""
    details = kernel_table({"SCM": data}), profile_table({"SCM": data["profile"]})
    return Section("Soft cosine measure", [method, table(rows), limit, *details], results)
