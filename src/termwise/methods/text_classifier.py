"""Any method as a scikit-learn classifier of raw text."""

from collections.abc import Mapping
from itertools import compress
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from termwise.core.checks import check_count
from termwise.core.errors import InputError, unknown_choice
from termwise.core.files import PathLike
from termwise.methods.contract import Method
from termwise.methods.estimator import Estimator
from termwise.methods.fitting import Training, usable
from termwise.methods.holdout import read_rows
from termwise.methods.loading import as_method
from termwise.methods.registry import resolve
from termwise.models.file import save_model
from termwise.models.text_model import each_text
from termwise.statistics.metrics import CHOOSING_METRICS

_AS_MATRIX = "several labels a text need y as a matrix of 0 and 1, such as MultiLabelBinarizer's"


class TextClassifier(ClassifierMixin, BaseEstimator):
    """What `termwise fit` trains, from Python. Texts are a list, an array or a Series of strings.

    Parameters
    ----------
    method : a name from `termwise methods`, an address such as "file.py:object", a `Method`, a
        `Retriever`, or a scikit-learn estimator of raw text.
    vectors : the path of pretrained word vectors, `"en_core_web_lg"`, gensim's `KeyedVectors`, or
        an encoder, which reads one word at a time.
    teacher : an encoder: `"minilm"`, or the hub name or folder of one in ONNX format.
    random_state : seeds every draw. None stands for 0, as in `termwise fit`.
    setting : fit this one, such as {"C": 10}, in place of choosing from the method's grid.
    metric : "accuracy" or "macro_f1", by which held-out rows choose.
    class_weight : "balanced", or a dict from labels to how much each of their texts counts.
    test : whether to score one more fit on held-out rows, for `info_`. The model is the same.
    threads : changes the speed, never the result.

    Attributes
    ----------
    classes_ : the labels, in their own type and in the order of `predict_proba`'s columns.
    info_ : the chosen setting, the held-out scores and each class's most telling words.
    """

    def __init__(
        self,
        method: Any = "wordsum",
        *,
        vectors: Any = None,
        teacher: Any = None,
        random_state: Any = None,
        setting: dict[str, Any] | None = None,
        metric: str = "accuracy",
        class_weight: Any = None,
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
        self.test = test
        self.threads = threads

    def fit(self, texts: Any, y: Any, sample_weight: Any = None, *, unlabelled: Any = None) -> Self:
        """Learn from the texts and their labels y, which for several labels is a 0/1 matrix.

        `sample_weight` says how much each text counts. The `teacher` labels the `unlabelled` texts.
        """
        check_count("threads", self.threads, 1)
        if self.metric not in CHOOSING_METRICS:
            raise InputError(unknown_choice("metric", self.metric, CHOOSING_METRICS))
        texts, (classes, names, labels) = _listed(texts), _read_labels(y)
        if len(texts) != len(labels):
            raise InputError(f"there are {len(texts)} texts, but {len(labels)} labels")
        if sample_weight is not None and np.shape(sample_weight) != (len(texts),):
            raise InputError(f"there are {len(texts)} texts, but {np.size(sample_weight)} weights")
        seed = self.random_state or 0
        seed = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
        check_count("random_state", seed, 0)
        method, name = self._method(dict(zip(names, classes.tolist(), strict=True)))
        if method.needs.unlabelled != (unlabelled is not None):
            raise InputError("`teacher` and `unlabelled` go together: the one labels the other")
        class_weights = self.class_weight
        if isinstance(class_weights, Mapping):
            name_of = dict(zip(classes.tolist(), names, strict=True))
            class_weights = {name_of.get(key, str(key)): own for key, own in class_weights.items()}
        # A model file holds exclusive classes sorted as text, and several labels in y's order.
        several = isinstance(labels[0], tuple)
        rows = read_rows(
            *(texts, labels, int(seed), method),
            classes=names if several else None,
            weights=sample_weight,
            class_weights=class_weights,
            unlabelled=None if unlabelled is None else _listed(unlabelled),
        )
        options = self.vectors, self.teacher, self.threads, self.metric
        self.model_ = Training(method, name, rows, *options).model(test=self.test)
        self.classes_, self.info_ = classes, self.model_.info
        self._order = np.arange(len(names)) if several else np.argsort(names)
        return self

    def _method(self, label_of: dict[str, Any]) -> tuple[Method, str]:
        is_name = isinstance(self.method, str)
        name = self.method if is_name else type(self.method).__name__
        method = resolve(name) if is_name else as_method(self.method, name)
        method = usable(method, name, self.vectors is not None, self.teacher is not None)
        if self.setting is not None:
            usual = method.default or method.grid[0]
            known = method.estimator.get_params() if isinstance(method, Estimator) else usual
            for key in self.setting.keys() - known.keys():
                raise InputError(f"{name}: {unknown_choice('setting', key, known or ['none'])}")
            method = method.but(grid=[{**usual, **self.setting}], default=None)
        return method.but(label_of=label_of) if isinstance(method, Estimator) else method, name

    def predict(self, texts: Any) -> np.ndarray:
        """One label per text or, for several labels, a 0/1 matrix."""
        check_is_fitted(self)
        if (thresholds := self.model_.thresholds_) is not None:
            return (self.predict_proba(texts) >= thresholds).astype(int)
        names = self.model_.predict(_listed(texts))
        return self.classes_[self._order[pd.Index(self.model_.classes_).get_indexer(names)]]

    def predict_proba(self, texts: Any) -> np.ndarray:
        """Texts × classes: as `load_model`'s model gives them, for a method that saves.

        Another gives the softmax of its margins, uncalibrated, or else 1 for its answer.
        """
        check_is_fitted(self)
        return self.model_.predict_proba(_listed(texts))[:, np.argsort(self._order)]

    def explain(self, texts: Any, n_words: int = 5) -> list[list[str]]:
        """The words of each text that speak most for its predicted label, strongest first."""
        check_is_fitted(self)
        return self.model_.explain(_listed(texts), n_words)

    def save(self, path: PathLike) -> None:
        """Write the file that `termwise fit` writes, for `load_model` and `termwise predict`."""
        check_is_fitted(self)
        save_model(path, self.model_)

    def __sklearn_clone__(self) -> Self:
        """`clone` would drop the `grid` of an estimator that is the method."""
        twin = super().__sklearn_clone__()
        if not isinstance(self.method, type) and hasattr(self.method, "grid"):
            twin.method.grid = self.method.grid
        return twin

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _listed(texts: Any) -> list[str]:
    """A step before this one in a pipeline may hand over a table of one column."""
    is_column = getattr(texts, "shape", ())[1:] == (1,)
    return list(each_text(np.asarray(texts).reshape(-1) if is_column else texts))


def _read_labels(y: Any) -> tuple[np.ndarray, list[str], list[Any]]:
    """The classes, their names in a model file, and each text's name or tuple of names."""
    columns = getattr(y, "columns", None)
    try:
        # scikit-learn would turn pandas's nullable integers and booleans into floats.
        y = y.toarray() if sparse.issparse(y) else np.asarray(y)
    except ValueError:
        raise InputError(_AS_MATRIX) from None
    if y.ndim == 2 and y.shape[1] > 1 and len(y):
        classes = np.arange(y.shape[1]) if columns is None else np.asarray(columns)
        names = [str(label) for label in classes.tolist()]
        if pd.isna(y).any() or not np.isin(y, (0, 1)).all() or len(set(names)) < len(names):
            raise InputError(_AS_MATRIX)
        return classes, names, [tuple(compress(names, row)) for row in y.tolist()]
    if not len(y := column_or_1d(y, warn=True)):
        raise InputError("there are 0 labels")
    if isinstance(y[0], list | tuple | set):
        raise InputError(_AS_MATRIX)
    classes, labels = _classes_of(y)
    names = [str(label) for label in classes.tolist()]
    return classes, names, [names[label] for label in labels.tolist()]


def _classes_of(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if (missing := np.flatnonzero(pd.isna(y))).size:
        raise InputError(f"label {missing[0]} is missing")
    try:
        y = np.array(y.tolist()) if y.dtype == object and not isinstance(y[0], str) else y
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
    except TypeError as error:
        raise InputError(f"the labels must be of one type: {error}") from error
    if len(classes) < 2:
        raise InputError(f"a classifier needs two classes, but y has {len(classes)}")
    return classes, labels
