"""Logistic regression on a text's mean word vector."""

from termwise.methods.contract import Context, Info, Needs
from termwise.methods.dense import Features, OnFeatures, summed
from termwise.text.corpus import Corpus


class MeanVectors(OnFeatures):
    """The simplest use of pretrained word vectors."""

    info = Info("mean vector + LR", "Logistic regression on a text's mean word vector.")
    needs = Needs(vectors="required", unseen_words=True)

    def features(self, train: Corpus, context: Context) -> Features:
        """Return the function that gives each text the mean of its words' vectors."""
        assert context.vectors
        return summed(context.vectors, mean=True)
