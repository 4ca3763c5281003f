"""A claim, the rule that tests it, and the verdict that follows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import isnan, nan

from termwise.reporting.reads import Reads
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import Evidence, above

# A source's conclusion, its remark in passing, and a question that it does not answer.
MAIN, REMARK, OURS = "main", "remark", "ours"
OUR_CLAIM = "our claim"  # the `source` of a claim about one of termwise's own methods
HOLDS, ONLY_ORIGINALLY, FAILS = "holds", "holds only under the original protocol", "fails"
INCONCLUSIVE, NOT_TESTED = "inconclusive", "not tested"
VERDICTS = (HOLDS, "yes", INCONCLUSIVE, ONLY_ORIGINALLY, FAILS, "no", NOT_TESTED)
STAND_INS = "all stand-ins"
CANNOT_FAIL = "no result could have contradicted it"
_PART_VERDICTS = {"yes": "supported", "no": "contradicted", INCONCLUSIVE: "open"}

# In points of accuracy: less than any gain that either source claims.
NEGLIGIBLE = 0.5


# A claim's parts by name, each with its figure and what that says of the part.
Parts = Mapping[str, tuple[Mean, Evidence]]


@dataclass(frozen=True)
class Finding:
    """What the results say of a claim: its figure under two protocols, and the evidence.

    `original` follows the source's own way of testing. `fair` is our test, which decides.
    """

    original: float  # NaN where the original protocol measures nothing comparable
    holds_originally: bool
    fair: Estimate
    evidence: Evidence
    detail: str = ""
    parts: Parts = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Claim:
    """A statement, with the function that tests it and all that a report says of it.

    `published`, and a finding's `original` and `fair`, all measure `quantity`, in `unit`.
    """

    id: str
    kind: str
    source: str  # where it is made
    claim: str
    quantity: str
    published: float  # NaN where the source gives no figure
    rule: str
    evidence: tuple[str, ...]  # names of tables and figures
    test: Callable[[Summary], Finding]
    # The datasets that the verdict pools, each with its tasks.
    pools: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unit: str = "points"
    digits: int = 2
    null: float = 0.0  # the value that the rule holds the interval against
    is_ratio: bool = False
    plotted: bool = True
    can_fail: bool = True
    reads: Reads = field(default_factory=Reads)

    def text(self, estimate: Estimate) -> str:
        """Return a figure of this claim with its digits, or a dash if there is none."""
        if isnan(estimate.value):
            return "–"
        return estimate.text(self.digits, "+" if self.unit == "points" else "")


def listing(means: Mapping[str, Mean], digits: int = 2, sign: str = "+") -> str:
    """Return the means with their names and intervals, as in "CR +1.20 [+0.80, +1.60]; MR ..."."""
    return "; ".join(f"{name} {mean.text(digits, sign)}" for name, mean in means.items())


def least(means: Mapping[str, Mean]) -> Estimate:
    """Return the smallest mean with its interval, or NaN if any mean is NaN."""
    return min(means.values(), key=lambda mean: (not isnan(mean.value), mean.value)).estimate()


def each_above(means: Mapping[str, Mean], threshold: float = 0.0) -> Parts:
    """Return a part for each mean, which states that it is above the threshold."""
    return {name: (mean, above(mean, threshold)) for name, mean in means.items()}


def evidence_of(parts: Parts) -> list[Evidence]:
    """Return the evidence on each part."""
    return [evidence for _, evidence in parts.values()]


def answer(evidence: Evidence, chances: int = 1) -> str:
    """Return yes, no or inconclusive, with intervals that hold jointly for so many `chances`."""
    if evidence.supports(chances):
        return "yes"
    return "no" if evidence.contradicts(chances) else INCONCLUSIVE


def verdict(claim: Claim, finding: Finding | None) -> str:
    """Return one of VERDICTS. A question of ours gets yes or no in place of holds or fails."""
    if finding is None:
        return NOT_TESTED
    word = answer(finding.evidence)
    if claim.kind == OURS or word == INCONCLUSIVE:
        return word
    if word == "yes":
        return HOLDS
    return ONLY_ORIGINALLY if finding.holds_originally else FAILS


def views_without_each(claim: Claim, summary: Summary) -> dict[str, Summary]:
    """Return the results without each dataset that the claim pools, then without all stand-ins."""
    pools = dict(claim.pools)
    stand_ins = [task for name in summary.stand_ins() for task in pools.get(name, ())]
    if len(stand_ins) > 1:
        pools[STAND_INS] = stand_ins
    return {name: summary.view(left_out=tuple(tasks)) for name, tasks in pools.items()}


@dataclass(frozen=True)
class Judgement:
    """A claim as one run's results decide it. Nothing is computed until it is asked for."""

    claim: Claim
    summary: Summary

    @cached_property
    def finding(self) -> Finding | None:
        """Return the finding on all datasets, or None if the run lacks some of the results."""
        return self._attempt(self.summary)

    @cached_property
    def without(self) -> dict[str, Finding]:
        """Return the finding without each pooled dataset, then that without all stand-ins."""
        if self.finding is None:
            return {}
        views = views_without_each(self.claim, self.summary)
        findings = {name: self._attempt(view) for name, view in views.items()}
        return {name: finding for name, finding in findings.items() if finding}

    def _attempt(self, view: Summary) -> Finding | None:
        try:
            return self.claim.test(view)
        except NoResults:
            return None

    @property
    def verdict(self) -> str:
        """Return the verdict on all datasets."""
        return verdict(self.claim, self.finding)

    @property
    def flips(self) -> dict[str, Finding]:
        """Return each removal of data that changes the verdict, with the finding then.

        A key is a dataset's name, or `STAND_INS` for all stand-ins together.
        """
        return {
            name: finding
            for name, finding in self.without.items()
            if verdict(self.claim, finding) != self.verdict
        }

    @property
    def caveat(self) -> str:
        """Return how leaving out a dataset changes the verdict, as in "fails without CR or MR"."""
        datasets_by_verdict: dict[str, list[str]] = {}
        for dataset, finding in self.flips.items():
            datasets_by_verdict.setdefault(verdict(self.claim, finding), []).append(dataset)
        return "; ".join(
            f"{new_verdict} without {' or '.join(datasets)}"
            for new_verdict, datasets in datasets_by_verdict.items()
        )

    @property
    def parts(self) -> list[dict[str, str]]:
        """Return each part's name, figure and verdict, which rests on its own plain interval."""
        parts = self.finding.parts if self.finding else {}
        return [
            {
                "part": name,
                "figure": self.claim.text(mean.estimate()),
                "verdict": _PART_VERDICTS[answer(evidence)],
            }
            for name, (mean, evidence) in parts.items()
        ]

    @property
    def reach(self) -> str:
        """Return what the verdict alone hides: that its parts differ, or that it could not fail."""
        counts = Counter(part["verdict"] for part in self.parts)
        tally = ", ".join(
            f"{counts[word]} {word}" for word in _PART_VERDICTS.values() if counts[word]
        )
        notes = [f"parts: {tally}"] if len(counts) > 1 else []
        return "; ".join(notes if self.claim.can_fail else [*notes, CANNOT_FAIL])

    @property
    def detail(self) -> str:
        """Return the finding's further sentences, or why there is no finding."""
        if self.finding is None:
            return "This run lacks some of the results that it needs."
        return self.finding.detail

    def row(self) -> dict[str, str | float]:
        """Return the claim's line of `claims.csv`."""
        claim, finding = self.claim, self.finding
        fair = finding.fair if finding else Estimate(nan, nan, nan)
        sentences = [] if claim.can_fail else [f"{CANNOT_FAIL.capitalize()}."]
        if parts := ["{part}: {figure}, {verdict}".format(**part) for part in self.parts]:
            sentences.append(f"The parts: {'; '.join(parts)}.")
        return {
            "id": claim.id,
            "claim": claim.claim,
            "published": claim.published,
            "original": finding.original if finding else nan,
            "fair": fair.value,
            "low": fair.low,
            "high": fair.high,
            "verdict": self.verdict,
            "quantity": f"{claim.quantity}, in {claim.unit}",
            "rule": claim.rule,
            "detail": " ".join([*sentences, self.detail]).strip(),
            "evidence": " ".join(claim.evidence),
            "source": claim.source,
            "kind": claim.kind,
            "flips_without": "; ".join(self.flips),
        }


# A study without claims still gets this header in its `claims.csv`.
COLUMNS = (
    *("id", "claim", "published", "original", "fair", "low", "high", "verdict"),
    *("quantity", "rule", "detail", "evidence", "source", "kind", "flips_without"),
)


@lru_cache(64)
def judge(claim: Claim, summary: Summary) -> Judgement:
    """Return the claim's judgement. It is cached, as tables, figures and the page share it."""
    return Judgement(claim, summary)


def required_finding(claim: Claim, summary: Summary) -> Finding:
    """Return the claim's finding, or raise NoResults if it is not tested or a fit failed."""
    finding = judge(claim, summary).finding
    if finding is None or isnan(finding.fair.value):
        raise NoResults(claim.id)
    return finding
