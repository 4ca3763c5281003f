"""Plain sentences for a report's opening, which stay true whatever the results are."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import floor, isnan, log10

from termwise.reporting.claims import STAND_INS, Claim, judge, required_finding, views_without_each
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate

ABOVE, BELOW, UNCLEAR = "above", "below", "unclear"


def side_of(estimate: Estimate, null: float = 0.0) -> str:
    """Return ABOVE or BELOW if the whole interval is on that side of `null`, and else UNCLEAR."""
    if isnan(estimate.value):
        raise NoResults("a fit failed")
    if estimate.low > null:
        return ABOVE
    return BELOW if estimate.high < null else UNCLEAR


def in_points(size: float) -> str:
    """Return the size of a difference, rounded, as in "1.5 points" or "12 points"."""
    if size < 0.05:
        return "less than 0.1 points"
    return f"{size:.1f} points" if size < 10 else f"{size:.0f} points"


def rounded_speed_up(ratio: float) -> float:
    """Return a ratio of times to two significant digits, which is all that a timing is good for."""
    return round(ratio, 1 - floor(log10(ratio)))


def gap_in_words(gap: Estimate) -> str:
    """Return a difference as the words between two methods' names, such as "1.5 points below"."""
    side = side_of(gap)
    if side == UNCLEAR:
        return "not clearly better or worse than"
    return f"{in_points(abs(gap.value))} {side}"


def comparison(
    sentence: str,
    subject: str,
    claim: Claim,
    summary: Summary,
    measure: Callable[[Summary], Estimate] | None = None,
    words: Callable[[Estimate], str] = gap_in_words,
) -> str:
    """Return the sentence with the `words` for a difference in place of its `{}`.

    The difference is the claim's own figure, unless `measure` computes another on its datasets.
    Short sentences follow if the `subject` stands otherwise once one of those is left out.
    """
    gaps_without = {}
    if measure is None:
        gap = required_finding(claim, summary).fair
        for name, finding in judge(claim, summary).without.items():
            gaps_without[name] = finding.fair
    else:
        gap = measure(summary)
        for name, view in views_without_each(claim, summary).items():
            with suppress(NoResults):
                gaps_without[name] = measure(view)
    changes = _changes_of_side(subject, gap, gaps_without, summary)
    return " ".join([sentence.format(words(gap)), *changes])


def _changes_of_side(
    subject: str, gap: Estimate, gaps_without: Mapping[str, Estimate], summary: Summary
) -> list[str]:
    """Return sentences on the datasets without which the difference is on another side of 0."""
    outcomes = {
        ABOVE: f"{subject} is ahead",
        BELOW: f"{subject} is behind",
        UNCLEAR: "the difference is not clear",
    }
    sentences = []
    for side, outcome in outcomes.items():
        if side != side_of(gap):
            datasets = [
                name for name, gap_then in gaps_without.items() if side_of(gap_then) == side
            ]
            sentences += _when_left_out(datasets, outcome, summary)
    return sentences


def with_flips(sentence: str, claim: Claim, summary: Summary) -> str:
    """Return a sentence on the claim's verdict, then short ones on the datasets it depends on."""
    datasets = list(judge(claim, summary).flips)
    return " ".join([sentence, *_when_left_out(datasets, "that verdict changes", summary)])


def _when_left_out(datasets: Sequence[str], outcome: str, summary: Summary) -> list[str]:
    """Return a sentence on leaving out any one of the datasets, and one on all the stand-ins."""
    names = [
        f"the stand-in {name}" if name in summary.stand_ins() else name
        for name in datasets
        if name != STAND_INS
    ]
    sentences = [f"If {listed(names, 'or')} is left out, {outcome}."] if names else []
    if STAND_INS in datasets:
        sentences.append(f"Without the stand-ins, {outcome}.")
    return sentences


def listed(names: Sequence[str], conjunction: str) -> str:
    """Return one or more names as in "CR, MR or SUBJ"."""
    *earlier, last = names
    return f"{', '.join(earlier)} {conjunction} {last}" if earlier else last
