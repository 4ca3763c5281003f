from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from termwise.methods.estimator import Estimator
from termwise.methods.loading import with_settings


def test_a_variant_gives_a_list_where_the_estimator_wants_a_tuple():
    method = Estimator(make_pipeline(CountVectorizer(), MultinomialNB()), "mine")
    settings = {"countvectorizer__ngram_range": [1, 2], "countvectorizer__stop_words": ["the"]}
    fitted = with_settings(method, settings).estimator.fit(["the red car", "blue"], [0, 1])
    assert set(fitted[0].vocabulary_) == {"red", "car", "red car", "blue"}
