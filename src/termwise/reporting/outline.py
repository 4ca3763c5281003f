"""Which sections a study's report has: those that its folder names, then the usual ones."""

from collections.abc import Callable, Iterator
from functools import partial

import yaml

from termwise.core.user_code import load_object
from termwise.core.workflow_files import shipped_folder
from termwise.experiments.config.claim_files import stated_in_folder
from termwise.experiments.config.faults import parsed
from termwise.experiments.config.outline import NamedOutput, NamedSection, Outline
from termwise.experiments.config.study import Study
from termwise.reporting.beside_published import published_section
from termwise.reporting.comparison import comparison_section, macro_f1_section
from termwise.reporting.data_section import data_section
from termwise.reporting.differences import differences_section
from termwise.reporting.few_labels import few_labels_section
from termwise.reporting.linear.outline import linear_section
from termwise.reporting.neighbors.outline import knn_section
from termwise.reporting.reads import reads_of
from termwise.reporting.search import search_section
from termwise.reporting.section import Output, Plot, Section, Table
from termwise.reporting.stated_claims import claims_of, shipped_claims
from termwise.reporting.summary import Summary
from termwise.reporting.verdicts import verdict_section

# Each gives None for a study that lacks its kind of experiment.
_USUAL_SECTIONS: dict[str, Callable[[Study], Section | None]] = {
    "published": published_section,
    "search": search_section,
    "few_labels": few_labels_section,
    "comparison": comparison_section,
    "differences": differences_section,
    "linear": linear_section,
    "knn": knn_section,
    "macro_f1": macro_f1_section,
    "data": data_section,
}


def sections_of(study: Study) -> list[Section]:
    """Return the sections of the study's report, in order."""
    outline = _outline_of(study)
    sections = [_verdicts(study, outline)]
    sections += [_section(entry, study) for entry in outline.sections]
    sections += [
        make(study) for name, make in _USUAL_SECTIONS.items() if name not in outline.replaces
    ]
    return [section for section in sections if section]


def addresses_of(study: Study) -> Iterator[str]:
    """Yield the address of each function that the study's outline and claims name."""
    outline = _outline_of(study)
    if outline.opening:
        yield outline.opening
    for claim in (*stated_in_folder(study.reproduces), *study.claims):
        yield from claim.addresses()
    for section in outline.sections:
        for entries in (section.tables, section.figures):
            if isinstance(entries, str):
                yield entries
            else:
                yield from (entry.draw for entry in entries.values())


def _verdicts(study: Study, outline: Outline) -> Section | None:
    """Return the section on the reproduced study's claims and this one's, if there are any."""
    claims = [*shipped_claims(study.reproduces).values(), *claims_of(study.claims, study)]
    opening = load_object(outline.opening) if outline.opening else None
    return verdict_section(claims, opening) if claims else None


def _outline_of(study: Study) -> Outline:
    """Return the outline of the shipped study that this one reproduces, or an empty one."""
    path = shipped_folder(study.reproduces) / "outline.yaml"
    if not path.exists():
        return Outline()
    return parsed(Outline, yaml.safe_load(path.read_bytes()), str(path))


def _section(entry: NamedSection, study: Study) -> Section:
    return Section(
        entry.title,
        _outputs(entry.tables, study),
        _outputs(entry.figures, study),
        headline=entry.headline,
        introduction=entry.introduction,
    )


def _outputs(entries: dict[str, NamedOutput] | str, study: Study) -> dict[str, Output]:
    """Return the outputs that an outline lists, or those that the function at an address makes."""
    if isinstance(entries, str):
        return load_object(entries)(study)
    return {
        name: Output(partial(_build, entry), reads_of(entry.reads), entry.whole)
        for name, entry in entries.items()
    }


def _build(entry: NamedOutput, summary: Summary) -> Table | Plot:
    # Importing it only now keeps the Snakefile quick to parse.
    return load_object(entry.draw)(summary, **entry.arguments)
