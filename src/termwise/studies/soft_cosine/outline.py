"""The soft cosine paper's part of the report."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from termwise.reporting.claims import Claim, Finding
from termwise.reporting.section import Section
from termwise.reporting.summary import Summary
from termwise.reporting.verdicts import verdict_section
from termwise.statistics.verdicts import NO_EVIDENCE
from termwise.studies.design import is_retrained, on_whole_experiments
from termwise.studies.soft_cosine import (
    claims_ours,
    claims_slides,
    control_tables,
    document_figures,
    figures,
    tables,
    word_figures,
    word_tables,
)
from termwise.studies.soft_cosine.comparisons import PAPER
from termwise.studies.soft_cosine.opening import opening

# A theorem and a complexity hold for any vectors.
_FOR_ANY_VECTORS = ("S4", "S5")


def _tested(claim: Claim, summary: Summary) -> Finding:
    finding = on_whole_experiments(claim.test)(summary)
    if claim.id in _FOR_ANY_VECTORS or is_retrained(summary):
        return finding
    detail = f"The intervals lack the variance between training runs. {finding.detail}"
    return replace(finding, evidence=NO_EVIDENCE, detail=detail)


CLAIMS = {
    claim.id: replace(claim, test=partial(_tested, claim))
    for claim in (*claims_slides.CLAIMS, *claims_ours.CLAIMS)
}


def paper_sections(config: Mapping[str, Any]) -> list[Section]:
    tasks = [task for one in config["knn"] if one["name"] == PAPER for task in one["tasks"]]
    own_tables = {
        "main_question": on_whole_experiments(control_tables.main_question),
        "test_error": tables.test_error,
        "relative_error": on_whole_experiments(tables.relative_error),
        "significance": tables.significance,
        "against_wmd": control_tables.against_wmd,
        "bits": control_tables.bits,
        "speed": tables.speed,
        "best_parameters": tables.best_parameters,
        "parameter_counts": tables.parameter_counts,
        "factors": control_tables.factors,
        "purity": control_tables.purity,
        "analogies": word_tables.analogies,
        "cosines": word_tables.cosines,
        "antonyms": word_tables.antonyms,
        "cholesky": word_tables.cholesky,
        "dataset_sizes": tables.dataset_sizes,
    }
    own_figures: dict[str, Any] = {
        "gain_over_identity": on_whole_experiments(figures.gain_over_identity),
        "test_errors": figures.test_error,
        "relative_errors": on_whole_experiments(figures.relative_error),
        "speeds": figures.speed,
        "scaling": figures.scaling,
        **{f"confusion_{task}": partial(document_figures.confusion, task=task) for task in tasks},
        "documents_2d": partial(document_figures.document_maps, dimensions=2),
        "documents_3d": partial(document_figures.document_maps, dimensions=3),
        "word_maps": word_figures.word_maps,
        "word_matrices": word_figures.word_matrices,
        "cosine_histogram": word_figures.cosine_histogram,
    }
    evidence = Section(
        "The slides' tables and figures, and the controls",
        _prefixed(own_tables),
        {"published": figures.against_published, **_prefixed(own_figures)},
        headline="paper_test_error",
        introduction="Published figures are from the slides and their authors' stored results.",
    )
    plotted = ("S1", "S2", "S11", "S3")
    return [verdict_section(list(CLAIMS.values()), opening(CLAIMS), plotted), evidence]


def _prefixed(items: Mapping[str, Any]) -> dict[str, Any]:
    return {f"paper_{name}": item for name, item in items.items()}
