"""One weight per term, from document frequencies and, for supervised schemes, labels."""

from __future__ import annotations

import numpy as np

from termwise.core.lazy import sparse


def inverse_document_frequency(
    variant: str, counts: sparse.csr_array, y: object = None
) -> np.ndarray:
    """Where a logarithm is infinite (a term in no document, or in all) the weight is zero."""
    n = counts.shape[0]
    df = _document_frequency(counts)
    formulas = {
        "unary": lambda: np.ones_like(df),
        "idf": lambda: np.log(n / df),
        "smooth": lambda: np.log1p(n / df),
        "max": lambda: np.log(df.max(initial=0) / df),
        "prob": lambda: np.log((n - df) / df),
        "plus_one": lambda: np.log((1 + n) / (1 + df)) + 1,
        "base_two": lambda: np.log2(n / df),
        "okapi": lambda: np.log((n - df + 0.5) / (df + 0.5)),
        "okapi_floored": lambda: _floor_negatives(np.log((n - df + 0.5) / (df + 0.5)), df > 0),
    }
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = formulas[variant]()
    return np.where(np.isfinite(weights), weights, 0.0)


def supervised_weights(scheme: str, counts: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """The larger of two labels is label 1; with more, a term takes its largest weight."""
    classes = np.unique(y)
    df = _document_frequency(counts)
    weights = np.full(counts.shape[1], -np.inf)
    for label in classes[1:] if len(classes) == 2 else classes:
        inside = y == label
        hits = _document_frequency(counts[inside])
        a, b = 1 + hits, 1 + inside.sum() - hits
        c, d = 1 + df - hits, 1 + (~inside).sum() - (df - hits)
        weights = np.maximum(weights, _association(scheme, a, b, c, d))
    return weights


def _association(
    scheme: str, a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray
) -> np.ndarray:
    """a and b count the class's documents with and without the term, c and d the others'."""
    n = a + b + c + d
    if scheme == "tfchi2":
        return n * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + c) * (b + d))
    if scheme == "tfor":
        return np.log(a * d / (b * c))
    if scheme == "tfrf":
        return np.log(2 + a / c)
    prior = _entropy(a + b, c + d)
    gain = prior - (a + c) / n * _entropy(a, c) - (b + d) / n * _entropy(b, d)
    # Row scaling would blow the rounding error of an exactly independent term up to 1.
    gain = np.where(a * d == b * c, 0.0, gain)
    return gain / prior if scheme == "tfgr" else gain


def _entropy(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    from scipy.special import xlogy  # slow to import, and only two schemes need it

    total = x + y
    return -(xlogy(x, x / total) + xlogy(y, y / total)) / total


def _floor_negatives(idf: np.ndarray, seen: np.ndarray) -> np.ndarray:
    floor = 0.25 * idf[seen].sum() / max(seen.sum(), 1)
    return np.where(idf < 0, floor, idf) * seen


def _document_frequency(counts: sparse.csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float64)
