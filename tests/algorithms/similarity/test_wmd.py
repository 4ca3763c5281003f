import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from termwise import wmd, wmd_neighbors
from termwise.algorithms.similarity import wmd_search
from termwise.algorithms.similarity.transport import Transport
from termwise.algorithms.similarity.wmd_documents import prepare
from termwise.core.errors import InputError

TERMS = 120


def with_missing(vectors):
    vectors[::7] = 0
    return vectors


EMBEDDINGS = {
    "single": lambda rng: rng.normal(size=(TERMS, 25)).astype(np.float32),
    "line": lambda rng: rng.normal(size=(TERMS, 1)),
    "missing": lambda rng: with_missing(rng.normal(size=(TERMS, 8))),
    "one bit": lambda rng: with_missing(rng.choice(np.float32([-1, 1]) / 3, (TERMS, 1000))),
    "few bits": lambda rng: with_missing(rng.choice([-1, 1], (TERMS, 3))),
    "almost one bit": lambda rng: rng.choice([-1, 1, 0], (TERMS, 40), p=[0.499, 0.499, 0.002]),
    "uneven lengths": lambda rng: rng.normal(size=(TERMS, 9)) * rng.lognormal(0, 2, (TERMS, 1)),
    "far and close": lambda rng: 1000 + 1e-3 * rng.normal(size=(TERMS, 50)),
    "repeated": lambda rng: 50 * rng.normal(size=(5, 300))[rng.integers(0, 5, TERMS)],
    "orthogonal": lambda rng: np.eye(TERMS),
    "all missing": lambda rng: np.zeros((TERMS, 4)),
}


def documents(rng, count, longest=150):
    frequencies = 1 / np.arange(1, TERMS + 1)
    lengths = np.geomspace(1, longest, count).astype(int)
    return rng.multinomial(rng.permutation(lengths), frequencies / frequencies.sum())


def assert_brute_force(queries, train, vectors, k, **options):
    everything = wmd(queries, train, vectors)
    expected = np.argsort(everything, kind="stable")[:, :k]
    distances, indices = wmd_neighbors(queries, train, vectors, k, **options)
    np.testing.assert_array_equal(indices, expected)
    np.testing.assert_array_equal(distances, np.take_along_axis(everything, expected, axis=1))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=EMBEDDINGS)
def vectors(request):
    return EMBEDDINGS[request.param](np.random.default_rng(1))


def test_distances_equal_pyemd(rng, vectors):
    pyemd = pytest.importorskip("pyemd", reason="PyEMD has no wheel for Linux on ARM")
    X, Y = documents(rng, 5) * rng.random(TERMS), documents(rng, 8)
    costs = cdist(vectors, vectors)
    expected = [[pyemd.emd(x / x.sum(), y / y.sum(), costs) for y in Y] for x in X]
    np.testing.assert_allclose(wmd(X, Y, vectors), expected, rtol=1e-9, atol=1e-8)
    np.testing.assert_allclose(wmd(Y, X, vectors).T, expected, rtol=1e-9, atol=1e-8)


def test_distances_are_symmetric_and_zero_between_equal_distributions(rng, vectors):
    X = documents(rng, 10)
    distances = wmd(X, 3 * X, vectors)
    np.testing.assert_array_equal(distances, distances.T)
    assert not distances.diagonal().any()


@pytest.mark.parametrize("k", [1, 19])
def test_search_equals_brute_force(rng, vectors, k):
    train = documents(rng, 150)
    train[100:120], train[[3, 77]] = train[:20], 0
    queries = np.vstack([documents(rng, 8), train[:5]])
    assert_brute_force(queries, train, vectors, k)


def test_no_bound_exceeds_its_distance(rng, vectors, monkeypatch):
    queries, train = documents(rng, 4), documents(rng, 60)
    next_candidate, solve, compared = wmd_search.next_candidate, Transport.cost, []
    space, _ = prepare(vectors, queries=queries, train=train)
    bounds = []

    def record(problem, progress, *arguments):
        member = next_candidate(problem, progress, *arguments)
        bounds.append(progress.bounds[member])
        return member

    def compare(*arguments):
        cost = solve(*arguments)
        compared.append(bounds[-1] <= cost / space.step + space.slack)
        return cost

    monkeypatch.setattr(wmd_search, "next_candidate", record)
    monkeypatch.setattr(Transport, "cost", compare)
    wmd_neighbors(queries, train, vectors, len(train))
    assert compared == [True] * len(queries) * len(train)


@pytest.mark.parametrize("name", ["single", "one bit"])
def test_search_solves_few_pairs(rng, name, monkeypatch):
    solve, solved = Transport.cost, []
    monkeypatch.setattr(Transport, "cost", lambda *a: solved.append(1) or solve(*a))
    counts = rng.poisson(0.3, (1010, TERMS))
    wmd_neighbors(counts[:10], counts[10:], EMBEDDINGS[name](rng), 5)
    assert 10 * 5 <= len(solved) < 10 * 10


