"""Skip-gram vectors, trained on the training texts."""

from termwise.methods.contract import Context, grid_of
from termwise.methods.dense import Features, OnFeatures, summed
from termwise.methods.lsa import DIMENSIONS, relative
from termwise.methods.summed_vectors import word2vec
from termwise.text.corpus import Corpus


class SkipGram(OnFeatures):
    """This is logistic regression on the mean of a text's skip-gram vectors."""

    info = relative(
        "Skip-gram", "Logistic regression on the mean skip-gram vector.", "Mikolov et al. (2013)"
    )
    grid = grid_of(C=(0.003, 0.03, 0.3))

    def features(self, train: Corpus, context: Context) -> Features:
        """Train the vectors, and return the function that gives each text's mean."""
        # gensim's five epochs leave vectors of so little text untrained.
        vectors = word2vec(train, sg=1, vector_size=DIMENSIONS, epochs=20, seed=context.seed)
        return summed(vectors, mean=True)
