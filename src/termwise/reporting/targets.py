"""A study's tables, figures and verdicts as targets: their files, and what they read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from termwise.core.files import file_sha256
from termwise.core.workflow_files import shipped_folder, workflow_root
from termwise.experiments.code_hash import code_hash, files_behind, hash_of_code
from termwise.experiments.config.study import Study
from termwise.experiments.fingerprints import short_hash
from termwise.experiments.own_code import state_of_code
from termwise.experiments.parts import StudyPart, chosen_part, merge_part
from termwise.experiments.plan import Plan
from termwise.experiments.provenance import FILE_NAME as PROVENANCE
from termwise.reporting.claim_tests import SHIPPED_CODE
from termwise.reporting.outline import addresses_of, sections_of
from termwise.reporting.outputs import FORMATS, Written, write_claims, write_figure, write_table
from termwise.reporting.reads import Reads, union
from termwise.reporting.section import Output, Section
from termwise.reporting.summary import Summary

CLAIMS = "claims.csv"
STATE = ".drawn"


@dataclass(frozen=True)
class Target:
    """A table or a figure, by its `kind`, which is the folder of its files."""

    kind: str
    name: str
    output: Output[Any]
    section: Section

    @property
    def files(self) -> list[str]:
        """Return its files' paths within the study's folder. A report shows the first."""
        return [f"{self.kind}/{self.name}.{suffix}" for suffix in FORMATS[self.kind]]

    def write(self, summary: Summary, folder: Path) -> Written:
        """Write its files under the study's `folder`."""
        write = write_table if self.kind == "tables" else write_figure
        return write(self.name, self.output, summary, folder)


def targets_of(sections: Sequence[Section]) -> dict[str, Target]:
    """Return the sections' tables and figures by name."""
    return {
        name: Target(kind, name, output, section)
        for section in sections
        for kind, outputs in (("tables", section.tables), ("figures", section.figures))
        for name, output in outputs.items()
    }


def reads_by_file(sections: Sequence[Section]) -> dict[str, Reads]:
    """Return what each file reads that can be made alone, by its path in the study's folder."""
    reads = {CLAIMS: union(claim.reads for section in sections for claim in section.claims)}
    for target in targets_of(sections).values():
        reads |= dict.fromkeys(target.files, target.output.reads)
    return reads


def part_read(plan: Plan, reads: Reads) -> StudyPart:
    """Return the part of the plan that holds what is read."""
    return chosen_part(plan, reads.includes)


def write_alone(plan: Plan, file: str, inputs: Iterable[str], folder: Path) -> Written | None:
    """Write one table or figure, or claims.csv, from just the cached files that it reads."""
    sections = sections_of(plan.config)
    part = part_read(plan, reads_by_file(sections)[file])
    with TemporaryDirectory() as merged:
        merge_part(part, plan.record(), Path(merged), list(inputs))
        summary = Summary(Path(merged), code_folder=plan.config.code_folder)
        for target in targets_of(sections).values():
            if file in target.files:
                return target.write(summary, folder)
        write_claims([claim for section in sections for claim in section.claims], summary, folder)
    return None


def drawing_hash(script: str, study: Study) -> str:
    """Return a hash of the script's code, and of all that the study's folder holds or names."""
    addresses = set(addresses_of(study))
    shipped = {name for name in addresses if name.startswith(SHIPPED_CODE)}
    files = {file for name in shipped for file in files_behind(name)}
    files |= {*shipped_folder(study.reproduces).rglob("*.*")}
    # A user's function also depends on the files that it reads.
    states = [state_of_code(name, study.code_folder) for name in sorted(addresses - shipped)]
    return code_hash(script) + hash_of_code(files) + "".join(states)


def state_of(plan: Plan, folder: Path) -> str:
    """Return a hash of all that the whole study depends on: its jobs, its settings and our code."""
    package = Path(__file__).parents[1]
    code = hash_of_code([*package.rglob("*.py"), *(workflow_root() / "scripts").glob("*.py")])
    code += drawing_hash("report", plan.config)
    # A later run that stops before its report leaves other scores in the study's folder.
    return short_hash([plan.slices, plan.record(), code, file_sha256(folder / PROVENANCE)])


def is_drawn(plan: Plan, folder: Path) -> bool:
    """Return whether `folder` holds the whole study, as it would come out now."""
    if not all((folder / name).exists() for name in (STATE, PROVENANCE)):
        return False
    return (folder / STATE).read_text("ascii") == state_of(plan, folder)
