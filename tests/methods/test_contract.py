"""Every registered method, through the one contract."""

import pickle

import numpy as np
import pytest

from termwise import Context, Retriever, TextClassifier, load_model
from termwise.algorithms.embeddings.store import Embedding, quantize
from termwise.core.errors import InputError
from termwise.methods.contract import FunctionIndex
from termwise.methods.loading import missing_packages
from termwise.methods.registry import METHODS, resolve
from termwise.methods.selection import default_trial, prepared
from termwise.models.model import predictions, probabilities
from termwise.models.scorer import Scorer
from termwise.text.corpus import Texts


def vectors_of(terms, one_bit):
    """Those of one class's words point one way."""
    random = np.random.default_rng(0)
    axes, numbers = random.normal(size=(3, 32)), np.array([int(term[1:]) for term in terms])
    rows = random.normal(size=(len(terms), 32))
    own = (numbers >= 20) & (numbers < 50)
    rows[own] += 3 * axes[numbers[own] // 10 - 2]
    return Embedding(terms, quantize(rows), 1) if one_bit else Embedding(terms, np.float32(rows))


def counted_words(texts):
    """In place of a transformer, to which made-up words mean nothing."""
    return np.float32([[text.split().count(f"w{n}") for n in range(20, 50)] for text in texts])


def installed(name):
    method = resolve(name)
    if missing := missing_packages(method):
        pytest.skip(f"needs {missing}")
    return method


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", METHODS)
def test_a_method_learns_repeatably_and_keeps_its_promises(name, classes, topics):
    method, train, test = installed(name), topics(240, classes), topics(90, classes, seed=1)
    assert method.info.label and method.info.about.endswith(".")
    assert method.info.base in (None, *METHODS) and method.with_vectors in (None, *METHODS)
    has_vectors = method.needs.vectors != "none"
    described = {
        label: " ".join(f"w{20 + 10 * at + n}" for n in range(10))
        for at, label in enumerate(train.classes)
    }
    context = Context(
        class_texts=described if name == "nearest_name" else {},
        vectors=vectors_of(train.terms, method.needs.one_bit) if has_vectors else None,
        encode=counted_words,
        unlabelled=topics(60, classes, seed=2).unlabelled(),
    )
    setting = default_trial(method).setting
    assert setting in method.grid
    fit = prepared(method, train, context, method.grid)
    model = fit(setting)
    predicted = predictions(model, test.unlabelled(), classes)

    assert name == "constant" or np.mean(predicted == test.labels) > 1 / classes + 0.1
    assert isinstance(model, Scorer) or not method.saves
    shares = probabilities(model, test.unlabelled(), classes)
    assert shares.shape == (90, classes) and np.allclose(shares.sum(axis=1), 1)

    # Neither the numbering of the terms nor another setting's fit changes an answer.
    fit(method.grid[-1])
    renumbered = Texts.of([*test, [], ["unseen"]])
    assert np.mean(predictions(fit(setting), renumbered, classes)[:90] == predicted) > 0.97
    np.testing.assert_array_equal(predictions(model, test.unlabelled(), classes), predicted)


@pytest.mark.parametrize(
    "name", [name for name in METHODS if resolve(name).saves and not resolve(name).needs.encoder]
)
def test_a_method_that_saves_answers_the_same_from_its_file(name, topics, tmp_path):
    method, corpus = resolve(name), topics(60, 3)
    texts = [" ".join(words) for words in corpus]
    vectors = vectors_of(corpus.terms, False) if method.needs.vectors == "required" else None
    fitted = TextClassifier(name, vectors=vectors, setting={}, test=False).fit(texts, corpus.labels)
    fitted.save(tmp_path / "model.zip")
    new = [*texts[:9], "", "unseen"]
    for again in load_model(tmp_path / "model.zip"), pickle.loads(pickle.dumps(fitted)):
        np.testing.assert_allclose(again.predict_proba(new), fitted.predict_proba(new), atol=1e-6)
        assert again.explain(new) == fitted.explain(new)


def test_the_released_methods_and_the_strong_peers_save():
    names = ["wordsum", "bow", "lsa", "elsa", "scm", "wmd", "nbsvm", "tfidf_svm", "bm25"]
    assert all(resolve(name).saves for name in names)


def test_no_two_methods_share_a_label():
    assert len({resolve(name).info.label.lower() for name in METHODS}) == len(METHODS)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'nbsvm'"):
        resolve("nbsmv")


def test_a_retriever_may_name_the_arguments_of_its_search_as_it_likes(topics):
    class Renamed(Retriever):
        def prepare(self, documents, context):
            index = resolve("identity").retriever.prepare(documents, context)({})
            return lambda _: FunctionIndex(lambda texts, count: index.search(texts, count))

    corpus = topics(60, 3)
    texts = [" ".join(words) for words in corpus]
    fitted = TextClassifier(Renamed(), test=False).fit(texts, corpus.labels)
    assert fitted.score(texts, corpus.labels) > 0.8
