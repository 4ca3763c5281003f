import unicodedata

import pytest

from termwise.text.words import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, NA 007!", ["i", "don't", "na", "007", "!"]),
        ("Don\u2019t pay £5?", ["don't", "pay", "£", "5", "?"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("北京ok", ["北", "京", "北京", "ok"]),
        ("ดีมาก", ["ดี", "ม", "า", "ก", "ดีม", "มา", "าก"]),
        ("한국어 글", ["한국어", "글"]),
        (unicodedata.normalize("NFD", "Café"), ["café"]),
        ("\uff21\uff22 \ufb01n İZ", ["ab", "fin", "iz"]),
        ("co\xadop a\u200bb", ["coop", "a", "b"]),
        ("ok\u2764\ufe0f", ["ok", "\u2764"]),
        (" ... ", []),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


def test_the_ascii_path_agrees_with_the_general_one():
    text = " ".join(f"a{chr(code)}b {chr(code)}" for code in range(128))
    assert words(f"{text} é") == [*words(text), "é"]
