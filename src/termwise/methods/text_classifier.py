"""Any method as a scikit-learn classifier of raw text."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import compress
from numbers import Integral, Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from termwise.core.arrays import MatrixLike
from termwise.core.checks import check_count
from termwise.core.errors import InputError, unknown_choice
from termwise.core.files import PathLike
from termwise.methods.contract import Method, Retriever, Setting
from termwise.methods.estimator import Estimator
from termwise.methods.fitting import Training, usable
from termwise.methods.holdout import Label, read_rows
from termwise.methods.loading import as_method
from termwise.methods.registry import resolve
from termwise.methods.vectors import VectorSource
from termwise.methods.weights import ClassWeights
from termwise.models.file import save_model
from termwise.models.text_model import each_text
from termwise.statistics.metrics import CHOOSING_METRICS

_AS_MATRIX = "several labels a text need y as a matrix of 0 and 1, such as MultiLabelBinarizer's"
# Keeps the log odds of a unanimous vote finite.
_LEAST_DOUBT = 1e-15


class TextClassifier(ClassifierMixin, BaseEstimator):
    """This trains what `termwise fit` trains. Texts are a list, an array or a Series of strings.

    Parameters
    ----------
    method : a name from `termwise methods`, an address such as "file.py:object", a `Method`, a
        `Retriever`, or a scikit-learn estimator of raw text.
    vectors : the path of pretrained word vectors, `"en_core_web_lg"`, gensim's `KeyedVectors`, or
        an encoder, which reads one word at a time.
    teacher : an encoder: `"minilm"`, or the hub name or folder of another.
    random_state : seeds every draw. None stands for 0, as in `termwise fit`.
    setting : fit this one, such as {"C": 10}, in place of choosing from the method's grid.
    metric : "accuracy" or "macro_f1", by which held-out rows choose.
    class_weight : "balanced", or a dict from labels to how much each of their texts counts.
    precision : such as 0.95: `predict` gives None below the probability from which on that share
        of the answers is right, by cross-validation.
    test : whether to score one more fit on held-out rows, for `info_`. The model is the same.
    threads : changes the speed, never the result.

    Attributes
    ----------
    classes_ : the labels, in their own type and in the order of `predict_proba`'s columns. Those
        of a 0/1 matrix are its column numbers, or the names of a frame of three columns or more.
    info_ : the chosen setting, the held-out scores and each class's most telling words.
    """

    def __init__(
        self,
        method: str | Method | Retriever | BaseEstimator | type = "wordsum",
        *,
        vectors: VectorSource | None = None,
        teacher: PathLike | None = None,
        random_state: int | np.random.RandomState | None = None,
        setting: Setting | None = None,
        metric: str = "accuracy",
        class_weight: str | Mapping[Hashable, float] | None = None,
        precision: float | None = None,
        test: bool = True,
        threads: int = 1,
    ) -> None:
        self.method = method
        self.vectors = vectors
        self.teacher = teacher
        self.class_weight = class_weight
        self.random_state = random_state
        self.setting = setting
        self.metric = metric
        self.precision = precision
        self.test = test
        self.threads = threads

    def fit(
        self,
        X: Iterable[str],
        y: MatrixLike,
        sample_weight: ArrayLike | None = None,
        *,
        unlabelled: Iterable[str] | None = None,
    ) -> Self:
        """Learn from the texts X and their labels y, which for several labels is a 0/1 matrix.

        `sample_weight` says how much each text counts. The `teacher` labels the `unlabelled` texts.
        """
        check_count("threads", self.threads, 1)
        if self.metric not in CHOOSING_METRICS:
            raise InputError(unknown_choice("metric", self.metric, CHOOSING_METRICS))
        if self.precision is not None and not (
            isinstance(self.precision, Real) and 0 <= float(self.precision) <= 1
        ):
            raise InputError(f"precision must be a number from 0 to 1, not {self.precision!r}")
        texts = _listed(X)
        classes, names, labels = _read_labels(y)
        if len(texts) != len(labels):
            raise InputError(f"there are {len(texts)} texts, but {len(labels)} labels")
        if sample_weight is not None and np.shape(sample_weight) != (len(texts),):
            raise InputError(f"there are {len(texts)} texts, but {np.size(sample_weight)} weights")
        seed = self._seed()
        label_of = dict(zip(names, classes.tolist(), strict=True))
        method, name = self._method(label_of)
        if method.needs.unlabelled != (unlabelled is not None):
            raise InputError("`teacher` and `unlabelled` go together: the one labels the other")
        # A model file holds exclusive classes sorted as text, and several labels in y's order.
        several = isinstance(labels[0], tuple)
        rows = read_rows(
            texts,
            labels,
            seed,
            method,
            classes=names if several else None,
            weights=sample_weight,
            class_weights=self._class_weights(label_of),
            unlabelled=None if unlabelled is None else _listed(unlabelled),
        )
        training = Training(
            method, name, rows, self.vectors, self.teacher, self.threads, self.metric
        )
        self.model_ = training.model(test=self.test, precision=self.precision)
        # Scorers take any two classes for a binary problem, and look for the class 1 among them.
        self.classes_ = np.arange(2) if several and len(classes) == 2 else classes
        self.info_ = self.model_.info
        # For each class of the model, its index in `classes_`.
        self._order = np.arange(len(names)) if several else np.argsort(names)
        return self

    def _seed(self) -> int:
        """Return `random_state` if it is a number, and else a number that is drawn from it."""
        state = self.random_state or 0
        if isinstance(state, Integral):
            seed = int(state)
        else:
            seed = int(check_random_state(state).randint(2**31 - 1))
        check_count("random_state", seed, 0)
        return seed

    def _class_weights(self, label_of: Mapping[str, Hashable]) -> ClassWeights | None:
        """Return `class_weight`, with its labels replaced by their names as text."""
        if not isinstance(self.class_weight, Mapping):
            return self.class_weight
        name_of = {label: name for name, label in label_of.items()}
        return {
            name_of.get(label, str(label)): weight for label, weight in self.class_weight.items()
        }

    def _method(self, label_of: Mapping[str, Hashable]) -> tuple[Method, str]:
        """Return the method to fit and its name. `label_of` gives the user's label by its name."""
        if isinstance(self.method, str):
            name = self.method
            method = resolve(name)
        else:
            name = type(self.method).__name__
            method = as_method(self.method, name)
        method = usable(method, name, self.vectors is not None, self.teacher is not None)
        if self.setting is not None:
            usual = method.default or method.grid[0]
            known = method.estimator.get_params() if isinstance(method, Estimator) else usual
            for key in self.setting.keys() - known.keys():
                raise InputError(f"{name}: {unknown_choice('setting', key, known or ['none'])}")
            method = method.but(grid=[{**usual, **self.setting}], default=None)
        if isinstance(method, Estimator):
            method = method.but(label_of=label_of)
        return method, name

    def predict(self, X: Iterable[str]) -> np.ndarray:
        """Return each text's label (None if it misses the `precision`), or else a 0/1 matrix."""
        check_is_fitted(self)
        answers = self.model_._answers(_listed(X))
        if self.model_.thresholds_ is not None:
            return answers.astype(int)
        labels = self.classes_[self._order]
        if "threshold" in self.info_:
            labels = np.append(labels.astype(object), [None])
        return labels[answers]

    def score(
        self, X: Iterable[str], y: MatrixLike, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return the share of the texts that get exactly their labels. None counts as wrong."""
        check_is_fitted(self)
        if "threshold" not in self.info_:
            return super().score(X, y, sample_weight)
        weights = None if sample_weight is None else np.asarray(sample_weight)
        return float(np.average(self.predict(X) == column_or_1d(y), weights=weights))

    def decision_function(self, X: Iterable[str]) -> np.ndarray:
        """Return each class's log odds; of two classes, only the second's.

        Those of several labels count from their thresholds, so a label is given from 0 on.
        """
        check_is_fitted(self)
        if (thresholds := self.model_.thresholds_) is not None:
            return _log_odds(self.model_._confidence(_listed(X))) - _log_odds(thresholds)
        log_odds = _log_odds(self.predict_proba(X))
        return log_odds[:, 1] if len(self.classes_) == 2 else log_odds

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """Return the probabilities as texts × classes, in the order of `classes_`.

        A method that saves gives the same as its model file. Any other gives the softmax of its
        margins, uncalibrated, or else 1 for its answer.
        """
        check_is_fitted(self)
        return self.model_.predict_proba(_listed(X))[:, np.argsort(self._order)]

    def explain(self, texts: Iterable[str], n_words: int = 5) -> list[list[str]]:
        """Return the words of each text that speak most for its label, the strongest first."""
        check_is_fitted(self)
        return self.model_.explain(_listed(texts), n_words)

    def word_scores(self, texts: Iterable[str]) -> list[dict[str, float]]:
        """Return what each word of each text adds to its label's lead over the runner-up."""
        check_is_fitted(self)
        return self.model_.word_scores(_listed(texts))

    def save(self, path: PathLike) -> None:
        """Write the file that `termwise fit` writes, for `load_model` and `termwise predict`."""
        check_is_fitted(self)
        save_model(path, self.model_)

    def __sklearn_clone__(self) -> Self:
        """Return an unfitted copy that keeps the `grid` of its method, which `clone` drops."""
        twin = super().__sklearn_clone__()
        if not isinstance(self.method, type) and hasattr(self.method, "grid"):
            twin.method.grid = self.method.grid
        return twin

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.classifier_tags.multi_label = True
        return tags


def _log_odds(shares: np.ndarray) -> np.ndarray:
    return logit(shares.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT))


