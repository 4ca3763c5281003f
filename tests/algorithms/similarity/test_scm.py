import numpy as np
import pytest
from scipy import sparse

from termwise import similarity_matrix, soft_cosine, soft_cosine_neighbors
from termwise.algorithms.similarity.dataset_terms import DatasetTerms
from termwise.algorithms.similarity.quadratic_forms import compressed, fold_to_triangle, restrict
from termwise.algorithms.similarity.scm_search import SoftCosineSearch
from termwise.core.errors import InputError

N_TERMS = 150


def documents(seed, n):
    """Zipf-like counts, so that some terms are unused or occur on one side only."""
    rng = np.random.default_rng(seed)
    X = rng.poisson(2 / rng.permutation(np.arange(1, N_TERMS + 1)) ** 1.2, (n, N_TERMS))
    X[[3, -1]] = 0
    return X * rng.uniform(0.5, 2, X.shape)


@pytest.fixture
def vectors():
    vectors = np.random.default_rng(2).normal(size=(N_TERMS, 9))
    vectors[::7] = 0
    return vectors


def formula(X, Y, S):
    x, y = (np.einsum("di,ij,dj->d", Z, S, Z) for Z in (X, Y))
    defined = np.outer(x > 0, y > 0)
    return np.where(defined, X @ S @ Y.T / np.sqrt(np.where(defined, np.outer(x, y), 1)), 0)


def assert_best(found, scores, k):
    similarities, indices = found
    expected = -np.sort(-scores)[:, :k]
    np.testing.assert_allclose(similarities, expected, atol=1e-5, rtol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(scores, indices, 1), expected, atol=1e-5)
    assert (np.diff(np.sort(indices)) > 0).all()


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("dominant", [False, True])
@pytest.mark.parametrize("limit", [0, 5, 200])
def test_sparse_measure_equals_the_formula(vectors, limit, dominant, symmetric):
    S = similarity_matrix(vectors, limit=limit, symmetric=symmetric, dominant=dominant)
    queries, train = documents(0, 70), documents(1, 90)
    expected = formula(train, queries, S.toarray())
    np.testing.assert_allclose(soft_cosine(sparse.csr_matrix(train), queries, S), expected)
    for k in 1, 19, 500:
        assert_best(soft_cosine_neighbors(queries, train, k, S=S), expected.T, k)


def test_any_matrix_will_do():
    rng = np.random.default_rng(0)
    S = rng.uniform(size=(N_TERMS, N_TERMS)) * (rng.uniform(size=(N_TERMS, N_TERMS)) < 0.3)
    queries, train = documents(0, 300), documents(1, 270)
    expected = formula(train, queries, S)
    np.testing.assert_allclose(soft_cosine(train, queries, S), expected)
    for form in S, sparse.csr_matrix(S), sparse.coo_array(S):
        assert_best(soft_cosine_neighbors(queries, train, 5, S=form), expected.T, 5)


def test_all_pairs_keep_double_precision_at_any_size_and_scale():
    rng = np.random.default_rng(0)
    S = rng.uniform(size=(N_TERMS, N_TERMS)) * (rng.uniform(size=(N_TERMS, N_TERMS)) < 0.3)
    X, Y = documents(0, 40), documents(1, 70)
    expected = formula(X, Y, S)
    for rows, columns, scale in (40, 70, 1), (40, 32, 1e100), (1, 1, 1e-100), (0, 5, 1), (5, 0, 1):
        found = soft_cosine(X[:rows], Y[:columns], S * scale)
        np.testing.assert_allclose(found, expected[:rows, :columns], rtol=1e-13, strict=True)


def test_dense_measure_equals_the_formula(vectors):
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1), 1e-30)[:, None]
    queries, train = documents(0, 70), documents(1, 90)
    found = soft_cosine_neighbors(queries, train, 90, vectors=vectors)
    assert_best(found, formula(queries, train, unit @ unit.T), 90)


def test_plain_cosine_and_inner_product():
    queries, train = documents(0, 70), documents(1, 90)
    cosines = formula(queries, train, np.eye(N_TERMS))
    assert_best(soft_cosine_neighbors(queries, train, 9), cosines, 9)
    assert_best(soft_cosine_neighbors(queries, train, 9, normalize=False), queries @ train.T, 9)


@pytest.mark.parametrize("measure", ["S", "vectors"])
def test_threads_and_block_cuts_change_no_bit(vectors, measure):
    S = similarity_matrix(vectors, limit=30, symmetric=False)
    options = {"S": S} if measure == "S" else {"vectors": vectors}
    queries, train = documents(0, 100), documents(1, 60)
    whole = soft_cosine_neighbors(queries, train, 7, **options)
    np.testing.assert_equal(soft_cosine_neighbors(queries, train, 7, threads=3, **options), whole)
    for rows in slice(0, 1), slice(1, 46), slice(46, 100), slice(0, 0):
        part = soft_cosine_neighbors(queries[rows], train, 7, **options)
        np.testing.assert_equal(part, (whole[0][rows], whole[1][rows]))


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("n", [0, 1, 3, 40, 50])
def test_folding_adds_the_lower_triangle_to_the_upper(n, threads):
    S = sparse.random_array((50, 50), density=0.3, dtype=np.float32, format="csc", rng=0)
    starts, ends, rows, data = fold_to_triangle(compressed(S), n, threads)
    folded = np.zeros((n, n), np.float32)
    for column, entries in enumerate(map(slice, starts, ends)):
        np.add.at(folded[:, column], rows[entries], data[entries])
    part = S.toarray()[:n, :n]
    np.testing.assert_equal(folded, np.triu(part) + np.tril(part, -1).T)


