"""Write a study's tables, figures and claims from its summary files."""

import json
import warnings
from collections.abc import Callable, Sequence

import pandas as pd

from termwise.core.files import atomic_write, write_text
from termwise.experiments.frames import write_frame
from termwise.reporting.claims import judge
from termwise.reporting.data_section import left_out
from termwise.reporting.section import Plot, Section, Table
from termwise.reporting.style import new_figure, plot_style
from termwise.reporting.summary import NoResults, Summary
from termwise.reporting.table_formats import as_latex, as_markdown, as_text

CAPTIONS = "figures/captions.json"

_MISSING = "This run has no results for it."
_CLAIM_COLUMNS = [
    *("id", "claim", "published", "original", "fair", "low", "high", "verdict"),
    *("quantity", "rule", "detail", "evidence"),
]
# Without a date, equal figures are equal files.
_FIGURE_FORMATS = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def table_files(sections: Sequence[Section], folder: str) -> list[str]:
    names = [name for section in sections for name in section.tables]
    return [f"{folder}/tables/{name}.{kind}" for name in names for kind in ("csv", "md", "tex")]


def figure_files(sections: Sequence[Section], folder: str) -> list[str]:
    names = [name for section in sections for name in section.figures]
    return [f"{folder}/figures/{name}.{kind}" for name in names for kind in _FIGURE_FORMATS]


def build_table(name: str, build: Callable[[Summary], Table], summary: Summary) -> Table:
    try:
        return build(summary)
    except NoResults:
        return Table(name, pd.DataFrame({"note": [_MISSING]}))


def write_tables(summary: Summary, sections: Sequence[Section]) -> None:
    """Also `headline.txt`, which a run prints at its end."""
    folder = summary.folder / "tables"
    headlines = []
    for section in sections:
        for name, build in section.tables.items():
            table = build_table(name, build, summary)
            data = table.cells if table.data is None else table.data
            write_frame(folder / f"{name}.csv", _with_stand_ins(data, summary))
            write_text(folder / f"{name}.md", as_markdown(table))
            write_text(folder / f"{name}.tex", as_latex(table))
            if name == section.headline:
                headlines.append(as_text(table))
    write_text(summary.folder / "headline.txt", "\n".join([*headlines, *left_out(summary)]))


def write_figures(summary: Summary, sections: Sequence[Section]) -> None:
    captions = {}
    with plot_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for section in sections:
            for name, draw in section.figures.items():
                plot = _draw(name, draw, summary)
                captions[name] = {"title": plot.title, "note": plot.note}
                for kind, metadata in _FIGURE_FORMATS.items():
                    with atomic_write(summary.folder / "figures" / f"{name}.{kind}") as file:
                        plot.figure.savefig(file, format=kind, metadata=metadata)
    write_text(summary.folder / CAPTIONS, json.dumps(captions, indent=1))


def _draw(name: str, draw: Callable[[Summary], Plot], summary: Summary) -> Plot:
    try:
        return draw(summary)
    except NoResults:
        figure, (axes,) = new_figure(height=0.6)
        axes.set_axis_off()
        axes.text(0.5, 0.5, _MISSING, ha="center")
        return Plot(name, figure)


def write_claims(summary: Summary, sections: Sequence[Section]) -> None:
    claims = [claim for section in sections for claim in section.claims]
    rows = [judge(claim, summary) for claim in claims]
    frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=_CLAIM_COLUMNS)
    write_frame(summary.folder / "claims.csv", _with_stand_ins(frame, summary))


def _with_stand_ins(frame: pd.DataFrame, summary: Summary) -> pd.DataFrame:
    """A CSV file has no room for a note, yet must not pass for the paper's own data."""
    names = " ".join(summary.stand_ins())
    return frame.assign(stand_in_data=names) if names else frame
