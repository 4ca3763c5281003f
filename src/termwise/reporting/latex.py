"""A table as LaTeX that needs no package, and fits the text block of a plain `article`."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap

from termwise.reporting.section import BOLD, PLAIN, Table
from termwise.reporting.table_formats import text_columns, text_rows

Rows = Sequence[Sequence[str]]

_ESCAPES = {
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
    "“": "``",
    "”": "''",
    BOLD: r"\textbf{",
    PLAIN: "}",
}
# In ems of \footnotesize; and in its lines, beside a caption and a note.
_TEXT_WIDTH, _GAP, _LINES = 40.4, 1.0, 46
# Computer Modern's letters are at most this wide. Others count as a printed code point.
_EMS = {0.28: ".,:;'![]il", 0.34: " fj", 0.4: "()Irst", 0.45: "cez", 0.5: "0123456789/*_ago–"}
_EMS |= {0.56: "bdhknpquvxyJS", 0.69: "EFLP", 0.73: "BCTZw", 0.84: "%m", 1.03: "MWÆŒ"}
_WIDTHS = {chr(code): 0.79 for code in range(256)} | {"−": 0.79}
_WIDTHS |= {letter: width for width, letters in _EMS.items() for letter in letters}
_WIDTHS |= {BOLD: 0.35, PLAIN: 0}  # what a short number gains in bold
_CODE_POINT_EMS = 5.0
_LONGEST_CELL, _SHORTEST_HEADING = 28, 10  # in letters
_WIDEST_CELL = _TEXT_WIDTH / 2 - _GAP


def as_tabular(table: Table) -> str:
    """Whole and bare, for the user's own float."""
    return _tabular([[[cell] for cell in row] for row in text_rows(table.cells)]) + "\n"


def as_latex(table: Table, label: str) -> str:
    """Columns that do not fit continue below, and rows in a further float of the same number."""
    pages: list[list[list[Rows]]] = [[]]
    for block in _blocks(_wrapped(text_rows(table.cells)), _naming_columns(table)):
        if pages[-1] and sum(map(_height, [*pages[-1], block])) > _LINES:
            pages.append([])
        pages[-1].append(block)
    title, name = _escaped(table.title), re.sub(r"[^\w:.-]", "-", label, flags=re.ASCII)
    lines = []
    for page in pages:
        is_first = page is pages[0]
        lines += [r"\begin{table}[!htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{0.5em}"]
        if is_first:
            lines.append(rf"\caption{{{title}}}\label{{tab:{name}}}\smallskip")
        else:
            lines.append(rf"{{\normalsize Table~\ref{{tab:{name}}}, continued}}\par\smallskip")
        lines.append("\n\\par\\medskip\n".join(map(_tabular, page)))
        if page is pages[-1]:
            lines.append(rf"\par\smallskip {_escaped(table.note)}")
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def _naming_columns(table: Table) -> int:
    """How many of the first columns it takes to tell the rows apart. Every block repeats them."""
    counts = range(1, min(table.cells.shape[1], 4))
    return next((n for n in counts if not table.cells.iloc[:, :n].duplicated().any()), 1)


def _wrapped(rows: Rows) -> list[Rows]:
    """Each cell as its lines. A heading is about as wide as its column."""
    header, *body = rows
    cells = [[_lines(cell, _LONGEST_CELL) for cell in row] for row in body]
    headings = []
    for at, heading in enumerate(header):
        words = [*heading.split(), *(line for row in cells for line in row[at])]
        letters = min(max(_SHORTEST_HEADING, *map(len, words), 0), _LONGEST_CELL)
        headings.append(_lines(heading, letters))
    return [headings, *cells]


def _ems(text: str) -> float:
    return sum(_WIDTHS.get(char, _CODE_POINT_EMS) for char in text)


def _lines(text: str, letters: int) -> list[str]:
    """Of at most so many `letters`, or fewer if they are wide."""
    while max(map(_ems, lines := wrap(text, letters) or [""])) > _WIDEST_CELL:
        letters -= 1
    return lines


def _blocks(rows: list[Rows], naming: int) -> Iterator[list[Rows]]:
    widths = [
        _GAP + max(_ems(line) for cell in column for line in cell)
        for column in zip(*rows, strict=True)
    ]
    for columns in _column_groups(widths, naming):
        header, *body = ([row[at] for at in columns] for row in rows)
        block: list[Rows] = [header]
        for row in body:
            if _height([*block, row]) > _LINES:
                yield block
                block = [header]
            block.append(row)
        yield block


def _column_groups(widths: list[float], naming: int) -> list[list[int]]:
    """The fewest groups that fit, and of those the most even."""

    def packed(room: float) -> list[list[int]]:
        groups = [list(range(naming))]
        for at in range(naming, len(widths)):
            if len(groups[-1]) > naming and sum(widths[own] for own in [*groups[-1], at]) > room:
                groups.append(list(range(naming)))
            groups[-1].append(at)
        return groups

    return min(map(packed, [*range(1, int(_TEXT_WIDTH)), _TEXT_WIDTH]), key=len)


def _height(block: Sequence[Rows]) -> int:
    return 1 + sum(max(map(len, row)) for row in block)


def _tabular(rows: Sequence[Rows]) -> str:
    first_lines = [[cell[0] for cell in row] for row in rows]
    sides = "".join("l" if is_text else "r" for is_text in text_columns(first_lines))
    header, *body = (
        " & ".join(_cell(*pair, "t" if at else "b") for pair in zip(row, sides, strict=True))
        + r" \\"
        for at, row in enumerate(rows)
    )
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}"])


def _cell(lines: Sequence[str], side: str, anchor: str) -> str:
    # A hyphen that stands for a minus is set as one.
    text = r"\\".join(
        re.sub(r"(?<![\w}])\{-\}(?=\d)|(?<=\{\[\})\{-\}", "$-$", _escaped(line)) for line in lines
    )
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(char) or (char if char.isascii() else _any(char)) for char in text)


def _any(char: str) -> str:
    # pdfLaTeX stops at most other scripts, so it gets the code point; Unicode engines get the text.
    if char in "àáâäãåæçèéêëìíîïñòóôöõøùúûüýÿßÀÁÂÄÃÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÖÕØÙÚÛÜÝ":
        return char
    return rf"\ifdefined\Umathchar {char}\else{{[U+{ord(char):04X}]}}\fi{{}}"
