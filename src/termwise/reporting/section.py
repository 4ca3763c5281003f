"""What a part of the report consists of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

import pandas as pd

from termwise.reporting.claims import Claim
from termwise.reporting.design import whole_experiments
from termwise.reporting.reads import Reads
from termwise.reporting.summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# Control characters, which the text of any cell but a `Marked` one loses.
BOLD, PLAIN = "\x02", "\x03"


@dataclass(frozen=True)
class Marked:
    """A cell of our own making, whose text is bold from each BOLD to the next PLAIN."""

    text: str


@dataclass(frozen=True)
class Table:
    """A titled table. `cells` are shown without the index; `data` replaces them in the CSV file."""

    title: str
    cells: pd.DataFrame
    note: str = ""
    data: pd.DataFrame | None = None


@dataclass(frozen=True)
class Plot:
    """A figure with its title and the note that stands below it."""

    title: str
    figure: "Figure"
    note: str = ""


Drawn = TypeVar("Drawn", Table, Plot)


@dataclass(frozen=True)
class Output(Generic[Drawn]):
    """A table or a figure: how to build it, and which results that takes.

    If it is `whole`, it sees no experiment of a shipped study that ran only in part.
    """

    build: Callable[[Summary], Drawn]
    reads: Reads
    whole: bool = False

    def __call__(self, summary: Summary) -> Drawn:
        """Return the table or the figure, or raise NoResults if the run lacks its results."""
        return self.build(whole_experiments(summary, self.reads) if self.whole else summary)


@dataclass(frozen=True)
class Opening:
    """A report's first screen: paragraphs `about` the study, its findings, and a glossary.

    Each finding is a function that returns a few plain sentences, or raises NoResults.
    """

    about: str
    findings: Sequence[Callable[[Summary], str]]
    terms: Mapping[str, str]


@dataclass(frozen=True)
class Section:
    """A part of the report. Its tables and figures go by file names, unique within a study.

    A figure named `published` follows the verdicts. The `headline` table is printed after a run.
    """

    title: str
    tables: Mapping[str, Output[Table]] = field(default_factory=dict)
    figures: Mapping[str, Output[Plot]] = field(default_factory=dict)
    claims: Sequence[Claim] = ()
    headline: str | None = None
    introduction: str = ""
    opening: Opening | None = None
