"""A table as Markdown, LaTeX and terminal text."""

import re

import pandas as pd

from termwise.reporting.section import Table

_LATEX = {
    **{special: f"\\{special}" for special in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # Braces keep these from being read as arguments of the row break, or as ligatures.
    **{plain: f"{{{plain}}}" for plain in "[*`-"},
    "×": r"$\times$",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
}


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


def as_latex(table: Table) -> str:
    """Needs no package. A table wider than the text runs into the margin."""
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in text_rows(table.cells))
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize",
        rf"\caption{{{_latex(table.title)}}}",
        rf"\begin{{tabular}}{{l{'r' * (table.cells.shape[1] - 1)}}}",
        *(r"\hline", header, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        rf"\par\smallskip {_latex(table.note)}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex(text: str) -> str:
    return "".join(_LATEX.get(char) or (char if char.isascii() else _any(char)) for char in text)


def _any(char: str) -> str:
    # pdfLaTeX stops at most other scripts, so it gets the code point; Unicode engines get the text.
    if char in "àáâäãåæçèéêëìíîïñòóôöõøùúûüýÿßÀÁÂÄÃÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÖÕØÙÚÛÜÝ":
        return char
    return rf"\ifdefined\Umathchar {char}\else{{[U+{ord(char):04X}]}}\fi{{}}"


def as_text(table: Table) -> str:
    rows = text_rows(table.cells)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([table.title, *lines]) + "\n"
