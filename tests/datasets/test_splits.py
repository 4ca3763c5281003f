import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from termwise.core.errors import InputError
from termwise.datasets.splits import folds, make_splits, paper_split, stratified_split
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents

SETTINGS = {"task": "t", "positive": None, "kind": "stratified", "seeds": [0], "deduplicate": False}


def corpus_of(texts, labels):
    return tokenize(Documents(texts, list(labels), [False] * len(texts)), str.split)


def test_a_stratified_split_is_a_seeded_partition_with_equal_shares():
    labels = np.repeat([0, 1, 2], [200, 50, 1])
    split = stratified_split(labels, 3)
    assert sorted(np.concatenate(list(split.values()))) == list(range(251))
    assert [list(np.bincount(labels[rows])) for rows in split.values()] == [
        [160, 40, 1],
        [20, 5],
        [20, 5],
    ]
    assert list(split["test"]) == list(stratified_split(labels, 3)["test"])
    assert list(split["test"]) != list(stratified_split(labels, 4)["test"])


def test_the_papers_split_is_scikit_learns():
    train, test = train_test_split(np.arange(100), train_size=60, test_size=30, random_state=42)
    split = paper_split(np.zeros(100, bool), (60, 30), 0)
    assert [list(rows) for rows in split.values()] == [
        list(train[:48]),
        list(train[48:]),
        list(test),
    ]


def test_a_given_test_set_stays_fixed():
    for seed in range(3):
        assert list(paper_split(np.arange(50) >= 40, None, seed)["test"]) == list(range(40, 50))


def test_one_class_against_the_rest_without_duplicates():
    corpus = corpus_of([f"w{i % 30}" for i in range(60)], "abc" * 20)
    splits = make_splits(corpus, SETTINGS | {"positive": "b", "deduplicate": True})
    assert list(splits.labels[:3]) == [0, 1, 0]
    assert sorted(np.concatenate(list(splits.by_seed[0].values()))) == list(range(30))


@pytest.mark.parametrize(("labels", "message"), [("aaaa", "one class"), ("aabb", "too few")])
def test_hopeless_data_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        make_splits(corpus_of(list("wxyz"), labels), SETTINGS)


def test_folds_test_every_row_once_in_equal_shares():
    labels = np.tile([0, 0, 1], 100)
    drawn = folds(labels, np.zeros(300, bool), 10, 3)
    assert sorted(np.concatenate([split["test"] for split in drawn])) == list(range(300))
    for split in drawn:
        assert sorted(np.concatenate(list(split.values()))) == list(range(300))
        sizes = [list(np.bincount(labels[rows])) for rows in split.values()]
        assert sizes == [[160, 80], [20, 10], [20, 10]]
    again, other = (folds(labels, np.zeros(300, bool), 10, seed)[0] for seed in (3, 4))
    assert list(drawn[0]["valid"]) == list(again["valid"])
    assert list(drawn[0]["test"]) != list(other["test"])


def test_a_given_test_set_replaces_the_folds():
    labels = np.arange(70) % 2
    (split,) = folds(labels, np.arange(70) >= 50, 10, 0)
    assert list(split["test"]) == list(range(50, 70))
    assert sorted([*split["train"], *split["valid"]]) == list(range(50))
    assert list(np.bincount(labels[split["valid"]])) == [5, 5]


def test_more_folds_than_documents_are_refused():
    with pytest.raises(InputError, match="too few for 10 folds"):
        folds(np.arange(8) % 2, np.zeros(8, bool), 10, 0)
