"""NBSVM: an L2-loss SVM on words and bigrams, scaled by and interpolated with naive Bayes."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from termwise.core.arrays import Matrix
from termwise.methods.contract import Context, Fit, Info, Method, Needs, Setting, grid_of
from termwise.methods.dense import fit_linear
from termwise.methods.weighted import weigh
from termwise.models.linear import LinearScorer
from termwise.text.corpus import Corpus

# From features and one output's targets to its features × 1 weights, and its intercept.
Solve = Callable[[Matrix, np.ndarray], tuple[np.ndarray, np.ndarray]]


class NaiveBayesFeatures:
    """Present words and bigrams, times their log-count ratios, for each output against the rest."""

    def __init__(self, train: Corpus) -> None:
        weighted = weigh(train, "binary_unary", pairs=True, unit=False)
        self.present = weighted.M
        self.bag = weighted.bag
        self.targets = train.has(train.outputs).T.astype(float)
        self.ratios = np.column_stack([self._ratios(target) for target in self.targets])

    def _ratios(self, target: np.ndarray) -> np.ndarray:
        """Return the log of each feature's share in the target's texts over that in the rest."""
        inside = 1 + self.present.T @ target
        outside = 1 + self.present.T @ (1 - target)
        return np.log(inside / inside.sum()) - np.log(outside / outside.sum())

    def fit(self, solve: Solve) -> tuple[np.ndarray, np.ndarray]:
        """Return the features × outputs weights and the intercepts, solving each output alone."""
        scaled = self.present.copy()
        solutions = []
        for target, ratios in zip(self.targets, self.ratios.T, strict=True):
            scaled.data = ratios[scaled.indices]
            solutions.append(solve(scaled, target.astype(int)))
        weights, intercepts = zip(*solutions, strict=True)
        return np.hstack(weights), np.concatenate(intercepts)


def fit_svm(
    X: Matrix,
    truth: np.ndarray,
    C: float,
    seed: int,
    weights: np.ndarray | None = None,
    balanced: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Return a linear SVM's features × outputs weights, and its intercepts."""
    from sklearn.svm import LinearSVC

    # liblinear's own default tolerance for its dual solvers is 0.1.
    options = {"dual": True, "tol": 0.01, "class_weight": "balanced" if balanced else None}
    return fit_linear(LinearSVC(C=C, random_state=seed, **options), X, truth, weights)


class Nbsvm(Method):
    """Wang and Manning's NBSVM. `beta` is the SVM's share in the interpolation."""

    info = Info(
        "NBSVM",
        "An SVM on words and bigrams, scaled by and interpolated with naive Bayes.",
        "Wang and Manning (2012)",
    )
    saves = several_labels = True
    needs = Needs(punctuation=True)
    grid = grid_of(C=(0.01, 0.1, 1, 10), beta=(0.25, 1))
    default = grid[4]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Count the features, and return the function that fits one setting on them."""
        features = NaiveBayesFeatures(train)
        svm = cache(lambda C: features.fit(partial(fit_svm, C=C, seed=context.seed)))

        def fit(setting: Setting) -> LinearScorer:
            weights, intercepts = svm(setting["C"])
            beta = setting["beta"]
            mixed = (1 - beta) * np.abs(weights).mean(axis=0) + beta * weights
            # Left whole, the intercept would swamp the shrunken weights.
            return LinearScorer.from_outputs(
                features.bag, mixed * features.ratios, beta * intercepts
            )

        return fit
