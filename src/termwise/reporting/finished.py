"""Verify whatever of a study has already run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from termwise.core.errors import InputError
from termwise.experiments.parts import finished_part, merge_part
from termwise.experiments.plan import Plan
from termwise.reporting.outline import sections_of
from termwise.reporting.summary import Summary
from termwise.reporting.targets import part_read
from termwise.reporting.verification import Verification, reference_slices, verify


def verify_finished(plan: Plan, whole: Path | None, root: Path, reference: Path) -> Verification:
    """Return how the finished results compare with the `reference` run's.

    They are the study in the folder `whole` or, without one, what the cache under `root` holds.
    """
    study, code_folder = plan.config.study, plan.config.code_folder
    slices = reference_slices(reference, study)
    if not slices:
        raise InputError(
            f"{reference}: holds no run of the study {study}, so nothing was compared. Name a "
            f"folder with {study}/SLICE/ or {study}/slices/ in it: --config reference=FOLDER"
        )
    claims = [claim for section in sections_of(plan.config) for claim in section.claims]
    if whole:
        return verify(Summary(whole, code_folder=code_folder), claims, slices)
    part = finished_part(plan, root)
    finished = set(part.files())
    claims = [claim for claim in claims if finished >= set(part_read(plan, claim.reads).files())]
    with TemporaryDirectory() as merged:
        merge_part(
            part, plan.record(), Path(merged), [(root / file).as_posix() for file in finished]
        )
        return verify(Summary(Path(merged), code_folder=code_folder), claims, slices)
