"""The slides' three remarks on retrieval, our question, and our goals for the default method.

The rules were written before any test query was scored.
"""

from math import nan, tanh

import numpy as np
import pandas as pd

from termwise.reporting.claims import MAIN, NEGLIGIBLE, OURS, REMARK, Claim, Finding, least, listing
from termwise.reporting.search import GIVEN, by_query, gap, search_label
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import Evidence, above, below, every, support_only
from termwise.studies.published import published

AD_HOC, QUESTIONS = ("SCIFACT", "NFCORPUS", "MED"), ("SEMEVAL-2016", "SEMEVAL-2017")
DEFAULT = "soft_bm25"
LEAD = 2.0
_PROXY = "slide “Text classification as proxy for information retrieval”"
_FEWEST_METHODS = 5


def _each(
    summary: Summary, method: str, peer: str, tasks: tuple[str, ...], measure: str
) -> dict[str, Mean]:
    kept = (task for task in tasks if task not in summary.left_out)
    return {task: gap(summary, method, peer, [task], measure) for task in kept}


def _lsa_is_no_help(summary: Summary) -> Finding:
    mean = gap(summary, "lsa_stems", "tfidf", AD_HOC, "ndcg_10")
    each = _each(summary, "lsa_stems", "tfidf", AD_HOC, "ndcg_10")
    nowhere = every(*(below(own, NEGLIGIBLE) for own in each.values()))
    evidence = Evidence(nowhere.supports, every(*map(above, each.values())).supports)
    return Finding(nan, False, mean.estimate(), evidence, f"By collection: {listing(each, 1)}.")


def _best_on_questions(summary: Summary) -> Finding:
    leads = {
        search_label(peer): gap(summary, "scm_stems", peer, ["SEMEVAL-2017"], "map")
        for peer in (
            GIVEN,
            "tfidf",
            "bm25_stems",
            "bm25_rm3",
            "lsa_stems",
            "wmd_stems",
            "mean_vector_cosine",
        )
    }
    evidence = support_only(every(*map(above, leads.values())))
    detail = (
        f"Its lead over each: {listing(leads, 1)}. gensim's single soft cosine has a published "
        f"lead over the search engine of {_published_lead('gensim soft cosine'):+.1f}."
    )
    return Finding(nan, False, leads[GIVEN].estimate(), evidence, detail)


def _sparse_helps(summary: Summary) -> Finding:
    mean = gap(summary, "scm_stems", "scm_stems_dense", QUESTIONS, "map")
    plain = gap(summary, "scm_stems", "tfidf", QUESTIONS, "map")
    detail = (
        f"By year: {listing(_each(summary, 'scm_stems', 'scm_stems_dense', QUESTIONS, 'map'), 1)}. "
    )
    detail += f"Its lead over the plain cosine is {plain.text(1)}."
    return Finding(nan, False, mean.estimate(), support_only(above(mean)), detail)


def both_orders(summary: Summary) -> pd.DataFrame:
    """Each method's mean accuracy in kNN, and its mean nDCG@10."""
    voted = summary.scores(experiment=[own["name"] for own in summary.config.get("comparison", ())])
    accuracy = (
        100 * voted.pivot_table("value", "method", "task").mean(axis=1, skipna=False).dropna()
    )
    searched = dict.fromkeys(summary.rows("searches", task=AD_HOC)["method"])
    rows = {
        name: (
            accuracy[name],
            np.mean([by_query(summary, name, t, "ndcg_10").mean() for t in AD_HOC]),
        )
        for name in searched
        if name in accuracy
    }
    if len(rows) < _FEWEST_METHODS:
        raise NoResults("too few methods")
    return pd.DataFrame.from_dict(rows, "index", columns=["accuracy", "ndcg_10"])


def _orders_agree(summary: Summary) -> Finding:
    both = both_orders(summary)
    tau = float(both.corr("kendall").iloc[0, 1])
    # Fieller, Hartley and Pearson (1957), on Fisher's scale.
    z = Mean(float(np.arctanh(np.clip(tau, -0.999, 0.999))), 0.437 / (len(both) - 4), np.inf)
    own = z.estimate()
    best = [search_label(both[column].idxmax()) for column in both]
    detail = f"Of {len(both)} methods, {best[0]} classifies best, and {best[1]} searches best."
    return Finding(nan, False, Estimate(tau, tanh(own.low), tanh(own.high)), above(z), detail)


