from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import KeyedVectors
from gensim.similarities import SparseTermSimilarityMatrix, WordEmbeddingSimilarityIndex

from termwise import similarity_matrix
from termwise.algorithms.similarity.term_matrix import MatrixBuilder
from termwise.algorithms.similarity.term_neighbors import TermNeighbors, find_term_neighbors
from termwise.core.errors import InputError

FLAGS = list(product([False, True], repeat=3))


def sample(seed, n=50):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(n, 8)).astype(np.float32)
    vectors[rng.choice(n, n // 6, replace=False)] = 0
    return vectors, rng.integers(6, size=n).astype(float)


def from_gensim(vectors, idf=None, index_options=(), **options):
    words = [f"{term:04}" for term in range(len(vectors))]
    known = np.flatnonzero(vectors.any(axis=1))
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors([words[term] for term in known], vectors[known])
    index = WordEmbeddingSimilarityIndex(keyed, *index_options)
    tfidf = None if idf is None else SimpleNamespace(idfs=dict(enumerate(idf)))
    return SparseTermSimilarityMatrix(index, Dictionary([words]), tfidf, **options).matrix


def assert_same(ours, theirs):
    np.testing.assert_array_equal(ours.toarray() != 0, theirs.toarray() != 0)
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), atol=2e-6)
    assert ours.nnz == theirs.nnz


def test_defaults_are_gensims():
    vectors, _ = sample(0, n=300)
    S = similarity_matrix(vectors)
    assert_same(S, from_gensim(vectors))
    assert (S.format, S.dtype, S.has_canonical_format) == ("csc", np.float32, True)


@pytest.mark.parametrize("limit", [0, 1, 6, 41, 45, 100])
@pytest.mark.parametrize(("symmetric", "dominant", "use_idf"), FLAGS)
def test_equals_gensim(symmetric, dominant, use_idf, limit):
    vectors, idf = sample(limit)
    idf = idf if use_idf else None
    flags = {"symmetric": symmetric, "dominant": dominant}
    builder = MatrixBuilder(find_term_neighbors(vectors, 100), limit, idf)
    for threshold, exponent in [*product([-1, -0.2, 0, 0.5], [1, 2, 3, 4]), (0.1, 1.5), (0, 0)]:
        expected = from_gensim(vectors, idf, (threshold, exponent), nonzero_limit=limit, **flags)
        settings = {"threshold": threshold, "exponent": exponent, **flags}
        assert_same(similarity_matrix(vectors, limit=limit, idf=idf, **settings), expected)
        reused = builder.build(**settings)
        assert_same(reused, expected)
        reused.sort_indices()  # must not disturb the builder's next matrix


def by_the_papers_rule(vectors, idf, limit, exponent, symmetric):
    """A slow transcription of the algorithm with dominance and no threshold."""
    known = np.flatnonzero(vectors.any(axis=1))
    lengths = np.linalg.norm(vectors, axis=1)
    S = np.zeros((len(vectors), len(vectors)))

    def in_order(terms):
        return sorted(terms, key=lambda term: (-idf[term], term))

    for i in in_order(known):
        cosine = {j: vectors[i] @ vectors[j] / lengths[i] / lengths[j] for j in known if j != i}
        nearest = sorted(cosine, key=cosine.get, reverse=True)
        for j in in_order(nearest[: limit - np.count_nonzero(S[:, i])]):
            value = cosine[j] ** exponent
            if np.abs(S[:, i]).sum() + abs(value) >= 1:
                break
            if symmetric:
                full = np.count_nonzero(S[:, j]) == limit
                if S[j, i] or full or np.abs(S[:, j]).sum() + abs(value) >= 1:
                    continue
                S[i, j] = value
            S[j, i] = value
    return S + np.eye(len(vectors))


@pytest.mark.parametrize(
    ("symmetric", "exponent", "limit"), list(product([False, True], [1, 4], [3, 12, 60]))
)
def test_the_papers_overflow_rule(symmetric, exponent, limit):
    vectors, idf = sample(limit)
    settings = {"limit": limit, "exponent": exponent, "symmetric": symmetric, "idf": idf}
    S = similarity_matrix(vectors, threshold=-1, dominant=True, overflow="paper", **settings)
    np.testing.assert_allclose(S.toarray(), by_the_papers_rule(vectors, **settings), atol=2e-6)


@pytest.mark.parametrize(("overflow", "kept"), [("paper", [0.6, 0, 0]), ("gensim", [0.6, 0, 0.3])])
def test_the_rules_differ_after_the_first_overflow(overflow, kept):
    indices = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]], np.int32)
    neighbors = TermNeighbors(4, 3, np.arange(4), indices, np.float32([[0.6, 0.5, 0.3]] * 4))
    S = MatrixBuilder(neighbors, 3).build(
        exponent=1, symmetric=False, dominant=True, overflow=overflow
    )
    np.testing.assert_allclose(S.toarray()[1:, 0], kept)


@pytest.mark.parametrize("vectors", [np.zeros((4, 3)), np.eye(4)[:, :1], np.zeros((0, 3))])
def test_words_without_neighbours_match_only_themselves(vectors):
    np.testing.assert_array_equal(similarity_matrix(vectors).toarray(), np.eye(len(vectors)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"limit": -1}, "limit must be"),
        ({"limit": 2.5}, "limit must be"),
        ({"exponent": -1}, "exponent must be"),
        ({"threshold": np.nan}, "threshold must be"),
        ({"threshold": -1, "exponent": 0.5}, "negative cosines"),
        ({"overflow": "papers"}, "Did you mean 'paper'"),
        ({"idf": [1, 2]}, "each of 3 terms"),
        ({"idf": [1, np.nan, 2]}, "term 1 is NaN"),
        ({"vectors": np.ones(3)}, "terms × dimensions"),
        ({"vectors": [[1, 2], [np.inf, 0]]}, "row 1 holds NaN or infinity"),
    ],
)
def test_bad_input(settings, message):
    with pytest.raises(InputError, match=message):
        similarity_matrix(**{"vectors": np.eye(3), **settings})


def test_needs_enough_neighbours():
    with pytest.raises(InputError, match="only 2 neighbours"):
        MatrixBuilder(find_term_neighbors(np.eye(5), 2), 3)
