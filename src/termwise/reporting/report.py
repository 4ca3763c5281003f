"""Draw all of a study in one process and its forks, so that the imports are paid for once."""

import multiprocessing
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from termwise.core.files import write_text
from termwise.experiments.duration import Prices, spoken
from termwise.experiments.plan import Plan
from termwise.reporting.data_section import left_out
from termwise.reporting.outputs import Written, write_claims
from termwise.reporting.page import write_page
from termwise.reporting.section import Section
from termwise.reporting.summary import Summary
from termwise.reporting.table_formats import as_text
from termwise.reporting.targets import Target, part_read, targets_of
from termwise.reporting.verification import Verification

TARGET = "TARGET"


def write_report(
    summary: Summary,
    sections: Sequence[Section],
    command: str,
    plan: Plan | None = None,
    verification: Verification | None = None,
    cores: int = 1,
) -> dict[str, Written]:
    """Write every table and figure, the verdicts and the page, and return the first two by name.

    `command` makes the file that takes the place of TARGET. The `plan` tells what that costs.
    """
    targets = targets_of(sections)
    written = _write_targets(list(targets.values()), summary, cores)
    write_claims(
        [claim for section in sections for claim in section.claims], summary, summary.folder
    )
    commands = {
        name: command.replace(TARGET, f"results/{summary.study.study}/{target.files[0]}", 1)
        for name, target in targets.items()
    }
    costs = _costs(targets, summary, plan) if plan else {}
    write_page(summary, sections, written, commands, costs, verification)
    headlines = [written[section.headline] for section in sections if section.headline]
    texts = [as_text(item.table) for item in headlines if item.table and item.has_results]
    texts += left_out(summary)
    if verification:
        texts.append(verification.in_words())
    write_text(summary.folder / "headline.txt", "\n".join(texts))
    return written


def _costs(targets: dict[str, Target], summary: Summary, plan: Plan) -> dict[str, str]:
    """Return by name how long the jobs took that each target reads."""
    prices = Prices(plan, summary.provenance["job_seconds"])
    return {
        name: spoken(sum(prices.of(part_read(plan, target.output.reads).files())))
        for name, target in targets.items()
    }


@dataclass
class _Shared:
    """What the forks inherit, as functions and caches cannot be sent to them."""

    targets: list[Target]
    summary: Summary


_shared: list[_Shared] = []


def _write_targets(targets: list[Target], summary: Summary, cores: int) -> dict[str, Written]:
    """Write the tables and figures, on several cores if allowed, and return them by name."""
    # Elsewhere, a fork is unsafe or impossible.
    if cores == 1 or sys.platform != "linux":
        return {target.name: target.write(summary, summary.folder) for target in targets}
    # The page needs the verdicts too, so this process keeps them. The slow figures start first.
    for_forks = [target for target in targets if not target.section.claims]
    for_forks.sort(key=lambda target: target.kind != "figures")
    _shared[:] = [_Shared(for_forks, summary)]
    with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as pool:
        results = pool.map(_write_shared, range(len(for_forks)))
        written = {
            target.name: target.write(summary, summary.folder)
            for target in targets
            if target.section.claims
        }
        for target, result in zip(for_forks, results, strict=True):
            written[target.name] = result
    return written


def _write_shared(index: int) -> Written:
    """Write one of the targets that this fork has inherited."""
    (shared,) = _shared
    return shared.targets[index].write(shared.summary, shared.summary.folder)
