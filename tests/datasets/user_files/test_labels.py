"""What a file's labels mean: their spellings, their lists, and the layouts of labelling tools."""

import csv
import io
import json
from itertools import permutations

import pytest

from termwise.core.errors import InputError
from termwise.datasets.labels import label_key
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, classes=(), **options):
        (tmp_path / "data").write_text(content, encoding="utf-8")
        return read_labelled(tmp_path / "data", ReadOptions(**options), classes)

    return read


def as_csv(records):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for one in records for key in one)))
    writer.writeheader()
    for record in records:
        writer.writerow(
            {key: json.dumps(v) if isinstance(v, dict | list) else v for key, v in record.items()}
        )
    return text.getvalue()


def with_texts(records):
    """Return each record twice, so that no label is too rare to be one."""
    return [{"text": f"these are the words of row {n}", **one} for n, one in enumerate(records * 2)]


def column(*cells):
    return as_csv(with_texts([{"label": cell} for cell in cells]))


@pytest.mark.parametrize(
    "spellings",
    [
        ("billing", "Billing", " BILLING ", "billing."),
        ("1", "1.0", "1,0", "+1", "1.00"),
        ("not spam", "Not_Spam", "NotSpam"),
        ("Größe", "GRÖSSE", "gro\u0308ße"),
    ],
)
def test_spellings_are_one_class_under_the_commonest_name(read, spellings):
    labels = read(column(*spellings[::-1], spellings[0], "other")).documents.labels
    assert set(labels) == {spellings[0], "other"}


@pytest.mark.parametrize(
    "pair", ["007 7", "1.1 1.10", "1 1,000", "1_12 11_2", "C C#", "-1 1", "año ano", "_ __"]
)
def test_other_labels_stay_apart(pair):
    assert len(set(map(label_key, pair.split()))) == 2


def test_a_known_class_names_its_spellings(read):
    data = read(column("Billing", "1.0", "new", "new", "New"), classes=["billing", "BILLING", "1"])
    assert set(data.documents.labels) == {"billing", "1", "new"}


def test_spellings_merge_within_lists_and_padding_is_not_remarked_on(read):
    data = read(column("late, broken", "broken", "late", "late"), multi_label=True)
    assert data.documents.labels[0] == ("broken", "late") and not data.notes
    data = read(column("Late|late", "late|broken"), multi_label=True)
    assert data.documents.labels[:2] == [("late",), ("broken", "late")]


@pytest.mark.parametrize(
    "cells",
    [
        (["a"], ["a", "b"]),
        ("['a']", "['a', 'b']"),
        ("a", "a, b"),
        ("a", "a#b", "b"),
        ("a", {"choices": ["a", "b"]}),
        ([1, 0], [1, 1]),
        ("c", "a|b", "b|d", "a|d"),
    ],
)
def test_several_labels_need_the_flag(read, cells):
    with pytest.raises(InputError, match=r"line 3: .* lists several labels.*--multi-label"):
        read(column(*cells))
    assert len(read(column(*cells), multi_label=True).documents.labels[1]) == 2
    assert len(read(column(*cells), multi_label=False).sizes()) == len(cells)


@pytest.mark.parametrize(
    "cells",
    [
        ("Billing, refunds", "Bug"),
        ("Yes, surely", "Yes, maybe", "No"),
        ("C", "C#", "[deleted]"),
        ("FOOD#PRICE", "FOOD#STYLE", "WINE#PRICE", "WINE#STYLE"),
        ("[1, 0]", "[0, 1]"),
    ],
)
def test_a_sign_within_a_name_makes_no_list(read, cells):
    assert read(column(*cells)).documents.labels == [*cells] * 2


def test_lists_of_one_label_need_no_flag(read):
    assert read(column(["a"], "['b']", [])).documents.labels == ["a", "b"] * 2


def test_combinations_are_classes_if_asked_for_or_learned(read):
    content = column('["b","a"]', '["a","b"]', '["c"]')
    assert set(read(content, multi_label=False).documents.labels) == {'["a","b"]', "c"}
    assert set(read(content, classes=["b, a", "['c']"]).documents.labels) == {"b, a", "['c']"}
    with pytest.raises(InputError, match=r"line 2: .* lists several labels"):
        read(content, classes=["a", "b", "c"])


def test_fasttext_with_several_labels(read):
    content = "__label__a one\n__label__b __label__a two\n__label__a __label__b three\n"
    with pytest.raises(InputError, match="line 2: 'a, b' lists several labels"):
        read(content)
    assert read(content, multi_label=True).documents.labels == [("a",), ("a", "b"), ("a", "b")]


