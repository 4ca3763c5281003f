# ruff: noqa: RUF001
"""Compiled code against the plain path, its oracle."""

from dataclasses import replace

import numpy as np
import pytest

from termwise import TextClassifier
from termwise.methods.contract import Needs
from termwise.methods.wordsum import WORDSUM
from termwise.text.hashes import word_hash, word_hashes
from termwise.text.key_table import KeyTable
from termwise.text.scanning import scanned
from termwise.text.tokenizers import OF_RAW_TEXT

BITS = [
    *"aZ9_'`!?$.,-\"#()/@&<>:; \n\t\0\\{",
    *("the", "The", "don't", "''", "...", "www.", "http://x.org/a", "a@b.de", "<br>", "&amp;"),
    *("1234567", "deadbeef1234", "É", "ß", "İ", "’", "“", "—", "。", "日本", "ไทย", "😀", "\ud800"),
    *("\u200b", "\u0301", "؟", "x" * 40, "é" * 40),
]


def random_texts(count, seed=0):
    random = np.random.default_rng(seed)
    kinds = (len(BITS), 15, 33)  # all, those that need no folding, and ASCII
    picks = (random.integers(kinds[n % 3], size=random.integers(12)) for n in range(count))
    return ["".join(BITS[at] for at in own) for own in picks]


@pytest.mark.parametrize("name", OF_RAW_TEXT)
def test_the_scanner_finds_the_tokenizers_words(name):
    texts, tokenizer = random_texts(4000), replace(OF_RAW_TEXT[name], shared={word_hash("x.org")})
    assert list(scanned(texts, tokenizer)) == list(map(tokenizer, texts))
    assert not len(scanned([], tokenizer))


def test_hashes_are_fnv_1a_for_few_words_and_for_many():
    assert word_hashes(["", "a", "foobar"]).tolist() == [
        0xCBF29CE484222325,
        0xAF63DC4C8601EC8C,
        0x85944171F73967E8,
    ]
    words = random_texts(500)
    assert word_hashes(words).tolist() == [word_hashes([word])[0] for word in words]


def test_punctuation():
    words = OF_RAW_TEXT["punctuated"]
    assert words("Well... 'no' :-)") == ["well", "..", "no", ":", "-", ")"]
    assert words("“a” — b…") == words('"a" - b....')


def test_keys_are_numbered_as_they_come():
    keys = np.random.default_rng(0).integers(50_000, size=200_000).astype(np.uint64) << 32
    table = KeyTable()
    numbers = np.append(table.number(keys[:10]), table.number(keys[10:]))
    assert table.keys().tolist() == list(dict.fromkeys(keys.tolist()))
    np.testing.assert_array_equal(table.keys()[numbers], keys)


@pytest.mark.parametrize("method", ["wordsum", WORDSUM.but(needs=Needs())])
@pytest.mark.parametrize("classes", [2, 6])
def test_compiled_prediction_is_the_plain_one(method, classes):
    train, new = random_texts(300), [*random_texts(1500, seed=1), "!" * 5000]
    labels = [len(text) % classes for text in train]
    model = TextClassifier(method, test=False).fit(train, labels).model_
    plain = model._decide(new, explain=True, top=classes)
    model._until_compiled = 0
    compiled = model._decide(new, explain=False, top=classes)
    assert model._compiled and (compiled.labels, compiled.known) == (plain.labels, plain.known)
    np.testing.assert_allclose(compiled.probabilities, plain.probabilities, atol=1e-12)
