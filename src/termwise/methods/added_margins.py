"""The obvious way to use words and vectors at once."""

from functools import cache, partial

from termwise.algorithms.logistic import fit_logistic
from termwise.methods.contract import Context, Fit, Info, Method, Setting, grid_of
from termwise.methods.dense import Margins
from termwise.methods.mean_vectors import MeanVectors
from termwise.methods.nbsvm import NaiveBayesFeatures
from termwise.text.corpus import Corpus


class AddedMargins(Method):
    info = Info(
        "added margins",
        "Adds two logistic regressions: one on NBSVM's features, one on the mean word vector.",
    )
    needs = MeanVectors.needs
    # Less the one corner where the words would drown the vectors.
    grid = grid_of(C_words=(10, 1, 0.1), C_vectors=(0.003, 0.03, 0.3))[1:]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        features, fit_dense = NaiveBayesFeatures(train), MeanVectors().prepare(train, context)
        on_words = cache(lambda C: features.fit(partial(fit_logistic, C=C)))
        on_vectors = cache(lambda C: fit_dense({"C": C}))

        def fit(setting: Setting) -> Margins:
            (weights, intercepts), dense = (
                on_words(setting["C_words"]),
                on_vectors(setting["C_vectors"]),
            )
            coef = weights * features.ratios
            return Margins(
                lambda new: features.bag.weigh(new) @ coef + intercepts + dense.margins(new)
            )

        return fit
