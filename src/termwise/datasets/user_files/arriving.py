"""A pipe's lines as they arrive. How they are cut into reads changes nothing but the batches."""

import codecs
import io
from collections.abc import Iterator

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.encoding import check_known, error_handler
from termwise.datasets.user_files.grid import is_filled

STANDARD_INPUT = "standard input"
_BLOCK = 2**20


class Arriving:
    def __init__(self, stream: io.BufferedReader, encoding: str | None) -> None:
        self.head = bytearray()  # all that `top` has taken from the stream
        self.encoding = check_known(encoding or "utf-8")
        self._stream = stream

    def top(self, count: int) -> list[str]:
        """Wait for the first lines that are not blank. Bytes that do not decode become U+FFFD."""
        ended = False
        while True:
            text = self.head.decode(self.encoding, "replace").removeprefix("\ufeff")
            *lines, rest = text.replace("\r", "\n").split("\n")
            ended = ended or len(text) > limits.FIELD_CHARACTERS
            filled = list(filter(is_filled, [*lines, rest] if ended else lines))
            if ended or len(filled) >= count:
                return filled[:count]
            # A pipe gives little at a time, and a long line should not be decoded anew for each.
            ended = not self._read_line_end()

    def _read_line_end(self) -> bool:
        start = len(self.head)
        while len(self.head) - start < _BLOCK and (block := self._stream.read1(_BLOCK)):
            self.head += block
            if b"\n" in block or b"\r" in block:
                break
        return len(self.head) > start

    def lines(self) -> Iterator[list[str]]:
        """All lines from the top, without their ends: those of each read together."""
        characters = codecs.getincrementaldecoder(self.encoding)(error_handler(self.encoding))
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        done, rest, block = 0, "", bytes(self.head) or self._stream.read1(_BLOCK)
        while True:
            try:
                *lines, rest = (rest + decoder.decode(block, final=not block)).split("\n")
            except UnicodeError as error:
                before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                line = done + before.count(b"\n") + 1
                raise InputError(
                    f"{STANDARD_INPUT}, line {line}: not valid {self.encoding}; give its --encoding"
                ) from error
            done += len(lines)
            limits.check_length(f"{STANDARD_INPUT}, line {done + 1}", len(rest))
            if not block and rest.removeprefix("\ufeff"):
                lines.append(rest)
            yield [line.removeprefix("\ufeff") for line in lines]
            if not block:
                return
            block = self._stream.read1(_BLOCK)
