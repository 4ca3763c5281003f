"""A claim, the rule that tests it, and the verdict that follows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import isnan, nan
from typing import Any

from termwise.reporting.reads import Reads
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import Evidence, above

# A source's conclusion, its remark in passing, and a question that it does not answer.
MAIN, REMARK, OURS = KINDS = ("main", "remark", "ours")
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
    original: float  # NaN where the original protocol measures nothing comparable
    holds_originally: bool
    fair: Estimate
    evidence: Evidence
    detail: str = ""
    parts: Parts = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Claim:
    """`published`, `original` and `fair` all measure `quantity`, in `unit`."""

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
        if isnan(estimate.value):
            return "–"
        return estimate.text(self.digits, "+" if self.unit == "points" else "")


def listing(means: Mapping[Any, Mean], digits: int = 2, sign: str = "+") -> str:
    return "; ".join(f"{name} {mean.text(digits, sign)}" for name, mean in means.items())


def least(means: Mapping[Any, Mean]) -> Estimate:
    """NaN if any is."""
    return min(means.values(), key=lambda mean: (not isnan(mean.value), mean.value)).estimate()


def each_above(means: Mapping[str, Mean], threshold: float = 0.0) -> Parts:
    """Return a part for each mean, which states that it is above the threshold."""
    return {name: (mean, above(mean, threshold)) for name, mean in means.items()}


def evidence_of(parts: Parts) -> list[Evidence]:
    return [evidence for _, evidence in parts.values()]


def answer(evidence: Evidence, chances: int = 1) -> str:
    """Return yes, no or inconclusive."""
    if evidence.supports(chances):
        return "yes"
    return "no" if evidence.contradicts(chances) else INCONCLUSIVE


def verdict(claim: Claim, finding: Finding | None) -> str:
    if finding is None:
        return NOT_TESTED
    word = answer(finding.evidence)
    if claim.kind == OURS or word == INCONCLUSIVE:
        return word
    return HOLDS if word == "yes" else ONLY_ORIGINALLY if finding.holds_originally else FAILS


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    summary: Summary

    @cached_property
    def finding(self) -> Finding | None:
        return self._attempt(self.summary)

    @cached_property
    def without(self) -> dict[str, Finding]:
        """Each pooled dataset, then all stand-ins."""
        pools = dict(self.claim.pools) if self.finding else {}
        stand_ins = [task for name in self.summary.stand_ins() for task in pools.get(name, ())]
        if len(stand_ins) > 1:
            pools[STAND_INS] = stand_ins
        views = {name: self.summary.view(left_out=tuple(tasks)) for name, tasks in pools.items()}
        return {name: own for name, view in views.items() if (own := self._attempt(view))}

    def _attempt(self, view: Summary) -> Finding | None:
        try:
            return self.claim.test(view)
        except NoResults:
            return None

    @property
    def verdict(self) -> str:
        return verdict(self.claim, self.finding)

    @property
    def flips(self) -> dict[str, Finding]:
        """The datasets whose removal changes the verdict, each with the finding then."""
        return {
            name: finding
            for name, finding in self.without.items()
            if verdict(self.claim, finding) != self.verdict
        }

    @property
    def caveat(self) -> str:
        """The flips in words."""
        names: dict[str, list[str]] = {}
        for name, finding in self.flips.items():
            names.setdefault(verdict(self.claim, finding), []).append(name)
        return "; ".join(f"{new} without {' or '.join(own)}" for new, own in names.items())

    @property
    def parts(self) -> list[dict[str, str]]:
        """Each part's name, figure and verdict, which rests on its own plain interval."""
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
        """What the verdict alone would hide: that its parts differ, or that it could not fail."""
        counts = Counter(part["verdict"] for part in self.parts)
        tally = ", ".join(
            f"{counts[word]} {word}" for word in _PART_VERDICTS.values() if counts[word]
        )
        notes = [f"parts: {tally}"] if len(counts) > 1 else []
        return "; ".join(notes if self.claim.can_fail else [*notes, CANNOT_FAIL])

    @property
    def detail(self) -> str:
        """The finding's further sentences, or why there is no finding."""
        if self.finding is None:
            return "This run lacks some of the results that it needs."
        return self.finding.detail

    def row(self) -> dict[str, Any]:
        """Return the claim's line of `claims.csv`."""
        claim, finding = self.claim, self.finding
        fair = finding.fair if finding else Estimate(nan, nan, nan)
        sentences = [] if claim.can_fail else [f"{CANNOT_FAIL.capitalize()}."]
        if parts := ["{part}: {figure}, {verdict}".format(**part) for part in self.parts]:
            sentences.append(f"The parts: {'; '.join(parts)}.")
        values = (
            *(claim.id, claim.claim, claim.published, finding.original if finding else nan),
            *(fair.value, fair.low, fair.high, self.verdict),
            *(f"{claim.quantity}, in {claim.unit}", claim.rule),
            " ".join([*sentences, self.detail]).strip(),
            *(" ".join(claim.evidence), claim.source, claim.kind, "; ".join(self.flips)),
        )
        return dict(zip(COLUMNS, values, strict=True))


COLUMNS = (
    *("id", "claim", "published", "original", "fair", "low", "high", "verdict"),
    *("quantity", "rule", "detail", "evidence", "source", "kind", "flips_without"),
)


@lru_cache(64)
def judge(claim: Claim, summary: Summary) -> Judgement:
    """Tables, figures and the page share it."""
    return Judgement(claim, summary)


def found(claim: Claim, summary: Summary) -> Finding:
    """For a sentence that needs it."""
    finding = judge(claim, summary).finding
    if finding is None or isnan(finding.fair.value):
        raise NoResults(claim.id)
    return finding


def in_words(gap: Estimate, digits: int = 2) -> str:
    """A difference in points, to stand between the names of two methods."""
    if isnan(gap.value):
        raise NoResults("a fit failed")
    if gap.low <= 0 <= gap.high:
        return f"not clearly apart ({gap.text(digits)} points) from"
    size = gap.scaled(-1 if gap.value < 0 else 1)
    interval = "" if isnan(size.low) else f" [{size.low:.{digits}f}, {size.high:.{digits}f}]"
    return f"{size.value:.{digits}f} points{interval} {'below' if gap.value < 0 else 'above'}"


def in_brackets(claim: Claim, summary: Summary) -> str:
    """What a sentence must add if its verdict flips."""
    caveat = judge(claim, summary).caveat
    return f" ({caveat})" if caveat else ""
