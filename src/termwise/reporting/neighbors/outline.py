"""The tables and figures that any kNN study gets."""

from functools import partial

from termwise.experiments.config.experiments import Knn
from termwise.experiments.config.study import Study
from termwise.reporting.neighbors import figures, tables
from termwise.reporting.reads import Reads, union
from termwise.reporting.section import Output, Section, Table


def knn_section(study: Study) -> Section | None:
    """Return the section that any study with `knn` experiments gets."""
    if not study.knn:
        return None
    first = study.knn[0]
    figure = Output(partial(figures.test_error, experiment=first.name), _first_run([first]))
    return Section(
        "Nearest neighbours",
        knn_tables(study),
        {"knn_error_intervals": figure},
        headline="knn_error",
    )


def knn_tables(study: Study) -> dict[str, Output[Table]]:
    """Return the tables that cover every kNN experiment."""
    controlled = [experiment for experiment in study.knn if {"identity"} < set(experiment.methods)]
    wanted = {
        "knn_error": (tables.test_error, study.knn),
        "knn_gain": (tables.against_identity, controlled),
        "knn_settings": (tables.chosen_settings, study.knn),
    }
    return {
        name: Output(partial(build, experiments=[knn.name for knn in shown]), _first_run(shown))
        for name, (build, shown) in wanted.items()
        if shown
    }


def _first_run(experiments: list[Knn]) -> Reads:
    """Return what reads the experiments' results on the first training of the word vectors."""
    return union(
        Reads(experiment=experiment.name, method=experiment.methods, training_run=0)
        for experiment in experiments
    )
