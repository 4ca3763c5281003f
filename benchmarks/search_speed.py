"""Search on many texts against tantivy and bm25s, and what an encoder costs. All in CPU time."""

import json
import re
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from common import dataset_files, parts_of
from scaling import cost_of
from search import K, bm25s_search, texts_of
from section import Result, Section, figure, table, times

from termwise import SearchIndex, Texts
from termwise.algorithms.embeddings.encoder import MINILM, load_encoder, passage_reader
from termwise.datasets.wikipedia import wikiextractor_articles
from termwise.methods.contract import Context
from termwise.methods.registry import retriever_named
from termwise.text.stems import ENGLISH, TOKENIZER, Stems

ROUNDS, EDITED_AMONG = 3, 5000
LABELS = {
    "tantivy": "tantivy",
    "bm25s": "bm25s with numba",
    "bm25": "`bm25_stems`",
    "forms": "`soft_bm25` without vectors",
    "soft": "`soft_bm25 --vectors minilm`",
}


def rates(searches: Mapping[str, Callable[[], object]], queries: int) -> dict[str, float]:
    """Return each search's queries a CPU second, in the best of some rounds that take turns."""
    best = dict.fromkeys(searches, 0.0)
    for _ in range(ROUNDS):
        for name, search in searches.items():
            start = time.process_time()
            search()
            best[name] = max(best[name], queries / (time.process_time() - start))
    return best


def tantivy_search(documents: list[str], queries: list[str]) -> Callable[[], object]:
    """One segment, with our stop words, no positions and no count of all matches: its fastest."""
    import tantivy
    from tantivy import Filter

    schema = tantivy.SchemaBuilder().add_text_field("text", False, False, "ours", "freq")
    index = tantivy.Index(schema.build())
    analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(Filter.lowercase())
    analyzer = analyzer.filter(Filter.custom_stopword(sorted(Stems.for_language(ENGLISH).ignored)))
    index.register_tokenizer("ours", analyzer.filter(Filter.stemmer(ENGLISH)).build())
    writer = index.writer(1_000_000_000, 1)
    for text in documents:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    # Its parser would take signs for operators, and words with a hyphen for phrases.
    plain = [" ".join(re.findall(r"\w+", query.lower())) for query in queries]
    return lambda: [searcher.search(index.parse_query_lenient(q)[0], K, False) for q in plain]


def on_wikipedia(quick: bool) -> dict:
    paths = dataset_files("WIKIPEDIA")[: 1 if quick else None]
    articles = (article for path in paths for article in wikiextractor_articles(path))
    pieces = (piece for text in articles for piece in re.split(r"(?<=[.!?])\s+|\n+", text))
    sentences = [piece for piece in pieces if piece.count(" ") >= 2][: 2000 if quick else None]
    (_, (questions, _)), seconds = parts_of("TREC"), {}
    searches = {
        "tantivy": tantivy_search(sentences, questions),
        "bm25s": bm25s_search(sentences, questions),
    }
    for name, options in {
        "bm25": {"method": "bm25_stems"},
        "forms": {},
        "soft": {"vectors": MINILM},
    }.items():
        start, index = time.process_time(), SearchIndex.build(sentences, **options)
        seconds[name] = time.process_time() - start
        searches[name] = lambda index=index: index._search(questions, K, plain=True)
    sizes = {"texts": len(sentences), "queries": len(questions), "indexing_seconds": seconds}
    return sizes | {"rates": rates(searches, len(questions))}


def against_hybrid(documents: list[str], queries: list[str]) -> dict[str, float]:
    """Return the rates for one query at a time, and for all at once."""
    index, encoder = (
        SearchIndex.build(documents, encoder=MINILM),
        load_encoder(MINILM, for_search=True),
    )
    reading = [passage_reader(MINILM)]
    retriever = retriever_named("bm25_minilm")
    context = Context(encode=lambda texts: reading[0](texts))
    hybrid = retriever.prepare(as_texts(documents), context)(retriever.grid[0])
    reading[0] = encoder.encode  # from here on, nothing comes from the cache
    searches = {
        "ours": lambda: [index._search([query], K) for query in queries],
        "hybrid": lambda: [hybrid.search(as_texts([query]), K) for query in queries],
        "ours together": lambda: index._search(queries, K),
        "hybrid together": lambda: hybrid.search(as_texts(queries), K),
    }
    return rates(searches, len(queries))


def as_texts(raw: list[str]) -> Texts:
    return Texts.of(list(map(TOKENIZER, raw)), raw)


def after_an_edit(documents: list[str]) -> float:
    """Return the CPU seconds of `termwise index` when one document has gained a new sentence."""
    with tempfile.TemporaryDirectory() as folder:
        command = f"-m termwise index --cores=1 --encoder={MINILM}".split()
        for addition in ("", f" It was edited at {time.time_ns()}."):
            texts = [documents[0] + addition, *documents[1:]]
            Path(folder, "texts.jsonl").write_text(
                "".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8"
            )
            seconds, _ = cost_of(*command, f"--out={folder}/index", f"{folder}/texts.jsonl")
    return seconds


def measure(quick: bool) -> dict:
    documents, queries = texts_of("SCIFACT", quick)
    return {
        "edit_seconds": after_an_edit(documents[:EDITED_AMONG]),
        "encoder": against_hybrid(documents, queries[:100]),
        "wikipedia": on_wikipedia(quick),
    }


def describe(data: dict) -> Section:
    wikipedia, encoder = data["wikipedia"], data["encoder"]
    rate = wikipedia["rates"]
    rows = [
        {"Search": label, "Queries a second": figure(rate[name])}
        | {"Against tantivy": times(rate[name] / rate["tantivy"])}
        for name, label in LABELS.items()
    ]
    on, edit = f"{wikipedia['texts']:,} sentences", f"one edit among {EDITED_AMONG:,} abstracts"
    results = [
        Result(f"BM25 search, {on}", "tantivy", rate["bm25"] / rate["tantivy"]),
        Result(f"BM25 search, {on}", "bm25s with numba", rate["bm25"] / rate["bm25s"]),
        Result(f"soft BM25 search, {on}", "tantivy", rate["soft"] / rate["tantivy"]),
        Result(
            "soft BM25 search with an encoder, SciFact",
            "BM25 + MiniLM",
            encoder["ours"] / encoder["hybrid"],
        ),
        Result(f"indexing again after {edit}", "", data["edit_seconds"], " s"),
    ]
    blocks = [
        f"""The exact top {K} of Wikipedia's {on} for TREC's {wikipedia["queries"]} test questions,
        from raw queries, on one thread and in CPU time. All have the same stop words and Snowball
        stems. tantivy keeps no positions and counts no matches.""",
        table(rows),
        f"""On SciFact, an index with an encoder answers {figure(encoder["ours"])} queries a second
        one at a time, and the hybrid {figure(encoder["hybrid"])} with the same 8-bit MiniLM. All at
        once, they answer {figure(encoder["ours together"])} and
        {figure(encoder["hybrid together"])}.""",
    ]
    return Section("Search on many texts, and with an encoder", blocks, results)
