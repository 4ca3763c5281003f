"""The thesis's baselines that add up word vectors, and classify by LR or an RBF SVM.

Its original protocol trains word2vec on all text, test included, and scales nothing.
"""

from collections.abc import Mapping
from functools import lru_cache, partial

import numpy as np

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.logistic import fit_logistic
from termwise.methods.contract import Context, Fit, Info, Method, Needs, Setting, grid_of
from termwise.methods.dense import Features, Margins, standardized, summed
from termwise.methods.estimator import Fitted
from termwise.models.model import Model
from termwise.text.corpus import Corpus, Texts

# One matrix product beats libsvm's own kernel tenfold, while all pairs fit in about a gigabyte.
_MOST_DOCUMENTS_FOR_ALL_PAIRS = 10_000


class Pretrained(Method):
    """This classifies the mean of a text's pretrained word vectors."""

    info = Info("pretrained vectors", "The thesis's classifier on the mean pretrained vector.")
    needs = Needs(vectors="required", unseen_words=True)
    grid = grid_of(classifier=["lr"], C=(0.001, 0.01, 0.1))
    linear_parameters: tuple[str, ...] = ("classifier", "gamma", "C")
    standardizes = True

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that fits a setting's classifier on the mean vectors."""
        assert context.vectors
        return self.classifiers(summed(context.vectors, mean=True), train)

    def classifiers(self, text_vectors: Features, train: Corpus) -> Fit:
        """Return the function that fits logistic regression or an SVM on the texts' vectors."""
        from sklearn.metrics.pairwise import rbf_kernel
        from sklearn.svm import SVC

        unscaled = lru_cache(4)(lambda texts: text_vectors(texts).astype(np.float64))
        features = standardized(text_vectors, train) if self.standardizes else unscaled
        X = features(train)
        # The penalty ignores a rotation, and orthogonal columns make the solver's steps cheap.
        rotation = np.linalg.eigh(X.T @ X)[1]
        kernel = lru_cache(3)(lambda texts, gamma: rbf_kernel(features(texts), X, gamma))

        def fit(setting: Setting) -> Model:
            if setting["classifier"] == "lr":
                theta, intercept = fit_logistic(X @ rotation, train.labels, setting["C"])
                return Margins(lambda texts: features(texts) @ (rotation @ theta) + intercept)
            # The setting is a multiple of the thesis's value, 1 / features.
            gamma = setting["gamma"] / X.shape[1]
            all_pairs = len(X) <= _MOST_DOCUMENTS_FOR_ALL_PAIRS
            inputs: Features = partial(kernel, gamma=gamma) if all_pairs else features
            svc = SVC(C=setting["C"], gamma=gamma, kernel="precomputed" if all_pairs else "rbf")
            svc.fit(inputs(train), train.labels)
            return Fitted(svc, inputs, range(len(train.classes)))

        return fit


class Word2Vec(Pretrained):
    """This classifies the sum of a text's word vectors, trained on the training texts."""

    info = Info(
        "word2vec", "The thesis's classifier on summed CBOW vectors.", "Mikolov et al. (2013)"
    )
    needs = Needs()
    grid = grid_of(dim=[200], vector_epochs=[30], classifier=["lr"], C=(0.01, 0.1, 1))
    linear_parameters = ("dim", "vector_epochs", "classifier", "gamma", "C")
    trained: Mapping[int, Embedding] = {}  # vectors that were trained beforehand, by their epochs

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that trains a setting's vectors and fits its classifier."""

        @lru_cache(1)
        def classifiers(dim: int, epochs: int) -> Fit:
            vectors = self.trained.get(epochs) or word2vec(
                train, vector_size=dim, epochs=epochs, seed=context.seed
            )
            return self.classifiers(summed(vectors, mean=False), train)

        return lambda setting: classifiers(setting["dim"], setting["vector_epochs"])(setting)


def word2vec(texts: Texts, **options: float) -> Embedding:
    """Return vectors that gensim trains on the texts. One thread makes them repeatable."""
    from gensim.models import Word2Vec

    vectors = Word2Vec(list(texts), min_count=1, workers=1, **options).wv
    return Embedding(vectors.index_to_key, vectors.vectors)
