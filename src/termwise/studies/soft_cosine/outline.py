"""The soft cosine paper's verdicts."""

from dataclasses import replace
from functools import partial

from termwise.experiments.config.study import Study
from termwise.reporting.claims import Claim, Finding
from termwise.reporting.design import is_retrained, on_whole_experiments
from termwise.reporting.section import Section
from termwise.reporting.summary import Summary
from termwise.reporting.verdicts import verdict_section
from termwise.statistics.verdicts import NO_EVIDENCE
from termwise.studies.soft_cosine import claims_ours, claims_slides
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


def verdicts(_: Study) -> Section:
    return verdict_section(list(CLAIMS.values()), opening(CLAIMS), ("S1", "S2", "S11", "S3"))
