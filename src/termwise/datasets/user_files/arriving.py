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
    """A pipe that is read as text. `top` looks at its start, and `lines` then yields all of it.

    Without an `encoding` it is taken for UTF-8, unless its first bytes beyond ASCII are not.
    `tell` then hears which encoding was detected.
    """

    def __init__(
        self, stream: io.BufferedReader, encoding: str | None, tell: Callable[[str], None]
    ) -> None:
        self.head = bytearray()  # all that `top` has taken from the stream
        self.encoding = checked_encoding(encoding or "utf-8")
        self._is_settled = bool(encoding)  # by the user, or by a line that is more than ASCII
        self._stream = stream
        self._tell = tell

    def top(self, count: int) -> list[str]:
        """Return the first `count` lines that are not blank, once they have arrived.

        Bytes that do not decode become U+FFFD.
        """
        has_ended = False
        while True:
            text = self.head.decode(self.encoding, "replace").removeprefix("\ufeff")
            *lines, unfinished = text.replace("\r", "\n").split("\n")
            has_ended = has_ended or len(text) > limits.FIELD_CHARACTERS
            filled = list(filter(is_filled, [*lines, unfinished] if has_ended else lines))
            if has_ended or len(filled) >= count:
                return filled[:count]
            # A pipe gives little at a time, and a long line should not be decoded anew for each.
            has_ended = not self._read_to_line_end()

    def _read_to_line_end(self) -> bool:
        """Extend `head` by a line's end, or by a large block. Return whether anything came."""
        start = len(self.head)
        while len(self.head) - start < _BLOCK and (block := self._stream.read1(_BLOCK)):
            self.head += block
            if b"\n" in block or b"\r" in block:
                break
        return len(self.head) > start

    def lines(self) -> Iterator[list[str]]:
        """Yield all lines from the top, without their ends, in a list for each read of the pipe."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        lines_done = 0
        unfinished = ""
        block = bytes(self.head) or self._stream.read1(_BLOCK)
        while True:
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError as error:
                undecoded = getattr(error, "object", b"")
                valid_lines = undecoded[: getattr(error, "start", 0)].rpartition(b"\n")[0]
                if self._is_settled or not valid_lines.isascii():
                    raise undecodable(
                        STANDARD_INPUT, lines_done + 1, self.encoding, error
                    ) from error
                # All lines so far were ASCII, which reads the same in the other encoding.
                block = self._settle(unfinished.encode() + undecoded)
                unfinished = ""
                decoder = codecs.getincrementaldecoder(self.encoding)()
                continue
            *lines, unfinished = (unfinished + newlines.decode(text, final=not block)).split("\n")
            self._is_settled = self._is_settled or not all(map(str.isascii, lines))
            lines_done += len(lines)
            limits.check_length(f"{STANDARD_INPUT}, line {lines_done + 1}", len(unfinished))
            if not block and unfinished.removeprefix("\ufeff"):
                lines.append(unfinished)
            yield [line.removeprefix("\ufeff") for line in lines]
            if not block:
                return
            block = self._stream.read1(_BLOCK)

    def _settle(self, undecoded: bytes) -> bytes:
        """Detect the encoding of bytes that are no UTF-8. Return them with the bytes that follow.

        One line is too little to go by, so this waits for more.
        """
        undecoded += self._stream.read(_BLOCK)
        self.encoding = detected_encoding(STANDARD_INPUT, io.BytesIO(undecoded))
        self._is_settled = True
        self._tell(f"{STANDARD_INPUT}: goes on in {self.encoding}")
        return undecoded
