"""The soft cosine paper's part of the report."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from termwise.reporting.section import Section
from termwise.studies.soft_cosine import (
    claims_classification,
    claims_methods,
    control_tables,
    document_figures,
    figures,
    tables,
    word_figures,
    word_tables,
)
from termwise.studies.soft_cosine.comparisons import PAPER

_INTRODUCTION = (
    "Novotný (2019) classifies documents by their nearest neighbours under the soft cosine measure "
    "(SCM) and the word mover's distance (WMD). Quantized vectors have one bit per value. "
    "Orthogonalized SCM uses a sparse word similarity matrix S. Regularized SCM does both, and "
    "plain SCM neither."
)


def paper_section(config: Mapping[str, Any]) -> Section:
    tasks = [task for one in config["knn"] if one["name"] == PAPER for task in one["tasks"]]
    own_tables = {
        "main_question": control_tables.main_question,
        "test_error": tables.test_error,
        "relative_error": tables.relative_error,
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
        "gain_over_identity": figures.gain_over_identity,
        "test_errors": figures.test_error,
        "relative_errors": figures.relative_error,
        "speeds": figures.speed,
        "scaling": figures.scaling,
        **{f"confusion_{task}": partial(document_figures.confusion, task=task) for task in tasks},
        "documents_2d": partial(document_figures.document_maps, dimensions=2),
        "documents_3d": partial(document_figures.document_maps, dimensions=3),
        "word_maps": word_figures.word_maps,
        "word_matrices": word_figures.word_matrices,
        "cosine_histogram": word_figures.cosine_histogram,
    }
    claims = (*claims_classification.CLAIMS, *claims_methods.CLAIMS)
    return Section(
        "The soft cosine paper",
        _prefixed(own_tables),
        {"published": figures.against_published, **_prefixed(own_figures)},
        sorted(claims, key=lambda claim: int(claim.id[1:])),
        headline="paper_test_error",
        introduction=_INTRODUCTION,
    )


def _prefixed(items: Mapping[str, Any]) -> dict[str, Any]:
    return {f"paper_{name}": item for name, item in items.items()}
