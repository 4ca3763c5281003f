"""The first screen of the classifier study's report."""

from math import isnan

from termwise.reporting.pairs import Pairs
from termwise.reporting.section import Opening
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.classifier_benchmark.design import ENGLISH, SUGGESTED_BUDGETS
from termwise.studies.classifier_benchmark.leads import (
    over_each_best_peer,
    over_nearest_name,
    over_random_labels,
    with_all_labels,
)


def _standing(pairs: Pairs) -> str:
    """Return words such as "1.2 points above", or "about level with" if the lead is not clear."""
    lead = pairs.difference().estimate()
    if isnan(lead.value):
        raise NoResults("a fit failed")
    if lead.low <= 0 <= lead.high:
        return "about level with"
    return f"{abs(lead.value):.1f} points {'above' if lead.value > 0 else 'below'}"


def _all_labels(summary: Summary) -> str:
    standing = _standing(over_each_best_peer(summary))
    return f"With all labels, wordsum is {standing} each dataset's best peer without pretraining."


def _against_encoder(summary: Summary) -> str:
    standing = _standing(with_all_labels(summary, "wordsum_vectors", "minilm", ENGLISH))
    return f"With word vectors, it is {standing} a classifier on the transformer MiniLM."


def _no_labels(summary: Summary) -> str:
    standing = _standing(over_nearest_name(summary))
    return f"With class names and no labels, it is {standing} picking the nearest name."


def _suggested(summary: Summary) -> str:
    _, budget, _ = SUGGESTED_BUDGETS
    as_many = _standing(over_random_labels(summary, budget, budget))
    twice_as_many = _standing(over_random_labels(summary, budget, 2 * budget))
    return (
        f"With {budget} labels that `suggest` picked, it is {as_many} {budget} random ones, "
        f"and {twice_as_many} {2 * budget}."
    )


OPENING = Opening(
    "wordsum is termwise's own classifier: it decides by a sum of scores for a text's words. "
    "We froze it, and then scored it once on six sets of requests and news. "
    "The measure is macro F1, which counts every class alike. Findings are means over datasets.",
    (_all_labels, _against_encoder, _no_labels, _suggested),
    {
        "Peer": "An established method. Validation data picks its settings.",
        "MiniLM": "A small pretrained transformer. MiniLM + LR adds logistic regression.",
        "Teacher": "A model that labels further texts, from which wordsum then learns.",
        "Point": "One percent of macro F1.",
    },
)
