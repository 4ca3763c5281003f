from pathlib import Path

from termwise.core.files import write_text
from termwise.experiments.job import running
from termwise.reporting.outline import sections_of
from termwise.reporting.outputs import delete_others, write_caption
from termwise.reporting.report import write_report
from termwise.reporting.summary import Summary
from termwise.reporting.targets import state_of
from termwise.reporting.verification import verify

with running(snakemake) as job:
    plan = job.params.plan
    summary = Summary(Path(job.input.scores).parent, code_folder=plan.config.code_folder)
    sections = sections_of(plan.config)
    claims = [claim for section in sections for claim in section.claims]
    verification = verify(summary, claims, {Path(file).parent for file in job.input.reference})
    shown = verification if verification.compared else None
    written = write_report(summary, sections, job.params.command, plan, shown, job.threads)
    for caption in map(Path, job.output.captions):
        write_caption(caption, written[caption.stem])
    delete_others(summary.folder, written)
    write_text(job.output.state, state_of(plan, summary.folder))
