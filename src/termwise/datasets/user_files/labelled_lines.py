"""Lines on which only a space parts label and text: `__label__pos great box`, `1 great box`."""

import re
from collections.abc import Collection, Iterator

from termwise.datasets.user_files.column_names import fold
from termwise.datasets.user_files.delimited import is_spaced_table, separator_named
from termwise.datasets.user_files.grid import Grid, Listed, Row, is_filled
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import Source

# fastText's own scripts put a comma between the label and the text.
_TAG = re.compile(r"(?<!\S)__label__(\S+)(?:\s+,(?!\S))?")
_TAG_IN_TABLE = re.compile(r'__label__\S*[,;|"]')
# Any other first word may just as well start a sentence.
_PLAIN_LABEL = re.compile(r"[+-]?\d{1,3}(\.\d)?|pos(itive)?|neg(ative)?|neutral|ham|spam", re.I)
_FIELD_BREAK = re.compile(r"\t|[,;|]\S")
# Shares of the lines: with a field break, to make a table; with a tag, to make fastText's format.
_LEAST_WITH_BREAK, _LEAST_TAGGED = 0.8, 0.1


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
    """Return the columns `label` and `text` of a file in fastText's format, or None for another."""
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
    """Return a label and a text column, if each line's first or last word is its label, or None.

    `--separator space` or a header says that it is. In a file that must be `labelled`, it is
    enough that those words look like labels.
    """
    is_told = options.separator is not None and separator_named(options.separator) == " "
    if not (is_told or (labelled and not options.separator)):
        return None
    sample = source.first_lines(encoding)
    lines = [line for line in sample if is_filled(line)]
    if not lines or is_spaced_table(sample, options, known):
        return None
    top = lines[0].split()
    has_header = len(top) == 2 and "\t" not in lines[0] and all(fold(name) in known for name in top)
    words_by_line = [line.split() or [""] for line in (lines[1:] if has_header else lines)]
    first_words = [words[0] for words in words_by_line]
    last_words = [words[-1] for words in words_by_line]
    is_last = _doubt_of_labels(last_words) < _doubt_of_labels(first_words)
    if not (is_told or has_header or _shows_labels(lines, words_by_line, is_last)):
        return None

    def rows() -> Iterator[Row]:
        for number, line in enumerate(source.lines(encoding), 1):
            parts = line.strip().rsplit(None, 1)[::-1] if is_last else line.strip().split(None, 1)
            if not parts or (has_header and line.split() == top):
                yield Row(number, [])
            else:
                yield Row(number, parts if len(parts) == 2 else [parts[0], ""])

    names = ["label", "text"]
    if has_header:
        names = top[::-1] if is_last else top
    layout = f"the label as the {'last' if is_last else 'first'} word of each line"
    return Grid(source.name, f"{layout}, {encoding}", rows, names)


def _are_plain_labels(words: list[str]) -> bool:
    return all(map(_PLAIN_LABEL.fullmatch, words))


def _doubt_of_labels(words: list[str]) -> tuple[bool, int]:
    """Return a key that is lower for likelier labels: usual ones, and then fewer different ones."""
    return not _are_plain_labels(words), len(set(words))


def _shows_labels(lines: list[str], words_by_line: list[list[str]], is_last: bool) -> bool:
    """Return whether the first words, or the last, are labels that only a space sets off."""
    labels = [words[-1 if is_last else 0] for words in words_by_line]
    is_numbering = len(set(labels)) > max(2, len(labels) / 2)
    has_texts = max(map(len, words_by_line)) > 1
    if not _are_plain_labels(labels) or is_numbering or not has_texts:
        return False
    with_break = sum(bool(_FIELD_BREAK.search(line)) for line in lines)
    # In `great box, 1` a comma parts the fields. It ends the word before the space.
    before_space = ("".join(words[-2:-1]) if is_last else words[0] for words in words_by_line)
    is_parted = all(word.endswith((",", ";", "|")) for word in before_space)
    return with_break < _LEAST_WITH_BREAK * len(lines) and not is_parted
