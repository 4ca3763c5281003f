"""The third study's goals. They are ours, not published claims, and were set before its run.

They were set for four datasets. After the scoring, the two of them on which a draft of the recipe
had been tried were struck.
"""

from collections.abc import Sequence
from functools import partial
from math import isnan, nan

from termwise.reporting.claims import MAIN, Claim, Finding, found, in_words, judge, least, listing
from termwise.reporting.contest.standings import HELD_OUT, Standings
from termwise.reporting.labels import label
from termwise.reporting.section import Opening
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.verdicts import above, every

_UNTOUCHED = {name: [name] for name in ("REUTERS", "20NEWS")}


def _lead(summary: Summary, method: str, peers: Sequence[str], margin: float) -> Finding:
    standings = Standings(summary)
    tasks = [task for task in standings.groups.get(HELD_OUT, ()) if task not in summary.left_out]
    if not tasks:
        raise NoResults(HELD_OUT)
    gaps = {label(peer): standings.gap(method, peer, tasks) for peer in peers}
    if any(isnan(gap.value) for gap in gaps.values()):
        raise NoResults("a fit failed")
    smallest = least(gaps)
    does = "meets" if smallest.value > margin else "misses"
    detail = f"On {' and '.join(tasks)}, the estimate {does} the goal."
    if len(peers) > 1:
        detail += f" The lead over each: {listing(gaps)}."
    return Finding(nan, False, smallest, every(*(above(g, margin) for g in gaps.values())), detail)


def _goal(id: str, text: str, method: str, peers: Sequence[str], margin: float = 0) -> Claim:
    rival = "the best of these peers" if len(peers) > 1 else label(peers[0])
    return Claim(
        id,
        MAIN,
        "termwise's own goal",
        text,
        f"Lead in mean accuracy over {rival}, on the held-out datasets",
        nan,
        f"It holds if the lead over each peer has an interval above {margin:g}, and fails if one "
        "lies below.",
        ("contest_accuracy", "against_peers"),
        partial(_lead, method=method, peers=peers, margin=margin),
        _UNTOUCHED,
        null=margin,
    )


GOALS = (
    _goal(
        "B1",
        "Without pretrained vectors, wordsum beats every peer that has none.",
        "wordsum",
        ("nbsvm", "tfidf_svm", "fasttext"),
    ),
    _goal(
        "B2",
        "With pretrained vectors, wordsum is at least 1.5 points above NBSVM.",
        "wordsum_vectors",
        ("nbsvm",),
        margin=1.5,
    ),
    _goal(
        "B3",
        "With pretrained vectors, wordsum beats the added margins of two logistic regressions.",
        "wordsum_vectors",
        ("nb_plus_vectors",),
    ),
)


def _sentence(goal: Claim, ours: str, rival: str, aim: str, summary: Summary) -> str:
    lead, verdict = in_words(found(goal, summary).fair), judge(goal, summary).verdict
    standing = "; ".join(filter(None, [verdict, judge(goal, summary).caveat]))
    return f"{ours}, wordsum is {lead} {rival} (our goal of {aim}: {standing})."


def _from_vectors(summary: Summary) -> str:
    standings = Standings(summary)
    gap = standings.gap("wordsum_vectors", "wordsum", standings.groups.get(HELD_OUT, ["none"]))
    return (
        f"On these long texts, wordsum with vectors is {in_words(gap.estimate())} wordsum without."
    )


OPENING = Opening(
    "wordsum is termwise's own classifier: it decides by a sum of learned scores for a text's "
    "words, word pairs and word pieces. We set its first recipe against established methods on "
    "seven datasets. Five of them shaped it, so the verdicts rest on REUTERS and 20NEWS.",
    (
        partial(
            _sentence,
            GOALS[0],
            "Without pretrained word vectors",
            "the best peer that has none",
            "a lead",
        ),
        partial(
            _sentence,
            GOALS[1],
            "With them",
            "NBSVM, a support vector machine on naive Bayes features",
            "1.5 points",
        ),
        partial(
            _sentence,
            GOALS[2],
            "With them",
            "a peer that adds such features' margins to the vectors'",
            "a lead",
        ),
        _from_vectors,
    ),
    {
        "Peer": "An established method. Each picks one of eight settings on validation data.",
        "Word vectors": "Lists of numbers, learned from much text, that are close for like words.",
        "Ablation": "wordsum with one part left out, which shows what that part earns.",
        "Held-out": "Said of a dataset that chose none of wordsum's settings.",
    },
)
