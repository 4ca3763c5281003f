"""The usual strong baseline: a linear SVM on tf-idf."""

from functools import lru_cache

from termwise.methods.contract import Context, Fit, Info, Method, Setting, grid_of
from termwise.methods.nbsvm import fit_svm
from termwise.methods.weighted import weigh
from termwise.models.linear import LinearScorer
from termwise.text.corpus import Corpus


class TfidfSvm(Method):
    """A linear SVM on the tf-idf of words or, with `ngrams` 2, of bigrams too."""

    info = Info("tf-idf + SVM", "A linear SVM on words, or words and bigrams, with log counts.")
    saves = several_labels = weighs = True
    grid = grid_of(ngrams=(1, 2), C=(0.1, 0.5, 3, 30))
    default = grid[2]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that fits one setting. Those with equal `ngrams` share a matrix."""
        weighted = lru_cache(1)(lambda ngrams: weigh(train, "log_tfidf", pairs=ngrams == 2))

        def fit(setting: Setting) -> LinearScorer:
            data = weighted(setting["ngrams"])
            outputs = fit_svm(data.M, train.truth, setting["C"], context.seed, train.weights)
            return LinearScorer.from_outputs(data.bag, *outputs)

        return fit
