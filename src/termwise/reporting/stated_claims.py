"""The claims of a study file, or of a shipped study, ready to be judged."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from math import nan

from termwise.datasets.catalog import dataset_of
from termwise.experiments.config.claim_checks import completed
from termwise.experiments.config.claim_files import stated_in_folder
from termwise.experiments.config.claims import StatedClaim
from termwise.experiments.config.experiments import GIVEN
from termwise.experiments.config.study import Study
from termwise.reporting.claim_tests import finding_of
from termwise.reporting.claim_wording import quantity_of, rule_of, shown_part
from termwise.reporting.claims import OURS, REMARK, Claim, Finding
from termwise.reporting.design import shipped_study, whole_experiments
from termwise.reporting.reads import Reads, reads_of, union
from termwise.reporting.summary import Summary


@cache
def shipped_claims(name: str) -> dict[str, Claim]:
    """Return a shipped study's claims by id. An experiment that ran in part decides none."""
    stated = stated_in_folder(name)
    claims = claims_of(stated, shipped_study(name)) if stated else []
    return {
        claim.id: replace(claim, test=partial(_on_whole_experiments, claim)) for claim in claims
    }


def _on_whole_experiments(claim: Claim, summary: Summary) -> Finding:
    return claim.test(whole_experiments(summary, claim.reads))


def claims_of(stated: Sequence[StatedClaim], study: Study) -> list[Claim]:
    """Return the claims, with what they leave unsaid taken from the study."""
    return [
        Claim(
            id=claim.id,
            kind=claim.kind,
            source=claim.source or (OURS if claim.kind == OURS else ""),
            claim=claim.text,
            quantity=quantity_of(claim, study),
            published=nan if claim.published is None else claim.published,
            rule=rule_of(claim, study),
            evidence=tuple(claim.evidence),
            test=partial(finding_of, claim),
            reads=_reads(claim, study),
            pools=_pools(claim, study),
            unit=claim.unit,
            digits=claim.digits,
            null=shown_part(claim).threshold,
            is_ratio=claim.is_ratio,
            plotted=claim.kind != REMARK if claim.plotted is None else claim.plotted,
            can_fail=claim.can_fail,
        )
        for claim in stated
    ]


def _reads(claim: StatedClaim, study: Study) -> Reads:
    """Return the results that the claim needs: all, if it names a function but no `reads`."""
    if claim.addresses() and not claim.reads:
        return Reads()
    choices = [reads_of(claim.reads)]
    for leaf in (completed(leaf, study) for leaf in claim.differences()):
        tasks = [task for members in (leaf.tasks or {}).values() for task in members]
        choices += [
            Reads(
                experiment=study.pooled_with(str(side["experiment"])),
                method=str(side["method"]),
                task=tasks,
            )
            for side in leaf.sides
            if side["method"] != GIVEN
        ]
    return union(choices)


def _pools(claim: StatedClaim, study: Study) -> dict[str, list[str]]:
    """Return the datasets that the claim's figure is a mean over, each with its tasks."""
    shown = shown_part(claim)
    leaves = [claim] if claim.test else [completed(leaf, study) for leaf in shown.leaves()]
    pools: dict[str, list[str]] = {}
    for leaf in (leaf for leaf in leaves if "task" not in (leaf.for_every, leaf.for_any)):
        for name, members in (leaf.tasks or {}).items():
            tasks = pools.setdefault(dataset_of(name), [])
            tasks += [task for task in members if task not in tasks]
    return pools if len(pools) > 1 else {}
