"""A scikit-learn estimator of raw text as a method."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.wordsum.table import per_class
from termwise.core.errors import InputError
from termwise.methods.contract import Context, Fit, Method, Setting
from termwise.models.scorer import softmax
from termwise.text.corpus import Corpus, Texts

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


@dataclass(frozen=True, eq=False)
class Fitted:
    """This presents a fitted scikit-learn estimator as a model."""

    estimator: "BaseEstimator"
    features: Callable[[Texts], np.ndarray | Sequence[str]]  # gives what the estimator takes
    classes: Sequence[Hashable]  # for each class index, the label that the estimator knows it by

    def predict(self, texts: Texts) -> np.ndarray:
        """Return each text's class index."""
        index_of = {label: index for index, label in enumerate(self.classes)}
        labels = np.asarray(self.estimator.predict(self.features(texts))).tolist()
        if unknown := [label for label in labels if label not in index_of]:
            raise InputError(f"the estimator predicted {unknown[0]!r}, which is none of the labels")
        return np.array([index_of[label] for label in labels], np.intp)

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """Return texts × classes: the estimator's probabilities, or the softmax of its margins.

        An estimator with neither gives 1 to the class that it predicts.
        """
        X = self.features(texts)
        if hasattr(self.estimator, "predict_proba"):
            shares = self.estimator.predict_proba(X)
        elif hasattr(self.estimator, "decision_function"):
            shares = softmax(per_class(self.estimator.decision_function(X).reshape(len(texts), -1)))
        else:
            return np.eye(len(self.classes))[self.predict(texts)]
        # scikit-learn sorts the labels.
        return shares[:, np.argsort(np.argsort(np.array(self.classes)))]


class Estimator(Method):
    """This presents a scikit-learn estimator of raw text as a method.

    The estimator's `grid` attribute, if it has one, is what `GridSearchCV` takes as `param_grid`.
    """

    # By a class's name, its label as the user gave it, such as the number 5 for "5".
    label_of: Mapping[str, Hashable] = {}

    def __init__(self, estimator: "BaseEstimator", name: str) -> None:
        from sklearn.base import clone
        from sklearn.model_selection import ParameterGrid

        self.estimator = estimator
        try:
            self.grid = list(ParameterGrid(getattr(estimator, "grid", {})))
            for setting in self.grid:
                clone(estimator).set_params(**setting)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{name}: {error}") from error

    def with_parameters(self, parameters: Setting) -> "Estimator":
        """Return a copy with these parameters fixed, and its grid reduced to the other ones."""
        from sklearn.base import clone

        # YAML has no tuples, and scikit-learn refuses a list for a parameter such as ngram_range.
        current = self.estimator.get_params()
        tuples = {
            name: tuple(value)
            for name, value in parameters.items()
            if isinstance(value, list) and isinstance(current.get(name), tuple)
        }
        try:
            estimator = clone(self.estimator).set_params(**{**parameters, **tuples})
        except ValueError as error:
            raise InputError(str(error)) from error
        grid: list[Setting] = []
        for setting in self.grid:
            remaining = {name: value for name, value in setting.items() if name not in parameters}
            if remaining not in grid:
                grid.append(remaining)
        return self.but(estimator=estimator, grid=grid)

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that fits a clone of the estimator with a setting's parameters."""
        from sklearn.base import clone

        classes = [self.label_of.get(name, name) for name in train.classes]
        labels = np.array(classes)[train.labels]

        def fit(setting: Setting) -> Fitted:
            estimator = clone(clone(self.estimator).set_params(**setting))
            # A score must repeat, so every seed that was left open is the split's.
            unseeded = {
                name: context.seed
                for name, value in estimator.get_params().items()
                if name.rpartition("__")[2] == "random_state" and value is None
            }
            estimator.set_params(**unseeded).fit(list(train.raw), labels)
            return Fitted(estimator, attrgetter("raw"), classes)

        return fit
