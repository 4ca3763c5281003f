"""A contest's test results, and paired differences between its methods. All are in points."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from termwise.reporting.labels import in_order
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Mean, pooled, sample_mean

HELD_OUT, DEVELOPMENT = "held-out", "development"


def listed(config: Mapping[str, Any], key: str) -> list[str]:
    """What the contest's experiments list under `key`, each entry once."""
    return list(dict.fromkeys(item for entry in config["contest"] for item in entry[key]))


def groups_of(config: Mapping[str, Any]) -> dict[str, list[str]]:
    """The tasks that are averaged together. A study that developed on none has one group."""
    tasks, development = listed(config, "tasks"), listed(config, "development")
    groups = {
        HELD_OUT if development else "overall": [t for t in tasks if t not in development],
        DEVELOPMENT: [task for task in tasks if task in development],
    }
    return {name: members for name, members in groups.items() if members}


class Standings:
    """Asking for a method on a task that it did not run on raises NoResults."""

    def __init__(self, summary: Summary) -> None:
        self.summary, self.groups = summary, groups_of(summary.config)
        self.tasks = [task for tasks in self.groups.values() for task in tasks]
        scores = summary.scores(experiment=[entry["name"] for entry in summary.config["contest"]])
        self._points = {
            key: 100 * rows.sort_values("seed")["value"].to_numpy(float)
            for key, rows in scores.groupby(["method", "task"])
        }
        self.methods = in_order(set(scores["method"]))

    def ran(self, method: str, tasks: Sequence[str]) -> bool:
        return all((method, task) in self._points for task in tasks)

    def accuracy(self, method: str, tasks: Sequence[str]) -> float:
        """The mean over the folds, then over the tasks. NaN if a fit failed."""
        return float(np.mean([self._by_fold(method, task).mean() for task in tasks]))

    def gap(self, method: str, other: str, tasks: Sequence[str]) -> Mean:
        """`method` minus `other`, as the mean over the tasks."""
        return pooled([self._gap(method, other, task) for task in tasks])

    def _gap(self, method: str, other: str, task: str) -> Mean:
        ours, theirs = self._by_fold(method, task), self._by_fold(other, task)
        if len(ours) != len(theirs) or np.isnan(ours - theirs).any():
            return Mean(np.nan, np.nan, np.nan)
        # Two folds, or folds that agree exactly, show no spread.
        if len(ours) > 2 and np.ptp(ours - theirs) > 1e-4:
            return sample_mean(ours - theirs, test_to_train=1 / (len(ours) - 1))
        by_document = self._by_document(method, task) - self._by_document(other, task)
        return sample_mean(by_document[np.isfinite(by_document)])

    def _by_fold(self, method: str, task: str) -> np.ndarray:
        if not self.ran(method, [task]):
            raise NoResults(method, task)
        return self._points[method, task]

    def _by_document(self, method: str, task: str) -> np.ndarray:
        rows = self.summary.rows("predictions", method=method, task=task)
        marks = np.array(" ".join(rows.sort_values("seed")["predicted"]).split())
        return np.where(marks == "?", np.nan, 100.0 * (marks == "."))