def test_a_row_for_each_label_of_a_text(read):
    content = "text,label,w\none two,a,2\nsix ten,b,3\none two,b,2\nten one,a,4\n"
    data = read(content, multi_label=True, weight="w")
    assert data.documents.labels == [("a", "b"), ("b",), ("a",)]
    assert (data.places, data.weights) == ([2, 3, 5], [2, 3, 4])


def test_numbered_labels_are_no_decimals(read):
    data = read(column("1,0", "1"), classes=["0", "1"], multi_label=True)
    assert data.documents.labels[0] == ("0", "1")


def test_a_stray_value_among_flags_is_named(read):
    rows = with_texts([{"a": 1, "b": 0, "c": 1}, {"a": 0, "b": 1, "c": 0}])
    rows[2]["c"] = "?"
    with pytest.raises(InputError, match=r"line 4: the label column 'c' holds '\?'"):
        read(as_csv(rows), multi_label=True)


@pytest.mark.parametrize("name", ["intents", "wishes"])
@pytest.mark.parametrize("saved", [json.dumps, as_csv])
def test_a_list_is_offered_as_the_label(read, saved, name):
    lists = permutations("abcd", 2)
    records = [
        {"text": f"some words {n}", name: list(labels), "shop": "xy"[n % 2]}
        for n, labels in enumerate(lists)
    ]
    with pytest.raises(InputError, match=f"the label could be in '{name}' .* or 'shop'"):
        read(saved(records))
    for record in records if name == "wishes" else ():
        del record["shop"]
    assert read(saved(records), multi_label=True).label_column == name


def test_spans_are_no_labels(read):
    with pytest.raises(InputError, match=r"line 2: 'label' holds .* which is no label"):
        read(column([{"start": 0, "end": 5}], []), multi_label=True)


# None stands for a text that nobody has labelled.
CHOSEN = [["billing", "bug"], ["Billing, refunds"], ["bug"], [], ["billing"], None]


def label_studio(labels):
    results = [{"from_name": "kind", "value": {"choices": labels}}] if labels else []
    done = [] if labels is None else [{"id": 5, "was_cancelled": False, "result": results}]
    return {"annotations": done, "data": {"text": "some words here"}}


def label_studio_short(labels):
    answer = {"kind": labels[0] if len(labels) == 1 else {"choices": labels}} if labels else {}
    done = {"annotation_id": None if labels is None else 5, "lead_time": len(labels or ()) % 2}
    return {"text": "some words here", **answer, **done}


def prodigy(labels):
    answer = "ignore" if labels is None else "accept"
    return {"text": "some words here", "accept": labels or [], "answer": answer}


def argilla(labels):
    responses = {} if labels is None else {"kind": [{"value": labels, "user_id": "u"}]}
    return {"fields": {"text": "some words here"}, "responses": responses}


def argilla_flat(labels):
    return {
        "text": "some words here",
        "status": "completed",
        "kind.responses": None if labels is None else [labels, ["bug"], ["bug"]],
        "kind.responses.status": None if labels is None else ["submitted", "draft", "discarded"],
    }


@pytest.mark.parametrize(
    ("layout", "saved"),
    [
        (label_studio, json.dumps),
        (label_studio_short, json.dumps),
        (label_studio_short, as_csv),
        (prodigy, json.dumps),
        (argilla, json.dumps),
        (argilla_flat, json.dumps),
    ],
)
def test_every_tool_gives_the_chosen_labels(read, layout, saved):
    data = read(saved([layout(labels) for labels in CHOSEN * 2]), multi_label=True)
    assert data.documents.labels == [tuple(labels) for labels in CHOSEN[:-1] * 2]


def test_label_studios_cells_without_its_other_columns(read):
    content = column(
        {"choices": ["billing", "bug"]}, "Billing, refunds", [{"taxonomy": [["a", "b"]]}]
    )
    assert read(content, multi_label=True).documents.labels[:3] == [
        ("billing", "bug"),
        ("Billing, refunds",),
        ("a/b",),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["no label here", "__label__a one word", "__label__b two words", "__label__a and so on"],
        ["__label__a one\tby\tone", "__label__b two words", "__label__a and so on"],
        ["1", "1 great box", "0 awful lid", "1 so good"],
        ['["a"]\tone more word', "b\ttwo more words", '["a"]\tand so on', "b\tand on again"],
    ],
)
def test_the_order_of_rows_does_not_decide_the_format(read, lines):
    results = set()
    for first in range(len(lines)):
        documents = read("\n".join(lines[first:] + lines[:first])).documents
        results.add(frozenset(zip(documents.texts, documents.labels, strict=True)))
    assert len(results) == 1 and len(results.pop()) >= 3
