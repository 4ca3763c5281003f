"""The tables and figures that any kNN study gets."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from termwise.reporting.neighbors import figures, tables
from termwise.reporting.section import Section


def knn_section(config: Mapping[str, Any], leading: bool) -> Section:
    """Unless it is `leading`, another section has the figure and the headline."""
    experiments = config["knn"]
    names = [experiment["name"] for experiment in experiments]
    own_tables = {"knn_error": partial(tables.test_error, experiments=names)}
    if controlled := [e["name"] for e in experiments if {"identity"} < set(e["methods"])]:
        own_tables["knn_gain"] = partial(tables.against_identity, experiments=controlled)
    own_tables["knn_settings"] = partial(tables.chosen_settings, experiments=names)
    if not leading:
        return Section("Every nearest neighbour experiment", own_tables)
    own_figures = {"knn_error_intervals": partial(figures.test_error, experiment=names[0])}
    return Section("Nearest neighbours", own_tables, own_figures, headline="knn_error")
