"""eLSA as a scikit-learn classifier."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from termwise.algorithms.elsa.checks import check_rate
from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.elsa.training import train
from termwise.algorithms.logistic import predict_classes
from termwise.algorithms.weighting.schemes import accepts_negatives, fit_weighting
from termwise.core.arrays import Matrix, MatrixLike
from termwise.core.checks import check_count, checked_if_sparse
from termwise.core.errors import InputError


class ELSAClassifier(ClassifierMixin, BaseEstimator):
    """LSA and logistic regression on term counts, with a learned weight for every term.

    Parameters
    ----------
    scheme : str
        The weighting that the learned weights multiply; see `TermWeighting`.
    n_components : int
        LSA dimensions. Data of lower rank gets fewer, as `n_components_` shows.
    learning_rate : float
        The step on the summed squared error, so its effect grows with the number of documents.
    max_epochs : int
        Training stops here, or once validation accuracy levels off (from epoch 32 on).
        0 is plain LSA, for which nothing is held out.
    random_state : int, RandomState or None
        Seeds the validation split and the SVD.
    C : float
        The inverse strength of the classifier's L2 penalty.
    solver : "warm" or "gensim"
        "gensim" refits from scratch every epoch as the thesis does, and is far slower.
    validation_fraction : float
        The share of each class held out unless `fit` gets validation data. A class always keeps
        a training document. If nothing is held out, all `max_epochs` epochs run.

    Attributes
    ----------
    word_weights_ : array of shape (n_terms,)
        The learned w'. Above 1, the scheme gave the term too little weight.
    coef_ : array of shape (1, n_terms) for two classes, else (n_classes, n_terms)
        The margins are `weighting_.apply(X) @ coef_.T + intercept_`.
    intercept_ : array of shape (1,) or (n_classes,)
    weighting_ : Weighting
        The scheme, fitted on the training documents.
    n_components_, n_epochs_ : int
    history_ : list of dict
        Scores of every epoch from 0, such as `train_accuracy` and `valid_loss`.
    """

    def __init__(
        self,
        scheme: str = "tfidf",
        n_components: int = 200,
        learning_rate: float = 0.1,
        max_epochs: int = 300,
        random_state: int | np.random.RandomState | None = None,
        C: float = 1.0,
        solver: str = "warm",
        validation_fraction: float = 0.1,
    ) -> None:
        self.scheme = scheme
        self.n_components = n_components
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.random_state = random_state
        self.C = C
        self.solver = solver
        self.validation_fraction = validation_fraction

    def fit(
        self,
        X: MatrixLike,
        y: ArrayLike,
        *,
        X_val: MatrixLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Learn from a documents × terms matrix of counts X and their labels y, and return self.

        `X_val` and `y_val` decide when to stop, in place of a share of X that is held out.
        """
        check_count("max_epochs", self.max_epochs, 0)
        check_rate("learning_rate", self.learning_rate)
        X, y = validate_data(self, checked_if_sparse("X", X), y, accept_sparse="csr")
        if not accepts_negatives(self.scheme):
            check_non_negative(X, f"ELSAClassifier(scheme={self.scheme!r})")
        check_classification_targets(y)
        self.classes_, class_indices = np.unique(y, return_inverse=True)
        rng = check_random_state(self.random_state)
        seed = rng.randint(2**31 - 1)

        unweighted_parts = self._split(X, class_indices, X_val, y_val, rng)
        self.weighting_ = fit_weighting(self.scheme, *unweighted_parts["train"])
        parts = {
            name: (self.weighting_.apply(counts), labels)
            for name, (counts, labels) in unweighted_parts.items()
        }
        learner = Learner(
            *parts["train"], n_components=self.n_components, C=self.C, solver=self.solver, seed=seed
        )
        history = train(
            learner,
            parts,
            learning_rate=self.learning_rate,
            max_epochs=self.max_epochs,
            stop_rule="valid" in parts,
        )
        self.history_ = history
        self.n_epochs_ = len(history) - 1
        self.n_components_ = len(learner.singular_values)
        self.word_weights_ = learner.word_weights
        self.coef_ = learner.coef.T
        self.intercept_ = learner.intercept
        return self

    def decision_function(self, X: MatrixLike) -> np.ndarray:
        """Return each class's log odds against the rest, as documents × classes.

        For two classes there is one number for each document, the log odds of `classes_[1]`.
        """
        margins = self._margins(X)
        return margins[:, 0] if margins.shape[1] == 1 else margins

    def predict(self, X: MatrixLike) -> np.ndarray:
        """Return one label for each row of the counts X."""
        indices = predict_classes(self._margins(X))
        return self.classes_[indices]

    def predict_proba(self, X: MatrixLike) -> np.ndarray:
        """Return documents × classes probabilities against the rest, scaled to sum 1 in a row."""
        margins = self._margins(X)
        if margins.shape[1] == 1:
            margins = np.hstack([-margins, margins])
        return softmax(log_expit(margins), axis=1)

    def _margins(self, X: MatrixLike) -> np.ndarray:
        """Return the documents × outputs log odds of the counts X. Two classes have one output."""
        check_is_fitted(self, "coef_")
        X = validate_data(self, checked_if_sparse("X", X), accept_sparse="csr", reset=False)
        return self.weighting_.apply(X) @ self.coef_.T + self.intercept_

    def _split(
        self,
        X: Matrix,
        y: np.ndarray,
        X_val: MatrixLike | None,
        y_val: ArrayLike | None,
        rng: np.random.RandomState,
    ) -> dict[str, tuple[Matrix, np.ndarray]]:
        """Return the counts and class indices of the part "train" and, if there is one, "valid"."""
        if not 0 <= self.validation_fraction < 1:
            raise InputError(
                f"validation_fraction must be in [0, 1), not {self.validation_fraction!r}"
            )
        if (X_val is None) != (y_val is None):
            raise InputError("X_val and y_val must be given together")
        if X_val is not None:
            X_val = checked_if_sparse("X_val", X_val)
            counts, labels = validate_data(self, X_val, y_val, accept_sparse="csr", reset=False)
            index_of = {label: index for index, label in enumerate(self.classes_.tolist())}
            if unseen := [label for label in labels.tolist() if label not in index_of]:
                raise InputError(f"y_val holds the label {unseen[0]!r}, which y does not")
            class_indices = np.array([index_of[label] for label in labels])
            return {"train": (X, y), "valid": (counts, class_indices)}

        held_out = np.zeros(len(y), dtype=bool)
        for label in range(len(self.classes_)):
            members = rng.permutation(np.flatnonzero(y == label))
            size = min(round(self.validation_fraction * len(members)), len(members) - 1)
            held_out[members[:size]] = True
        if self.max_epochs == 0 or not held_out.any():
            return {"train": (X, y)}
        return {"train": (X[~held_out], y[~held_out]), "valid": (X[held_out], y[held_out])}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = not accepts_negatives(self.scheme)
        return tags
