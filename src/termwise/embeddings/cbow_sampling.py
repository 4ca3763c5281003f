"""The random side of CBOW: subsampled sentences, context windows and negative words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termwise.jit import kernel

LONGEST_SENTENCE = 1000

_BLOCK_TOKENS = 1 << 14
_NOISE_EXPONENT = 0.75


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
    tokens: np.ndarray, offsets: np.ndarray, keep: np.ndarray, rng: np.random.Generator
) -> Iterator[Batch]:
    """One pass over the corpus, which keeps a token with probability `keep[token]`."""
    unfinished = np.empty(0, np.int64)
    for start in range(0, len(tokens), _BLOCK_TOKENS):
        block = tokens[start : start + _BLOCK_TOKENS]
        kept = start + np.flatnonzero(rng.random(len(block)) < keep[block])
        positions = np.concatenate([unfinished, kept])
        if not positions.size:
            continue
        starts = _sentence_starts(positions, offsets)
        if start + _BLOCK_TOKENS < len(tokens):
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


def draw_windows(starts: np.ndarray, window: int, rng: np.random.Generator) -> np.ndarray:
    """Each word's first context position and the one after its last, within its sentence."""
    lengths = np.diff(starts)
    centres = np.arange(starts[-1])
    radii = rng.integers(1, window + 1, len(centres))
    first = np.maximum(centres - radii, np.repeat(starts[:-1], lengths))
    stop = np.minimum(centres + radii + 1, np.repeat(starts[1:], lengths))
    return np.column_stack([first, stop])


def noise_table(counts: np.ndarray) -> np.ndarray:
    """Walker's alias table for count^0.75: per word, a 32-bit threshold and its alias."""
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
    return np.column_stack([thresholds, alias]).astype(np.uint32)


def draw_targets(
    words: np.ndarray, negative: int, noise: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """One row per word: the word itself, then its negatives."""
    return _look_up_negatives(words, rng.bit_generator.random_raw((len(words), negative)), noise)


@kernel()
def _look_up_negatives(words: np.ndarray, random_bits: np.ndarray, noise: np.ndarray) -> np.ndarray:
    targets = np.empty((len(words), 1 + random_bits.shape[1]), np.int32)
    half = np.uint64(32)
    for i in range(len(words)):
        targets[i, 0] = words[i]
        for k in range(random_bits.shape[1]):
            bits = random_bits[i, k]
            word = np.uint32(((bits >> half) * np.uint64(len(noise))) >> half)
            # Arithmetic, since a branch here would be mispredicted half of the time.
            is_alias = np.int64(np.uint32(bits) >= noise[word, 0])
            targets[i, k + 1] = word + is_alias * (np.int64(noise[word, 1]) - word)
    return targets
