"""Latent Dirichlet allocation."""

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation

from termwise.methods.contract import Context, grid_of
from termwise.methods.dense import Features, OnFeatures
from termwise.methods.lsa import DIMENSIONS, relative
from termwise.text.columns import Columns
from termwise.text.corpus import Corpus


class Lda(OnFeatures):
    """This is logistic regression on the shares of a text's topics."""

    info = relative("LDA", "Logistic regression on a text's 200 topics.", "Blei et al. (2003)")
    grid = grid_of(C=(0.003, 0.03, 0.3))

    def features(self, train: Corpus, context: Context) -> Features:
        """Learn the topics, and return the function that gives texts × topics."""
        columns = Columns.of(train)
        topics = LatentDirichletAllocation(DIMENSIONS, random_state=context.seed)
        topics.fit(columns.counts(train).astype(np.float64))
        # Roots put shares on a scale that suits a linear classifier.
        return lambda texts: np.sqrt(topics.transform(columns.counts(texts).astype(np.float64)))
