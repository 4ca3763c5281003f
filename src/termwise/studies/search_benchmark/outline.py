"""The search study's first screen, and its own tables."""

from contextlib import suppress

import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting import search
from termwise.reporting.claims import found, in_words, judge
from termwise.reporting.search import GIVEN, by_query, gap, search_label
from termwise.reporting.section import Opening, Section, Table
from termwise.reporting.summary import NoResults, Summary
from termwise.reporting.verdicts import verdict_section
from termwise.studies.published import published
from termwise.studies.search_benchmark.claims import (
    AD_HOC,
    CLAIMS,
    DEFAULT,
    LEAD,
    QUESTIONS,
    both_orders,
)

_CLAIM = {claim.id: claim for claim in CLAIMS}
# A published system, and our method that is most like it.
_OURS = {
    "BM25 (Pyserini)": "bm25_stems",
    "BM25 (bm25s)": "bm25_stems",
    "MiniLM": "minilm_cosine",
    GIVEN: GIVEN,
}
_OURS |= {
    "gensim cosine": "tfidf",
    "gensim soft cosine": "scm_stems",
    "SimBow": "scm_stems",
    "TF-KLD": "TF-KLD",
}
_OURS |= {"SPLADE++": DEFAULT, "UH-PRHLT": DEFAULT}
_MEASURES = search.MEASURES | {"spearman": "Spearman", "accuracy": "accuracy", "f1": "F1"}


def _against(summary: Summary, method: str, peer: str) -> str:
    return in_words(gap(summary, method, peer, AD_HOC, "ndcg_10").estimate(), 1)


def _default(summary: Summary) -> str:
    mean, least = (found(_CLAIM[goal], summary).fair for goal in ("R5", "R6"))
    caveat = ", though the interval leaves that open" * (mean.low <= LEAD <= mean.high)
    return (
        f"On three collections of abstracts, soft BM25 is {in_words(mean, 1)} BM25, which "
        f"{'meets' if mean.value >= LEAD else 'misses'} our goal of {LEAD:g} points{caveat}. Its "
        f"least lead on any is {least.text(1)}."
    )


def _peers(summary: Summary) -> str:
    splade = published("search").query("system == 'SPLADE++'")
    ours = (_ours(summary, DEFAULT, task, "ndcg_10") for task in splade["task"])
    return (
        f"It is {_against(summary, DEFAULT, 'bm25_rm3')} BM25 with relevance feedback, and "
        f"{_against(summary, DEFAULT, 'minilm_cosine')} the transformer MiniLM. On SciFact and "
        "NFCorpus it "
        f"scores {' and '.join(f'{own:.1f}' for own in ours)}, where the neural SPLADE++ has a "
        f"published {' and '.join(f'{own:.1f}' for own in splade['percent'])}."
    )


def _soft_cosine(summary: Summary) -> str:
    return (
        f"There, the soft cosine is {_against(summary, 'scm_stems', 'tfidf')} the plain cosine, "
        f"and {_against(summary, 'scm_stems', 'bm25_stems')} BM25."
    )


def _questions(summary: Summary) -> str:
    return (
        "On SemEval's forum questions, the soft cosine with a sparse matrix is "
        f"{in_words(found(_CLAIM['R3'], summary).fair, 1)} the dense one, and "
        f"{in_words(gap(summary, 'scm_stems', GIVEN, QUESTIONS, 'map').estimate(), 1)} "
        "the search engine."
    )


def _proxy(summary: Summary) -> str:
    tau, verdict = found(_CLAIM["R4"], summary).fair, judge(_CLAIM["R4"], summary).verdict
    return (
        "Does a method's rank in classification predict its rank in search? "
        f"{verdict.capitalize()}: "
        f"the rank correlation is {tau.text()}."
    )


OPENING = Opening(
    "Novotný's slides test the soft cosine measure on classification, but their subject is search. "
    "We test it there, beside BM25, the ranking that search engines use, and beside soft BM25, "
    "termwise's own. Every setting was frozen before a test query was scored.",
    (_default, _peers, _soft_cosine, _questions, _proxy),
    {
        "Point": "One percent of nDCG@10 on the abstracts, and of MAP on the forum questions.",
        "BM25": (
            "It adds up a document's query words, counting rare words for more and repeats "
            "for less."
        ),
        "Soft cosine": "A cosine of word weights in which similar words match in part.",
        "Orthogonalized": (
            "Said of a matrix of word similarities that keeps only each word's nearest."
        ),
        "Soft BM25": (
            "BM25 in which a query word may match a similar word. Hits like the best ones "
            "then gain."
        ),
        "Relevance feedback": (
            "A second search, with the commonest words of the first one's best hits."
        ),
        "LSA": "Latent semantic analysis: texts are compared along a few hundred main directions.",
        "WMD": "The word mover's distance: the cost of moving one text's words onto another's.",
    },
)


def _ours(summary: Summary, method: str, task: str, measure: str) -> float:
    if measure in search.MEASURES:
        return by_query(summary, method, task, measure).mean()
    if measure == "spearman":
        return 100 * summary.rows("scores", task=task, method=method)["value"].item()
    return 100 * summary.rows("paraphrases", task=task, weighting=method)[measure].item()


def beside_published(summary: Summary) -> Table:
    rows = []
    for own in published("search").sort_values("task", kind="stable").itertuples():
        with suppress(NoResults):
            ours = _ours(summary, _OURS[own.system], own.task, own.measure)
            rows.append(
                (
                    own.task,
                    _MEASURES[own.measure],
                    own.system,
                    own.percent,
                    search_label(_OURS[own.system]),
                    ours,
                )
            )
    if not rows:
        raise NoResults
    data = pd.DataFrame(
        rows, columns=["task", "measure", "system", "published", "our method", "ours"]
    )
    cells = data.assign(**{name: data[name].map("{:.2f}".format) for name in ("published", "ours")})
    note = (
        "Percent. The published figures are other people's; workflow/published/search.csv names "
        "their sources. The search engine, BM25 and MiniLM check our harness. On SemEval-2017, the "
        "published systems could read subjects that our copy lacks."
    )
    return Table("Beside published systems", cells, note, data)


def two_orders(summary: Summary) -> Table:
    data = both_orders(summary).sort_values("ndcg_10", ascending=False).rename_axis("method")
    ranks = data.rank(ascending=False, method="min").map(" ({:.0f})".format)
    cells = (data.map("{:.1f}".format) + ranks).rename(index=search_label)
    cells.columns = ["kNN accuracy", "nDCG@10"]
    tasks = dict.fromkeys(task for own in summary.config["comparison"] for task in own["tasks"])
    note = f"Percent and rank. Means over {', '.join(tasks)}; and over {', '.join(AD_HOC)}."
    return Table(
        "The same methods in classification and in search",
        cells.reset_index(),
        note,
        data.reset_index(),
    )


def verdicts(_: Study) -> Section:
    return verdict_section(CLAIMS, OPENING, ["R5", "R1", "R2", "R3", "R4"])
