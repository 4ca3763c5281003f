import numpy as np
import pytest

from termwise.algorithms.embeddings.cbow_kernel import update
from termwise.algorithms.embeddings.cbow_sampling import draw_windows
from termwise.core.simd import LANES


def specified_update(a, b, text, windows, centres, targets, rates, bits):
    """The paper's update in float64, one word and one draw at a time."""

    def q(z):
        return z if bits == 32 else np.where(z >= 0, 1 / 3, -1 / 3)

    scores = []
    for i, (place, (centre, *negatives)) in enumerate(zip(centres, targets, strict=True)):
        context = [text[j] for j in range(*windows[i]) if j != place]
        if not context:
            continue
        h = q(a[context]).mean(axis=0)
        delta = np.zeros_like(h)
        for u, label in [(centre, 1), *((u, 0) for u in negatives if u != centre)]:
            score = h @ q(b[u])
            sigmoid = 1 / (1 + np.exp(-score)) if abs(score) <= 6 else float(score > 0)
            g = rates[i] * (label - sigmoid)
            delta += g * q(b[u])
            b[u] += g * h
            scores.append(score)
        for w in context:
            a[w] += delta
    return np.array(scores)


@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("bits", [1, 32])
@pytest.mark.parametrize(("dimensions", "spread"), [(1, 0.5), (16, 0.5), (37, 2), (1000, 0.5)])
def test_update_equals_the_specification(bits, dimensions, spread, stride):
    rng = np.random.default_rng(3)
    width = -(-dimensions // LANES) * LANES
    # So few words that draws repeat, hit the centre, and contexts hold a word twice.
    tables = rng.uniform(-spread, spread, (2, 7, width)).astype(np.float32)
    windows = draw_windows(np.arange(30), np.array([0, 1, 3, 20, 21, 30]), 4, rng)
    targets = rng.integers(0, 7, (30, 6), dtype=np.int32)
    rates = np.linspace(0.05, 0.01, 30, dtype=np.float32)
    text, centres = targets[:, 0].copy(), np.arange(0, 30, stride)
    steps = text, windows[centres], centres, targets[centres], rates[centres]
    expected = tables[:, :, :dimensions].astype(np.float64)
    scores = specified_update(*expected, *steps, bits)

    live = (np.arange(width) < dimensions).astype(np.float32)
    scratch = *np.full((2, width), np.nan, np.float32), np.empty(30, np.intp)
    update(*tables.reshape(2, -1), live, *scratch, *steps, bits == 1)

    np.testing.assert_allclose(tables[:, :, :dimensions], expected, atol=1e-5)
    if (dimensions, bits, stride) == (37, 32, 1):  # Both ends of the sigmoid are covered.
        assert scores.min() < -6 and scores.max() > 6