def _listed(texts: Iterable[str]) -> list[str]:
    """Return the texts as a list. An earlier step of a pipeline may give a table of one column."""
    is_column = getattr(texts, "shape", ())[1:] == (1,)
    return list(each_text(np.asarray(texts).reshape(-1) if is_column else texts))


def _read_labels(y: MatrixLike) -> tuple[np.ndarray, list[str], list[Label]]:
    """Return the classes, their names in a model file, and each text's name or tuple of names."""
    columns = getattr(y, "columns", None)
    try:
        # scikit-learn would turn pandas's nullable integers and booleans into floats.
        table = y.toarray() if isinstance(y, sparse.sparray | sparse.spmatrix) else np.asarray(y)
    except ValueError:
        raise InputError(_AS_MATRIX) from None
    if table.ndim == 2 and table.shape[1] > 1 and len(table):
        classes = np.arange(table.shape[1]) if columns is None else np.asarray(columns)
        names = [str(label) for label in classes.tolist()]
        if pd.isna(table).any() or not np.isin(table, (0, 1)).all() or len(set(names)) < len(names):
            raise InputError(_AS_MATRIX)
        return classes, names, [tuple(compress(names, row)) for row in table.tolist()]
    column = column_or_1d(table, warn=True)
    if not len(column):
        raise InputError("there are 0 labels")
    if isinstance(column[0], list | tuple | set):
        raise InputError(_AS_MATRIX)
    classes, labels = _classes_of(column)
    names = [str(label) for label in classes.tolist()]
    return classes, names, [names[label] for label in labels.tolist()]


def _classes_of(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, and each text's index into them."""
    missing = np.flatnonzero(pd.isna(y))
    if len(missing):
        raise InputError(f"label {missing[0]} is missing")
    try:
        if y.dtype == object and not isinstance(y[0], str):
            y = np.array(y.tolist())  # so that numbers and booleans get their own type
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
    except TypeError as error:
        raise InputError(f"the labels must be of one type: {error}") from error
    if len(classes) < 2:
        raise InputError(f"a classifier needs two classes, but y has {len(classes)}")
    return classes, labels
