"""Exact WMD nearest neighbours, against gensim on every pair and prefetch and prune on POT."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import ot
from common import corpus, peak_memory_mb, pretrained_path, print_table, timed
from gensim.parsing.preprocessing import STOPWORDS
from scipy import sparse
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from termwise import align_vectors, wmd_neighbors
from termwise.embeddings.loading import read_embedding
from termwise.embeddings.store import Embedding

K = 19
TOLERANCE = 1e-5
GENSIM_PAIRS = 1000
PREFETCH_QUERIES = 20


@dataclass
class Task:
    terms: list[str]
    vectors: np.ndarray
    train: sparse.csr_matrix
    queries: sparse.csr_matrix

    def words(self, row: sparse.csr_matrix) -> list[str]:
        return [self.terms[term] for term in np.repeat(row.indices, row.data.astype(int))]


def load_task(name: str, stop_words: Collection[str], queries: int) -> Task:
    """Keep only words with a vector, as gensim does, and a random sample of the test documents."""
    data = corpus(name)
    vectors = align_vectors(read_embedding(pretrained_path(), only=data.terms), data.terms)
    kept = np.flatnonzero(vectors.any(axis=1) & [term not in stop_words for term in data.terms])
    counts = data.counts()[:, kept]
    has_words = counts.getnnz(axis=1) > 0
    sample = np.random.default_rng(0).permutation(np.flatnonzero(data.is_test & has_words))
    terms = [data.terms[term] for term in kept]
    train = counts[~data.is_test & has_words]
    return Task(terms, normalize(vectors[kept]), train, counts[sample[:queries]])


def gensim_rate(task: Task, distances: np.ndarray, indices: np.ndarray) -> float:
    """Pairs per second on random pairs. Also checks our distances to some of the neighbours."""
    keyed = Embedding(task.terms, task.vectors).to_keyed_vectors()
    rng = np.random.default_rng(0)
    for query, rank in rng.integers(indices.shape, size=(100, 2)):
        pair = task.words(task.queries[query]), task.words(task.train[indices[query, rank]])
        np.testing.assert_allclose(keyed.wmdistance(*pair), distances[query, rank], atol=TOLERANCE)
    chosen = rng.integers((len(indices), task.train.shape[0]), size=(GENSIM_PAIRS, 2))
    pairs = [(task.words(task.queries[i]), task.words(task.train[j])) for i, j in chosen]
    seconds, _ = timed(lambda: [keyed.wmdistance(*pair) for pair in pairs])
    return len(pairs) / seconds


def prefetch_rate(task: Task, distances: np.ndarray) -> float:
    """Pairs per second of Kusner et al.'s search: centroid order, then the relaxed bound."""
    vectors = task.vectors.astype(np.float64)
    train, queries = (normalize(X.astype(np.float64), "l1") for X in (task.train, task.queries))
    centroids, squares = train @ vectors, (vectors**2).sum(axis=1)
    bags = [(row.indices, row.data) for row in train]

    def search(query: sparse.csr_matrix) -> list[float]:
        products = vectors @ vectors[query.indices].T
        table = np.sqrt(np.maximum(squares[:, None] + squares[query.indices] - 2 * products, 0))
        centroid_bounds = np.linalg.norm(centroids - query @ vectors, axis=1)
        term_bounds = train @ table.min(axis=1)
        best = [np.inf] * K
        for index in np.argsort(centroid_bounds):
            if centroid_bounds[index] > best[-1]:
                break
            terms, weights = bags[index]
            if term_bounds[index] < best[-1]:
                costs = table[terms]
                if costs.min(axis=0) @ query.data < best[-1]:
                    value = ot.emd2(weights, query.data, costs, numItermax=10**8)
                    best = sorted([*best, value])[:K]
        return best

    seconds, found = timed(lambda: [search(query) for query in queries[:PREFETCH_QUERIES]])
    np.testing.assert_allclose(found, distances[:PREFETCH_QUERIES], atol=TOLERANCE)
    return len(found) * len(bags) / seconds


def search_rate(task: Task, threads: int) -> tuple[float, np.ndarray, np.ndarray]:
    """Pairs per second, input checks included, and the neighbours."""
    arguments = task.train, task.vectors, K
    wmd_neighbors(task.queries[:1], *arguments)
    seconds, found = timed(lambda: wmd_neighbors(task.queries, *arguments, threads=threads))
    return task.queries.shape[0] * task.train.shape[0] / seconds, *found


def compare(name: str, stop_words: Collection[str], queries: int) -> list[dict[str, str]]:
    task = load_task(name, stop_words, queries)
    title = f"{name} {'without' if stop_words else 'with'} stop words"
    ours, distances, indices = search_rate(task, threads=1)
    two_threads = search_rate(task, threads=2)[0]
    print(
        f"{title}: {len(task.terms):,} terms, {task.train.shape[0]:,} training documents, "
        f"{queries} random queries, k = {K}. A second thread gives {two_threads / ours:.2f}×."
    )
    peers = {f"gensim wmdistance, {GENSIM_PAIRS:,} pairs": gensim_rate(task, distances, indices)}
    if stop_words:  # This peer is too slow to sample on long documents.
        peer = f"prefetch and prune on POT, {PREFETCH_QUERIES} queries"
        peers[peer] = prefetch_rate(task, distances)
    return [
        {
            "exact WMD kNN": title,
            "peer": peer,
            "peer's pairs/s": f"{rate:,.0f}",
            "our pairs/s": f"{ours:,.0f}",
            "speed-up": f"{ours / rate:,.0f}×",
        }
        for peer, rate in peers.items()
    ]


if __name__ == "__main__":
    with threadpool_limits(1):
        rows = compare("REUTERS", STOPWORDS, queries=500) + compare("20NEWS", (), queries=100)
    print()
    print_table(rows)
    print(f"\nPeak memory, with the peers and the data: {peak_memory_mb():,.0f} MB")
