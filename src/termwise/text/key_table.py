"""A hash table that numbers 64-bit keys, and that kernels can look into."""

from typing import Any

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import pointers

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_KEYS_AT_ONCE = 1 << 16


class KeyTable:
    """Numbers keys from 0, in the order in which they first come.

    Each row of `slots` is a key and its number plus one, or zeros. At least half are empty.
    """

    def __init__(self) -> None:
        self.slots = np.zeros((1, 2), np.uint64)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def number(self, keys: np.ndarray) -> np.ndarray:
        """Return each key's number. A new key gets the next one."""
        numbers = np.empty(len(keys), np.int32)
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            batch = slice(start, start + _KEYS_AT_ONCE)
            needed = 2 * (self._count + len(keys[batch]))
            if len(self.slots) < needed:
                larger = np.zeros((1 << needed.bit_length(), 2), np.uint64)
                _move(self.slots, larger)
                self.slots = larger
            self._count = _number(keys[batch], self.slots, self._count, numbers[batch])
        return numbers

    def keys(self) -> np.ndarray:
        """Return all keys, in the order of their numbers."""
        used = self.slots[self.slots[:, 1] > 0]
        keys = np.empty(self._count, np.uint64)
        keys[used[:, 1] - 1] = used[:, 0]
        return keys


@kernel(inline=True)
def home_of(key: Any, mask: int) -> Any:
    """Return the first slot to try for a key, in a table of `mask` + 1 slots."""
    return np.int64((key ^ key >> np.uint64(29)) * _GOLDEN >> np.uint64(32)) & mask


@kernel(inline=True)
def _place_of(slots: Any, mask: int, key: Any) -> Any:
    """Return the offset of the slot that holds the key, or of the empty one where it would go."""
    slot = home_of(key, mask)
    # One test for "empty or found", as the processor cannot foresee which it will be.
    while min(slots[2 * slot + 1], slots[2 * slot] ^ key):
        slot = (slot + 1) & mask
    return 2 * slot


@kernel(inline=True)
def number_of(slots: Any, mask: int, key: Any) -> Any:
    """Return a key's number, or -1. `slots` points to the `mask` + 1 slots of a `KeyTable`."""
    return np.int64(slots[_place_of(slots, mask, key) + 1]) - 1


@kernel()
def _number(keys: np.ndarray, table: np.ndarray, count: int, numbers: np.ndarray) -> int:
    """Write each key's number into `numbers`, and return how many keys the table then holds."""
    slots, mask = pointers(table), len(table) - 1
    for at in range(len(keys)):
        place = _place_of(slots, mask, keys[at])
        if not slots[place + 1]:
            count += 1
            slots[place], slots[place + 1] = keys[at], count
        numbers[at] = np.int64(slots[place + 1]) - 1
    return count


@kernel()
def _move(old: np.ndarray, table: np.ndarray) -> None:
    """Enter the keys of the `old` table, with their numbers, into an empty one."""
    slots, mask = pointers(table), len(table) - 1
    for at in range(len(old)):
        if old[at, 1]:
            place = _place_of(slots, mask, old[at, 0])
            slots[place], slots[place + 1] = old[at, 0], old[at, 1]