def test_threads_and_blocks_change_nothing(rng, vectors):
    queries, train = documents(rng, 9), documents(rng, 12, longest=20)
    whole = wmd_neighbors(queries, train, vectors, 5)
    rows = [wmd_neighbors(query[None], train, vectors, 5) for query in queries]
    np.testing.assert_array_equal(np.concatenate(rows, axis=1), whole)
    np.testing.assert_array_equal(wmd_neighbors(queries, train, vectors, 5, threads=3), whole)
    everything = wmd(queries, train, vectors)
    np.testing.assert_array_equal(wmd(queries, train, vectors, threads=3), everything)


@pytest.mark.parametrize("size", [1, 20_000])
def test_search_in_parts_equals_brute_force(rng, size, monkeypatch):
    monkeypatch.setattr(wmd_search, "_MAX_BYTES", size)
    train = np.tile(documents(rng, 30), (2, 1))
    assert_brute_force(documents(rng, 4), train, EMBEDDINGS["missing"](rng), 7, threads=2)


def test_equal_distances_go_to_the_lowest_index():
    train = [[1, 0, 0, 0, 1, 1], [0, 1, 0, 2, 0, 0], [0, 0, 3, 1, 2, 3], [1, 1, 1, 0, 0, 0]]
    distances, indices = wmd_neighbors([[1, 1, 1, 0, 0, 0]], train, np.eye(6), 3)
    assert indices.tolist() == [[3, 0, 1]]
    assert distances[0, 1] == distances[0, 2] == pytest.approx(2 / 3 * np.sqrt(2))


def test_empty_documents_and_words_without_a_vector():
    vectors = [[3, 0], [0, 4], [0, 0], [0, 0]]
    X = [[0, 0, 0, 0], [1, 5, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 1], [0, 0, 2, 1]]
    distances = wmd(X, X, vectors)
    assert distances[0].tolist() == distances[:, 0].tolist() == [np.inf, 5, 0, 0, 4, 0]
    assert distances[3, 2:].tolist() == [3, 0, 2, 0]
    assert_brute_force(X, X, vectors, 6)
    assert_brute_force(X, X[:1] * 3, vectors, 2)
    assert_brute_force(X[:1], X[:1], vectors, 1)
    assert_brute_force(X[2:3], X[2:3], vectors, 1)


@pytest.mark.parametrize(("queries", "train"), [(2, 3), (0, 3), (2, 0)])
def test_k_above_the_training_size_gives_fewer_columns(queries, train):
    X = np.eye(3)
    distances, indices = wmd_neighbors(X[:queries], X[:train], X, 10)
    assert distances.shape == indices.shape == (queries, train)
    assert wmd(X[:queries], X[:train], X).shape == (queries, train)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_extreme_scales(rng, scale):
    X, vectors = documents(rng, 20), EMBEDDINGS["missing"](rng)
    expected = wmd_neighbors(X, X, vectors, 3)[0] * scale
    distances = wmd_neighbors(X * scale, X / scale, vectors * scale, 3)[0]
    np.testing.assert_allclose(distances, expected, rtol=1e-8, atol=1e-8 * scale)


def test_wide_untidy_matrices_are_read_and_left_alone(rng):
    vectors = np.asfortranarray(rng.normal(size=(250_000, 3)))
    parts = [1.0, 2.0, 0.0, 1.0, 5.0], [249_999, 7, 3, 249_999, 70_000], [0, 4, 5]
    X = sparse.csr_matrix(parts, shape=(2, 250_000))
    distances, _ = wmd_neighbors(X, X.tocoo(), vectors, 2)
    expected = cdist(vectors[[7, 249_999]], vectors[[70_000]]).mean()
    np.testing.assert_allclose(distances, [[0, expected]] * 2)
    assert (X.data.tolist(), X.indices.tolist(), X.indptr.tolist()) == parts


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X_query": [[1, 0], [0, -1]]}, "X_query, row 1, column 1: .* not negative"),
        ({"X_train": [[0, 0], [np.nan, 1]]}, "X_train, row 1, column 0: .* finite"),
        ({"X_train": sparse.csr_array([[1, np.inf]])}, "X_train, row 0, column 1"),
        ({"X_query": [1, 0]}, "X_query must be a matrix"),
        ({"X_query": [["a", "b"]]}, "real numbers"),
        ({"X_train": np.eye(3)}, "X_train has 3 columns, but vectors has 2 rows"),
        ({"vectors": [[1], [np.nan]]}, "vectors: row 1"),
        ({"vectors": [[-np.inf], [1]]}, "vectors: row 0"),
        ({"vectors": None}, "terms × dimensions"),
        ({"vectors": np.empty((2, 0))}, "no dimensions"),
        ({"vectors": [[1.7e308], [-1e308]], "k": 2}, "too long"),
        ({"k": 0}, "k must be a whole number"),
        ({"k": 1.5}, "k must be a whole number"),
        ({"threads": 0}, "threads must be a whole number"),
    ],
)
def test_bad_input(change, message):
    arguments = {"X_query": np.eye(2), "X_train": np.eye(2), "vectors": np.eye(2), "k": 1}
    with pytest.raises(InputError, match=message):
        wmd_neighbors(**arguments | change)
