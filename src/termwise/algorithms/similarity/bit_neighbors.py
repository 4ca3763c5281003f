"""Nearest words among one-bit vectors, for a block of words at a time.

A plane holds one bit of each word in a block. Adding the planes of the dimensions where word a has
a one counts, in binary, the ones that each word b shares with it. Twice that count plus b's zeros
is b's score: it rises by one for each dimension in which the two agree.
"""

from typing import Any

import numpy as np

from termwise.core.jit import kernel
from termwise.core.simd import (
    LANES,
    PLANES_AT_ONCE,
    add_planes,
    aligned_empty,
    count_bits,
    greater,
    load,
    lowest_bit,
    padded,
    pointers,
    repeat,
    shifted,
    store,
    total,
)
from termwise.core.threads import run_each

_BLOCK = 32 * LANES
# Words that use a block's planes while they are in the cache.
_GROUP = 8
# The score's lowest plane is that of the zeros, and `add_planes` fills the next five.
_LOW_LEVELS = PLANES_AT_ONCE.bit_length()
_NO_BITS, _ALL_BITS = np.uint32(0), np.uint32(2**32 - 1)


def fill_from_bits(
    signs: np.ndarray, indices: np.ndarray, cosines: np.ndarray, threads: int
) -> None:
    """Write each word's nearest others, given which of its coordinates are positive."""
    (n, dimensions), k = signs.shape, indices.shape[1]
    blocks, levels = padded(n, _BLOCK) // _BLOCK, max((2 * dimensions).bit_length(), _LOW_LEVELS)
    # A block's planes: its coordinates, none, its zeros in binary, and the words that exist.
    planes = aligned_empty((blocks, dimensions + levels + 2, LANES), np.uint32)

    def pack(block: int) -> None:
        own, bits = signs[block * _BLOCK :][:_BLOCK], np.zeros((planes.shape[1], _BLOCK), bool)
        zeros = dimensions - own.sum(axis=1, dtype=np.int32)
        bits[:dimensions, : len(own)], bits[-1, : len(own)] = own.T, True
        bits[dimensions + 1 : -1, : len(own)] = zeros >> np.arange(levels)[:, None] & 1
        planes[block] = np.packbits(bits, axis=1, bitorder="little").view("<u4")

    def search(first: int) -> None:
        scores = aligned_empty((_GROUP, blocks, levels + 2, LANES), np.uint32)
        chosen = np.empty((_GROUP, padded(dimensions + 1, PLANES_AT_ONCE)), np.int32)
        ones, found, slots = (np.empty(size, np.int64) for size in (_GROUP, 2 * n, dimensions + 2))
        arrays = signs, planes, scores, chosen, ones, found, slots, indices, cosines
        _search(arrays, first, min(first + _BLOCK, n), dimensions, blocks, levels, k)

    run_each(pack, range(blocks), threads)
    run_each(search, range(0, n, _BLOCK), threads)


@kernel()
def _search(
    arrays: Any, first: int, last: int, dimensions: int, blocks: int, levels: int, k: int
) -> None:
    signs, planes, scores, chosen, ones, found, slots, indices, cosines = pointers(arrays)
    room, stride = arrays[3].shape[1], (levels + 2) * LANES
    for top in range(first, last, _GROUP):
        members = _GROUP if top + _GROUP < last else last - top
        for member in range(members):
            count, own = 0, shifted(chosen, member * room)
            for dimension in range(dimensions):
                own[count] = dimension * LANES
                count += signs[(top + member) * dimensions + dimension]
            for spare in range(count, count + -count % PLANES_AT_ONCE):
                own[spare] = dimensions * LANES
            ones[member] = count
        for block in range(blocks):
            theirs = shifted(planes, block * (dimensions * LANES + stride))
            for member in range(members):
                score = shifted(scores, (member * blocks + block) * stride)
                for at in range(0, stride - LANES, LANES):
                    store(score, at, load(theirs, (dimensions + 1) * LANES + at))
                store(score, stride - LANES, repeat(_NO_BITS))
                for done in range(0, ones[member], PLANES_AT_ONCE):
                    places = shifted(chosen, member * room + done)
                    carry = add_planes(shifted(score, LANES), theirs, places)
                    for at in range(_LOW_LEVELS * LANES, levels * LANES, LANES):
                        held = load(score, at)
                        store(score, at, held ^ carry)
                        carry = held & carry
        for member in range(members):
            word, score = top + member, shifted(scores, member * blocks * stride)
            score[word // _BLOCK * stride + levels * LANES + word % _BLOCK // 32] ^= 1 << word % 32
            count = _select(score, blocks * stride, levels, k, found)
            # A counting sort by the number of differences keeps tied words in order.
            for differences in range(dimensions + 2):
                slots[differences] = 0
            for at in range(1, count, 2):
                found[at] = ones[member] + dimensions - found[at]
                slots[found[at] + 1] += 1
            for differences in range(dimensions):
                slots[differences + 1] += slots[differences]
            for at in range(1, count, 2):
                rank, agreement = slots[found[at]], np.float32(dimensions - 2 * found[at])
                slots[found[at]] = rank + 1
                if rank < k:
                    indices[word * k + rank] = found[at - 1]
                    cosines[word * k + rank] = agreement / np.float32(dimensions)


@kernel()
def _select(scores: Any, end: int, levels: int, k: int, found: Any) -> int:
    """List each word that reaches the k-th score, and its score. Returns the numbers written.

    After each block's scores come two planes: words that equal the k-th score in the bits seen so
    far, from the highest down, and words that exceed it.
    """
    tied, stride = shifted(scores, levels * LANES), (levels + 2) * LANES
    for level in range(levels - 1, -1, -1):
        plane, counts = shifted(scores, level * LANES), repeat(_NO_BITS)
        for at in range(0, end, stride):
            counts = counts + count_bits(load(tied, at) & load(plane, at))
        too_few = total(counts) < k
        k -= total(counts) * too_few
        flip = repeat(_ALL_BITS if too_few else _NO_BITS)
        for at in range(0, end, stride):
            high = load(tied, at) & load(plane, at)
            store(tied, at + LANES, load(tied, at + LANES) ^ high & flip)
            store(tied, at, load(tied, at) & flip ^ high)
    count = word = 0
    for at in range(0, end, stride):
        lanes = greater(count_bits(load(tied, at) ^ load(tied, at + LANES)), repeat(_NO_BITS))
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            bits = np.int64(tied[at + lane] ^ tied[at + LANES + lane])
            while bits:
                bit, score = lowest_bit(bits), 0
                bits &= bits - 1
                for level in range(at + (levels - 1) * LANES + lane, at - 1, -LANES):
                    score += score + (np.int64(scores[level]) >> bit & 1)
                found[count], found[count + 1] = word + 32 * lane + bit, score
                count += 2
        word += _BLOCK
    return count
