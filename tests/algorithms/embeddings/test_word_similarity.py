import numpy as np
import pytest
from gensim.test.utils import datapath
from scipy import sparse

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.embeddings.word_similarity import (
    RATING_FILES,
    rank_correlation,
    rated_pairs,
)
from termwise.algorithms.similarity.inputs import unit_rows


@pytest.mark.parametrize(("name", "size"), [("WordSim-353", 353), ("SimLex-999", 999)])
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_the_correlation_equals_gensims(name, size, container):
    pairs = rated_pairs(name)
    words = sorted({word for pair in pairs for word in pair[:2]})[20:]
    vectors = np.random.default_rng(0).standard_normal((len(words), 8), np.float32)
    keyed = Embedding(words, vectors).to_keyed_vectors()
    _, expected, percent_skipped = keyed.evaluate_word_pairs(datapath(RATING_FILES[name]))
    correlation, count = rank_correlation(words, container(unit_rows(vectors)), pairs)
    assert len(pairs) == size and count == round(size * (1 - percent_skipped / 100)) < size
    assert correlation == pytest.approx(expected.statistic, abs=1e-4)


def test_no_known_pair_gives_no_correlation():
    correlation, count = rank_correlation(["zork"], np.ones((1, 1)), rated_pairs("SimLex-999"))
    assert np.isnan(correlation) and count == 0
