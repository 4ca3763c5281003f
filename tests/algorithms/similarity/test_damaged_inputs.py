"""Whatever arrays a caller passes, the answer is a result or a message, and never a crash."""

import numpy as np
import pytest
from scipy import sparse

from termwise import (
    SoftCosineClassifier,
    WMDClassifier,
    similarity_matrix,
    soft_cosine,
    soft_cosine_neighbors,
    wmd,
    wmd_neighbors,
)
from termwise.algorithms.similarity.cholesky import permuted_cholesky
from termwise.algorithms.similarity.dataset_terms import DatasetTerms
from termwise.algorithms.similarity.quadratic_forms import restrict
from termwise.algorithms.similarity.scm_search import SoftCosineSearch
from termwise.core.errors import InputError

N = 6
LABELS = [0, 1] * (N // 2)
CALLS = {
    "soft_cosine": lambda X, Y, S: soft_cosine(X, Y, S),
    "sparse search": lambda X, Y, S: soft_cosine_neighbors(X, Y, 2, S=S)[0],
    "dense search": lambda X, Y, vectors: soft_cosine_neighbors(X, Y, 2, vectors=vectors)[0],
    "prepared search": lambda X, Y, S: SoftCosineSearch(X, Y).neighbors(2, S)[0],
    "terms": lambda X, Y, S: DatasetTerms(X, Y).restrict(S).columns[2],
    "restrict": lambda S: restrict(S, [0, 2]).indices,
    "cholesky": lambda S: permuted_cholesky(S)[0].data,
    "matrix": lambda vectors, idf: similarity_matrix(vectors, idf=idf).data,
    "wmd": lambda X, Y, vectors: wmd(X, Y, vectors),
    "wmd search": lambda X, Y, vectors: wmd_neighbors(X, Y, vectors, 2)[0],
    "scm classifier": lambda X, Y, S: SoftCosineClassifier(S=S).fit(X, LABELS).predict_proba(Y),
    "wmd classifier": lambda X, Y, vectors: (
        WMDClassifier(vectors=vectors).fit(X, LABELS).predict_proba(Y)
    ),
    "one-hot classifier": lambda X, Y: WMDClassifier().fit(X, LABELS).predict_proba(Y),
}


def sound_arguments(call, rng):
    X, Y = rng.poisson(1, (2, N, N)) + np.eye(N)
    S = np.eye(N) + 0.1 * (np.eye(N, k=1) + np.eye(N, k=-1))
    arrays = {"X": X, "Y": Y, "S": S, "vectors": rng.normal(size=(N, 3)), "idf": rng.random(N)}
    return {name: arrays[name] for name in call.__code__.co_varnames}


def with_damaged_structure(dense, rng):
    matrix = sparse.csr_array(dense).asformat(rng.choice(["csr", "csc", "coo", "bsr"]))
    parts = ["row", "col"] if matrix.format == "coo" else ["indices", "indptr"]
    part = rng.choice([*parts, "data"])
    array = getattr(matrix, part)
    if part == "data" or rng.random() < 0.1:
        setattr(matrix, part, array[: rng.integers(len(array))])
    else:
        place = rng.choice([0, -1, rng.integers(len(array))])
        array[place] = rng.choice([0, 1, -1, N, 10**6, 2**31 - 1, -(2**31)])
    return matrix


def with_odd_values(dense, rng):
    spotted = dense.copy()
    spotted.flat[rng.integers(dense.size)] = rng.choice([np.nan, np.inf, -1, 1e30, 1e-320])
    types = [bool, "i1", "u8", "f2", ">f8", np.longdouble, complex, object, str]
    forms = [spotted, spotted, dense[1:], dense[..., 1:], dense[..., :0], dense[None], dense[0]]
    forms += [dense.T.copy().T, dense[::-1], abs(dense).astype(types[rng.integers(len(types))])]
    return forms[rng.integers(len(forms))]


@pytest.mark.parametrize("name", CALLS)
def test_damaged_arrays_give_a_result_or_a_message(name):
    call, rng, refused = CALLS[name], np.random.default_rng(0), []
    # scikit-learn words its own refusals.
    refusal = (ValueError, TypeError) if "classifier" in name else InputError
    for _ in range(150):
        arguments = sound_arguments(call, rng)
        victim = rng.choice(list(arguments))
        is_sparse = victim in "XYS" and rng.random() < 0.6
        damage = with_damaged_structure if is_sparse else with_odd_values
        try:
            result = call(**arguments | {victim: damage(arguments[victim], rng)})
        except refusal:
            refused.append(True)
        else:
            refused.append(False)
            assert not np.isnan(result).any()
    assert set(refused) == {True, False}


@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"matrix"}))
def test_offsets_that_end_in_zero_are_refused(name, form):
    arguments = sound_arguments(CALLS[name], np.random.default_rng(0))
    for victim in arguments.keys() & {"X", "Y", "S"}:
        matrix = sparse.csr_array(arguments[victim]).asformat(form)
        matrix.indptr[-1] = 0
        with pytest.raises(InputError, match="damaged sparse matrix"):
            CALLS[name](**arguments | {victim: matrix})


@pytest.mark.parametrize("one", [True, np.uint8(1)])
def test_a_count_may_be_any_whole_number(one):
    X = np.eye(3)
    assert wmd_neighbors(X, X, X, one, threads=one)[1].tolist() == [[0], [1], [2]]
    assert soft_cosine_neighbors(X, X, one, threads=one)[1].tolist() == [[0], [1], [2]]
    assert similarity_matrix(X + 1, limit=one, symmetric=False, threads=one).nnz == 6
