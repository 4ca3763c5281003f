"""What every report says about its data, its failures and its cost."""

from contextlib import suppress

import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Section, Table
from termwise.reporting.summary import NoResults, Summary

_STATISTICS = {
    "examples": "examples",
    "classes": "classes",
    "words": "words",
    "unique_words": "unique words",
    "majority_share": "majority share",
    "test_share_also_in_train": "test texts also in training",
}
_WORTH_A_WARNING = 0.01


def data_section(_: Study) -> Section:
    """Return the section that ends every report."""
    tables = {
        "datasets": Output(_datasets, Reads(job="splits")),
        "failed": Output(_failed, Reads()),
        "cost": Output(_cost, Reads()),
    }
    return Section("Data and cost", tables)


def warnings_of(summary: Summary) -> list[str]:
    """Return the sentences that a reader must know before trusting a number."""
    warnings = [
        f"{name} is a stand-in for data that we lack: {how}."
        for name, how in summary.stand_ins().items()
    ]
    by_task = _statistics(summary).set_index("task")
    for task, count in by_task.get("copies", pd.Series()).dropna().items():
        warnings.append(
            f"{count:,.0f} texts of {task} are copies or near-copies of others. "
            "Random splits keep each such group on one side."
        )
    shares = by_task["test_share_also_in_train"]
    repeated = [
        f"{task} {share:.0%}" for task, share in shares.items() if share >= _WORTH_A_WARNING
    ]
    if repeated:
        warnings.append(
            "Duplicates across splits flatter the scores. "
            f"Test texts that also occur in training: {', '.join(repeated)}."
        )
    if count := len(_failures(summary)):
        warnings.append(f"{count} fits failed. The table of failed fits lists them.")
    return warnings + left_out(summary)


def left_out(summary: Summary) -> list[str]:
    """Return a sentence for each task that a method skipped, and each optional method not run."""
    sentences = []
    with suppress(NoResults):
        skipped = summary.rows("skipped").groupby(["method", "task", "reason"])["seed"].unique()
        for (method, task, reason), seeds in skipped.items():
            seed_list = ", ".join(map(str, seeds))
            sentences.append(f"{method} skipped {task} (seeds {seed_list}): {reason}")
    methods_run = set()
    with suppress(NoResults):
        methods_run = set(summary.rows("scores")["method"])
    optional_methods = dict.fromkeys(
        method
        for experiment in summary.study.comparison
        if experiment.optional
        for method in experiment.methods
    )
    for method in optional_methods:
        if method not in methods_run:
            sentences.append(f"{summary.label(method)} is optional, and this run left it out.")
    return sentences


def _statistics(summary: Summary) -> pd.DataFrame:
    """Return a row of statistics for each task, from before deduplication where there is one."""
    try:
        return (
            summary.rows("datasets")
            .sort_values("deduplicate", kind="stable")
            .drop_duplicates("task")
        )
    except NoResults:
        return pd.DataFrame(columns=["task", *_STATISTICS])


def _datasets(summary: Summary) -> Table:
    """Return the table of each task's size, classes and words."""
    data = _statistics(summary)[["task", *_STATISTICS]]
    cells = data.astype(object)
    for name in _STATISTICS:
        cells[name] = data[name].map("{:.1%}".format if "share" in name else "{:,.0f}".format)
    return Table("Datasets", cells.rename(columns=_STATISTICS), data=data)


def _failures(summary: Summary) -> pd.DataFrame:
    """Return a row with the setting and the status of each fit that failed."""
    try:
        scores = summary.rows("scores", split="test", metric="accuracy")
    except NoResults:
        return pd.DataFrame()
    failed = scores[scores["status"] != "ok"]
    return failed.drop(columns=["split", "metric", "value"]).dropna(axis=1, how="all")


def _failed(summary: Summary) -> Table:
    """Return the table of failed fits."""
    failed = _failures(summary)
    note = "A failed fit has no score. A mean that would include one is shown as failed."
    return Table("Failed fits", failed if len(failed) else pd.DataFrame({"fits": ["none"]}), note)


def _cost(summary: Summary) -> Table:
    """Return the table of each rule's jobs, CPU time and memory."""
    rows = [
        {
            "rule": rule,
            "jobs": cost["jobs"],
            "CPU seconds": round(cost["cpu_seconds"]),
            "largest job, MB": cost["peak_mb"],
        }
        for rule, cost in summary.provenance["rules"].items()
    ]
    minutes = summary.provenance["cpu_seconds"] / 60
    note = f"{minutes:.1f} CPU minutes in all, with each job's start-up and without the reporting."
    return Table("Cost of the study", pd.DataFrame(rows), note)
