"""A table as LaTeX that needs no package, and fits the text block of a plain `article`."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap

from termwise.reporting.section import BOLD, PLAIN, Table
from termwise.reporting.table_formats import text_columns, text_rows

# A row of a table, in which each cell is the list of its lines.
WrappedRow = Sequence[Sequence[str]]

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
_TEXT_WIDTH = 40.4  # in ems of \footnotesize
_GAP = 1.0  # between two columns, in ems
_LINES = 46  # that a page holds beside a caption and a note
# Computer Modern's letters are at most this wide. Others count as a printed code point.
_EMS = {
    0.28: ".,:;'![]il",
    0.34: " fj",
    0.4: "()Irst",
    0.45: "cez",
    0.5: "0123456789/*_ago–",
    0.56: "bdhknpquvxyJS",
    0.69: "EFLP",
    0.73: "BCTZw",
    0.84: "%m",
    1.03: "MWÆŒ",
}
_WIDTHS = {chr(code): 0.79 for code in range(256)} | {"−": 0.79}
_WIDTHS |= {letter: width for width, letters in _EMS.items() for letter in letters}
_WIDTHS |= {BOLD: 0.35, PLAIN: 0}  # what a short number gains in bold
_CODE_POINT_EMS = 5.0
_LONGEST_CELL = 28  # in letters
_SHORTEST_HEADING = 10  # in letters
_WIDEST_CELL = _TEXT_WIDTH / 2 - _GAP


def as_tabular(table: Table) -> str:
    """Return the whole table as one bare `tabular`, for the user's own float."""
    return _tabular([[[cell] for cell in row] for row in text_rows(table.cells)]) + "\n"


def as_latex(table: Table, label: str) -> str:
    """Return the table as floats with its caption and note, to be cited as `tab:<label>`.

    Columns that do not fit continue below, and rows in a further float of the same number.
    """
    pages: list[list[list[WrappedRow]]] = [[]]
    for block in _blocks(_wrapped(text_rows(table.cells)), _naming_columns(table)):
        if pages[-1] and sum(map(_height, [*pages[-1], block])) > _LINES:
            pages.append([])
        pages[-1].append(block)
    title = _escaped(table.title)
    name = re.sub(r"[^\w:.-]", "-", label, flags=re.ASCII)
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
    """Return how many of the first columns it takes to tell the rows apart: at most 3, else 1."""
    for count in range(1, min(table.cells.shape[1], 4)):
        if not table.cells.iloc[:, :count].duplicated().any():
            return count
    return 1


def _wrapped(rows: Sequence[Sequence[str]]) -> list[WrappedRow]:
    """Return the rows with each cell broken into lines. A heading gets its column's width."""
    header, *body = rows
    cells = [[_lines(cell, _LONGEST_CELL) for cell in row] for row in body]
    headings = []
    for column, heading in enumerate(header):
        words = [*heading.split(), *(line for row in cells for line in row[column])]
        letters = min(max(_SHORTEST_HEADING, *map(len, words), 0), _LONGEST_CELL)
        headings.append(_lines(heading, letters))
    return [headings, *cells]


def _ems(text: str) -> float:
    """Return how wide the text is at most, in ems."""
    return sum(_WIDTHS.get(char, _CODE_POINT_EMS) for char in text)


def _lines(text: str, letters: int) -> list[str]:
    """Return the text as lines of at most so many `letters`, or fewer if they are wide."""
    while True:
        lines = wrap(text, letters) or [""]
        if max(map(_ems, lines)) <= _WIDEST_CELL:
            return lines
        letters -= 1


def _blocks(rows: list[WrappedRow], naming_columns: int) -> Iterator[list[WrappedRow]]:
    """Yield pieces of the table that fit a page. Each repeats the header and the naming columns."""
    widths = [
        _GAP + max(_ems(line) for cell in column for line in cell)
        for column in zip(*rows, strict=True)
    ]
    for columns in _column_groups(widths, naming_columns):
        header, *body = ([row[column] for column in columns] for row in rows)
        block: list[WrappedRow] = [header]
        for row in body:
            if _height([*block, row]) > _LINES:
                yield block
                block = [header]
            block.append(row)
        yield block


def _column_groups(widths: list[float], naming_columns: int) -> list[list[int]]:
    """Return the columns' indices in the fewest groups that fit the page, as even as can be."""

    def packed(room: float) -> list[list[int]]:
        groups = [list(range(naming_columns))]
        for column in range(naming_columns, len(widths)):
            width = sum(widths[member] for member in [*groups[-1], column])
            if len(groups[-1]) > naming_columns and width > room:
                groups.append(list(range(naming_columns)))
            groups[-1].append(column)
        return groups

    # Of packings with equally many groups, the first has the least room, so it is the most even.
    return min(map(packed, [*range(1, int(_TEXT_WIDTH)), _TEXT_WIDTH]), key=len)


def _height(block: Sequence[WrappedRow]) -> int:
    """Return how many lines the block takes, with one for its rules."""
    return 1 + sum(max(map(len, row)) for row in block)


def _tabular(rows: Sequence[WrappedRow]) -> str:
    """Return a `tabular` whose first row is its header."""
    first_lines = [[cell[0] for cell in row] for row in rows]
    sides = "".join("l" if is_text else "r" for is_text in text_columns(first_lines))

    def line_of(row: WrappedRow, anchor: str) -> str:
        cells = (_cell(lines, side, anchor) for lines, side in zip(row, sides, strict=True))
        return " & ".join(cells) + r" \\"

    header = line_of(rows[0], anchor="b")
    body = [line_of(row, anchor="t") for row in rows[1:]]
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}"])


def _cell(lines: Sequence[str], side: str, anchor: str) -> str:
    """Return a cell's LaTeX. Several lines stand on one `side`, from the top or bottom `anchor`."""
    # A hyphen that stands for a minus is set as one.
    text = r"\\".join(
        re.sub(r"(?<![\w}])\{-\}(?=\d)|(?<=\{\[\})\{-\}", "$-$", _escaped(line)) for line in lines
    )
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"


def _escaped(text: str) -> str:
    """Return LaTeX that prints the text as it is."""
    return "".join(
        _ESCAPES.get(char) or (char if char.isascii() else _non_ascii(char)) for char in text
    )


def _non_ascii(char: str) -> str:
    """Return LaTeX for a character beyond ASCII that every engine compiles."""
    # pdfLaTeX stops at most other scripts, so it gets the code point; Unicode engines get the text.
    if char in "àáâäãåæçèéêëìíîïñòóôöõøùúûüýÿßÀÁÂÄÃÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÖÕØÙÚÛÜÝ":
        return char
    return rf"\ifdefined\Umathchar {char}\else{{[U+{ord(char):04X}]}}\fi{{}}"
