import gc

from snakemake.utils import min_version

min_version("9.27")
# Imports and parsing make many objects and little garbage.
gc.set_threshold(50_000)

from termwise.experiments.planning import plan_or_exit

# Without a study file, this reads config.yaml. Either way it validates before any job starts.
plan = plan_or_exit(config, workflow.overwrite_configfiles, not workflow.is_main_process)
OUT = f"results/{plan.config.study}"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/linear.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/knn.smk"
include: "workflow/rules/comparison.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/targets.smk"
include: "workflow/rules/report.smk"


rule all:
    """Run the study, up to its tables, figures, claims and report."""
    default_target: True
    input:
        rules.report.output.drawn,
        rules.runs.output if plan.rankings else [],


rule fetch:
    """Download the study's data. No other target then needs the network."""
    input:
        plan.downloads(),


rule slices:
    """Run the experiments alone. `--config only=CR` picks slices."""
    input:
        SLICES,


rule redraw:
    """Draw every table, figure and report from the reference results, without any data."""
    input:
        [f"results/redrawn/{name}" for name in reference_studies()],


onsuccess:
    print_outcome()
    print_outputs_asked_for()
