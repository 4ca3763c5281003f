import random
from itertools import product

import pytest

from termwise.text.copies import near_copies

LONG = "the parcel came two days late and the lid of the box was badly cracked"


@pytest.mark.parametrize(
    "texts",
    [
        ("Good phone!", "good  phone"),
        ("nice http://a.org/1", "nice https://b.org/2"),
        ("RT @ann: write to a@b.org", "@bob write to c@d.org"),
        ("Ticket 7: printer jams", "ticket #81 printer jams"),
        ("login fails 2024-01-05 12:30", "login fails INC0012345", "[AB-123] login fails a7f3k9"),
        (LONG, LONG.replace("two", "three"), LONG.replace("badly ", ""), f"well {LONG} again"),
    ],
)
def test_copies(texts):
    assert near_copies(["something else", *texts]).tolist() == [0] + [1] * len(texts)


@pytest.mark.parametrize(
    "texts",
    [
        (),
        ("",),
        ("good phone", "bad phone"),
        ("I give it 1 star", "I give it 5 star"),
        ("error 1045", "error 2002"),
        ("http://a.org", "http://b.org"),
        (LONG, LONG.replace("two days late", "right on time")),
        [
            f"I bought the {a} for my {b} last week and must say that it is {c}"
            for a, b, c in product(["box", "lid", "pan"], ["son", "aunt"], ["good", "bad", "fine"])
        ],
    ],
)
def test_no_copies(texts):
    assert near_copies(texts).tolist() == list(range(len(texts)))


@pytest.mark.parametrize("form", ["@{}", "http://{}.org/1", "ann@{}.org"])
@pytest.mark.parametrize("wordings", [["it broke", "thank you", LONG], ["it broke"] * 10])
def test_an_address_that_many_texts_share_tells_texts_apart(form, wordings):
    texts = [f"{form.format(desk)} {text}" for text in wordings for desk in ("sales", "repairs")]
    assert near_copies(texts).tolist() == list(map(texts.index, texts))


@pytest.mark.parametrize(("before", "groups"), [("with error", 2), ("in ticket", 1)])
def test_so_does_a_code_unless_it_is_named_as_a_serial(before, groups):
    texts = [f"login fails {before} {code}." for code in (1045, 2002)] * 10
    assert len(set(near_copies(texts))) == groups


@pytest.mark.parametrize("vocabulary", [30, 5000])
def test_planted_copies_are_found_and_nothing_else(vocabulary):
    draw = random.Random(0)
    terms = ["".join(draw.choices("ghijklmnop", k=6)) for _ in range(vocabulary)]
    texts = [draw.choices(terms, k=draw.randint(14, 60)) for _ in range(300)]
    for words in texts[:300]:
        changed = list(words)
        for _ in range(2):
            at = draw.randrange(len(changed))
            changed[at : at + draw.randint(0, 1)] = draw.choices(terms, k=draw.randint(0, 1))
        texts.append(changed)
    assert near_copies([" ".join(words) for words in texts]).tolist() == [*range(300)] * 2
