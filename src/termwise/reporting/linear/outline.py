"""The tables and figures that any study of linear methods gets."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from termwise.reporting.linear import figures, tables
from termwise.reporting.section import Section


def linear_section(config: Mapping[str, Any]) -> Section:
    own_tables: dict[str, Any] = {"accuracy": tables.accuracy}
    own_figures: dict[str, Any] = {}
    experiments = config["linear"]
    if any({"lsa", "elsa"} <= set(experiment["methods"]) for experiment in experiments):
        own_tables["elsa_minus_lsa"] = tables.elsa_minus_lsa
    with_elsa = [experiment for experiment in experiments if "elsa" in experiment["methods"]]
    if curves := next((e for e in with_elsa if "curves" in e["record"]), None):
        own_figures["learning_curve"] = partial(figures.learning_curve, **_first(curves))
    if weights := next((e for e in with_elsa if "weights" in e["record"]), None):
        own_figures["weight_histogram"] = partial(figures.weight_histogram, **_first(weights))
        own_tables["reweighted_words"] = partial(tables.reweighted_words, **_first(weights))
    own_tables["fit_seconds"] = tables.fit_seconds
    return Section("Linear methods", own_tables, own_figures, headline="accuracy")


def _first(experiment: Mapping[str, Any]) -> dict[str, Any]:
    """The setting that a figure shows: the first that the experiment lists, for each scheme."""
    return {
        "experiment": experiment["name"],
        "method": "elsa",
        "task": experiment["tasks"][0],
        "dim": experiment["dims"][0],
        "learning_rate": experiment["learning_rates"][0],
        "steps": experiment["steps"][0],
        "C": experiment["C"][0],
    }
