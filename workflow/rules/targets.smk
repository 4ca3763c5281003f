"""What the rules for tables and figures need to know of the outline and the command line."""

import json
import re
import shlex
from functools import cache

from snakemake.io import is_callable

from termwise.core.errors import InputError
from termwise.experiments.config.checks import check_sample
from termwise.experiments.config.study import Study
from termwise.experiments.duration import expected_duration
from termwise.experiments.planning import exiting_on_bad_input
from termwise.reporting.outline import sections_of
from termwise.reporting.outputs import FORMATS
from termwise.reporting.reads import Reads, reads_of, union
from termwise.reporting.report import TARGET
from termwise.reporting.targets import CLAIMS, STATE, drawing_hash, is_drawn, part_read
from termwise.reporting.targets import reads_by_file, targets_of
from termwise.reporting.verification import reference_slices

OUTLINE = sections_of(plan.config)
TARGETS = targets_of(OUTLINE)
READS = reads_by_file(OUTLINE)
# The targets that only the rule `report` makes.
WHOLE = {"all", "report", "tables", "figures", "report.html", "headline.txt"}
# The other targets that run every experiment.
EVERY_JOB = {"slices", "scores", "scores.csv", "provenance.json", "summary"}


def asked_for():
    """Return the targets on the command line, which Snakemake tells only after parsing the rules.

    A file goes by its path within the study's folder.
    """
    paths = [Path(os.path.relpath(target)).as_posix() for target in workflow.dag_settings.targets]
    return {CLAIMS if path == "claims" else path.removeprefix(f"{OUT}/") for path in paths}


def outputs_asked_for():
    """Return the files of single tables, figures and verdicts that the command line names."""
    return sorted(asked_for() & READS.keys())


def is_report_an_input():
    """Return whether a workflow that uses this one as a module needs the report for a rule."""
    our_files = (rules.all.rule.snakefile, rules.report.rule.snakefile)
    for reader in workflow.rules:
        if reader.snakefile not in our_files or reader.name in asked_for():
            paths = [str(path) for path in reader.input if not is_callable(path)]
            if any(path.endswith(f"{OUT}/report.html") for path in paths):
                return True
    return False


@cache
def is_drawn_whole():
    """Return whether `report` is to make the files asked for: it runs anyway, or is up to date."""
    if asked_for() & WHOLE or is_report_an_input():
        return True
    files = [Path(OUT, name) for name in outputs_asked_for()]
    if not files or forced_jobs() or not all(file.exists() for file in files):
        return False
    return is_drawn(plan, Path(OUT))


def any_name_of(kind):
    """Return a pattern that matches the names of the study's tables, or figures, if it has any."""
    names = [re.escape(name) for name, target in TARGETS.items() if target.kind == kind]
    return "|".join(names) or "(?!)"


def results_read(file):
    """Return the cached files from which this table, figure or list of verdicts is drawn alone."""
    if is_drawn_whole():
        # For want of an input, the rule gives way to `report`.
        return local(f"{OUT}/left-to-the-report")
    say_how_long(*outputs_asked_for() or [file])
    return part_read(plan, READS[file]).files()


def results_of_sample(_):
    """Return the cached files of the results that the study's `sample` names."""
    with exiting_on_bad_input():
        check_sample(plan.config)
        files = part_read(plan, reads_of(plan.config.sample)).files()
        if not files:
            raise InputError("the study's `sample` names none of its results: see docs/studies.md.")
    return files


def results_of_slice(wildcards):
    """Return the cached files from which a slice is gathered."""
    say_how_long()
    return plan.slice_inputs(wildcards.slice)


def at_home(path):
    """Return the path, marked to stay out of the storage if the run has one."""
    # Without a storage, `local` would only keep the file from a module's `prefix`.
    return local(path) if workflow.storage_settings.default_storage_provider else path


def caption_of(name):
    """Return the path of a table's or figure's caption for `snakemake --report`."""
    return at_home(f"{OUT}/captions/{name}.rst")


def files_for_report(target):
    """Return the target's files, of which `snakemake --report` shows the first."""
    first, *others = (f"{OUT}/{file}" for file in target.files)
    # A module's `prefix` reaches a rule's files, but not the path of a caption.
    folder = Path(rules.verify.log.table).parent.absolute()
    caption = str(folder / "captions" / f"{target.name}.rst")
    labels = {"name": target.name, "kind": target.kind.removesuffix("s")}
    return [report(first, caption, target.section.title, labels=labels), *others]


def files_of_reference(_):
    """Return the files of the reference run of this study, if there is one."""
    folders = reference_slices(REFERENCE, plan.config.study)
    return [local(str(file)) for folder in folders for file in sorted(folder.iterdir())]


def reference_studies():
    """Return the names of the studies that have a reference run."""
    studies = sorted({path.parts[-3] for path in REFERENCE.glob("*/*/provenance.json")})
    # With none, the rule that redraws says so.
    return studies or ["missing"]


@cache
def hash_of_redrawing():
    """Return the hashes of the code that draws each shipped study."""
    # Only the merged slices say which study's outline draws them, so all count.
    folders = sorted(workflow_root().glob("workflow/studies/*/"))
    return [drawing_hash("redraw_study", Study(reproduces=folder.name)) for folder in folders]


def command_of_run(target):
    """Return what the user would type to get `target` with this run's settings."""
    in_checkout = workflow_root().samefile(".")
    words = ["snakemake"] if in_checkout else ["termwise", "run"]
    words += [target, "--cores", "all"]
    if workflow.overwrite_configfiles:
        words += ["--configfile", *map(os.path.relpath, workflow.overwrite_configfiles)]
    # A mirror changes no result, and is no use to a reader.
    overrides = workflow.config_settings.config or {}
    settings = [f"{key}={json.dumps(value)}" for key, value in overrides.items() if key != "mirror"]
    if settings:
        words += ["--config", *settings]
    return shlex.join(words)


def command_of_redrawn(wildcards):
    """Return the command that a redrawn report prints for making its tables and figures anew."""
    if plan.config.reference:
        return command_of_run("redraw")
    return f"snakemake {TARGET} --cores all --configfile workflow/studies/{wildcards.name}.yaml"


@cache
def say_how_long(*files):
    """Print once what these files of the study cost, or else the whole of it."""
    reads = union(READS[file] for file in files) if files else Reads()
    cores = workflow.resource_settings.cores or 1
    if workflow.is_main_process:
        if message := expected_duration(plan, part_read(plan, reads).files(), REFERENCE, cores):
            print(message, file=sys.stderr)


def print_outputs_asked_for():
    """Print the full path of each table, figure or list of verdicts that was asked for."""
    for name in outputs_asked_for():
        print(f"Wrote {Path(OUT, name).absolute()}")
