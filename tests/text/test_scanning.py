# ruff: noqa: RUF001
"""Compiled code against the plain path, its oracle."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from termwise import TextClassifier
from termwise.methods.contract import Needs
from termwise.methods.wordsum import WORDSUM
from termwise.text import address_scanning
from termwise.text.addresses import parts_of, with_stand_ins
from termwise.text.corpus import Texts
from termwise.text.hashes import word_hash, word_hashes
from termwise.text.key_table import KeyTable
from termwise.text.pairs import numbered_pairs
from termwise.text.scanning import scanned
from termwise.text.tokenizers import OF_RAW_TEXT, OfRawText

SHARED = frozenset(map(word_hash, ["x.org", "@bob", "1234567"]))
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
    return ["".join(BITS[at] for at in places) for places in picks]


@pytest.mark.parametrize("name", OF_RAW_TEXT)
def test_the_scanner_finds_the_tokenizers_words(name):
    texts, tokenizer = random_texts(4000), replace(OF_RAW_TEXT[name], shared=SHARED)
    assert list(scanned(texts, tokenizer)) == list(map(tokenizer, texts))
    assert not len(scanned([], tokenizer))


# What folding treats by its context, beside what it looks up.
REAL = [
    *"IiİığşĂățÉéßẞŉǰﬁ…™´ʼ＠／．＜１٣½µΣσςάΐёЙи",
    *"أاً\u0653ـیک؟שָׁकि्ं़ক\u09c7\u09beกัำุ่日本のｶﾞ゛ー、。한ㅋㅠ\u1161\u11a8",
    *"😀❤\ufe0f\u200d\u20e3€©ﷺ㍿ſK\xa0\xad\u200b\u0301\u0307\u0323\u0338\x1c\x85",
    *("II", "<a href='http://x.org/b'>", "<B ", "</p", "<ſpan>", "x=1>", "&#287;", "&lt;", "&#32;"),
    *("x.org/", "ww", "w.", "123", "4567", "@bob", "://", "ftp", "a", "e", "'", ".", " ", " ", " "),
]


@pytest.mark.parametrize("name", OF_RAW_TEXT)
def test_the_scanner_finds_the_tokenizers_words_in_any_script(name):
    random, tokenizer = np.random.default_rng(1), replace(OF_RAW_TEXT[name], shared=SHARED)
    others = list(
        map(chr, [*random.integers(0x3400, size=400), *random.integers(0x20000, size=99)])
    )
    texts = []
    for _ in range(600):  # A few bits at a time meet each other often.
        bits = [*(REAL[at] for at in random.integers(len(REAL), size=4)), "a", " "]
        bits += [BITS[random.integers(len(BITS))], others[random.integers(len(others))]]
        texts += ["".join(bits[at] for at in row) for row in random.integers(8, size=(6, 5))]
    texts += [bit * 50 for bit in REAL]
    assert list(scanned(texts, tokenizer)) == list(map(tokenizer, texts))


def test_ordinary_text_of_many_languages_needs_no_python(monkeypatch):
    texts = [
        "Schöne Grüße…",
        "L’été à 5€ ❤\ufe0f",
        "أَهْلاً ١٢",
        "Привет!",
        "很好吃，快",
        "हिन्दी",
        "한국어",
    ]
    monkeypatch.delattr(OfRawText, "fold")
    words = list(scanned(texts, OF_RAW_TEXT["punctuated-2"]))
    assert words[0] == ["schöne", "grüsse", ".."] and words[2] == ["اهلا", "12"]
    assert words[4] == ["很", "好", "吃", "很好", "好吃", ",", "快"]


ADDRESS_BITS = [
    *"@@@...///-+_?#=:,()<>'\"1é \t",
    *("http://", "https://", "ftp://", "www.", "www", ".com", ".org/", ".io/", ".co", "h", "x"),
    *("bob", "shop", "x.org", "a.b.", "@bob", "bob@x.org", "/help", "123", "cafe", "Bob"),
]


def random_addresses(count, seed=0):
    random = np.random.default_rng(seed)
    picks = (random.integers(len(ADDRESS_BITS), size=random.integers(9)) for _ in range(count))
    return ["".join(ADDRESS_BITS[at] for at in places) for places in picks]


def read_addresses(text):
    """The text with stand-ins, and the hashes of its addresses' parts, by the oracle."""
    hashes = set()

    def note(address):
        names, path_words = parts_of(address)
        hashes.update(map(word_hash, names + path_words))
        return ""

    return with_stand_ins(text, note).split(), hashes


def test_compiled_code_finds_the_same_addresses_and_parts():
    texts = [text.lower() for text in random_addresses(8000)]
    compiled = address_scanning.without_addresses(texts)
    assert [(text.split(), hashes) for text, hashes in compiled] == list(map(read_addresses, texts))


@pytest.mark.parametrize("one_in", [1, 3])
def test_the_scanner_keeps_the_same_shared_parts_of_addresses(one_in):
    texts = random_addresses(8000, seed=one_in)
    parts = set().union(*(read_addresses(text.lower())[1] for text in texts))
    shared = frozenset(part for part in parts if part % one_in == 0)
    tokenizer = replace(OF_RAW_TEXT["punctuated-2"], shared=shared)
    assert list(scanned(texts, tokenizer)) == list(map(tokenizer, texts))


def test_ordinary_addresses_need_no_python(monkeypatch):
    monkeypatch.delattr(OfRawText, "fold")
    texts = ["@Bob: (https://www.X.org/a?b=1), <ann@mail.x.org> t.co/12345678 @ann's"]
    (words,) = scanned(texts, replace(OF_RAW_TEXT["folded-2"], shared=SHARED))
    assert " ".join(words) == "_user_ bob _url_ x org _email_ x org _url_ _user_ s"


def test_pairs_are_numbered_as_they_come():
    lists = [list(text) for text in random_texts(300)]
    texts = Texts.of(lists)
    pair_of, pairs = numbered_pairs(texts)
    named = [(texts.terms[first], texts.terms[second]) for first, second in pairs]
    running = [pair for words in lists for pair in pairwise(words)]
    assert named == list(dict.fromkeys(running))
    assert [named[number] for number in pair_of if number >= 0] == running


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
