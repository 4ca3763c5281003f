"""The random side of CBOW: subsampled sentences, context windows and negative words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termwise.core.jit import kernel

LONGEST_SENTENCE = 1000  # A longer one is cut into pieces of this many words.

# Threads take turns at the interpreter between blocks, so they get larger ones.
BLOCK_TOKENS, SHARED_BLOCK_TOKENS = 1 << 14, 1 << 16
_NOISE_EXPONENT = 0.75
# Each part must stay a fair sample of the vocabulary.
_MOST_PARTS, _LEAST_PART_WORDS = 4, 4096


class Batch(NamedTuple):
    """Whole sentences after subsampling."""

    words: np.ndarray  # The tokens that were kept.
    starts: np.ndarray  # Where each sentence starts in `words`, then where the last one ends.
    positions: np.ndarray  # Where each word stands in the corpus.


def keep_probabilities(counts: np.ndarray, subsample: float) -> np.ndarray:
    """Return each word's chance of keeping a token: sqrt(t / f) + t / f, but at most 1.

    f is the word's share of all `counts`, and t is `subsample`. With a t of 0, all are kept.
    """
    if not subsample:
        return np.ones(len(counts))
    ratio = subsample * counts.sum() / counts
    return np.minimum(1, np.sqrt(ratio) + ratio)


def subsampled_batches(
    tokens: np.ndarray, offsets: np.ndarray, keep: np.ndarray, size: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """Yield one pass over the corpus, in batches of whole sentences from about `size` tokens.

    Sentence i is `tokens[offsets[i]:offsets[i + 1]]`. A token stays with probability `keep[token]`.
    """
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
    """Return the indices into the kept corpus `positions` at which a sentence starts.

    A sentence also starts anew after every `LONGEST_SENTENCE` words.
    """
    low, high = np.searchsorted(offsets, positions[[0, -1]], side="right")
    starts = np.unique(np.append(0, np.searchsorted(positions, offsets[low:high])))
    place_in_sentence = np.arange(len(positions)) - np.repeat(
        starts, np.diff(starts, append=len(positions))
    )
    return np.flatnonzero(place_in_sentence % LONGEST_SENTENCE == 0)


def draw_windows(
    centres: np.ndarray, starts: np.ndarray, window: int, rng: np.random.Generator
) -> np.ndarray:
    """Return centres × 2: the first position of each one's window, and the one after its last.

    A window reaches a random 1 to `window` words each way, but not beyond its sentence. `centres`
    are rising positions in a batch, whose sentences begin at `starts`.
    """
    centres_per_sentence = np.diff(np.searchsorted(centres, starts))
    radii = rng.integers(1, window + 1, len(centres))
    first = np.maximum(centres - radii, np.repeat(starts[:-1], centres_per_sentence))
    stop = np.minimum(centres + radii + 1, np.repeat(starts[1:], centres_per_sentence))
    return np.column_stack([first, stop])


def count_parts(words: int, threads: int) -> int:
    """Return into how many parts to deal a vocabulary of so many `words`.

    The number divides `threads`, so that every part has as many threads.
    """
    most = max(min(_MOST_PARTS, words // _LEAST_PART_WORDS), 1)
    return max(parts for parts in range(1, most + 1) if threads % parts == 0)


def noise_table(counts: np.ndarray, first: int = 0) -> np.ndarray:
    """Return Walker's alias table, which draws a word in proportion to its count^0.75.

    It is words × 3: a 32-bit threshold, the word, and its alias. A draw picks a row at random, and
    takes its word if 32 random bits fall below the threshold, else its alias. The words are
    numbered from `first`.
    """
    weights = counts**_NOISE_EXPONENT
    mass = (weights * (len(weights) / weights.sum())).tolist()
    alias = list(range(len(mass)))
    light = [word for word in alias if mass[word] < 1]
    heavy = [word for word in alias if mass[word] >= 1]
    # A word with less than the mean mass has its row filled up by one with more.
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
    """Return words × (1 + `negative`): each word, then its draws from the alias table `noise`."""
    targets = np.empty((len(words), 1 + negative), np.int32)
    targets[:, 0] = words
    _draw_negatives(targets, noise, np.uint64(rng.bit_generator.random_raw()))
    return targets


@kernel()
def _draw_negatives(targets: np.ndarray, noise: np.ndarray, state: np.uint64) -> None:
    """Fill all columns of `targets` but the first from the alias table, with `state` as seed.

    The upper 32 of 64 random bits pick a row, and the lower choose between its word and its alias.
    """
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
