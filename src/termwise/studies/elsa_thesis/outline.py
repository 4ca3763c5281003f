"""The report's section on the thesis. It reads the experiments of studies/thesis.yaml by name."""

from dataclasses import replace
from functools import partial

from termwise.reporting.linear.figures import learning_curve, weight_histogram
from termwise.reporting.section import Section
from termwise.reporting.verdicts import verdict_section
from termwise.studies.design import on_whole_experiments
from termwise.studies.elsa_thesis import (
    claims_baselines,
    claims_gain,
    claims_training,
    claims_weights,
    fair_tables,
    figures,
)
from termwise.studies.elsa_thesis.opening import opening
from termwise.studies.elsa_thesis.tables import numbered_tables

_FAIR_TABLES = (
    fair_tables.main_question,
    fair_tables.dimensions,
    fair_tables.controls,
    fair_tables.rates,
    fair_tables.steps,
    fair_tables.stochastic,
    fair_tables.schemes,
    fair_tables.word_vectors,
    fair_tables.stability,
    fair_tables.stop_words,
    fair_tables.spectrum,
    fair_tables.stages,
)


_GROUPS = (claims_gain, claims_training, claims_baselines, claims_weights)
CLAIMS = {
    claim.id: replace(claim, test=on_whole_experiments(claim.test))
    for group in _GROUPS
    for claim in group.CLAIMS
}


def thesis_sections() -> list[Section]:
    plotted = ("E1", "E2", "E3", "E12", "E20", "E6", "E15")
    verdicts = verdict_section(list(CLAIMS.values()), opening(CLAIMS), plotted)
    fair = Section(
        "Fair tests",
        {table.__name__: on_whole_experiments(table) for table in _FAIR_TABLES},
        {
            "gain_by_task": on_whole_experiments(figures.gain_by_task),
            "unstopped": figures.unstopped,
        },
        headline="main_question",
    )
    curve = partial(figures.numbered, draw=learning_curve, experiment="rates")
    histogram = partial(figures.numbered, draw=weight_histogram, experiment="words")
    original = Section(
        "The thesis's tables and figures",
        numbered_tables(),
        {
            "published": figures.against_published,
            "4.1-curve": partial(
                curve,
                number="4.1",
                task="MR",
                scheme="tfidf",
                theirs="training rises from about 75 to 82, validation 73 to 77, test 72 to 74",
            ),
            "4.2-weights": partial(
                histogram, number="4.2", task="CR", theirs="the tails reach about 3.5"
            ),
            "4.3-weights": partial(
                histogram, number="4.3", task="TREC-DESC", theirs="the tails reach about 12"
            ),
        },
        introduction="Published figures are from V. Macko, Improving LSA word weights for document "
        "classification, master's thesis, Comenius University, 2018.",
    )
    return [verdicts, fair, original]
