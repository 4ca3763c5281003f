"""The marks and the classes of bytes by which the kernels that read text understand each other."""

import string

import numpy as np

# UTF-8 holds neither byte. `END` follows each text. `HANDED_OVER` stands on both sides of a part
# that compiled code leaves to Python.
END, HANDED_OVER = 0xFF, 0xFE
SPACE = ord(" ")
ASCII_BLANKS = "".join(filter(str.isspace, map(chr, range(128))))
HEX_DIGITS = string.digits + "abcdef"
# Kernels shift in a bit for each byte, which is 1 for a hexadecimal digit. Only where the last
# seven are all 1 may a number get a stand-in. Counting them would cost a branch for each byte.
LONG_NUMBER = 0b1111111


def class_table(members: dict[int, str]) -> np.ndarray:
    """Return for each of the 256 bytes the sum of the bits whose `members` include it."""
    table = np.zeros(256, np.int64)
    for bit, characters in members.items():
        table[list(map(ord, characters))] |= bit
    return table


def read_only(data: np.ndarray) -> np.ndarray:
    """Return the array made read-only, like a view of `bytes`, so no kernel compiles twice."""
    data.flags.writeable = False
    return data
