"""A pipe's lines as they arrive. How they are cut into reads changes nothing but the batches."""

import codecs
import io
from collections.abc import Callable, Iterator

from termwise.datasets.user_files import limits
from termwise.datasets.user_files.encoding import checked_encoding, detected_encoding
from termwise.datasets.user_files.grid import is_filled
from termwise.datasets.user_files.source import undecodable

STANDARD_INPUT = "standard input"
_BLOCK = 2**20


class Arriving:
    def __init__(
        self, stream: io.BufferedReader, encoding: str | None, tell: Callable[[str], None]
    ) -> None:
        self.head = bytearray()  # all that `top` has taken from the stream
        self.encoding = checked_encoding(encoding or "utf-8")
        self._is_settled = bool(encoding)  # by the user, or by a line that is more than ASCII
        self._stream, self._tell = stream, tell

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
        characters = codecs.getincrementaldecoder(self.encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        done, rest, block = 0, "", bytes(self.head) or self._stream.read1(_BLOCK)
        while True:
            try:
                text = characters.decode(block, final=not block)
            except UnicodeError as error:
                unread, start = getattr(error, "object", b""), getattr(error, "start", 0)
                if self._is_settled or not unread[:start].rpartition(b"\n")[0].isascii():
                    raise undecodable(STANDARD_INPUT, done + 1, self.encoding, error) from error
                block, rest = self._settle(rest.encode() + unread), ""
                characters = codecs.getincrementaldecoder(self.encoding)()
                continue
            *lines, rest = (rest + newlines.decode(text, final=not block)).split("\n")
            self._is_settled = self._is_settled or not all(map(str.isascii, lines))
            done += len(lines)
            limits.check_length(f"{STANDARD_INPUT}, line {done + 1}", len(rest))
            if not block and rest.removeprefix("\ufeff"):
                lines.append(rest)
            yield [line.removeprefix("\ufeff") for line in lines]
            if not block:
                return
            block = self._stream.read1(_BLOCK)

    def _settle(self, unread: bytes) -> bytes:
        """Detect the encoding of what is no UTF-8. Return `unread` with the bytes that follow.

        One line is too little to go by, so this waits for more.
        """
        unread += self._stream.read(_BLOCK)
        self.encoding = detected_encoding(STANDARD_INPUT, io.BytesIO(unread))
        self._is_settled = True
        self._tell(f"{STANDARD_INPUT}: goes on in {self.encoding}")
        return unread
