"""Search from raw queries against bm25s and gensim, and the growth of `termwise index`."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import dataset_files, timed
from scaling import cost_of
from section import Result, Section, figure, table, times

from termwise import SearchIndex
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.collection_readers import read_collection
from termwise.text.stems import ENGLISH, Stems

K, GENSIM_QUERIES = 10, 50
SIZES, QUICK_SIZES = (200_000, 1_000_000), (100, 1000)


def texts_of(name: str, quick: bool) -> tuple[list[str], list[str]]:
    """The documents and the queries. No judgement is read."""
    own = read_collection(builtin_datasets()[name], dataset_files(name))
    step = 50 if quick else 1
    return [*own.documents.values()][::step], [*own.queries.values()][::step]


def agreement(ours: np.ndarray, theirs: np.ndarray) -> float:
    """The share of equal scores, rank by rank. Ties may hold other documents."""
    return float(np.isclose(ours, theirs, rtol=1e-4, atol=1e-6).mean())


def bm25s_search(documents: list[str], queries: list[str]) -> Callable[[], object]:
    import bm25s
    import Stemmer

    ignored = sorted(Stems.for_language(ENGLISH).ignored)
    options = {"stemmer": Stemmer.Stemmer(ENGLISH), "stopwords": ignored, "show_progress": False}
    peer = bm25s.BM25(backend="numba")
    peer.index(bm25s.tokenize(documents, **options), show_progress=False)
    return lambda: peer.retrieve(
        bm25s.tokenize(queries, **options), k=K, n_threads=1, show_progress=False
    )


def against_bm25s(documents: list[str], queries: list[str]) -> dict:
    plain = SearchIndex.build(documents, method="bm25_stems")
    soft = SearchIndex.build(documents, vectors="minilm")
    searches = {
        "bm25s": bm25s_search(documents, queries),
        "bm25": lambda: plain._search(queries, K, plain=True),
        "default": lambda: soft._search(queries, K, plain=True),
    }
    rounds = [{name: timed(run)[0] for name, run in searches.items()} for _ in range(8)]
    return {name: len(queries) / min(own[name] for own in rounds) for name in searches}


def against_gensim(documents: list[str], queries: list[str]) -> dict:
    """gensim is handed our weights and our matrix, so only its search is timed."""
    from gensim.similarities import SoftCosineSimilarity, SparseTermSimilarityMatrix
    from scipy import sparse

    index, queries = (
        SearchIndex.build(documents, method="scm_stems", vectors="minilm"),
        queries[:GENSIM_QUERIES],
    )
    own = index._inverted
    starts, columns, values = own.tables.matches
    S = sparse.csr_matrix((values.copy(), columns.copy(), starts.copy()), (len(own.idf),) * 2)
    asked, held = (
        [[*zip(*rows.row(row), strict=True)] for row in range(len(rows.starts) - 1)]
        for rows in map(own.weigh_raw, (queries, documents))
    )
    peer = SoftCosineSimilarity(held, SparseTermSimilarityMatrix(S.tocsc()), num_best=K)
    singly, _ = timed(lambda: [peer[query] for query in asked[:3]])
    together, found = timed(lambda: peer[asked], 2)
    theirs = np.array([[score for _, score in hits] + [0] * (K - len(hits)) for hits in found])
    seconds, (scores, _) = timed(lambda: index._search(queries, K, plain=True), 5)
    rate = max(len(asked[:3]) / singly, len(asked) / together)
    return {"ours": len(queries) / seconds, "gensim": rate, "equal": agreement(scores, theirs)}


def growth(quick: bool) -> dict:
    sizes = QUICK_SIZES if quick else SIZES
    with tempfile.TemporaryDirectory() as folder:
        cost_of(Path(__file__).with_name("scaling.py"), "write_data", folder, *sizes)
        command = (
            "-m",
            "termwise",
            "index",
            "--cores=1",
            "--vectors=minilm",
            f"--out={folder}/index",
        )
        # Encodes the words, which are then cached.
        cost_of(*command, f"{folder}/{sizes[0]}.csv")
        return {"sizes": sizes, "costs": [cost_of(*command, f"{folder}/{n}.csv") for n in sizes]}


def measure(quick: bool) -> dict:
    # First, as a child inherits this process's peak memory.
    data = {"growth": growth(quick), "rates": {}}
    for name in ("NFCORPUS", "SCIFACT"):
        texts = texts_of(name, quick)
        data["rates"][name] = against_bm25s(*texts)
    return data | {"soft_cosine": against_gensim(*texts)}


def describe(data: dict) -> Section:
    rates, cosine, (small, large) = data["rates"], data["soft_cosine"], data["growth"]["sizes"]
    before, after = data["growth"]["costs"]
    rows = [
        {"Queries a second": name, "bm25s": figure(own["bm25s"])}
        | {
            label: f"{figure(own[key])} ({times(own[key] / own['bm25s'])})"
            for label, key in (("BM25", "bm25"), ("soft BM25", "default"))
        }
        for name, own in rates.items()
    ]
    least = {
        key: min(own[key] / own["bm25s"] for own in rates.values()) for key in ("bm25", "default")
    }
    is_equal = cosine["equal"] > 0.99
    results = [
        Result("BM25 search, on the worse of two collections", "bm25s with numba", least["bm25"]),
        Result("soft BM25 search, on the worse of two", "bm25s with numba", least["default"]),
        Result(
            "soft cosine search, SciFact",
            "gensim",
            cosine["ours"] / cosine["gensim"],
            equal_quality=is_equal,
        ),
        Result(f"memory to index {large:,} texts", "", after[1] / 1024, " GB"),
    ]
    blocks = [
        f"""The top {K}, for all of a collection's raw queries at once. bm25s has the same stemmer
        and stop words; a test shows that on the same words it gives the same scores.""",
        table(rows),
        f"""On SciFact's first {GENSIM_QUERIES} queries, the soft cosine answers
        {figure(cosine["ours"])} a second, and gensim's `SoftCosineSimilarity`
        {figure(cosine["gensim"])}, at the better of one by one and all at once.
        {cosine["equal"]:.1%} of their scores are equal.""",
        f"""`termwise index --vectors minilm` takes {before[0]:.0f} CPU seconds and
        {before[1]:,.0f} MB for {small:,} texts of two MR snippets each, and {after[0]:.0f} seconds
        and {after[1]:,.0f} MB for {large:,}, with the words' vectors cached.""",
    ]
    return Section("Search", blocks, results)
