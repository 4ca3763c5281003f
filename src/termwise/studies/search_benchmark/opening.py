"""The first screen of the search study's report."""

from termwise.experiments.config.experiments import GIVEN
from termwise.reporting.claims import found, in_words, judge
from termwise.reporting.pairs import difference
from termwise.reporting.search import by_query
from termwise.reporting.section import Opening
from termwise.reporting.stated_claims import shipped_claims
from termwise.reporting.summary import Summary
from termwise.studies.published import published
from termwise.studies.search_benchmark.orders import FRESH

_CLAIM = shipped_claims("search")
_DEFAULT, _QUESTIONS = "soft_bm25_encoder", ("SEMEVAL-2016", "SEMEVAL-2017")


def _against(summary: Summary, method: str, peer: str) -> str:
    return in_words(difference(summary, "test", method, peer, "ndcg_10", FRESH).estimate(), 1)


def _default(summary: Summary) -> str:
    mean, general, least = (found(_CLAIM[name], summary).fair for name in ("R8", "R7", "R6"))
    goal = _CLAIM["R8"].null
    caveat = ", though the interval leaves that open" * (mean.low <= goal <= mean.high)
    return (
        f"On eight fresh collections, soft BM25 with an encoder is {in_words(mean, 1)} BM25, which "
        f"{'meets' if mean.value >= goal else 'misses'} our goal of {goal:g} points{caveat}. For "
        f"collections in general its lead is {general.text(1)}, and its least is {least.text(1)}."
    )


def _peers(summary: Summary) -> str:
    return (
        f"It is {_against(summary, _DEFAULT, 'minilm_cosine')} the transformer MiniLM, and "
        f"{_against(summary, _DEFAULT, 'bm25_minilm')} the hybrid of BM25 and MiniLM. Both run "
        "the transformer on each query."
    )


def _published(summary: Summary) -> str:
    best = published("search", "search").query("system == 'OpenSearch doc-v3-gte'")
    ours = (by_query(summary, _DEFAULT, task, "ndcg_10").mean() for task in best["task"])
    return (
        f"On SciFact and NFCorpus it scores {' and '.join(f'{score:.1f}' for score in ours)}. "
        "OpenSearch's doc-v3-gte, which needs no model for queries either, has a published "
        f"{' and '.join(f'{score:.1f}' for score in best['percent'])}."
    )


def _soft_cosine(summary: Summary) -> str:
    return (
        f"On the eight, the soft cosine is {_against(summary, 'scm_stems', 'tfidf')} the plain "
        f"cosine, and {_against(summary, 'scm_stems', 'bm25_stems')} BM25."
    )


def _questions(summary: Summary) -> str:
    over_given = difference(summary, "test", "scm_stems", GIVEN, "map", _QUESTIONS)
    return (
        "On SemEval's forum questions, the soft cosine with a sparse matrix is "
        f"{in_words(found(_CLAIM['R3'], summary).fair, 1)} the dense one, and "
        f"{in_words(over_given.estimate(), 1)} "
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
    "termwise's own. Every setting was frozen before a fresh collection was scored.",
    (_default, _peers, _published, _soft_cosine, _questions, _proxy),
    {
        "Point": "One percent of nDCG@10, or of MAP on the forum questions.",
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
            "then gain. With an encoder, its words also meet the meaning of each passage."
        ),
        "Relevance feedback": (
            "A second search, with the commonest words of the first one's best hits."
        ),
        "LSA": "Latent semantic analysis: texts are compared along a few hundred main directions.",
        "WMD": "The word mover's distance: the cost of moving one text's words onto another's.",
    },
)