def _leads_bm25(summary: Summary) -> Finding:
    mean = gap(summary, DEFAULT, "bm25_stems", AD_HOC, "ndcg_10")
    detail = f"The estimate {'meets' if mean.value >= LEAD else 'misses'} the goal."
    return Finding(nan, False, mean.estimate(), above(mean, LEAD), detail)


def _never_behind(summary: Summary) -> Finding:
    each = _each(summary, DEFAULT, "bm25_stems", AD_HOC, "ndcg_10")
    detail = (
        f"The estimates {'meet' if least(each).value >= 0 else 'miss'} the goal: "
        f"{listing(each, 1)}."
    )
    return Finding(nan, False, least(each), every(*map(above, each.values())), detail)


def _published_lead(system: str) -> float:
    theirs = published("search").query("task == 'SEMEVAL-2017'").set_index("system")["percent"]
    return theirs[system] - theirs[GIVEN]


def _pools(tasks: tuple[str, ...]) -> dict[str, list[str]]:
    return {task: [task] for task in tasks}


CLAIMS = (
    Claim(
        *("R1", REMARK, f"{_PROXY}, cited from other work"),
        "LSA does not help retrieval.",
        "nDCG@10 of LSA minus that of the tf-idf cosine, as the mean over three collections",
        nan,
        f"Intervals below {NEGLIGIBLE} on every collection support it, and gains on every one "
        "contradict it. The remark's other half, on classification, is the thesis study's subject.",
        ("ndcg_10",),
        _lsa_is_no_help,
        _pools(AD_HOC),
        digits=1,
        null=NEGLIGIBLE,
    ),
    Claim(
        *("R2", REMARK, f"{_PROXY}, of SimBow"),
        "Soft cosine ranked SemEval-2017's questions best.",
        "MAP of one soft cosine minus that of the search engine's order; the published "
        "figure is SimBow's",
        _published_lead("SimBow"),
        "Leads with intervals above 0 over the search engine, and over each of our methods of that "
        "time without a soft cosine, support it. Nothing here can contradict it: SimBow did win, "
        "with several soft cosines, supervision, vectors from the forum, and the questions' "
        "subjects, which our copy lacks.",
        ("question_map", "beside_published"),
        _best_on_questions,
        digits=1,
    ),
    Claim(
        *("R3", REMARK, "slide “Orthogonalization: Introduction”, cited from Novotný (2018)"),
        "A sparse matrix of word similarities improves question answering.",
        "MAP of the orthogonalized soft cosine minus that of the dense one, each with a "
        "tuned exponent, on SemEval's "
        "two test sets",
        nan,
        "An interval above 0 supports it. Nothing here can contradict it, as our word vectors are "
        "not trained on the forum.",
        ("question_map",),
        _sparse_helps,
        _pools(QUESTIONS),
        digits=1,
    ),
    Claim(
        *("R4", OURS, "our question"),
        "Does the order of methods in kNN classification predict their order in search?",
        "Rank correlation between the methods' mean accuracy and their mean nDCG@10",
        nan,
        "Yes if its interval is above 0, and no if it is below. The interval treats the methods as "
        "a sample, though several are relatives.",
        ("two_orders",),
        _orders_agree,
        unit="Kendall's tau",
    ),
    Claim(
        *("R5", MAIN, "termwise's own goal"),
        f"Soft BM25 is at least {LEAD:g} points above BM25.",
        "Lead in nDCG@10, as the mean over three collections",
        nan,
        f"An interval above {LEAD:g} supports it, and one below contradicts it.",
        ("ndcg_10", "search_gaps"),
        _leads_bm25,
        _pools(AD_HOC),
        digits=1,
        null=LEAD,
    ),
    Claim(
        *("R6", MAIN, "termwise's own goal"),
        "Soft BM25 is below BM25 on none of the collections.",
        "Least lead in nDCG@10",
        nan,
        "Intervals above 0 on all three support it, and any one below contradicts it.",
        ("search_gaps",),
        _never_behind,
        digits=1,
    ),
)
