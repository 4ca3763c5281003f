"""The first screen of the classifier study's report."""

from termwise.reporting.pairs import Pairs
from termwise.reporting.section import Opening
from termwise.reporting.sentences import ABOVE, BELOW, UNCLEAR, gap_in_words, listed, side_of
from termwise.reporting.summary import Summary
from termwise.studies.classifier_benchmark.design import ENGLISH, SUGGESTED_BUDGETS
from termwise.studies.classifier_benchmark.leads import (
    over_each_best_peer,
    over_nearest_name,
    over_random_labels,
    with_all_labels,
)

_SIDES = {ABOVE: "It is ahead", BELOW: "It is behind", UNCLEAR: "There is no clear difference"}


def _gap(pairs: Pairs) -> str:
    """Return the mean difference as words between two methods, such as "1.2 points above"."""
    return gap_in_words(pairs.difference().estimate())


def _all_labels(summary: Summary) -> str:
    gap = _gap(over_each_best_peer(summary))
    return (
        f"With all labels, wordsum is on average {gap} each dataset's best peer "
        "without pretraining."
    )


def _against_encoder(summary: Summary) -> str:
    gap = _gap(with_all_labels(summary, "wordsum_vectors", "minilm", ENGLISH))
    return f"On English, with word vectors, it is {gap} a classifier on the transformer MiniLM."


def _no_labels(summary: Summary) -> str:
    pairs = over_nearest_name(summary)
    sides = {name: side_of(lead.estimate()) for name, lead in pairs.differences("task").items()}
    sentences = [f"With only class names, it is on average {_gap(pairs)} picking the nearest name."]
    for side, words in _SIDES.items():
        if datasets := [name for name in sides if sides[name] == side]:
            sentences.append(f"{words} on {listed(datasets, 'and')}.")
    return " ".join(sentences)


def _suggested(summary: Summary) -> str:
    least, *_, most = SUGGESTED_BUDGETS
    over_as_many = _gap(over_random_labels(summary, least, least))
    over_twice_as_many = _gap(over_random_labels(summary, most, 2 * most))
    return (
        f"With {least} labels, texts that termwise suggests score {over_as_many} random ones. "
        f"{most} suggested labels score {over_twice_as_many} {2 * most:,} random ones."
    )


OPENING = Opening(
    "wordsum is termwise's own classifier: it decides by a sum of scores for a text's words. "
    "We froze it, and then scored it once on six sets of requests and news. "
    "The measure is macro F1, which counts every class alike.",
    (_all_labels, _against_encoder, _no_labels, _suggested),
    {
        "Peer": "An established method. Validation data picks its settings.",
        "MiniLM": "A small pretrained transformer. MiniLM + LR adds logistic regression.",
        "Teacher": "A model that labels further texts, from which wordsum then learns.",
        "Point": "One percent of macro F1.",
    },
)
