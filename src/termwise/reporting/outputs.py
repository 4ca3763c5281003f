"""Write a study's tables, figures, claims and page from its summary files."""

import json
import warnings
from collections.abc import Sequence

import pandas as pd

from termwise.core.files import atomic_write, write_text
from termwise.experiments.frames import write_frame
from termwise.reporting.claims import COLUMNS, judge
from termwise.reporting.data_section import left_out
from termwise.reporting.latex import as_latex, as_tabular
from termwise.reporting.page import write_page
from termwise.reporting.section import Plot, Section, Table
from termwise.reporting.style import new_figure, plot_style
from termwise.reporting.summary import NoResults, Summary
from termwise.reporting.table_formats import as_markdown, as_text

CAPTIONS = "figures/captions.json"

_MISSING = "This run has no results for it."
_TABLE_FORMATS = ("csv", "md", "tex", "tabular.tex")
# Without a date, equal figures are equal files.
_FIGURE_FORMATS = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def table_files(sections: Sequence[Section], folder: str) -> list[str]:
    names = [name for section in sections for name in section.tables]
    return [f"{folder}/tables/{name}.{kind}" for name in names for kind in _TABLE_FORMATS]


def figure_files(sections: Sequence[Section], folder: str) -> list[str]:
    names = [name for section in sections for name in section.figures]
    return [f"{folder}/figures/{name}.{kind}" for name in names for kind in _FIGURE_FORMATS]


def write_outputs(summary: Summary, sections: Sequence[Section], command: str) -> None:
    """`command` regenerates the file that takes the place of TARGET."""
    tables, plots = _write_tables(summary, sections), _write_figures(summary, sections)
    rows = [judge(claim, summary).row() for section in sections for claim in section.claims]
    claims = pd.DataFrame(rows, columns=COLUMNS)
    write_frame(summary.folder / "claims.csv", _with_stand_ins(claims, summary))
    write_page(summary, sections, tables, plots, command)


def _write_tables(summary: Summary, sections: Sequence[Section]) -> dict[str, Table]:
    """Returns those that have results. Also writes `headline.txt`, which a run prints."""
    folder, built, headlines = summary.folder / "tables", {}, []
    for section in sections:
        for name, build in section.tables.items():
            try:
                table = built[name] = build(summary)
            except NoResults:
                table = Table(name, pd.DataFrame({"note": [_MISSING]}))
            data = table.cells if table.data is None else table.data
            write_frame(folder / f"{name}.csv", _with_stand_ins(data, summary))
            write_text(folder / f"{name}.md", as_markdown(table))
            write_text(folder / f"{name}.tex", as_latex(table, f"{summary.config['study']}:{name}"))
            write_text(folder / f"{name}.tabular.tex", as_tabular(table))
            if name == section.headline and name in built:
                headlines.append(as_text(table))
    write_text(summary.folder / "headline.txt", "\n".join([*headlines, *left_out(summary)]))
    return built


def _write_figures(summary: Summary, sections: Sequence[Section]) -> dict[str, Plot]:
    captions, drawn = {}, {}
    with plot_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        for section in sections:
            for name, draw in section.figures.items():
                try:
                    plot = drawn[name] = draw(summary)
                except NoResults:
                    plot = _empty_plot(name)
                captions[name] = {"title": plot.title, "note": plot.note}
                for kind, metadata in _FIGURE_FORMATS.items():
                    with atomic_write(summary.folder / "figures" / f"{name}.{kind}") as file:
                        plot.figure.savefig(file, format=kind, metadata=metadata)
                plot.figure.clear()
    write_text(summary.folder / CAPTIONS, json.dumps(captions, indent=1))
    return drawn


def _empty_plot(name: str) -> Plot:
    figure, (axes,) = new_figure(height=0.6)
    axes.set_axis_off()
    axes.text(0.5, 0.5, _MISSING, ha="center")
    return Plot(name, figure)


def _with_stand_ins(frame: pd.DataFrame, summary: Summary) -> pd.DataFrame:
    """A CSV file has no room for a note, yet must not pass for the paper's own data."""
    names = " ".join(summary.stand_ins())
    return frame.assign(stand_in_data=names) if names else frame
