"""The third study's goals. They are ours, not published claims, and were set before its run."""

from collections.abc import Sequence
from functools import partial
from math import isnan, nan

from termwise.reporting.claims import MAIN, Claim, Finding, least, listing
from termwise.reporting.contest.standings import HELD_OUT, Standings
from termwise.reporting.labels import label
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
    detail = f"On {', '.join(tasks)}, the estimate {'meets' if smallest.value > margin else 'misses'} the goal."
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
        f"Lead in mean accuracy over {rival}, on the datasets that development never touched",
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
