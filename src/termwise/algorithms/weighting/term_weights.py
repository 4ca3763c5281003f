"""One weight per term, from document frequencies and, for supervised schemes, labels."""

from __future__ import annotations

import numpy as np

from termwise.core.lazy import sparse


def inverse_document_frequency(
    variant: str, counts: sparse.csr_array, y: object = None
) -> np.ndarray:
    """Return each term's inverse document frequency, by the formula that `variant` names.

    `counts` is documents × terms, without stored zeros. `y` is ignored. Where a logarithm is
    infinite (for a term in no document, or in all) the weight is zero.
    """
    n_documents = counts.shape[0]
    df = _document_frequency(counts)
    formulas = {
        "unary": lambda: np.ones_like(df),
        "idf": lambda: np.log(n_documents / df),
        "smooth": lambda: np.log1p(n_documents / df),
        "max": lambda: np.log(df.max(initial=0) / df),
        "prob": lambda: np.log((n_documents - df) / df),
        "plus_one": lambda: np.log((1 + n_documents) / (1 + df)) + 1,
        "base_two": lambda: np.log2(n_documents / df),
        "okapi": lambda: np.log((n_documents - df + 0.5) / (df + 0.5)),
        "okapi_floored": lambda: _floor_negatives(
            np.log((n_documents - df + 0.5) / (df + 0.5)), df > 0
        ),
    }
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = formulas[variant]()
    return np.where(np.isfinite(weights), weights, 0.0)


def supervised_weights(scheme: str, counts: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """Return, for each term, how strongly its presence in a document goes with a class.

    `counts` is documents × terms, without stored zeros. Of two classes, the one with the larger
    label is measured. With more, each is set against the rest and a term takes its largest weight.
    """
    classes = np.unique(y)
    measured_classes = classes[1:] if len(classes) == 2 else classes
    df = _document_frequency(counts)
    weights = np.full(counts.shape[1], -np.inf)
    for label in measured_classes:
        in_class = y == label
        class_df = _document_frequency(counts[in_class])
        # Each cell of the 2 × 2 table starts from 1, so that no ratio divides by zero.
        a = 1 + class_df  # in the class, with the term
        b = 1 + in_class.sum() - class_df  # in the class, without it
        c = 1 + df - class_df  # outside the class, with the term
        d = 1 + (~in_class).sum() - (df - class_df)  # outside the class, without it
        weights = np.maximum(weights, _association(scheme, a, b, c, d))
    return weights


def _association(
    scheme: str, a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray
) -> np.ndarray:
    """Return the scheme's statistic of each term's 2 × 2 table.

    a and b count the class's documents with and without the term, and c and d the other documents.
    The statistics are chi-squared (tfchi2), the log odds ratio (tfor), relevance frequency (tfrf),
    information gain (tfig) and the gain ratio (tfgr).
    """
    n = a + b + c + d
    if scheme == "tfchi2":
        return n * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + c) * (b + d))
    if scheme == "tfor":
        return np.log(a * d / (b * c))
    if scheme == "tfrf":
        return np.log(2 + a / c)
    class_entropy = _entropy(a + b, c + d)
    gain = class_entropy - (a + c) / n * _entropy(a, c) - (b + d) / n * _entropy(b, d)
    # Row scaling would blow the rounding error of an exactly independent term up to 1.
    gain = np.where(a * d == b * c, 0.0, gain)
    return gain / class_entropy if scheme == "tfgr" else gain


def _entropy(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the entropy, in nats, of a split into groups of sizes x and y."""
    from scipy.special import xlogy  # slow to import, and only two schemes need it

    total = x + y
    return -(xlogy(x, x / total) + xlogy(y, y / total)) / total


def _floor_negatives(idf: np.ndarray, occurs: np.ndarray) -> np.ndarray:
    """Return `idf` with negative values set to a quarter of the mean, and 0 for absent terms."""
    floor = 0.25 * idf[occurs].sum() / max(occurs.sum(), 1)
    return np.where(idf < 0, floor, idf) * occurs


def _document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """Return the number of documents that hold each term, as floats."""
    return np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float64)
