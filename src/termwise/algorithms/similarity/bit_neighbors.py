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

_BLOCK = 32 * LANES  # words; a plane fills one vector register
# Words that use a block's planes while they are in the cache.
_GROUP = 8
# The score's lowest plane is that of the zeros, and `add_planes` fills the next five.
_LOW_LEVELS = PLANES_AT_ONCE.bit_length()
_NO_BITS, _ALL_BITS = np.uint32(0), np.uint32(2**32 - 1)


def fill_from_bits(
    signs: np.ndarray, indices: np.ndarray, cosines: np.ndarray, threads: int
) -> None:
    """Write each word's k nearest other words into `indices`, and their cosines into `cosines`.

    `signs` (words × dimensions) says which coordinates are positive. Both outputs are words × k,
    nearest first, and ties go to the lowest index.
    """
    n_words, dimensions = signs.shape
    k = indices.shape[1]
    blocks = padded(n_words, _BLOCK) // _BLOCK
    levels = max((2 * dimensions).bit_length(), _LOW_LEVELS)  # the binary digits of a score
    # A block has a plane for each dimension, an empty one, `levels` planes with each word's number
    # of zeros in binary, and a last one that marks the words that exist.
    planes = aligned_empty((blocks, dimensions + levels + 2, LANES), np.uint32)

    def pack(block: int) -> None:
        block_signs = signs[block * _BLOCK : (block + 1) * _BLOCK]
        size = len(block_signs)
        zeros = dimensions - block_signs.sum(axis=1, dtype=np.int32)
        bits = np.zeros((planes.shape[1], _BLOCK), bool)
        bits[:dimensions, :size] = block_signs.T
        bits[dimensions + 1 : -1, :size] = (zeros >> np.arange(levels)[:, None]) & 1
        bits[-1, :size] = True
        planes[block] = np.packbits(bits, axis=1, bitorder="little").view("<u4")

    def search(first: int) -> None:
        scores = aligned_empty((_GROUP, blocks, levels + 2, LANES), np.uint32)
        plane_offsets = np.empty((_GROUP, padded(dimensions + 1, PLANES_AT_ONCE)), np.int32)
        ones = np.empty(_GROUP, np.int64)
        selected = np.empty(2 * n_words, np.int64)
        next_rank = np.empty(dimensions + 2, np.int64)
        arrays = signs, planes, scores, plane_offsets, ones, selected, next_rank, indices, cosines
        _search(arrays, first, min(first + _BLOCK, n_words), dimensions, blocks, levels, k)

    run_each(pack, range(blocks), threads)
    run_each(search, range(0, n_words, _BLOCK), threads)


@kernel()
def _search(
    arrays: Any, first: int, last: int, dimensions: int, blocks: int, levels: int, k: int
) -> None:
    """Write the k nearest words, and their cosines, of the words from `first` up to `last`.

    `arrays` holds the signs, their planes, five arrays of scratch, and the two outputs. Each word
    of a group gets its score against all words, as `levels` planes of binary digits per block. The
    words that reach its k-th score are then sorted by how many signs differ.
    """
    signs, planes, scores, offsets, ones, selected, next_rank, indices, cosines = pointers(arrays)
    offsets_per_member, stride = arrays[3].shape[1], (levels + 2) * LANES
    for group_start in range(first, last, _GROUP):
        members = _GROUP if group_start + _GROUP < last else last - group_start
        # List the planes where each member has a one, and pad the list with the empty plane.
        for member in range(members):
            count, member_offsets = 0, shifted(offsets, member * offsets_per_member)
            for dimension in range(dimensions):
                member_offsets[count] = dimension * LANES
                count += signs[(group_start + member) * dimensions + dimension]
            for spare in range(count, count + -count % PLANES_AT_ONCE):
                member_offsets[spare] = dimensions * LANES
            ones[member] = count
        # Start each score from the word's zeros, and add the listed planes at the second digit.
        for block in range(blocks):
            block_planes = shifted(planes, block * (dimensions * LANES + stride))
            for member in range(members):
                score = shifted(scores, (member * blocks + block) * stride)
                for at in range(0, stride - LANES, LANES):
                    store(score, at, load(block_planes, (dimensions + 1) * LANES + at))
                store(score, stride - LANES, repeat(_NO_BITS))
                for done in range(0, ones[member], PLANES_AT_ONCE):
                    places = shifted(offsets, member * offsets_per_member + done)
                    carry = add_planes(shifted(score, LANES), block_planes, places)
                    for at in range(_LOW_LEVELS * LANES, levels * LANES, LANES):
                        digit = load(score, at)
                        store(score, at, digit ^ carry)
                        carry = digit & carry
        for member in range(members):
            word, score = group_start + member, shifted(scores, member * blocks * stride)
            # A word is not its own neighbour, so it leaves the plane of the words that exist.
            score[word // _BLOCK * stride + levels * LANES + word % _BLOCK // 32] ^= 1 << word % 32
            count = _select(score, blocks * stride, levels, k, selected)
            # A counting sort by the number of differences keeps tied words in order.
            for differences in range(dimensions + 2):
                next_rank[differences] = 0
            for at in range(1, count, 2):
                selected[at] = ones[member] + dimensions - selected[at]
                next_rank[selected[at] + 1] += 1
            for differences in range(dimensions):
                next_rank[differences + 1] += next_rank[differences]
            for at in range(1, count, 2):
                rank, agreement = next_rank[selected[at]], np.float32(dimensions - 2 * selected[at])
                next_rank[selected[at]] = rank + 1
                if rank < k:
                    indices[word * k + rank] = selected[at - 1]
                    cosines[word * k + rank] = agreement / np.float32(dimensions)


@kernel()
def _select(scores: Any, end: int, levels: int, k: int, selected: Any) -> int:
    """Write each word that reaches the k-th best score, then its score, into `selected`.

    Return how many numbers were written, which is two for each word. `scores` has `levels` planes
    of binary digits per block, up to the offset `end`. After each block's come two more planes: the
    words that equal the k-th score in the digits seen so far, from the highest down, and the words
    that exceed it.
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
                selected[count], selected[count + 1] = word + 32 * lane + bit, score
                count += 2
        word += _BLOCK
    return count
