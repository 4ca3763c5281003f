"""The tables and figures that any study of linear methods gets."""

from collections.abc import Callable
from functools import partial

from termwise.experiments.config.experiments import Linear
from termwise.experiments.config.study import Study
from termwise.reporting.linear import figures, tables
from termwise.reporting.reads import Reads
from termwise.reporting.section import Drawn, Output, Section


def linear_section(study: Study) -> Section | None:
    """Return the section that any study with `linear` experiments gets."""
    if not study.linear:
        return None
    names = [experiment.name for experiment in study.linear]
    every_fit = Reads(experiment=names)
    wanted_tables = {"accuracy": Output(tables.accuracy, every_fit)}
    wanted_figures = {}
    if any({"lsa", "elsa"} <= set(experiment.methods) for experiment in study.linear):
        lsa_and_elsa = Reads(experiment=names, method=["lsa", "elsa"])
        wanted_tables["elsa_minus_lsa"] = Output(tables.elsa_minus_lsa, lsa_and_elsa)
    with_elsa = [experiment for experiment in study.linear if "elsa" in experiment.methods]
    if with_curves := [experiment for experiment in with_elsa if "curves" in experiment.record]:
        wanted_figures["learning_curve"] = _of_first_setting(figures.learning_curve, with_curves[0])
    if with_weights := [experiment for experiment in with_elsa if "weights" in experiment.record]:
        wanted_figures["weight_histogram"] = _of_first_setting(
            figures.weight_histogram, with_weights[0]
        )
        wanted_tables["reweighted_words"] = _of_first_setting(
            tables.reweighted_words, with_weights[0]
        )
    wanted_tables["fit_seconds"] = Output(tables.fit_seconds, every_fit)
    return Section("Linear methods", wanted_tables, wanted_figures, headline="accuracy")


def _of_first_setting(build: Callable[..., Drawn], experiment: Linear) -> Output[Drawn]:
    """Return an output on the first setting that the experiment lists, under each scheme."""
    setting: dict[str, str | float] = {
        "experiment": experiment.name,
        "method": "elsa",
        "task": experiment.tasks[0],
        "dim": experiment.dims[0],
        "learning_rate": experiment.learning_rates[0],
        "steps": experiment.steps[0],
        "C": experiment.C[0],
    }
    return Output(partial(build, **setting), Reads(**setting))
