"""The strongest baseline that scikit-learn offers for raw text: an SVM on words and characters."""

from functools import lru_cache
from typing import TYPE_CHECKING

from termwise.methods.contract import Context, Fit, Info, Method, Setting, grid_of
from termwise.methods.dense import Margins
from termwise.methods.nbsvm import fit_svm
from termwise.text.corpus import Corpus

if TYPE_CHECKING:
    from sklearn.pipeline import FeatureUnion


def word_and_character_features() -> "FeatureUnion":
    """Return an unfitted tf-idf of words and bigrams, beside one of runs of 1 to 5 characters."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_union

    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+"),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), sublinear_tf=True),
    )


class CharSvm(Method):
    """A linear SVM on the tf-idf of words and of runs of characters."""

    info = Info(
        "word + character SVM",
        "scikit-learn's LinearSVC on tf-idf of words, bigrams and runs of 1 to 5 characters.",
    )
    several_labels = weighs = True
    grid = grid_of(balanced=(True, False), C=(0.03, 0.15, 0.7, 3))
    default = grid[6]

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Vectorize the training texts, and return the function that fits one setting on them."""
        vectorizer = word_and_character_features()
        X = vectorizer.fit_transform(train.raw_or_joined())
        # Every setting is scored on the same validation texts.
        vectorized = lru_cache(1)(lambda texts: vectorizer.transform(texts.raw_or_joined()))

        def fit(setting: Setting) -> Margins:
            coef, intercept = fit_svm(
                X, train.truth, **setting, seed=context.seed, weights=train.weights
            )
            return Margins(lambda texts: vectorized(texts) @ coef + intercept)

        return fit
