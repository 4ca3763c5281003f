"""Parse word2vec's text and binary formats. GloVe is the text format without its header."""

import codecs
import io
import re
import warnings
import zlib
from collections.abc import Container, Iterator
from gzip import BadGzipFile
from itertools import takewhile
from statistics import mode

import numpy as np

from termwise.algorithms.embeddings.store import MOST_DIMENSIONS, Embedding
from termwise.core.errors import InputError

_HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)\s*")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_LINE_ENDED_BY_CR = re.compile(rb"\d[ \t]*\r+\S")
_BROKEN_STREAM = (EOFError, BadGzipFile, zlib.error)
_SAMPLE_BYTES = 1 << 16
_CHUNK_BYTES = 1 << 20
_VOTING_LINES = 5
_LONGEST_WORD = 1 << 12
_LONGEST_LINE = 1 << 22
_OTHER_FORMATS = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "a pickle, which could run code when loaded; export it with save_word2vec_format"
    ),
    (b"\xba\x16\x4f\x2f",): "a fastText model; use its .vec file",
    (b"\x93NUMPY",): "a NumPy array without words; for a spaCy model, name its folder",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "UTF-16 text; convert it to UTF-8",
    (b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed, but not with gzip; unpack it",
}

# The place in the file, the word, and its vector.
Record = tuple[str, bytes, np.ndarray]


def read_vector_stream(
    name: str, file: io.BufferedIOBase, wanted: Container[str] | None
) -> Embedding:
    """Return the vectors of the `wanted` words (of all, if None), checking every record.

    `name` stands for the open `file` in errors and warnings.
    """
    announced, dimensions, records = _open_records(name, file)
    words: dict[str, None] = {}  # a set that keeps its order
    values = bytearray()
    blank, repeated, undecodable = [], [], []  # the places of such words
    n_records = 0
    place = "line 1"
    for n_records, (place, raw_word, vector) in enumerate(records, 1):
        if announced is not None and n_records > announced:
            raise InputError(f"{name}, {place}: more than the header's {announced} vectors")
        word = raw_word.decode(errors="replace")
        if not np.isfinite(vector).all():
            raise InputError(f"{name}, {place}: the vector of {word!r} holds NaN or infinity")
        if word.encode() != raw_word:
            undecodable.append(place)
        if not word:
            blank.append(place)
        elif word in words:
            repeated.append(place)
        elif wanted is None or word in wanted:
            words[word] = None
            values += vector.tobytes()
    if announced is not None and n_records < announced:
        raise InputError(
            f"{name}: truncated after {place}: {n_records} of the header's {announced} vectors"
        )
    if n_records == len(blank):
        raise InputError(f"{name}: holds no vectors" + (" that have a word" if blank else ""))
    _warn(name, blank, "vectors of blank words were skipped")
    _warn(name, repeated, "repeated words keep their first vector")
    _warn(name, undecodable, "bytes that are not UTF-8 were replaced in words")
    return Embedding(list(words), np.frombuffer(values, np.float32).reshape(-1, dimensions))


def _warn(name: str, places: list[str], what: str) -> None:
    """Warn once of `what` happened at these places of the file, if there are any."""
    if places:
        warnings.warn(f"{name}: {what} ({len(places)} in all, from {places[0]})", stacklevel=5)


def _open_records(name: str, file: io.BufferedIOBase) -> tuple[int | None, int, Iterator[Record]]:
    """Recognize the format, and return the header's count or None, the dimensions and records."""
    chunks = _chunks(name, file)
    sample = b""
    for chunk in chunks:
        sample += chunk
        if len(sample) >= _SAMPLE_BYTES and (b"\n" in sample or len(sample) >= _CHUNK_BYTES):
            break
    for signatures, description in _OTHER_FORMATS.items():
        if sample.startswith(signatures):
            raise InputError(f"{name}: this is {description}")
    text = sample.removeprefix(codecs.BOM_UTF8)
    if not text.strip():
        raise InputError(f"{name}: holds no vectors")
    first_line, _, body = text.partition(b"\n")
    header = _HEADER.fullmatch(first_line)
    announced = int(header[1]) if header else None
    dimensions = int(header[2]) if header else _glove_dimensions(text)
    if not dimensions:
        raise InputError(f"{name}, line 1: expected 'COUNT DIMENSIONS', or a word and its numbers")
    if dimensions > MOST_DIMENSIONS:
        raise InputError(f"{name}, line 1: more than {MOST_DIMENSIONS:,} dimensions")
    if not header:
        records = _text_records(name, _lines(text, chunks), 1, dimensions)
    elif _is_binary(body, dimensions):
        records = _binary_records(name, body, chunks, len(sample) - len(body), dimensions)
    else:
        records = _text_records(name, _lines(body, chunks), 2, dimensions)
    return announced, dimensions, records


