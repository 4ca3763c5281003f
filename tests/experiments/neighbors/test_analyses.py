import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from termwise.algorithms.embeddings.analogies import analogy_accuracy
from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.algorithms.similarity.wmd import wmd
from termwise.experiments.cells import decode
from termwise.experiments.neighbors.factor_check import check_factor
from termwise.experiments.neighbors.maps import principal_components, purity
from termwise.experiments.neighbors.timings import pyemd_distance, time_scaling
from termwise.experiments.neighbors.word_statistics import word_statistics


@pytest.fixture(scope="module")
def embedding():
    words = ["good", "bad", *(f"w{index}" for index in range(10))]
    return Embedding(words, np.random.default_rng(0).normal(0.3, 1, (12, 9)).astype(np.float32))


@pytest.fixture(scope="module")
def questions(embedding):
    random = np.random.default_rng(1)
    words = [*embedding.words, "unknown"]
    return [(kind, *random.choice(words, 4, replace=False)) for kind in ["city", "gram1"] * 100]


def test_word_statistics_equal_direct_computations(embedding, questions):
    tables = word_statistics(embedding, questions, 0).tables
    expected = analogy_accuracy(embedding.words, embedding.vectors, questions)
    ours = {row["kind"]: np.nanmean(decode(row["right"])) for row in tables["analogies"]}
    assert ours == pytest.approx({"semantic": expected.semantic, "syntactic": expected.syntactic})
    cosines = unit_rows(embedding.vectors) @ unit_rows(embedding.vectors).T
    pairs = cosines[np.triu_indices(12, 1)]
    (summary,), (antonyms,) = tables["cosines"], tables["antonyms"]
    assert (summary["mean"], summary["max"]) == pytest.approx((pairs.mean(), pairs.max()), abs=1e-6)
    assert sum(row["share"] for row in tables["cosine_histogram"]) == pytest.approx(1)
    assert antonyms["rank"] == np.argsort(-cosines[0]).tolist().index(1)


def test_the_factor_is_right_only_with_its_permutation(embedding, questions):
    (row,) = check_factor(embedding, np.arange(12), questions).tables["cholesky"]
    assert row["off_diagonal"] > 0
    assert max(row["error"], row["cosine_error"]) < 1e-6
    assert row["error_without_permutation"] > 0.1


def test_inner_products_give_the_principal_components():
    points = np.random.default_rng(0).normal(2, 1, (30, 8))
    ours = principal_components(points @ points.T, 3)
    assert np.abs(ours) == pytest.approx(np.abs(PCA(3).fit_transform(points)))


def test_purity_leaves_out_the_point_itself():
    assert purity(np.arange(3.0)[:, None], np.array([0, 0, 1])) == pytest.approx(1 / 3)


def test_scaling_skips_lengths_beyond_the_vocabulary(embedding):
    rows = time_scaling(embedding.vectors, 0, lengths=[4, 64]).tables["scaling"]
    cases = {(row["measure"], row["words"]) for row in rows}
    assert cases == {("scm_sparse", 4), ("scm_double_sum", 4), ("wmd", 4)}


def test_the_timed_pyemd_solves_the_same_problem_as_our_solver():
    random = np.random.default_rng(0)
    X, vectors = sparse.csr_array(random.integers(3, size=(2, 30))), random.normal(size=(30, 5))
    distance, seconds = pyemd_distance(X[[0]], X[[1]], vectors)
    assert distance == pytest.approx(wmd(X[[0]], X[[1]], vectors).item(), abs=1e-4)
    assert seconds > 0
