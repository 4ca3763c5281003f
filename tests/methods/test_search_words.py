"""A search finds what people type, and shows where."""

import numpy as np
import pytest

from termwise import SearchIndex, load_index
from termwise.core.errors import InputError
from termwise.text.passages import passages

FILLER = "The committee met on a rainy day and talked about the annual budget. "


def found(texts, query, language="english", **options):
    index = SearchIndex.build(texts, language=language)
    return [hit.row for hit in index.hits(query, **options)]


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("wifi", "Wi-Fi", "english"),
        ("XK200", "XK-200", "english"),
        ("cafe", "café", "english"),
        ("cafe", "café", "french"),
        ("abonnement", "l'abonnement", "english"),
        ("abonnement", "l\u2019abonnement", "french"),
        ("getUserName", "get_user_name", "english"),
        ("user name", "getUserName", "english"),
        ("retry", "max_retry", "english"),
    ],
)
def test_two_spellings_find_each_other_and_the_exact_one_comes_first(one, other, language):
    texts = [f"printer guide: {word}, page nine" for word in (one, other, "toner")]
    assert found(texts, one, language) == [0, 1]
    assert found(texts, other, language) == [1, 0]


def test_signs_and_capitals_make_names():
    texts = ["C is small", "C++ is large", "C# too", "who knows", "WHO report", "The Who on tour"]
    assert [found(texts, name) for name in ("C", "c++", "C#", "WHO")] == [[0], [1], [2], [4]]
    assert found(texts, "who")[0] == 4 and found(texts, "the who") == [5]
    assert SearchIndex.build(texts).unknown_words("the") == []
    assert found(texts, "WHO IS ON TOUR NOW") == [5]


def test_a_typo_matches_softly_and_says_so():
    index = SearchIndex.build(["reset your password", "two invoices", "a cast of actors"])
    (hit,) = index.hits("pasword")
    assert hit.matches[0][:2] == ("pasword", "password")
    assert hit.score < index.hits("password")[0].score
    typos = {"pasword": "password", "invocie": "invoices"}
    assert index.typos("pasword invocie cost reset") == typos
    assert index.unknown_words("pasword cost") == ["cost"]


@pytest.mark.parametrize("method", ["soft_bm25", "bm25_stems"])
def test_phrases_and_minus_signs_filter_unless_the_query_is_plain(method):
    texts = [
        "Reset the\npassword",
        "password, reset the",
        "reset the passwords of admins",
        "东京的天气",
    ]
    index = SearchIndex.build(texts, method=method, language="english")

    def rows(query, **options):
        batch = index.search(["reset", query], 4, **options)[1][1]
        assert batch[batch >= 0].tolist() == [h.row for h in index.hits(query, **options)]
        return sorted(batch[batch >= 0])

    assert rows('"reset the password"') == rows("\u201cReset the password\u201d") == [0]
    assert rows("reset -admin") == [0, 1] and rows('reset -"the password"') == [1, 2]
    assert rows('"reset the password" -admin', plain=True) == [0, 1, 2]
    assert rows('5" reset --admin -7') == [0, 1, 2] and rows('"京的天"') == [3]
    assert index.hits("-admin") == index.hits('"the admins reset"') == []


def test_where_filters_before_the_top_k_is_taken():
    columns = {"desk": ["a"] * 200 + ["b", "c"], "year": [2020] * 201 + [2021]}
    index = SearchIndex.build(["cat"] * 200 + ["cat and dog"] * 2, columns=columns)
    assert index.search(["cat"], 2, {"desk": "b"})[1].tolist() == [[200, -1]]
    assert [hit.id for hit in index.hits("cat", 5, {"desk": ["b", "c"], "year": 2021})] == ["202"]
    assert index.hits("cat", where={"desk": "z"}) == []
    with pytest.raises(InputError, match="Did you mean 'desk'"):
        index.search(["cat"], where={"deks": "a"})


def test_the_language_is_found_unless_it_is_given():
    texts = ["Die Häuser in dieser Straße sind alt.", "Der Hund bellt im Garten."]
    assert SearchIndex.build(texts).language == "german"
    assert found(texts, "Haus", None) == [0] and found(texts, "Haus", "english") == []
    assert SearchIndex.build(["cats", "XK-200"]).language == "english"


@pytest.mark.parametrize("text", ["", FILLER * 40, "x" * 2500, "字。" * 900, "word " * 201])
def test_passages_add_up_to_the_text(text):
    parts = passages(text)
    assert "".join(parts) == text and max(map(len, parts)) <= 1300
    assert FILLER not in text or all(part.endswith(". ") for part in parts)


@pytest.mark.parametrize("method", ["soft_bm25", "bm25_stems"])
def test_a_hit_marks_its_matches_in_its_best_passage(method):
    text = f"{FILLER * 30}Restart the routers first. {FILLER * 30}"
    (hit,) = SearchIndex.build([text, "x"], method=method, titles=["Net", ""]).hits(
        "router restart"
    )
    assert [hit.passage[start:end] for start, end in hit.marks] == ["Restart", "routers"]
    assert hit.title == "Net" and len(hit.passage) < len(text) / 3


def test_words_in_one_passage_count_for_more_than_words_far_apart(tmp_path):
    apart, together = f"Router. {FILLER * 60}Restart.", f"{FILLER * 60}Router. Restart."
    SearchIndex.build([apart, together, "a router"]).save(tmp_path / "index")
    hits = load_index(tmp_path / "index").hits("restart router")
    assert [hit.row for hit in hits if hit.row < 2] == [1, 0]
    sums = [sum(match.score for match in hit.matches) for hit in hits]
    np.testing.assert_allclose(sums, [hit.score for hit in hits], rtol=1e-5)
