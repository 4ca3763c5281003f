"""The search study's own tables."""

from contextlib import suppress

import pandas as pd

from termwise.experiments.config.experiments import GIVEN
from termwise.reporting import search
from termwise.reporting.search import by_query
from termwise.reporting.section import Table
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.published import published
from termwise.studies.search_benchmark.orders import AD_HOC, both_orders

# A published system, and our method that is most like it.
_MOST_SIMILAR = {
    "BM25 (Pyserini)": "bm25_stems",
    "BM25 (bm25s)": "bm25_stems",
    "BM25 (Anserini)": "bm25_stems",
    "BM25 (PyTerrier)": "bm25_stems",
    "SPLADE++": "soft_bm25_encoder",
    "OpenSearch doc-v3-gte": "soft_bm25_encoder",
    "UH-PRHLT": "soft_bm25_encoder",
    "gensim soft cosine": "scm_stems",
    "SimBow": "scm_stems",
    "BM25 (MTEB)": "soft_bm25",
    "MiniLM": "minilm_cosine",
    "gensim cosine": "tfidf",
    "TF-KLD": "TF-KLD, transductive NMF",
    GIVEN: GIVEN,
}
_MEASURES = search.MEASURES | {"spearman": "Spearman", "accuracy": "accuracy", "f1": "F1"}


def _our_score(summary: Summary, method: str, task: str, measure: str) -> float:
    """Return our method's score on the task, in percent."""
    if measure in search.MEASURES:
        return by_query(summary, method, task, measure).mean()
    if measure == "spearman":
        return 100 * summary.rows("scores", task=task, method=method)["value"].item()
    return 100 * summary.rows("paraphrases", task=task, weighting=method)[measure].item()


def beside_published(summary: Summary) -> Table:
    """Return the table of published systems' scores, each beside our most similar method's."""
    rows = []
    for score in published("search", "search").sort_values("task", kind="stable").itertuples():
        with suppress(NoResults):
            our_score = _our_score(summary, _MOST_SIMILAR[score.system], score.task, score.measure)
            rows.append(
                (
                    score.task,
                    _MEASURES[score.measure],
                    score.system,
                    score.percent,
                    summary.label(_MOST_SIMILAR[score.system]),
                    our_score,
                )
            )
    if not rows:
        raise NoResults
    data = pd.DataFrame(
        rows, columns=["task", "measure", "system", "published", "our method", "ours"]
    )
    cells = data.assign(**{name: data[name].map("{:.2f}".format) for name in ("published", "ours")})
    note = (
        "Percent. The published figures are other people's; the study's published/search.csv names "
        "their sources. The search engine, BM25 and MiniLM check our harness. On SemEval-2017, the "
        "published systems could read subjects that our copy lacks, and on CACM further fields. "
        "On XQuAD, soft BM25 has no vectors, so it checks how we read each language."
    )
    return Table("Beside published systems", cells, note, data)


def two_orders(summary: Summary) -> Table:
    """Return the table of each method's score and rank in classification and in search."""
    data = both_orders(summary).sort_values("ndcg_10", ascending=False).rename_axis("method")
    ranks = data.rank(ascending=False, method="min").map(" ({:.0f})".format)
    cells = (data.map("{:.1f}".format) + ranks).rename(index=summary.label)
    cells.columns = ["kNN accuracy", "nDCG@10"]
    tasks = dict.fromkeys(task for entry in summary.study.comparison for task in entry.tasks)
    note = f"Percent and rank. Means over {', '.join(tasks)}; and over {', '.join(AD_HOC)}."
    return Table(
        "The same methods in classification and in search",
        cells.reset_index(),
        note,
        data.reset_index(),
    )
