"""The weighting schemes as a scikit-learn transformer."""

from typing import Self

from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from termwise.algorithms.weighting.schemes import (
    Scheme,
    accepts_negatives,
    fit_weighting,
    scheme_of,
)
from termwise.core.arrays import MatrixLike
from termwise.core.checks import checked_if_sparse


class TermWeighting(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn a documents × terms matrix of counts into a sparse matrix of weights.

    Parameters
    ----------
    scheme : str or Scheme
        `none`, `tfidf`, `nbow`, `dtb`, `bm25`, `bm25_thesis`, a product such as `log_idf`, or one
        of the schemes that need labels: `tfchi2`, `tfig`, `tfgr`, `tfor`, `tfrf`.
        Your own is a `Scheme`, or its address: `file.py:object` or `package.module:object`.
    normalize : bool or None
        Whether to scale rows to unit L2 norm. With None, only the supervised schemes do.
    slope : float
        How far `dtb` divides by a document's own length (1) rather than by the mean length (0).
    k1 : float
        How slowly the two BM25 schemes saturate with the count.

    Attributes
    ----------
    weights_ : array of shape (n_terms,)
        The factor that the scheme gives each term.
    weighting_ : Weighting
        All fitted statistics.
    """

    def __init__(
        self,
        scheme: str | Scheme = "tfidf",
        *,
        normalize: bool | None = None,
        slope: float = 0.0,
        k1: float = 1.2,
    ) -> None:
        self.scheme = scheme
        self.normalize = normalize
        self.slope = slope
        self.k1 = k1

    def fit(self, X: MatrixLike, y: ArrayLike | None = None) -> Self:
        """Learn each term's weight from the counts X; some schemes need their labels y."""
        X = checked_if_sparse("X", X)
        if scheme_of(self.scheme).supervised:
            X, y = validate_data(self, X, y, accept_sparse="csr")
            check_classification_targets(y)
        else:
            X = validate_data(self, X, accept_sparse="csr")
        if not accepts_negatives(self.scheme):
            check_non_negative(X, f"TermWeighting(scheme={self.scheme!r})")
        self.weighting_ = fit_weighting(
            self.scheme, X, y, normalize=self.normalize, slope=self.slope, k1=self.k1
        )
        self.weights_ = self.weighting_.weights
        return self

    def transform(self, X: MatrixLike) -> sparse.csr_matrix:
        """Return the sparse documents × terms weights of the counts X."""
        check_is_fitted(self)
        X = checked_if_sparse("X", X)
        return self.weighting_.apply(validate_data(self, X, accept_sparse="csr", reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = not accepts_negatives(self.scheme)
        tags.target_tags.required = scheme_of(self.scheme).supervised
        return tags
