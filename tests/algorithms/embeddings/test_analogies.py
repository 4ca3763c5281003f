import numpy as np
import pytest
from scipy import sparse

from termwise.algorithms.embeddings import analogies
from termwise.algorithms.embeddings.analogies import analogy_accuracy, parse_questions
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError


@pytest.mark.filterwarnings("ignore:Call to deprecated `init_sims`")
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix, sparse.csc_array])
def test_answers_equal_gensims(monkeypatch, container):
    monkeypatch.setattr(analogies, "_BLOCK_WORDS", 64)
    rng = np.random.default_rng(0)
    words = [f"w{n}" for n in range(300)]
    vectors = rng.standard_normal((300, 20), np.float32) * (rng.random((300, 20)) < 0.7)
    keyed = Embedding(words, vectors).to_keyed_vectors()
    questions = []
    for n in range(100):
        a, b, c = rng.choice(words, 3, replace=False).tolist()
        (best, _), (second, _) = keyed.most_similar_cosmul([b, c], [a], topn=2)
        section = "gram1" if n < 40 else "family"
        questions.append((section, a.upper(), b, c, second if n < 10 else best))
    questions.append(("family", "w1", "w2", "w3", "unknown"))
    assert analogy_accuracy(words, container(vectors), questions) == (1, 0.75, 0.9, 100)


def test_ties_case_variants_and_zero_vectors(monkeypatch):
    monkeypatch.setattr(analogies, "_BLOCK_WORDS", 2)
    words = ["a", "b", "B", "zero", "c", "d", "e"]
    vectors = np.diag([1, 1, 1, 0, 1, 1, 1])
    questions = [("s", "a", "b", "c", answer) for answer in ("d", "d", "d", "e", "zero")]
    result = analogy_accuracy(words, vectors, questions)
    np.testing.assert_equal(tuple(result), (0.75, np.nan, 0.75, 4))
    assert analogy_accuracy(words, vectors, questions[-1:]).answered == 0


def test_parser():
    text = ": family\r\nboy girl King Queen\r\n\n: gram1\na b c d"
    assert parse_questions(text) == [("family", "boy", "girl", "King", "Queen"), ("gram1", *"abcd")]
    with pytest.raises(InputError, match="q, line 2: expected 4 words"):
        parse_questions(": s\na b c", "q")
    with pytest.raises(InputError, match="line 1: expected ': section'"):
        parse_questions("a b c d")
