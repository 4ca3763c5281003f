"""Test the paper's theorem on real vectors: the Cholesky factor is an orthogonalized embedding."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.analogies import Question
from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.similarity.cholesky import permuted_cholesky
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.algorithms.similarity.term_matrix import similarity_matrix
from termwise.experiments.neighbors.word_statistics import add_analogies, add_word_similarity
from termwise.experiments.results import Results

# Inner products below this are the rounding error of a zero.
_ZERO = 1e-9


def check_factor(embedding: Embedding, idf: np.ndarray, questions: Sequence[Question]) -> Results:
    """Return how well the factor's rows reproduce S, and how they score as word vectors.

    S is the term similarity matrix of the embedding's words, and `idf` has a value for each.
    """
    units = unit_rows(embedding.vectors)
    # These are the conditions of the theorem.
    S = similarity_matrix(
        embedding.vectors,
        idf=idf,
        overflow="paper",
        threshold=-1,
        exponent=1,
        symmetric=True,
        dominant=True,
    )
    lower, position = permuted_cholesky(S)
    unpermuted = lower @ lower.T
    products = sparse.coo_array(unpermuted[position][:, position])
    is_nonzero = np.abs(products.data) > _ZERO
    left = units[products.row[is_nonzero]]
    right = units[products.col[is_nonzero]]
    cosines = np.einsum("ij,ij->i", left, right, dtype=np.float64)
    results = Results()
    results.add(
        "cholesky",
        words=len(units),
        off_diagonal=S.nnz - len(units),
        factor_entries=lower.nnz,
        error=abs(products - S).max(),
        cosine_error=np.abs(products.data[is_nonzero] - cosines).max(),
        error_without_permutation=abs(unpermuted - S).max(),
    )
    variants = {"vectors": units, "factor": lower[position], "factor without P": lower}
    for name, rows in variants.items():
        add_analogies(results, embedding.words, rows.astype(np.float32), questions, variant=name)
        add_word_similarity(results, embedding.words, rows, variant=name)
    results.tables["factor_word_similarity"] = results.tables.pop("word_similarity")
    results.tables["factor_analogies"] = results.tables.pop("analogies", [])
    return results
