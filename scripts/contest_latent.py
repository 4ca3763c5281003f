from termwise.experiments.contest.runner import run_from_files
from termwise.experiments.job import running
from termwise.methods.pending.contenders import CONTENDERS

with running(snakemake) as job:
    contender = CONTENDERS[job.params.settings["method"]]
    run_from_files(contender, dict(job.input.items())).save(job.output[0])