def test_one_preparation_serves_many_matrices(vectors):
    queries, train = documents(0, 40), documents(1, 60)
    search = SoftCosineSearch(queries, train)
    for S in similarity_matrix(vectors), None, similarity_matrix(vectors, dominant=True):
        expected = soft_cosine_neighbors(queries, train, 5, S=S)
        np.testing.assert_equal(search.neighbors(5, S), expected)


def test_splits_share_a_restricted_matrix(vectors):
    S, X = similarity_matrix(vectors, limit=30, symmetric=False), documents(0, 80)
    terms = DatasetTerms(X)
    shared = terms.restrict(S)
    for queries, train in (X[:20], X[20:]), (X[50:], X[:10]):
        found = SoftCosineSearch(queries, train, terms=terms).neighbors(5, shared)
        assert_best(found, formula(train, queries, S.toarray()).T, 5)
    with pytest.raises(InputError, match="restricted to other terms"):
        SoftCosineSearch(X, X).neighbors(5, shared)
    with pytest.raises(InputError, match="X_query uses term"):
        SoftCosineSearch(np.ones((1, N_TERMS)), X, terms=terms)


def test_ties_go_to_the_lowest_index(vectors):
    train = np.tile(documents(1, 10)[:2], (40, 1))
    for options in {}, {"S": similarity_matrix(vectors)}, {"vectors": vectors}:
        _, indices = soft_cosine_neighbors(train[:2], train, 4, **options)
        assert indices.tolist() == [[0, 2, 4, 6], [1, 3, 5, 7]]


def test_scores_above_one_stay_apart():
    S = np.array([[1, 2, 3], [2, 1, 0], [3, 0, 1]])
    similarities, indices = soft_cosine_neighbors(np.eye(3)[:1], np.eye(3), 3, S=S)
    assert (similarities.tolist(), indices.tolist()) == ([[3, 2, 1]], [[2, 1, 0]])


def test_documents_without_a_positive_norm_score_zero():
    S = np.array([[1, -2], [-2, 1]])
    X = np.array([[1, 1], [0, 0], [1, 0]])
    assert soft_cosine(X, X, S).tolist() == [[0, 0, 0], [0, 0, 0], [0, 0, 1]]
    similarities, indices = soft_cosine_neighbors(X, X, 2, S=S)
    assert similarities.tolist() == [[0, 0], [0, 0], [1, 0]]
    assert indices.tolist() == [[0, 1], [0, 1], [2, 0]]


@pytest.mark.parametrize("options", [{}, {"S": np.eye(2)}, {"vectors": np.eye(2)}])
def test_only_empty_documents(options):
    found = soft_cosine_neighbors(np.zeros((1, 2)), np.zeros((3, 2)), 2, **options)
    np.testing.assert_equal(found, ([[0, 0]], [[0, 1]]))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_weights_cancels_and_inputs_stay_untouched(scale):
    X = documents(0, 20)
    scaled = sparse.csr_array(X * scale)
    assert_best(soft_cosine_neighbors(scaled, scaled, 3), formula(X, X, np.eye(N_TERMS)), 3)
    np.testing.assert_array_equal(scaled.toarray(), X * scale)


def test_restriction_equals_indexing(vectors):
    S = similarity_matrix(vectors, limit=20, symmetric=False)
    terms = np.random.default_rng(0).permutation(N_TERMS)[:60]
    part = restrict(S, terms)
    np.testing.assert_array_equal(part.toarray(), S.toarray()[np.ix_(terms, terms)])
    assert not part.has_sorted_indices
    for bad in [1, 1], [-1], [N_TERMS]:
        with pytest.raises(InputError, match="terms must"):
            restrict(S, bad)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 0}, "k must be"),
        ({"threads": 0}, "threads must be"),
        ({"X_query": np.ones(2)}, "X_query must be a matrix"),
        ({"X_query": np.eye(3)}, "X_query has 3 terms, but X_train has 2"),
        ({"X_train": np.zeros((0, 2))}, "no documents"),
        ({"X_train": [[0, 1], [np.nan, 0]]}, "X_train, row 1, column 0: .* finite"),
        ({"X_train": [[1e30, 0]], "normalize": False}, "X_train holds"),
        ({"S": np.eye(3)}, "S must be"),
        ({"S": [[1, np.nan], [0, 1]]}, "S holds NaN"),
        ({"vectors": np.eye(3)}, "vectors has 3 rows"),
        ({"S": np.eye(2), "vectors": np.eye(2)}, "not both"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        soft_cosine_neighbors(**{"X_query": np.eye(2), "X_train": np.eye(2), "k": 1, **arguments})
