"""What intervals say about a statement: they support it, contradict it, or leave it open.

A wider interval can only leave it open. Each wrong answer has a chance of at most 2.5%.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from termwise.statistics.intervals import Mean


@dataclass(frozen=True)
class Evidence:
    """Whether the data support a statement, and whether they contradict it. `~` negates it.

    Each of the two tests takes the number of tests that share its error rate (Bonferroni).
    """

    supports: Callable[[int], bool]
    contradicts: Callable[[int], bool]

    def __invert__(self) -> "Evidence":
        return Evidence(self.contradicts, self.supports)


NO_EVIDENCE = Evidence(lambda _: False, lambda _: False)


def above(mean: Mean, threshold: float = 0.0) -> Evidence:
    """Return the evidence that the true mean lies above `threshold`."""
    return Evidence(
        lambda chances: mean.estimate(chances).low > threshold,
        lambda chances: mean.estimate(chances).high < threshold,
    )


def below(mean: Mean, threshold: float = 0.0) -> Evidence:
    """Return the evidence that the true mean lies below `threshold`."""
    return ~above(mean, threshold)


def exactly(holds: bool) -> Evidence:
    """Return the evidence of a computation without sampling error, which always decides."""
    return Evidence(lambda _: holds, lambda _: not holds)


def every(*parts: Evidence) -> Evidence:
    """Return the evidence that all parts hold.

    Support takes all of them, so it needs no correction. Any one may contradict, so that does.
    """
    return Evidence(
        lambda chances: all(part.supports(chances) for part in parts),
        lambda chances: any(part.contradicts(chances * len(parts)) for part in parts),
    )


def some(*parts: Evidence) -> Evidence:
    """Return the evidence that at least one part holds, with support corrected for their number."""
    return ~every(*(~part for part in parts))


def support_only(evidence: Evidence) -> Evidence:
    """Return the evidence without its power to contradict, for a test that may miss the truth."""
    return replace(evidence, contradicts=NO_EVIDENCE.contradicts)
