"""termwise 0.1.0 wrote the files in fixtures/. Never write them again."""

from pathlib import Path

import numpy as np

from termwise.algorithms.embeddings.loading import read_embedding
from termwise.text.corpus import load_corpus

FIXTURES = Path(__file__).with_name("fixtures")


def test_stored_vectors():
    full, signs = (read_embedding(FIXTURES / f"embedding-{n}-1.npz") for n in ("32-bits", "1-bit"))
    assert full.words == signs.words == ["snow", "café"]
    assert full.vectors.tolist() == [[1, -2.5, 3], [-0.25, 5, -6]]
    assert full.counts.tolist() == [9, 4]
    np.testing.assert_array_equal(signs.vectors, np.sign(full.vectors) / 3, strict=True)


def test_a_cached_corpus():
    corpus = load_corpus(FIXTURES / "corpus-1.npz")
    assert list(corpus) == [["snow"], ["café", "café"]]
    assert (corpus.classes, corpus.labels.tolist()) == (["a", "b"], [0, 1])
    assert corpus.is_test.tolist() == [False, True]
