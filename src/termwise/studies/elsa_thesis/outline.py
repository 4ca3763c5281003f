"""The thesis's verdicts. They read the experiments of studies/thesis.yaml by name."""

from dataclasses import replace

from termwise.experiments.config.study import Study
from termwise.reporting.design import on_whole_experiments
from termwise.reporting.section import Section
from termwise.reporting.verdicts import verdict_section
from termwise.studies.elsa_thesis import (
    claims_baselines,
    claims_gain,
    claims_training,
    claims_weights,
)
from termwise.studies.elsa_thesis.opening import opening

_GROUPS = (claims_gain, claims_training, claims_baselines, claims_weights)
CLAIMS = {
    claim.id: replace(claim, test=on_whole_experiments(claim.test))
    for group in _GROUPS
    for claim in group.CLAIMS
}


def verdicts(_: Study) -> Section:
    plotted = ("E1", "E2", "E3", "E12", "E20", "E6", "E15")
    return verdict_section(list(CLAIMS.values()), opening(CLAIMS), plotted)
