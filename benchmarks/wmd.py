"""Exact WMD nearest neighbours, against gensim on every pair and prefetch and prune on POT."""

from dataclasses import replace

import numpy as np
from anatomy import apart, examine, kernel_table, product_limit, profile, profile_table
from common import timed
from scipy import sparse
from section import Result, Section, figure, table, times
from word_tasks import K, Task, load_task, tenth, term_names

from termwise import wmd_neighbors
from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.similarity.wmd_documents import bag

TOLERANCE = 1e-5
REUTERS, NEWS = "REUTERS without stop words", "20NEWS with stop words"
GENSIM, PREFETCH = "gensim `wmdistance` on every pair", "prefetch and prune on POT"
COMPARISONS = ((REUTERS, GENSIM), (NEWS, GENSIM), (REUTERS, PREFETCH))

_PACKAGE = "termwise.algorithms.similarity."
_SEARCH, _SOLVE = f"{_PACKAGE}wmd_search:", f"{_PACKAGE}transport:Transport.cost"
STAGES = {
    "preparing the vectors and documents": [
        f"{_PACKAGE}wmd:prepare",
        f"{_PACKAGE}wmd:WmdSearch",
        f"{_PACKAGE}wmd_costs:WordSpace.on_grid",
    ],
    "distances between words": [f"{_PACKAGE}wmd_costs:WordSpace.fill_table"],
    "a first bound on every pair": [f"{_SEARCH}_starting_point", f"{_SEARCH}linear_bounds"],
    "tightening the lowest bounds": [f"{_SEARCH}next_candidate"],
    "exact solutions": [_SOLVE],
}


def search(task: Task, threads: int) -> tuple[np.ndarray, np.ndarray]:
    return wmd_neighbors(task.queries, task.train, task.vectors, K, threads=threads)


