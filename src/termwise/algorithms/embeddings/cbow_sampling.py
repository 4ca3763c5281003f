"""The random side of CBOW: subsampled sentences, context windows and negative words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termwise.core.jit import kernel

LONGEST_SENTENCE = 1000

# Threads take turns at the interpreter between blocks, so they get larger ones.
BLOCK_TOKENS, SHARED_BLOCK_TOKENS = 1 << 14, 1 << 16
_NOISE_EXPONENT = 0.75
# Each part must stay a fair sample of the vocabulary.
_MOST_PARTS, _LEAST_PART_WORDS = 4, 4096


class Batch(NamedTuple):
    """Whole sentences after subsampling."""

    words: np.ndarray
    starts: np.ndarray  # Of each sentence in `words`, then the end.
    positions: np.ndarray  # Of each word in the corpus.


def keep_probabilities(counts: np.ndarray, subsample: float) -> np.ndarray:
    if not subsample:
        return np.ones(len(counts))
    ratio = subsample * counts.sum() / counts
    return np.minimum(1, np.sqrt(ratio) + ratio)


def subsampled_batches(
    tokens: np.ndarray, offsets: np.ndarray, keep: np.ndarray, size: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """One pass, `size` tokens at a time, which keeps a token with probability `keep[token]`."""
    unfinished = np.empty(0, np.int64)
    for start in range(0, len(tokens), size):
        block = tokens[start : start + size]
        kept = start + np.flatnonzero(rng.random(len(block)) < keep[block])
        positions = np.concatenate([unfinished, kept])
        if not positions.size:
            continue
        starts = _sentence_starts(positions, offsets)
        if start + size < len(tokens):
            # The last sentence may go on in the next block.
            positions, unfinished = np.split(positions, starts[-1:])
        else:
            starts = np.append(starts, len(positions))
        if positions.size:
            yield Batch(tokens[positions], starts, positions)


def _sentence_starts(positions: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    low, high = np.searchsorted(offsets, positions[[0, -1]], side="right")
    starts = np.unique(np.append(0, np.searchsorted(positions, offsets[low:high])))
    within = np.arange(len(positions)) - np.repeat(starts, np.diff(starts, append=len(positions)))
    return np.flatnonzero(within % LONGEST_SENTENCE == 0)


def draw_windows(
    centres: np.ndarray, starts: np.ndarray, window: int, rng: np.random.Generator
) -> np.ndarray:
    """Each centre's first context position and the one after its last, within its sentence."""
    lengths = np.diff(np.searchsorted(centres, starts))
    radii = rng.integers(1, window + 1, len(centres))
    first = np.maximum(centres - radii, np.repeat(starts[:-1], lengths))
    stop = np.minimum(centres + radii + 1, np.repeat(starts[1:], lengths))
    return np.column_stack([first, stop])


def count_parts(words: int, threads: int) -> int:
    """Into how many parts to deal the vocabulary, so that all have as many threads."""
    most = max(min(_MOST_PARTS, words // _LEAST_PART_WORDS), 1)
    return max(parts for parts in range(1, most + 1) if threads % parts == 0)


def noise_table(counts: np.ndarray, first: int = 0) -> np.ndarray:
    """Walker's alias table for count^0.75: rows of a 32-bit threshold, a word and its alias.

    The words are numbered from `first`.
    """
    weights = counts**_NOISE_EXPONENT
    mass = (weights * (len(weights) / weights.sum())).tolist()
    alias = list(range(len(mass)))
    light = [word for word in alias if mass[word] < 1]
    heavy = [word for word in alias if mass[word] >= 1]
    while light and heavy:
        word, donor = light.pop(), heavy[-1]
        alias[word] = donor
        mass[donor] -= 1 - mass[word]
        if mass[donor] < 1:
            light.append(heavy.pop())
    thresholds = np.clip(np.array(mass) * 2**32, 0, 2**32 - 1)
    words = first + np.arange(len(alias))
    return np.column_stack([thresholds, words, words[alias]]).astype(np.uint32)


def draw_targets(
    words: np.ndarray, negative: int, noise: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One row per word: the word itself, then its negatives."""
    targets = np.empty((len(words), 1 + negative), np.int32)
    targets[:, 0] = words
    _draw_negatives(targets, noise, np.uint64(rng.bit_generator.random_raw()))
    return targets


@kernel()
def _draw_negatives(targets: np.ndarray, noise: np.ndarray, state: np.uint64) -> None:
    half = np.uint64(32)
    for i in range(len(targets)):
        for k in range(1, targets.shape[1]):
            state += np.uint64(0x9E3779B97F4A7C15)  # the generator is SplitMix64
            bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            bits ^= bits >> np.uint64(31)
            slot = ((bits >> half) * np.uint64(len(noise))) >> half
            # An index, since a branch here would be mispredicted half of the time.
            column = np.uint64(1) + np.uint64(np.uint32(bits) >= noise[slot, 0])
            targets[i, k] = noise[slot, column]
