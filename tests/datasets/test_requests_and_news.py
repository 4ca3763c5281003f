"""The classifier study's datasets have the sizes that their makers give."""

from collections import Counter

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("name", "training", "test", "classes"),
    [("HWU64", 8954 + 1076, 1076, 64), ("ATIS", 4478 + 500, 893, 26)],
)
def test_the_intent_sets_keep_their_test_parts(real_corpus, name, training, test, classes):
    corpus = real_corpus(name)
    assert list(np.bincount(corpus.is_test)) == [training, test]
    assert len(corpus.classes) == classes


def test_atis_names_its_classes_in_plain_words(real_corpus):
    corpus = real_corpus("ATIS")
    test_labels = Counter(corpus.subset(np.flatnonzero(corpus.is_test)).named_labels())
    assert test_labels["flight"] == 632
    assert sum(" and " in label for label in corpus.named_labels()) == 41


@pytest.mark.parametrize(
    ("domain", "shape", "with_several", "with_none"),
    [("banking", (2071, 48), 1438, 88), ("hotels", (1009, 40), 574, 274)],
)
def test_nlupp_has_any_number_of_intents(real_corpus, domain, shape, with_several, with_none):
    label_sets = real_corpus(f"NLUPP-{domain}").label_sets
    intents = label_sets.sum(axis=1)
    assert label_sets.shape == shape
    assert (np.sum(intents > 1), np.sum(intents == 0)) == (with_several, with_none)


@pytest.mark.parametrize(
    ("name", "class_sizes"),
    [
        ("PHRASEBANK", [604, 2879, 1363]),
        ("AG-NEWS", [1900] * 4),
        ("GNAD", [67, 102, 151, 54, 168, 120, 168, 141, 57]),
    ],
)
def test_the_news_have_their_class_sizes(real_corpus, name, class_sizes):
    assert list(np.bincount(real_corpus(name).labels)) == class_sizes