def gensim_sample(task: Task, distances: np.ndarray, indices: np.ndarray, pairs: int) -> dict:
    """The rate on random pairs, and the largest difference from our distances to neighbours."""
    terms = np.array(term_names(len(task.vectors)))
    keyed = Embedding(terms.tolist(), task.vectors).to_keyed_vectors()

    def texts(query: int, other: int) -> list[list[str]]:
        rows = task.queries[[query]], task.train[[other]]
        return [terms[np.repeat(row.indices, row.data.astype(int))].tolist() for row in rows]

    rng = np.random.default_rng(0)
    errors = [
        abs(keyed.wmdistance(*texts(query, indices[query, rank])) - distances[query, rank])
        for query, rank in rng.integers(indices.shape, size=(pairs // 10, 2))
    ]
    chosen = [
        texts(*pair) for pair in rng.integers((len(indices), task.train.shape[0]), size=(pairs, 2))
    ]
    seconds, _ = timed(lambda: [keyed.wmdistance(*pair) for pair in chosen])
    return {"sample": f"{pairs:,} random pairs", "rate": pairs / seconds, "error": max(errors)}


def prefetch_sample(task: Task, distances: np.ndarray, count: int) -> dict:
    """Kusner et al.'s search, on the first queries: centroid order, then the relaxed bound."""
    import ot
    from sklearn.preprocessing import normalize

    vectors = task.vectors.astype(np.float64)
    train, queries = (normalize(X.astype(np.float64), "l1") for X in (task.train, task.queries))
    centroids, squares = train @ vectors, (vectors**2).sum(axis=1)
    bags = [bag(train, row) for row in range(train.shape[0])]

    def nearest(query: sparse.csr_array) -> list[float]:
        products = vectors @ vectors[query.indices].T
        costs = np.sqrt(np.maximum(squares[:, None] + squares[query.indices] - 2 * products, 0))
        centroid_bounds = np.linalg.norm(centroids - query @ vectors, axis=1)
        term_bounds = train @ costs.min(axis=1)
        best = [np.inf] * K
        for index in np.argsort(centroid_bounds):
            if centroid_bounds[index] > best[-1]:
                break
            terms, weights = bags[index]
            if term_bounds[index] < best[-1]:
                own = costs[terms]
                if own.min(axis=0) @ query.data < best[-1]:
                    value = ot.emd2(weights, query.data, own, numItermax=10**8)
                    best = sorted([*best, value])[:K]
        return best

    seconds, found = timed(lambda: [nearest(queries[[row]]) for row in range(count)])
    error = np.abs(found - distances[:count]).max()
    return {"sample": f"{count} queries", "rate": count * len(bags) / seconds, "error": error}


def compare(task: Task, queries: int, pairs: int, prefetch_queries: int = 0) -> dict:
    task = replace(task, queries=task.queries[:queries])
    figures, found, again = examine(search, task, replace(task, train=tenth(task.train)), 2)
    shares, calls = profile(lambda: search(task, 1), STAGES)
    gensim, peer_peak = apart(gensim_sample, task, *found, pairs)
    peers = {GENSIM: gensim}
    if prefetch_queries:
        peers[PREFETCH] = prefetch_sample(task, found[0], prefetch_queries)
    word_pairs = task.queries.nnz * len(np.unique(task.train.indices))
    return figures | {
        "terms": len(task.vectors),
        "train": task.train.shape[0],
        "queries": task.queries.shape[0],
        "rate": task.pairs / figures["seconds"],
        "solved": calls[_SOLVE] / task.pairs,
        "threads_agree": np.array_equal(found, again),
        "peers": peers,
        "peer_peak_mb": peer_peak,
        "profile": shares,
        "limit": product_limit(2 * task.vectors.shape[1] * word_pairs),
    }


def measure(quick: bool) -> dict:
    reuters = load_task("REUTERS", stop_words=False, quick=quick)
    news = load_task("20NEWS", stop_words=True, quick=quick)
    return {
        REUTERS: compare(reuters, *((8, 20, 2) if quick else (500, 2000, 50))),
        NEWS: compare(news, *((4, 20) if quick else (100, 1000))),  # prefetch is too slow here
    }


def describe(data: dict) -> Section:
    rows, results = [], []
    for name, peer in COMPARISONS:
        ours, theirs = data[name], data[name]["peers"][peer]
        gain, equal = ours["rate"] / theirs["rate"], theirs["error"] <= TOLERANCE
        results.append(Result(f"exact WMD kNN, {name}", peer, gain, equal_quality=equal))
        rows.append(
            {
                "Dataset": name,
                "Peer": f"{peer}, timed on {theirs['sample']}",
                "Peer's pairs/s": figure(theirs["rate"]),
                "Ours": figure(ours["rate"]),
                "Speed-up": times(gain),
                "Largest difference in a distance": f"{theirs['error']:.0e}",
            }
        )
    sizes = " ".join(
        f"""{name} has {ours["terms"]:,} terms and {ours["train"]:,} training documents; we search
        for {ours["queries"]} random test documents and solve {ours["solved"]:.2%} of the pairs."""
        for name, ours in data.items()
    )
    method = f"""The {K} nearest training documents, with the vectors of `en_core_web_lg` at unit
        length. {sizes} A pair counts whether it was solved or ruled out by a bound. Equal quality
        is distances within {TOLERANCE:.0e} of the peer's, and the same bits on two threads."""
    limit = """The counted work is the distance from each word of a query to each training word, at
        two operations a dimension, though we take it in 16-bit integers, which can be up to twice
        as fast. The bounds and exact solutions depend on the data and are not counted, so the true
        limit is nearer. Their cost grows with the product of two documents' lengths, so the longest
        queries are farthest from the limit. The input that grows is the training set."""
    profiles = profile_table({name: ours["profile"] for name, ours in data.items()})
    blocks = [method, table(rows), limit, kernel_table(data), profiles]
    return Section("Word mover's distance", blocks, results)
