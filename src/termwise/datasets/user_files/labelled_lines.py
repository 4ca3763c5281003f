"""Lines on which only a space parts label and text: `__label__pos great box`, `1 great box`."""

import re
from collections.abc import Collection, Iterator

from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.delimited import given_separator, is_spaced_table
from termwise.datasets.user_files.grid import Grid, Listed, Row, is_filled
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import Source

# fastText's own scripts put a comma between the label and the text.
_TAG = re.compile(r"(?<!\S)__label__(\S+)(?:\s+,(?!\S))?")
_TAG_IN_TABLE = re.compile(r'__label__\S*[,;|"]')
# Any other first word may just as well start a sentence.
_PLAIN_LABEL = re.compile(r"[+-]?\d{1,3}(\.\d)?|pos(itive)?|neg(ative)?|neutral|ham|spam", re.I)
_FIELD_BREAK = re.compile(r"\t|[,;|]\S")
_MOST, _LEAST_TAGGED = 0.8, 0.1


def is_fasttext(lines: list[str], known: Collection[str]) -> bool:
    """Return whether lines that are not blank are fastText's. Any of them may lack a label."""
    has_header = bool(lines) and all(fold(name) in known for name in lines[0].split("\t"))
    tagged = sum(
        bool(_TAG.search(line)) and not _TAG_IN_TABLE.search(line) and line.count("\t") < 2
        for line in lines
        if "__label__" in line
    )
    return not has_header and tagged > len(lines) * _LEAST_TAGGED


def fasttext_grid(
    source: Source, encoding: str, options: ReadOptions, known: Collection[str]
) -> Grid | None:
    lines = list(filter(is_filled, source.first_lines(encoding)))
    by_number = any(name.isdecimal() for name in (*options.texts, *options.labels))
    as_table = options.format or by_number or options.separator not in (None, " ", "space")
    if as_table or not is_fasttext(lines, known):
        return None

    def rows() -> Iterator[Row]:
        for number, line in enumerate(source.lines(encoding), 1):
            labels = sorted(set(_TAG.findall(line)))
            cells = [Listed(labels) if labels else "", _TAG.sub("", line).strip()]
            yield Row(number, cells if is_filled(line) else [])

    return Grid(source.name, f"fastText's format, {encoding}", rows, ["label", "text"])


def spaced_grid(
    source: Source, encoding: str, options: ReadOptions, known: Collection[str], labelled: bool
) -> Grid | None:
    """The label is the first or the last word. Unless told so, it must look like one."""
    told = options.separator is not None and given_separator(options.separator) == " "
    if not (told or (labelled and not options.separator)):
        return None
    sample = source.first_lines(encoding)
    lines = [line for line in sample if is_filled(line)]
    if not lines or is_spaced_table(sample, options, known):
        return None
    top = lines[0].split()
    header = len(top) == 2 and "\t" not in lines[0] and all(fold(name) in known for name in top)
    ends = [line.split() or [""] for line in lines[header:]]
    firsts, lasts = ([words[end] for words in ends] for end in (0, -1))
    plain = [all(map(_PLAIN_LABEL.fullmatch, labels)) for labels in (firsts, lasts)]
    is_last = (not plain[1], len(set(lasts))) < (not plain[0], len(set(firsts)))
    if not (told or header):
        labels = lasts if is_last else firsts
        # In `great box, 1` a comma parts the fields.
        parted = (words[-2:-1] if is_last else words[:1] for words in ends)
        has_fields = sum(bool(_FIELD_BREAK.search(line)) for line in lines) >= _MOST * len(lines)
        is_parted = all(near and near[0][-1] in ",;|" for near in parted)
        is_numbering = len(set(labels)) > max(2, len(labels) / 2)
        if not plain[is_last] or has_fields or is_parted or is_numbering or max(map(len, ends)) < 2:
            return None

    def rows() -> Iterator[Row]:
        for number, line in enumerate(source.lines(encoding), 1):
            parts = line.strip().rsplit(None, 1)[::-1] if is_last else line.strip().split(None, 1)
            is_header = header and parts and line.split() == top
            yield Row(number, [] if is_header else [*parts, ""][: 2 * bool(parts)])

    layout = f"the label as the {'last' if is_last else 'first'} word of each line"
    names = (top[::-1] if is_last else top) if header else ["label", "text"]
    return Grid(source.name, f"{layout}, {encoding}", rows, names)
