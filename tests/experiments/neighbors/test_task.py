import numpy as np
import pytest

from termwise.algorithms.embeddings.store import Embedding, save_embedding
from termwise.algorithms.embeddings.transforms import load_vectors_of
from termwise.core.errors import InputError
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents
from termwise.text.vocabulary import Vocabulary


def vocabulary_of(*texts, rows=None):
    documents = Documents(list(texts), ["x"] * len(texts), [False] * len(texts))
    corpus = tokenize(documents, str.split)
    return Vocabulary.of(corpus if rows is None else corpus.subset(np.array(rows)))


def test_a_training_part_gives_its_own_words_order_and_idf(tmp_path):
    vocabulary_of("unseen c", "d b b", "c b a", rows=[1, 2]).save(tmp_path / "v.npz")
    vocabulary = Vocabulary.load(tmp_path / "v.npz")
    assert vocabulary.terms == ["b", "d", "a", "c"]
    assert vocabulary.idf.tolist() == [0, 1, 1, 1]
    assert vocabulary.counts.tolist() == [3, 1, 1, 1]


def test_a_task_drops_the_words_outside_its_vocabulary(corpus, task):
    words = [task.vocabulary.terms[index] for index in task.ids]
    assert set(words) == set(corpus.terms) & set(task.vocabulary.terms) != set(corpus.terms)
    for row, document in zip(task.counts.toarray(), corpus, strict=True):
        assert row.tolist() == [document.count(word) for word in words]


def test_vectors_follow_the_vocabulary_and_controls_keep_its_words(tmp_path):
    path, vocabulary = tmp_path / "e.npz", vocabulary_of("a b c d e")
    rows = np.array([[3, 4], [9, 9], [0, -2], [0, 0], [1, 0]], np.float32)
    save_embedding(path, Embedding(["c", "foreign", "a", "b", "e"], rows))

    def load(transform):
        embedding = load_vectors_of(path, vocabulary, transform)
        assert embedding.words == ["a", "c", "e"]
        return embedding.vectors

    plain = load(None).tolist()
    assert plain == [[0, -2], [3, 4], [1, 0]]
    assert load("unit") == pytest.approx(np.array([[0, -1], [0.6, 0.8], [1, 0]]))
    assert 3 * load("signs") == pytest.approx(np.array([[1, -1], [1, 1], [1, 1]]))
    assert sorted(load("shuffled").tolist()) == sorted(plain)
    assert load("shuffled").tolist() != plain
    with pytest.raises(InputError, match="no word of the experiment's vocabulary has a vector"):
        load_vectors_of(path, vocabulary_of("b z"))
