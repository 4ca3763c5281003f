"""What intervals say about a statement: they support it, contradict it, or leave it open.

A wider interval can only leave it open. Each wrong answer has a chance of at most 2.5%.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from termwise.statistics.intervals import Mean


@dataclass(frozen=True)
class Evidence:
    """Each side takes the number of chances that it shares its error rate with (Bonferroni)."""

    supports: Callable[[int], bool]
    contradicts: Callable[[int], bool]

    def __invert__(self) -> "Evidence":
        return Evidence(self.contradicts, self.supports)


NO_EVIDENCE = Evidence(lambda _: False, lambda _: False)


def above(mean: Mean, threshold: float = 0.0) -> Evidence:
    return Evidence(
        lambda chances: mean.estimate(chances).low > threshold,
        lambda chances: mean.estimate(chances).high < threshold,
    )


def below(mean: Mean, threshold: float = 0.0) -> Evidence:
    return ~above(mean, threshold)


def exactly(holds: bool) -> Evidence:
    """For a computation that has no sampling error."""
    return Evidence(lambda _: holds, lambda _: not holds)


def every(*parts: Evidence) -> Evidence:
    """Support needs all parts, so it needs no correction. Any one may contradict, so that does."""
    return Evidence(
        lambda chances: all(part.supports(chances) for part in parts),
        lambda chances: any(part.contradicts(chances * len(parts)) for part in parts),
    )


def some(*parts: Evidence) -> Evidence:
    return ~every(*(~part for part in parts))


def support_only(evidence: Evidence) -> Evidence:
    """For a statement that the test could miss, though it is true."""
    return replace(evidence, contradicts=NO_EVIDENCE.contradicts)
