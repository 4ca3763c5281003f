"""A table as Markdown and terminal text."""

import re
from collections.abc import Sequence

import pandas as pd
from tabulate import tabulate

from termwise.reporting.section import BOLD, PLAIN, Marked, Table

# A number, but not the start of a name such as 20NEWS or 1-bit.
_FIGURE = re.compile(rf"{BOLD}?[-+−<(\[]?\d[\d.,]*(?![\w.,-])")


def text_rows(cells: pd.DataFrame) -> list[list[str]]:
    """Return the header, then the rows, with every cell as one line of text."""
    rows = [list(cells.columns), *cells.astype(object).to_numpy().tolist()]
    return [[_text(cell) for cell in row] for row in rows]


def _text(cell: object) -> str:
    """Return the cell as one line without control characters. A missing value is empty."""
    if isinstance(cell, Marked):
        return cell.text
    if isinstance(cell, float):
        return "" if pd.isna(cell) else f"{cell:zg}"
    return "" if cell is None else re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(cell))


def text_columns(rows: Sequence[Sequence[str]]) -> list[bool]:
    """Return for each column whether it holds words, which stand left, and not figures."""
    _, *body = rows
    holds_figures = [
        any(_FIGURE.match(row[column]) for row in body) for column in range(len(rows[0]))
    ]
    return [True, *(not has_figure for has_figure in holds_figures[1:])]


def as_markdown(table: Table) -> str:
    """Return the table with its title and note, and with users' signs escaped."""
    header, *rows = ([_markdown(cell) for cell in row] for row in text_rows(table.cells))
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    parts = (f"**{_markdown(table.title)}**", "\n".join(lines), _markdown(table.note))
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown(text: str) -> str:
    """Return the text with Markdown's signs escaped, and our own marks for bold as asterisks."""
    return with_bold(re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", text), "**", "**")


def with_bold(text: str, start: str, end: str) -> str:
    """Return a cell's text with a format's own signs around what is bold."""
    return text.replace(BOLD, start).replace(PLAIN, end)


def as_text(table: Table) -> str:
    """Return the title and the cells, in columns for a terminal."""
    header, *rows = ([with_bold(cell, "", "") for cell in row] for row in text_rows(table.cells))
    # Else tabulate would print the label "1.10" as the number 1.1.
    columns = tabulate(rows, header, "plain", disable_numparse=True)
    return f"{_text(table.title)}\n{columns}\n"
