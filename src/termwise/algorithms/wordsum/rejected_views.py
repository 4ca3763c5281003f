"""Views that earned wordsum nothing on validation data. Only the ablation uses them."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from termwise.algorithms.wordsum.problems import Problems, smooth_idf
from termwise.algorithms.wordsum.views import (
    PIECE_C,
    Fitted,
    View,
    discriminant,
    document_frequency,
    svm,
)

_LSA_DIMENSIONS = 100
_ANCHOR_WORDS = 5000
_SIMILAR_WORDS = 20
_BLOCK = 2000


def tfidf_svm(X: sparse.csr_array, problems: Problems, C: float = 1.0) -> Fitted:
    return svm(X, problems, problems.idf(X) ** 2, C)


def lsa_view(words: sparse.csr_array, seed: int) -> View:
    idf = smooth_idf(document_frequency(words), words.shape[0])
    dimensions = min(_LSA_DIMENSIONS, *words.shape)
    right = randomized_svd(
        words @ sparse.diags_array(idf), dimensions, n_iter=2, random_state=seed
    )[2]
    basis = np.ascontiguousarray(idf[:, None] * right.T, np.float32)
    return View(words @ basis, discriminant, basis)


def soft_cosine_view(words: sparse.csr_array, vectors: Any) -> View:
    """Each word also counts as its most similar frequent training words, by the squared cosine."""
    frequency = document_frequency(words)
    known = vectors.any(axis=1)
    anchors = np.argsort(-frequency * known, kind="stable")[:_ANCHOR_WORDS]
    anchors = anchors[frequency[anchors] > 0]
    units = normalize(vectors)
    units = normalize((units - units[anchors].mean(axis=0)) * known[:, None])
    similar = min(_SIMILAR_WORDS, len(anchors))
    blocks = []
    for start in range(0, len(units), _BLOCK):
        cosines = units[start : start + _BLOCK] @ units[anchors].T
        nearest = np.argpartition(cosines, -similar, axis=1)[:, -similar:]
        values = np.take_along_axis(cosines, nearest, axis=1).clip(0) ** 2
        entries = values.ravel(), anchors[nearest].ravel(), np.arange(0, nearest.size + 1, similar)
        blocks.append(sparse.csr_array(entries, shape=(len(cosines), len(units))))
    S = sparse.vstack(blocks).maximum(sparse.eye_array(len(units), dtype=np.float32))
    basis = sparse.csr_array(S, dtype=np.float32)
    basis.indices, basis.indptr = sparse.safely_cast_index_arrays(basis)
    return View(words @ basis, partial(tfidf_svm, C=PIECE_C), basis)
