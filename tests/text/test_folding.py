# ruff: noqa: RUF001
from dataclasses import replace

import pytest

from termwise.text.folding import folded_word
from termwise.text.hashes import word_hashes
from termwise.text.tokenizers import NEWEST, TOKENIZERS
from termwise.text.words import words

folded = TOKENIZERS[NEWEST]


@pytest.mark.parametrize(
    "spellings",
    [
        ("didn't", "didn&#39;t", "DIDN&amp;#x27;T", "didn&rsquo;t", "didn`t", "didn\u2018t"),
        ("a b", "a &lt;#&gt; b", "a<br />b", '<a href="x">a</a>&nbsp;b'),
        ("süß", "SÜSS", "SÜẞ", "s&uuml;&szlig;"),
        ("καλός", "ΚΑΛΟΣ", "Καλος"),
        ("ışık kırmızı iyi", "IŞIK KIRMIZI İYİ", "Işık kırmızı İyi"),
        ("kırmızı", "KIRMIZI", "Kırmızı"),
        ("ılık su", "Ilık su", "ILIK SU"),
        ("și țară", "ŞI ŢARĂ"),
        ("ещё замок", "ЕЩЕ за\u0301мок"),
        ("كتاب احمد", "كِتَابٌ أحمد", "کتـــاب احمد"),
        ("שלום", "שָׁלוֹם"),
        ("cœur 12", "COEUR ١٢", "c\u0336o\u0336e\u0336u\u0336r\u0336™ １２"),
        ("see _url_ !", "see https://a.org/x?b=1&amp;c=2!", "see www.a.de !", "see bit.ly/3x!"),
        ("_user_ _email_ _number_", "@some_one a.b+c@d.co.uk 07712345678"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_spellings_of_one_word_agree(spellings):
    first, *others = map(folded, spellings)
    assert first
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    "apart",
    [
        "año ano",
        "schön schon",
        "ma má mà mã",
        "мой мои",
        "ѓ г",
        "على علي",
        "कल काल",
        "ข้าว ขาว",
        "か が",
        "we're were",
        "404 500",
    ],
)
def test_different_words_stay_apart(apart):
    tokens = [tuple(folded(word)) for word in apart.split()]
    assert len(set(tokens)) == len(tokens)


@pytest.mark.parametrize(
    "text",
    ["this&nothing; AT&T", "a<b and c>d", "and/or 3.5/5 awww.so", "I met Erdoğan. It rained"],
)
def test_what_only_looks_like_markup_stays(text):
    assert folded(text) == words(text)


def test_an_address_ends_where_another_script_starts():
    assert folded("http://a.cn/x很好") == ["_url_", "很", "好", "很好"]


def test_the_released_tokenizers_stay():
    text = "KIRMIZI kırmızı, @ann"
    assert TOKENIZERS["folded"](text) == ["kırmızı", "kırmızı", "_user_"]
    assert TOKENIZERS["punctuated"]("KIRMIZI, @ann") == ["kirmizi", ",", "_user_"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@Desk @ann", "_user_ desk _user_"),
        ("https://www.shop.org/a?refund", "_url_ shop org"),
        ("http://u81.shop.org/refund/ann", "_url_ shop org refund"),
        ("ann@mail.shop.org help@shop.org", "_email_ shop org _email_ help shop org"),
        ('<a class=x HREF="http://shop.org">go</a>', "_url_ shop org go"),
        ("http://bit.ly/3x http://bit.ly/4x", "_url_ bit ly 3x _url_"),
        ("08001234567 07700900123", "_number_ 08001234567 _number_"),
    ],
)
def test_only_the_shared_parts_of_an_address_stay(text, expected):
    shared = word_hashes(
        ["@desk", "shop.org", "refund", "bit.ly/3x", "help@shop.org", "08001234567"]
    )
    assert replace(folded, shared=frozenset(shared.tolist()))(text) == expected.split()


def test_words_of_a_vector_file():
    entries = ["Straße", "很好", "didn’t", "great.", "'s", "new york", "http://a.org", ""]
    assert list(map(folded_word, entries)) == ["strasse", "很好", "didn't", *[None] * 5]
