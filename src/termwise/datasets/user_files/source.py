"""A file's bytes, unpacked and ready to be read more than once."""

import codecs
import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.encoding import checked_encoding, detected_encoding

# How the files of each format start.
GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
PARQUET = b"PAR1\x15"
ZLIB = b"x\x9c"  # as spaCy packs a DocBin
NOT_TEXT = (ZIP, PARQUET, ZLIB)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF file",
    b"ARROW1": "an Arrow file",
    b"SQLite format": "an SQLite database",
    b"BZh91AY": "packed with bzip2",
    b"\xfd7zXZ": "packed with xz",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
    b"{\\rtf": "an RTF document",
    GZIP: "packed with gzip twice",
}
_TAR_MARK = slice(257, 263)
_BLOCK = 2**20
_SAMPLE_LINES = 3000
_SAMPLE_CHARACTERS = 2**21


@dataclass(frozen=True)
class Source:
    """An open file that can be read from its start again and again, and its name for messages."""

    name: str
    file: IO[bytes]

    @property
    def suffix(self) -> str:
        """Return the name's suffix, in lower case and from before any `.gz`."""
        return suffix_of(self.name)

    @property
    def is_text(self) -> bool:
        """Return False if the file starts as a workbook, a Parquet file or spaCy's DocBin does."""
        return not self.start().startswith(NOT_TEXT)

    def start(self, size: int = 512) -> bytes:
        """Return the first `size` bytes, or for -1 all of them."""
        self.file.seek(0)
        return self.file.read(size)

    def size(self) -> int:
        """Return the number of bytes, after any gzip was unpacked."""
        return self.file.seek(0, io.SEEK_END)

    def encoding(self, stated: str | None) -> str:
        """Return the `stated` encoding or else the detected one, if the whole file is in it."""
        self.file.seek(0)
        encoding = checked_encoding(stated) if stated else detected_encoding(self.name, self.file)
        if not (stated or encoding.startswith("utf")) and self._has_utf_8_lines():
            self._check_decodes("utf-8")  # names the first line that is in another encoding
        self._check_decodes(encoding)
        return encoding

    def _has_utf_8_lines(self) -> bool:
        """Return whether many accented lines are UTF-8, which any code page would garble."""
        self.file.seek(0)
        accented = list(islice(filterfalse(bytes.isascii, self.file), _SAMPLE_LINES))
        valid = sum(line.decode(errors="ignore").encode() == line for line in accented)
        return valid > len(accented) / 4

    def _check_decodes(self, encoding: str) -> None:
        """Refuse the file, by its first bad line, unless all of it is in this encoding."""
        decoder = codecs.getincrementaldecoder(encoding)()
        line = 1
        self.file.seek(0)
        try:
            while block := self.file.read(_BLOCK):
                line += decoder.decode(block).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise undecodable(self.name, line, encoding, error) from error

    def first_lines(self, encoding: str) -> list[str]:
        """Return enough of the first lines, with their ends, to judge the file's format by."""
        sample = []
        characters = 0
        with closing(self.lines(encoding)) as lines:
            for line in islice(lines, _SAMPLE_LINES):
                sample.append(line)
                characters += len(line)
                if characters > _SAMPLE_CHARACTERS:
                    break
        return sample

    def lines(self, encoding: str, cut: bool = False) -> Generator[str, None, None]:
        """Yield all lines with their ends. Only one such pass may be under way at a time.

        A line past the limit is refused or, with `cut`, comes in pieces.
        """
        self.file.seek(0)
        text = io.TextIOWrapper(self.file, encoding, newline="")
        try:
            number = 0
            while line := text.readline(limits.FIELD_CHARACTERS + 1):
                number += 1
                if len(line) > limits.FIELD_CHARACTERS and not cut:
                    limits.check_length(f"{self.name}, line {number}", len(line))
                # Files joined end to end keep a byte-order mark each.
                yield line.removeprefix("\ufeff")
        finally:
            if not self.file.closed:
                text.detach()  # or the wrapper would close the file as it goes


def suffix_of(name: str) -> str:
    """Return the suffix that tells a file's format, in lower case and from before any `.gz`."""
    return Path(name.lower().removesuffix(".gz")).suffix


def undecodable(name: str, line: int, encoding: str, error: UnicodeError) -> InputError:
    """Return the error to raise for bytes that start in this line and do not decode."""
    valid_bytes = getattr(error, "object", b"")[: getattr(error, "start", 0)]
    line += valid_bytes.count(b"\n")
    return InputError(
        f"{name}, line {line}: not valid {encoding}. Give its --encoding or, if it mixes "
        "encodings or is cut off, save it again as UTF-8."
    )


@contextmanager
def open_source(
    name: str, stream: IO[bytes] | None = None, head: bytes = b"", may_be_pdf: bool = False
) -> Iterator[Source]:
    """Yield the file `name` as a source, or else `stream`, from which `head` was read already.

    Pipes and gzip go through a temporary file. Formats that termwise cannot read are refused,
    unless the file `may_be_pdf`.
    """
    with ExitStack() as stack:
        try:
            file = stream or stack.enter_context(Path(name).open("rb"))
            if not file.seekable() or file.tell():
                copy = stack.enter_context(tempfile.TemporaryFile())
                copy.write(head)
                shutil.copyfileobj(file, copy)
                file = copy
            source = Source(name, file)
            if source.start().startswith(GZIP):
                source = _unpacked(source, stack.enter_context(tempfile.TemporaryFile()))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name}: a damaged or cut-off gzip file ({error})") from error
        except OSError as error:
            raise InputError(f"{name}: cannot read: {error.strerror}") from error
        if not may_be_pdf:
            _refuse_other_formats(source)
        yield source


def _unpacked(source: Source, target: IO[bytes]) -> Source:
    """Return the content of a gzip file, unpacked into the empty `target` within the limits."""
    packed = source.size()
    source.file.seek(0)
    with gzip.GzipFile(fileobj=source.file, mode="rb") as content:
        while block := content.read(_BLOCK):
            target.write(block)
            limits.check_unpacked(source.name, target.tell(), packed)
    return Source(source.name, target)


def _refuse_other_formats(source: Source) -> None:
    start = source.start()
    if start[_TAR_MARK] in (b"ustar\0", b"ustar "):
        raise InputError(f"{source.name}: a tar archive; unpack it and name what is inside")
    for mark, kind in _OTHER_FORMATS.items():
        if start.startswith(mark):
            raise InputError(f"{source.name}: is {kind}; save it as CSV, JSON Lines or xlsx")
