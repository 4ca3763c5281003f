"""Which sections a study's report has."""

from collections.abc import Mapping
from typing import Any

from termwise.reporting.comparison import comparison_section, macro_f1, shares_splits
from termwise.reporting.data_section import data_section
from termwise.reporting.linear.outline import linear_section
from termwise.reporting.neighbors.outline import knn_section
from termwise.reporting.search import search_section
from termwise.reporting.section import Section
from termwise.studies.classifier_benchmark.held_out import few_labels_section, held_out_sections
from termwise.studies.elsa_thesis.outline import thesis_sections
from termwise.studies.search_benchmark.outline import search_study_sections
from termwise.studies.soft_cosine.outline import paper_sections


def sections_of(config: Mapping[str, Any]) -> list[Section]:
    sections = []
    if config["reproduces"] == "thesis":
        sections += thesis_sections()
    if config["reproduces"] == "soft-cosine":
        sections += paper_sections(config)
    if config["reproduces"] == "search":
        return [*search_study_sections(), data_section()]
    if config.get("search"):
        sections.append(search_section(config))
    if config["reproduces"] == "classifier":
        return [*sections, *held_out_sections(), data_section()]
    if any("per_class" in experiment for experiment in config.get("comparison", ())):
        sections.append(few_labels_section())
    if any("per_class" not in e for e in config.get("comparison", ())) or (
        config["reproduces"] == "nothing" and shares_splits(config)
    ):
        sections.append(comparison_section())
    if config["linear"] and config["reproduces"] != "thesis":
        sections.append(linear_section(config))
    if config["knn"]:
        sections.append(knn_section(config, leading=config["reproduces"] != "soft-cosine"))
    # Results without this key have no F1.
    if "metric" in config and any(config.get(kind) for kind in ("linear", "knn")):
        headline = "macro_f1" if config["metric"] == "macro_f1" else None
        sections.append(Section("Macro F1", {"macro_f1": macro_f1}, headline=headline))
    return [*sections, data_section()]
