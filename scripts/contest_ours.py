from termwise.beyond.ours import CONTENDERS
from termwise.beyond.runner import run_from_files
from termwise.study.job import running

with running(snakemake) as job:
    contender = CONTENDERS[job.params.settings["method"]]
    run_from_files(contender, dict(job.input.items())).save(job.output[0])
