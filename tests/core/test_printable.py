import sys
import unicodedata

import pytest

from termwise.core.printable import printable

EXPLICIT_DIRECTIONS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def test_control_characters_and_overrides_are_spelt_out():
    assert printable("a\x1b[2J\x9b\tb\n") == "a\\x1b[2J\\x9b\\x09b\n"
    assert printable("invoice\u202efdp.exe") == "invoice\\u202efdp.exe"


def test_no_character_that_reorders_a_line_gets_through():
    shown = printable("".join(map(chr, range(sys.maxunicode + 1))))
    assert not EXPLICIT_DIRECTIONS & set(map(unicodedata.bidirectional, shown))


@pytest.mark.parametrize(
    "text",
    [
        "می\u200cخواهم",  # noqa: RUF001
        "क्\u200dष",
        "\u200fمرحبا!\u061c 12\u200e",  # noqa: RUF001
        "👩\u200d💻",
    ],
)
def test_joiners_and_marks_of_direction_stay(text):
    assert printable(text) == text
