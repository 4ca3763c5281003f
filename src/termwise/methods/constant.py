"""The baseline that reads nothing."""

import numpy as np

from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import Context, Fit, Info, Method
from termwise.models.bag import Bag
from termwise.models.linear import LinearScorer
from termwise.text.columns import Columns
from termwise.text.corpus import Corpus


class Constant(Method):
    """This always answers with the commonest class."""

    info = Info("majority class", "Always answers the commonest class.")
    saves = True

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that gives a linear model of no words, with the classes' shares."""
        bag = Bag(Columns([]), fit_weighting("none", np.empty((1, 0))))
        log_prior = np.log(np.bincount(train.labels))
        return lambda _: LinearScorer.from_outputs(bag, np.empty((0, len(log_prior))), log_prior)
