"""The third study's goals. They are ours, not published claims, and were set before its run."""

from collections.abc import Sequence
from functools import partial
from math import isnan, nan

from termwise.reporting.claims import Claim, Finding, Outcome
from termwise.reporting.contest.standings import HELD_OUT, Standings
from termwise.reporting.labels import label
from termwise.reporting.summary import NoResults, Summary

_RULE = (
    "It holds if {which} 95% interval lies above {margin:g}. It fails if {any} estimate itself "
    "falls short, and is otherwise inconclusive."
)


def _lead(summary: Summary, method: str, peers: Sequence[str], margin: float) -> Finding:
    standings = Standings(summary)
    if HELD_OUT not in standings.groups:
        raise NoResults(HELD_OUT)
    tasks = standings.groups[HELD_OUT]
    gaps = {peer: standings.gap(method, peer, tasks).estimate(len(peers)) for peer in peers}
    least = min(gaps.values(), key=lambda gap: gap.value)
    if any(isnan(gap.value) for gap in gaps.values()):
        raise NoResults("a fit failed")
    # A margin is to be reached, and a peer to be passed.
    if not (least.value >= margin if margin else least.value > 0):
        outcome, detail = Outcome.CONTRADICTED, "The estimate misses the goal."
    elif all(gap.low > margin for gap in gaps.values()):
        outcome, detail = (
            Outcome.SUPPORTED,
            "The estimate meets the goal, and so does the interval.",
        )
    else:
        outcome = Outcome.UNDECIDED
        detail = "The estimate meets the goal, but the interval does not clear it."
    if len(peers) > 1:
        each = "; ".join(f"{label(peer)} {gap.text()}" for peer, gap in gaps.items())
        detail += f" The lead over each, with intervals that hold jointly: {each}."
    return Finding(nan, False, least, outcome, detail)


def _goal(id: str, text: str, method: str, peers: Sequence[str], margin: float = 0) -> Claim:
    several = len(peers) > 1
    rival = "the best of these peers" if several else label(peers[0])
    return Claim(
        id,
        text,
        f"Lead over {rival}, in points of mean accuracy on the held-out datasets",
        nan,
        _RULE.format(
            which="every" if several else "the", any="any" if several else "the", margin=margin
        ),
        ("contest_accuracy", "against_peers"),
        partial(_lead, method=method, peers=peers, margin=margin),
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
