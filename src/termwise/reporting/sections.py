"""Which sections a study's report has."""

from collections.abc import Mapping
from typing import Any

from termwise.beyond.section import contest_sections
from termwise.knn.section import knn_section
from termwise.linear.section import linear_section
from termwise.paper.section import paper_section
from termwise.reporting.comparison import comparison_section, shares_splits
from termwise.reporting.data_section import data_section
from termwise.reporting.section import Section
from termwise.thesis.section import thesis_sections


def sections_of(config: Mapping[str, Any]) -> list[Section]:
    sections = []
    if config["reproduces"] == "thesis":
        sections += thesis_sections()
    if config["reproduces"] == "soft-cosine":
        sections.append(paper_section(config))
    if config.get("contest"):
        sections += contest_sections(config)
    if config["reproduces"] == "nothing" and shares_splits(config):
        sections.append(comparison_section())
    if config["linear"] and config["reproduces"] != "thesis":
        sections.append(linear_section(config))
    if config["knn"]:
        sections.append(knn_section(config))
    return [*sections, data_section()]
