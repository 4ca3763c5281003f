import json
import os
import shlex
import shutil
import sys
import time
from pathlib import Path

from snakemake.logging import logger

from termwise.core.job_notice import NOTICE_GIVEN
from termwise.core.progress import show_progress
from termwise.core.run_lock import mark_running
from termwise.core.workflow_files import start_python_by_name
from termwise.reporting.outputs import CAPTIONS, figure_files, table_files
from termwise.reporting.page import TARGET
from termwise.experiments.code_hash import code_hash
from termwise.experiments.duration import expected_duration
from termwise.experiments.fit_store import FOLDER as FITS
from termwise.experiments.plan import folder_state
from termwise.experiments.sizes import fits_in, megabytes
from termwise.studies.outline import sections_of

STARTED = time.time()
ENVIRONMENT = str(Path(workflow.basedir, "envs", "termwise.yaml"))
# Snakemake fills wildcards into this path.
ENVIRONMENT = ENVIRONMENT.replace("{", "{{").replace("}", "}}")
REFERENCE = Path(plan.config.reference or Path(workflow.basedir, "results", "reference"))
OUTLINE = sections_of(plan.config.portable())
KEY = r"[\w.-]+-[0-9a-f]{8}"
# On a cluster, two Snakemake processes wait around each job, and count to its memory.
SNAKEMAKE_MB = 400


wildcard_constraints:
    dataset=KEY,
    splits=KEY,
    setting=KEY,
    vectors=KEY,
    slice=r"[\w-]+",
    name=r"[\w-]+",


def settings_of(wildcard):
    """The settings behind the key that this wildcard holds."""
    return lambda wildcards: plan[wildcards[wildcard]]


def code_of(script):
    """The hash of the script's code, and of the method that this job runs."""
    return lambda wildcards: code_hash(script, plan[wildcards.setting])


def code_of_schemes(wildcards):
    """Apart from the method's, so that an edited scheme leaves the other schemes' fits stored."""
    return [code_hash("weighted", own) for own in plan[wildcards.setting]["weightings"]]


def corpus_of_splits(wildcards):
    return plan[wildcards.splits]["corpus"]


def memory(base_mb, per_input_mb=0, per_corpus_mb=0):
    """Megabytes that grow with the input, and double on each retry."""

    def request(wildcards, input, attempt):
        grown = per_input_mb * megabytes(input) + per_corpus_mb * megabytes(input.get("corpus"))
        return int(SNAKEMAKE_MB + base_mb + grown) * 2 ** (attempt - 1)

    return request


def minutes(base, per_input_mb=0, per_fit_mb=0):
    """Minutes likewise. `per_fit_mb` is for each fit and each megabyte of the corpus."""

    def request(wildcards, input, attempt):
        fits = per_fit_mb and fits_in(plan, dict(wildcards.items()))
        grown = per_input_mb * megabytes(input) + per_fit_mb * fits * megabytes(input.get("corpus"))
        return int(base + grown) * 2 ** (attempt - 1)

    return request


def keep_to_allocated_cores():
    """SLURM's job step passes `--cores all`, whatever the submission asked for."""
    if workflow.remote_exec and (cores := os.environ.get("SLURM_CPUS_PER_TASK")):
        workflow.global_resources["_cores"] = int(cores)


def reference_studies():
    studies = sorted({path.parts[-3] for path in REFERENCE.glob("*/*/provenance.json")})
    # With none, the rule that redraws says so.
    return studies or ["missing"]


def command_of_run(target):
    """What the user would type to get `target` with this run's settings."""
    in_checkout = Path(workflow.basedir).samefile(".")
    words = ["snakemake"] if in_checkout else ["termwise", "run"]
    words += [target, "--cores", "all"]
    if workflow.overwrite_configfiles:
        words += ["--configfile", *map(os.path.relpath, workflow.overwrite_configfiles)]
    # A mirror changes no result, and is no use to a reader.
    given = {k: v for k, v in (workflow.config_settings.config or {}).items() if k != "mirror"}
    if given:
        words += ["--config", *(f"{key}={json.dumps(value)}" for key, value in given.items())]
    return shlex.join(words)


def command_of_redrawn(wildcards):
    if plan.config.reference:
        return command_of_run("redraw")
    return f"snakemake {TARGET} --cores all --configfile workflow/studies/{wildcards.name}.yaml"


def drop_default_rate_limit():
    """Snakemake 9.27 enforces it with one timer per finished job, each firing every second.

    No option turns it off, and no study starts 100 jobs a second. Any other limit is kept.
    """
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def forget_fits_if_forced():
    """A forced job must fit anew, not gather what its earlier runs stored."""
    if workflow.dag_settings.forceall or workflow.dag_settings.forcerun:
        for folder in Path("results/cache").glob(f"*/{FITS}"):
            shutil.rmtree(folder)


def say_how_long():
    if workflow.is_main_process:
        cores = workflow.resource_settings.cores or 1
        if message := expected_duration(plan, REFERENCE, cores):
            print(message, file=sys.stderr)


def start_progress_bar():
    """A user who asks Snakemake for more output, or for less, gets that instead."""
    asked = workflow.output_settings
    if not (asked.verbose or asked.printshellcmds or asked.quiet):
        print("The details are in logs/ and .snakemake/log/.", file=sys.stderr)
        show_progress(logger, len(workflow.dag))


def print_outcome():
    for report in [*Path("results/redrawn").glob("*/report.html"), Path(OUT, "report.html")]:
        if report.exists() and report.stat().st_mtime >= STARTED:
            headline = report.with_name("headline.txt")
            if report.parent.parent.name == "redrawn":
                print(f"{report.parent.name}\n{'=' * len(report.parent.name)}")
            print(headline.read_text(encoding="utf-8") if headline.exists() else "")
            # In full, as `termwise compare` works in another folder than its user.
            folder = report.parent.absolute()
            print(f"Report: {folder / report.name}\nScores, tables and figures: {folder}/\n")


onstart:
    mark_running()
    forget_fits_if_forced()
    drop_default_rate_limit()
    NOTICE_GIVEN.unlink(missing_ok=True)
    start_progress_bar()


start_python_by_name()
keep_to_allocated_cores()
say_how_long()
