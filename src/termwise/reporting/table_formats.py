"""A table as Markdown and terminal text."""

import re

import pandas as pd

from termwise.reporting.section import Table


def text_rows(cells: pd.DataFrame) -> list[list[str]]:
    """The header, then the rows, with every cell as one line of text."""
    rows = [list(cells.columns), *cells.astype(object).to_numpy().tolist()]
    return [[_text(cell) for cell in row] for row in rows]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if pd.isna(cell) else f"{cell:g}"
    return "" if cell is None else re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(cell))


def as_markdown(table: Table) -> str:
    header, *rows = ([_markdown(cell) for cell in row] for row in text_rows(table.cells))
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    parts = (f"**{_markdown(table.title)}**", "\n".join(lines), _markdown(table.note))
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", text)


def as_text(table: Table) -> str:
    rows = text_rows(table.cells)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([table.title, *lines]) + "\n"
