from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from termwise.algorithms.embeddings import cbow_sampling as sampling


def test_keep_probabilities():
    counts = np.array([9000, 900, 99, 1])
    expected = [0.0001**0.5 + 0.0001, 0.001**0.5 + 0.001, (1 / 110) ** 0.5 + 1 / 110, 1]
    np.testing.assert_allclose(sampling.keep_probabilities(counts, 9e-5), expected)
    assert sampling.keep_probabilities(counts, 0).tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize("block", [7, 1000, 1 << 14])
def test_sentences_end_at_offsets_and_after_1000_kept_tokens(block):
    rng = np.random.default_rng(0)
    offsets = np.cumsum([0, 0, 5, 1, 0, 0, 4000, 14, 1700, 30, 0])
    tokens = rng.integers(0, 3, offsets[-1])
    tokens[-30:] = 0
    expected = []
    for start, stop in pairwise(offsets):
        kept = [position for position in range(start, stop) if tokens[position]]
        expected += [kept[n : n + 1000] for n in range(0, len(kept), 1000)]

    found = []
    for batch in sampling.subsampled_batches(tokens, offsets, np.array([0, 1, 1]), block, rng):
        assert np.array_equal(batch.words, tokens[batch.positions])
        found += [batch.positions[start:stop].tolist() for start, stop in pairwise(batch.starts)]
    assert found == expected


def test_tokens_are_kept_at_their_rate():
    tokens = np.tile([0, 1], 50_000)
    batches = sampling.subsampled_batches(
        tokens, np.array([0, len(tokens)]), np.array([0.1, 0.7]), 999, np.random.default_rng(0)
    )
    kept = np.bincount(np.concatenate([batch.words for batch in batches]))
    np.testing.assert_allclose(kept / 50_000, [0.1, 0.7], atol=0.01)


def test_windows_have_uniform_radii_and_stay_in_their_sentence():
    starts, rng = np.array([0, 1, 3, 30_003]), np.random.default_rng(0)
    some = sampling.draw_windows(np.array([2, 3, 9]), starts, 1, rng)
    assert some.tolist() == [[1, 3], [3, 5], [8, 11]]
    windows = sampling.draw_windows(np.arange(30_003), starts, 3, rng)
    assert windows[:3].tolist() == [[0, 1], [1, 3], [1, 3]]
    assert (windows[3, 0], windows[-1, 1]) == (3, 30_003)
    centres = np.arange(10, 29_000)
    radii = centres - windows[centres, 0]
    assert np.array_equal(windows[centres, 1], centres + radii + 1)
    np.testing.assert_allclose(np.bincount(radii) / len(radii), [0, *[1 / 3] * 3], atol=0.01)


@pytest.mark.parametrize("counts", [[5, 5, 5], [100_000 // rank for rank in range(1, 300)]])
def test_negatives_follow_count_to_the_three_quarters(counts):
    counts = np.array(counts)
    words = np.arange(20_000, dtype=np.int32) % len(counts)
    noise = sampling.noise_table(counts)
    targets = sampling.draw_targets(words, 24, noise, np.random.default_rng(0))
    assert np.array_equal(targets[:, 0], words)
    drawn = np.bincount(targets[:, 1:].ravel())
    expected = counts**0.75 / (counts**0.75).sum() * drawn.sum()
    assert stats.chisquare(drawn, expected).pvalue > 0.001


@pytest.mark.parametrize(
    ("words", "threads", "parts"),
    [
        (10**5, 1, 1),
        (10**5, 2, 2),
        (10**5, 6, 3),
        (10**5, 7, 1),
        (10**5, 64, 4),
        (9000, 4, 2),
        (9, 2, 1),
    ],
)
def test_parts_are_few_large_and_evenly_staffed(words, threads, parts):
    assert sampling.count_parts(words, threads) == parts
