from collections import defaultdict
from threading import get_ident

import numpy as np
import pytest

from termwise import train_cbow
from termwise.algorithms.embeddings import cbow, cbow_sampling
from termwise.algorithms.embeddings.cbow import train_embedding
from termwise.core.errors import InputError

SMALL = {"dimensions": 40, "window": 3, "negative": 5, "epochs": 5, "subsample": 0}


@pytest.fixture(scope="module")
def sentences():
    """Each sentence draws on one of four topics, of ten words each."""
    rng = np.random.default_rng(0)
    return [[f"{topic}{n}" for n in rng.integers(0, 10, 12)] for topic in "abcd" * 500]


@pytest.mark.parametrize(("threads", "part_words"), [(1, 20), (2, 20), (2, 100)])
@pytest.mark.parametrize("bits", [1, 32])
def test_nearest_words_share_the_topic(monkeypatch, sentences, bits, threads, part_words):
    monkeypatch.setattr(cbow_sampling, "_LEAST_PART_WORDS", part_words)
    vectors = train_cbow(sentences, bits=bits, threads=threads, **SMALL)
    assert vectors.vectors.shape == (40, 40)
    for word in vectors.index_to_key:
        assert vectors.most_similar(word, topn=1)[0][0][0] == word[0]
    assert (set(np.abs(vectors.vectors).flat) == {np.float32(1 / 3)}) == (bits == 1)


def test_threads_learn_every_word_once_and_share_no_centre_row(monkeypatch, sentences):
    monkeypatch.setattr(cbow_sampling, "_LEAST_PART_WORDS", 10)
    targets = defaultdict(list)
    monkeypatch.setattr(cbow, "update", lambda *step: targets[get_ident()].extend(step[-4]))
    train_cbow(sentences, threads=3, **SMALL)
    assert sum(map(len, targets.values())) == SMALL["epochs"] * sum(map(len, sentences))
    rows = sorted(np.unique(drawn).tolist() for drawn in targets.values())
    assert rows == [list(range(14)), list(range(14, 27)), list(range(27, 40))]


def test_one_thread_repeats_even_from_a_generator(sentences):
    first = train_cbow(sentences, seed=1, **SMALL).vectors
    assert np.array_equal(first, train_cbow(map(iter, sentences), seed=1, **SMALL).vectors)
    assert not np.allclose(first, train_cbow(sentences, seed=2, **SMALL).vectors, atol=0.01)


def test_one_bit_training_is_not_a_sign_taken_afterwards(sentences):
    full, one_bit = (train_cbow(sentences, bits=bits, **SMALL).vectors for bits in (32, 1))
    assert (np.sign(full) != np.sign(one_bit)).mean() > 0.05


def test_words_fall_by_count_and_rare_ones_are_dropped(tmp_path):
    tokens = np.memmap(tmp_path / "tokens", np.int32, "w+", shape=8)
    tokens[:] = [3, 1, 2, 2, 0, 2, 3, 1]
    embedding = train_embedding(tokens, [0, 3, 8], list("wxyzu"), min_count=2, **SMALL)
    assert (embedding.words, embedding.counts.tolist()) == (["y", "x", "z"], [3, 2, 2])


def test_untrained_vectors_are_the_sum_of_two_uniform_tables():
    vectors = train_cbow([[str(n)] for n in range(500)], min_count=1, epochs=1).vectors
    assert np.abs(vectors).max() <= 1
    np.testing.assert_allclose([vectors.mean(), vectors.var()], [0, 2 / 12], atol=0.005)


def test_learning_rate_falls_linearly_to_its_floor(monkeypatch):
    rates = []
    monkeypatch.setattr(cbow, "update", lambda *arguments: rates.extend(arguments[-3]))
    train_cbow([["a"] * 100] * 200, epochs=2, subsample=0)
    expected = np.maximum(0.05 * (1 - np.arange(40_000) / 40_000), 0.000005)
    np.testing.assert_allclose(rates, expected, rtol=1e-6)


def test_narrow_integers_are_taken_at_their_value(sentences):
    sizes = {"dimensions": 250, "window": 255, "negative": 255, "epochs": 1}
    narrow = train_cbow(sentences[:20], **{name: np.uint8(n) for name, n in sizes.items()})
    assert np.array_equal(narrow.vectors, train_cbow(sentences[:20], **sizes).vectors)


def test_divergence_is_an_error(sentences):
    with pytest.raises(InputError, match="diverged"):
        train_cbow(sentences, learning_rate=1e6, **SMALL)


@pytest.mark.parametrize(
    ("corpus", "settings", "message"),
    [
        ("corpus.txt", {}, "not a path"),
        (["a b c"], {}, "sentence 0 must be a list of words"),
        ([["a"], None], {}, "sentence 1 must be a list of words"),
        ([[["a"]]], {}, "sentence 0 must be a list of words"),
        ([[1, 2]], {}, "words must be strings"),
        ([], {}, "corpus's 0 tokens"),
        ([["a", "b"]], {}, "min_count=5"),
        ([], {"bits": 8}, "Valid choices: 1, 32"),
        (None, {}, "sentences must be lists of words"),
        ([], {"window": 2**63 - 1}, "window must be at most"),
        ([], {"negative": 2**40}, "negative must be at most 10,000"),
        ([], {"dimensions": 2**62}, "dimensions must be at most"),
        ([], {"learning_rate": 1e300}, "learning_rate must be"),
        ([], {"window": 0}, "window must be"),
        ([], {"dimensions": 2.5}, "dimensions must be"),
        ([], {"seed": -1}, "seed must be"),
        ([], {"subsample": -1}, "subsample must be"),
        ([], {"learning_rate": float("nan")}, "learning_rate must be"),
    ],
)
def test_bad_input(corpus, settings, message):
    with pytest.raises(InputError, match=message):
        train_cbow(corpus, **settings)


@pytest.mark.parametrize(
    ("tokens", "offsets", "message"),
    [
        ([0, 2], [0, 2], "indices into the 2 terms"),
        ([0, -1], [0, 2], "indices into the 2 terms"),
        ([0.0, 1.0], [0, 2], "integers"),
        ([0, 1], [0, 1], "offsets"),
        ([0, 1], [0, 3, 2], "offsets"),
    ],
)
def test_bad_ids(tokens, offsets, message):
    with pytest.raises(InputError, match=message):
        train_embedding(tokens, offsets, ["a", "b"])
