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
    """What a reader must know before trusting a number."""
    warnings = [f"{name} is a stand-in: {how}." for name, how in summary.stand_ins().items()]
    by_task = _statistics(summary).set_index("task")
    shares = by_task["test_share_also_in_train"]
    for task, count in by_task.get("copies", pd.Series()).dropna().items():
        warnings.append(
            f"{count:,.0f} texts of {task} are copies or near-copies of others. "
            "Random splits keep each such group on one side."
        )
    if repeated := [
        f"{task} {share:.0%}" for task, share in shares.items() if share >= _WORTH_A_WARNING
    ]:
        warnings.append(
            "Duplicates across splits flatter the scores. "
            f"Test texts that also occur in training: {', '.join(repeated)}."
        )
    if count := len(_failures(summary)):
        warnings.append(f"{count} fits failed. The table of failed fits lists them.")
    return warnings + left_out(summary)


def left_out(summary: Summary) -> list[str]:
    ran, skipped = set(), []
    with suppress(NoResults):
        ran = set(summary.rows("scores")["method"])
    with suppress(NoResults):
        seeds = summary.rows("skipped").groupby(["method", "task", "reason"])["seed"].unique()
        skipped = [
            f"{method} skipped {task} (seeds {', '.join(map(str, own))}): {reason}"
            for (method, task, reason), own in seeds.items()
        ]
    optional = (e.methods for e in summary.study.comparison if e.optional)
    absent = dict.fromkeys(name for names in optional for name in names if name not in ran)
    return skipped + [
        f"{summary.label(name)} is optional, and this run left it out." for name in absent
    ]


def _statistics(summary: Summary) -> pd.DataFrame:
    try:
        return (
            summary.rows("datasets")
            .sort_values("deduplicate", kind="stable")
            .drop_duplicates("task")
        )
    except NoResults:
        return pd.DataFrame(columns=["task", *_STATISTICS])


def _datasets(summary: Summary) -> Table:
    data = _statistics(summary)[["task", *_STATISTICS]]
    cells = data.astype(object)
    for name in _STATISTICS:
        cells[name] = data[name].map("{:.1%}".format if "share" in name else "{:,.0f}".format)
    return Table("Datasets", cells.rename(columns=_STATISTICS), data=data)


def _failures(summary: Summary) -> pd.DataFrame:
    try:
        scores = summary.rows("scores", split="test", metric="accuracy")
    except NoResults:
        return pd.DataFrame()
    failed = scores[scores["status"] != "ok"]
    return failed.drop(columns=["split", "metric", "value"]).dropna(axis=1, how="all")


def _failed(summary: Summary) -> Table:
    failed = _failures(summary)
    note = "A failed fit has no score. A mean that would include one is shown as failed."
    return Table("Failed fits", failed if len(failed) else pd.DataFrame({"fits": ["none"]}), note)


def _cost(summary: Summary) -> Table:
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
