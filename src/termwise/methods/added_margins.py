"""The obvious way to use words and vectors at once."""

from functools import cache, partial

import numpy as np

from termwise.algorithms.logistic import fit_logistic
from termwise.methods.contract import Context, Fit, Info, Method, Setting, grid_of
from termwise.methods.dense import Margins
from termwise.methods.mean_vectors import MeanVectors
from termwise.methods.nbsvm import NaiveBayesFeatures
from termwise.text.corpus import Corpus, Texts


class AddedMargins(Method):
    """This adds the margins of a model of the words and of a model of their mean vector."""

    info = Info(
        "added margins",
        "Adds two logistic regressions: one on NBSVM's features, one on the mean word vector.",
    )
    needs = MeanVectors.needs
    # The first setting is left out: there the words would drown the vectors.
    grid = grid_of(C_words=(10, 1, 0.1), C_vectors=(0.003, 0.03, 0.3))[1:]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that adds the two models. Each is fitted once for each of its C."""
        features = NaiveBayesFeatures(train)
        fit_on_vectors = MeanVectors().prepare(train, context)
        on_words = cache(lambda C: features.fit(partial(fit_logistic, C=C)))
        on_vectors = cache(lambda C: fit_on_vectors({"C": C}))

        def fit(setting: Setting) -> Margins:
            weights, intercepts = on_words(setting["C_words"])
            vector_model = on_vectors(setting["C_vectors"])
            coef = weights * features.ratios

            def margins(texts: Texts) -> np.ndarray:
                return features.bag.weigh(texts) @ coef + intercepts + vector_model.margins(texts)

            return Margins(margins)

        return fit
