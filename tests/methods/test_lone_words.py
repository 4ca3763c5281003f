"""Every WMD but the paper's own matches a word without a vector with itself alone."""

import numpy as np
import pytest

from termwise.algorithms.embeddings.store import Embedding, quantize
from termwise.algorithms.similarity.inputs import is_one_bit, unit_rows
from termwise.algorithms.similarity.lone_words import with_lone_words
from termwise.methods.contract import Context
from termwise.methods.registry import resolve
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents

SIGNS = quantize(np.random.default_rng(1).standard_normal((2, 200), np.float32))


def nearest_two(method):
    """The scores and rows of the texts nearest to each of the last two, which differ in a word."""
    documents = Documents()
    for text in ("dog", "cat zork", "cat quux"):
        documents.add(text)
    texts = tokenize(documents, str.split).unlabelled()
    context = Context(vectors=Embedding(["cat", "dog"], SIGNS))
    index = resolve(method).retriever.prepare(texts, context)({})
    return index.search(texts.subset(np.array([1, 2])), 2)


@pytest.mark.parametrize("method", ["wmd", "wmd_tfidf", "wmd_quant_tfidf", "wmd_stems"])
def test_two_words_without_a_vector_do_not_match(method):
    scores, rows = nearest_two(method)
    assert rows.tolist() == [[1, 2], [2, 1]]
    assert (scores[:, 0] == 0).all() and (scores[:, 1] < -0.5).all()


def test_the_papers_wmd_takes_them_for_one_word():
    assert (nearest_two("wmd_counts")[0] == 0).all()


def test_lone_words_are_nearly_orthogonal_and_keep_one_bit():
    units = np.vstack([unit_rows(SIGNS), np.zeros((30, 200), np.float32)])
    filled = with_lone_words(units)
    assert (filled[:2] == units[:2]).all() and is_one_bit(filled)
    assert np.abs(filled @ filled.T - np.eye(32)).max() < 0.3
