import sys
from pathlib import Path

from termwise.experiments.frames import write_frame
from termwise.experiments.job import running
from termwise.reporting.finished import verify_finished
from termwise.reporting.targets import is_drawn

with running(snakemake) as job:
    plan = job.params.plan
    table = Path(job.log.table)
    root = table.parents[2]  # the folder that holds results/
    # Without a folder that has the whole study merged, the cached files that exist are compared.
    merged = None
    if job.input.scores:
        merged = Path(job.input.scores[0]).parent
    elif is_drawn(plan, table.parent):
        merged = table.parent
    verification = verify_finished(plan, merged, root, Path(job.params.reference))
    write_frame(table, verification.rows)

if not verification.compared:
    sys.exit(
        "error: nothing was compared, as no score of this run is in the reference. "
        "`verify` starts no experiment: first run the study, or one of its tables."
    )
print(f"{verification.in_words()}\nEach one: {table.absolute()}", flush=True)
if not verification.has_passed:
    sys.exit("error: this run does not repeat the reference run.")