def _chunks(name: str, file: io.BufferedIOBase) -> Iterator[bytes]:
    """Yield the file's bytes in pieces, and name the place where a gzip stream breaks."""
    offset = 0
    try:
        while chunk := file.read1(_CHUNK_BYTES):
            offset += len(chunk)
            yield chunk
    except _BROKEN_STREAM as error:
        raise InputError(f"{name}, byte {offset}: truncated or damaged gzip ({error})") from error


def _lines(start: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the lines of `start` and the `chunks` after it. An overlong line is the last."""
    pending = start
    for chunk in chunks:
        *whole, pending = (pending + chunk).split(b"\n")
        yield from whole
        if len(pending) > _LONGEST_LINE:
            break
    yield from pending.split(b"\n")


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _count_values(line: bytes) -> int:
    """Return how many numbers end the line. The first field is a word, whatever it looks like."""
    after_word = line.split()[1:]
    return len(list(takewhile(_is_number, reversed(after_word))))


def _glove_dimensions(text: bytes) -> int:
    """Return the dimensions of a file without a header, or 0 if it starts with blank lines.

    The first lines vote, so that a fault in the very first is blamed on that line.
    """
    lines = [line for line in text.split(b"\n", _VOTING_LINES)[:_VOTING_LINES] if line.strip()]
    # An indented line may have a blank word, which would make its first number look like one.
    voters = [line for line in lines if not line[:1].isspace()] or lines
    return mode(map(_count_values, voters)) if voters else 0


def _is_binary(body: bytes, dimensions: int) -> bool:
    """Return whether the `body` after the header holds raw floats, and not numbers as text."""
    if dimensions > 1 and _count_values(body.partition(b"\n")[0]) == dimensions:
        return False
    after_word = body.partition(b" ")[2][: 4 * max(dimensions, 64)]
    try:
        codecs.getincrementaldecoder("utf-8")().decode(after_word)
    except UnicodeDecodeError:
        return True
    return _CONTROL_BYTE.search(after_word) is not None


def _text_records(
    name: str, lines: Iterator[bytes], first_number: int, dimensions: int
) -> Iterator[Record]:
    """Yield each line's place, word and vector. The first line has the number `first_number`."""
    for number, line in enumerate(lines, first_number):
        if b"\r" in line.rstrip() and _LINE_ENDED_BY_CR.search(line):
            raise InputError(f"{name}, line {number}: old Mac line ends; save it with LF or CRLF")
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{name}, line {number}: longer than {_LONGEST_LINE >> 20} MB")
        if not line.strip():
            continue
        word, *fields = line.rsplit(maxsplit=dimensions)
        if len(fields) == dimensions - 1 and line[:1].isspace() and _is_number(word):
            word, fields = b"", [word, *fields]
        # Words may hold spaces, but a number at the end of one is a value too many.
        if len(fields) < dimensions or _count_values(word):
            raise InputError(
                f"{name}, line {number}: expected a word and {dimensions} numbers, "
                f"found {_count_values(line)}"
            )
        try:
            with np.errstate(over="ignore"):
                vector = np.array(list(map(float, fields)), dtype=np.float32)
        except ValueError:
            culprit = next(field for field in fields if not _is_number(field))
            shown = culprit[:40].decode(errors="replace")
            raise InputError(f"{name}, line {number}: {shown!r} is not a number") from None
        yield f"line {number}", word.strip(), vector


def _binary_records(
    name: str, buffer: bytes, chunks: Iterator[bytes], offset: int, dimensions: int
) -> Iterator[Record]:
    """Yield each record's place, word and vector: a word, a space, then little-endian floats.

    `buffer` holds what was read so far, and starts at byte `offset` of the file.
    """
    start = 0
    while True:
        # The original tool ends each record with a newline; some writers do not.
        while buffer.startswith((b"\n", b"\r"), start):
            start += 1
        place = f"byte {offset + start}"
        space = buffer.find(b" ", start, start + _LONGEST_WORD)
        end = space + 1 + 4 * dimensions
        if space >= 0 and end <= len(buffer):
            vector = np.frombuffer(buffer, "<f4", dimensions, space + 1)
            yield place, buffer[start:space], vector.astype(np.float32)
            start = end
        elif space < 0 and len(buffer) - start >= _LONGEST_WORD:
            raise InputError(f"{name}, {place}: expected a word and a space")
        elif chunk := next(chunks, b""):
            buffer = buffer[start:] + chunk
            offset += start
            start = 0
        elif buffer[start:].strip():
            raise InputError(f"{name}, {place}: truncated inside the record that starts here")
        else:
            return
