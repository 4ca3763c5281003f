"""What a benchmark hands to the performance page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    """A row of the page's opening table: a speed-up to reach or, with `at_most`, a cost to keep."""

    job: str
    peer: str
    goal: float
    measured: float
    unit: str = "×"
    at_most: bool = False
    equal_quality: bool = True

    @property
    def verdict(self) -> str:
        if not self.equal_quality:
            return "missed: quality"
        met = self.measured <= self.goal if self.at_most else self.measured >= self.goal
        return "met" if met else "missed"


@dataclass(frozen=True)
class Section:
    """`blocks` are Markdown paragraphs, tables and lists. The page wraps the paragraphs."""

    title: str
    blocks: Sequence[str]
    goals: Sequence[Goal] = ()


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """Rows with the same keys, as a Markdown table."""
    header = list(rows[0])
    lines = (header, ["---"] * len(header), *([row[key] for key in header] for row in rows))
    return "\n".join("| " + " | ".join(map(str, cells)) + " |" for cells in lines)


def figure(value: float) -> str:
    """Three significant digits, or all of a larger whole number."""
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"


def times(ratio: float) -> str:
    return f"{figure(ratio)}×"
