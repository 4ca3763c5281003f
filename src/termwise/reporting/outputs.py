"""Write a study's tables, figures and verdicts, each to the files of its name."""

import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from termwise.core.files import atomic_write, write_text
from termwise.experiments.frames import write_frame
from termwise.reporting.claims import COLUMNS, Claim, judge
from termwise.reporting.latex import as_latex, as_tabular
from termwise.reporting.section import Output, Plot, Table
from termwise.reporting.style import new_figure, plot_style
from termwise.reporting.summary import NoResults, Summary
from termwise.reporting.table_formats import as_markdown

# The first of each is the one that a report shows or links.
FORMATS = {"tables": ("csv", "md", "tex", "tabular.tex"), "figures": ("svg", "pdf")}
_MISSING = "This run has no results for it."
# Without a date, equal figures are equal files.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Written:
    """A table or a figure that was written, as the page needs it. A figure has only its width."""

    title: str
    note: str
    has_results: bool
    table: Table | None = None
    inches: float = 0.0


def write_table(name: str, output: Output[Table], summary: Summary, folder: Path) -> Written:
    """Write the table in all its formats under the study's `folder`."""
    has_results = True
    try:
        table = output(summary)
    except NoResults:
        table = Table(name, pd.DataFrame({"note": [_MISSING]}))
        has_results = False
    data = table.cells if table.data is None else table.data
    tables = folder / "tables"
    write_frame(tables / f"{name}.csv", _with_stand_ins(data, summary))
    write_text(tables / f"{name}.md", as_markdown(table))
    write_text(tables / f"{name}.tex", as_latex(table, f"{summary.study.study}:{name}"))
    write_text(tables / f"{name}.tabular.tex", as_tabular(table))
    return Written(table.title, table.note, has_results, table)


def write_figure(name: str, output: Output[Plot], summary: Summary, folder: Path) -> Written:
    """Write the figure in all its formats under the study's `folder`."""
    with plot_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        has_results = True
        try:
            plot = output(summary)
        except NoResults:
            plot = _empty_plot(name)
            has_results = False
        for kind in FORMATS["figures"]:
            with atomic_write(folder / "figures" / f"{name}.{kind}") as file:
                plot.figure.savefig(file, format=kind, metadata=_METADATA[kind])
            # Laying a figure out takes longer than drawing it, and once is enough.
            plot.figure.set_layout_engine(None)
    return Written(plot.title, plot.note, has_results, inches=plot.figure.get_figwidth())


def write_claims(claims: Sequence[Claim], summary: Summary, folder: Path) -> None:
    """Write each claim's verdict to claims.csv."""
    verdicts = pd.DataFrame([judge(claim, summary).row() for claim in claims], columns=COLUMNS)
    write_frame(folder / "claims.csv", _with_stand_ins(verdicts, summary))


def write_caption(path: Path, written: Written) -> None:
    """Write the title and note for `snakemake --report`, which reads Jinja and reStructuredText."""
    paragraphs = [written.title, written.note if written.has_results else _MISSING]
    # Neither language takes an escaped sign for markup.
    escaped = [re.sub(r"[^\w ]|_", r"\\\g<0>", " ".join(text.split())) for text in paragraphs]
    write_text(path, "\n\n".join(escaped) + "\n")


def delete_others(folder: Path, names: Collection[str]) -> None:
    """Delete the tables and figures that an earlier run drew, and the study no longer has.

    Ours are those with a caption, so a file that the user put beside them stays.
    """
    for caption in list(folder.glob("captions/*.rst")):
        if caption.stem not in names:
            for kind, suffixes in FORMATS.items():
                for suffix in suffixes:
                    (folder / kind / f"{caption.stem}.{suffix}").unlink(missing_ok=True)
            caption.unlink()


def _empty_plot(name: str) -> Plot:
    figure, (axes,) = new_figure(height=0.6)
    axes.set_axis_off()
    axes.text(0.5, 0.5, _MISSING, ha="center")
    return Plot(name, figure)


def _with_stand_ins(frame: pd.DataFrame, summary: Summary) -> pd.DataFrame:
    """Return the frame with a last column that names the stand-in datasets, if there are any.

    A CSV file has no room for a note, yet must not pass for the paper's own data.
    """
    names = " ".join(summary.stand_ins())
    return frame.assign(stand_in_data=names) if names else frame
