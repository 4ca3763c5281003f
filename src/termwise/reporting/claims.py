"""A published claim, the rule that tests it, and the verdict that follows."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate

# In points of accuracy: a difference whose whole interval is smaller counts as none.
NEGLIGIBLE = 1.0


class Outcome(Enum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Finding:
    original: float  # NaN where the original protocol measures nothing comparable
    holds_originally: bool
    fair: Estimate
    outcome: Outcome
    detail: str = ""


@dataclass(frozen=True)
class Claim:
    """`published`, `original` and `fair` all measure `quantity`."""

    id: str
    claim: str
    quantity: str
    published: float  # NaN where the source gives no figure
    rule: str
    evidence: tuple[str, ...]  # names of tables and figures
    test: Callable[[Summary], Finding]


def above(estimate: Estimate, threshold: float = 0.0) -> Outcome:
    if estimate.low > threshold:
        return Outcome.SUPPORTED
    return Outcome.CONTRADICTED if estimate.high < threshold else Outcome.UNDECIDED


def below(estimate: Estimate, threshold: float = 0.0) -> Outcome:
    return above(estimate.scaled(-1), -threshold)


def no_difference(points: Estimate) -> Outcome:
    if points.low > -NEGLIGIBLE and points.high < NEGLIGIBLE:
        return Outcome.SUPPORTED
    apart = points.low > NEGLIGIBLE or points.high < -NEGLIGIBLE
    return Outcome.CONTRADICTED if apart else Outcome.UNDECIDED


GAIN_RULE = "An interval above 0 supports; one below 0, or around 0 inside ±1, contradicts."


def gain(points: Estimate) -> Outcome:
    """Supported above zero; contradicted below zero, or where there is no difference."""
    outcome = above(points)
    if outcome is Outcome.UNDECIDED and no_difference(points) is Outcome.SUPPORTED:
        return Outcome.CONTRADICTED
    return outcome


def all_of(*outcomes: Outcome) -> Outcome:
    if Outcome.CONTRADICTED in outcomes:
        return Outcome.CONTRADICTED
    return Outcome.UNDECIDED if Outcome.UNDECIDED in outcomes else Outcome.SUPPORTED


def verdict(finding: Finding) -> str:
    if finding.outcome is Outcome.UNDECIDED:
        return "inconclusive"
    if finding.outcome is Outcome.SUPPORTED:
        return "holds"
    return "holds only under the original protocol" if finding.holds_originally else "fails"


def judge(claim: Claim, summary: Summary) -> dict[str, Any]:
    """The claim's row of `claims.csv`."""
    try:
        finding = claim.test(summary)
    except NoResults:
        unknown = Estimate(np.nan, np.nan, np.nan)
        finding = Finding(np.nan, False, unknown, Outcome.UNDECIDED, "Its runs are missing.")
    return {
        "id": claim.id,
        "claim": claim.claim,
        "published": claim.published,
        "original": finding.original,
        "fair": finding.fair.value,
        "low": finding.fair.low,
        "high": finding.fair.high,
        "verdict": verdict(finding),
        "quantity": claim.quantity,
        "rule": claim.rule,
        "detail": finding.detail,
        "evidence": " ".join(claim.evidence),
    }
