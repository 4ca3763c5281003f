"""A comparison's macro F1, and paired differences between its methods. All are in points."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from termwise.experiments.cells import decode_answers
from termwise.reporting.labels import in_order
from termwise.reporting.linear.selection import TEST_TO_TRAIN
from termwise.reporting.summary import NoResults, Summary, select
from termwise.statistics.by_class import f1_by_text
from termwise.statistics.intervals import Mean, over_repeats, pooled, sample_mean

# Tasks that count as one, by the mean of their scores.
Group = Sequence[str]


class F1Standings:
    """Of the experiments with few labels, or of the others. A missing result raises NoResults."""

    def __init__(self, summary: Summary, few: bool) -> None:
        own = [e for e in summary.config.get("comparison", ()) if ("per_class" in e) == few]
        names = [experiment["name"] for experiment in own]
        self._fixed = {task for e in own if e.get("own_test") for task in e["tasks"]}
        self._fixed |= {data["name"] for data in summary.config["datasets"] if "test" in data}
        self._scores = summary.scores(experiment=names, metric="macro_f1")
        self._answers = summary.rows("predictions", experiment=names)
        self.methods = in_order(set(self._scores["method"]))
        self.tasks = list(dict.fromkeys(self._scores["task"]))

    def score(self, method: str, groups: Sequence[Group]) -> float:
        """NaN if a fit failed."""
        means = [[self._by_split(method, task).mean() for task in group] for group in groups]
        return float(np.mean([np.mean(own) for own in means]))

    def gap(self, method: str, other: str, groups: Sequence[Group]) -> Mean:
        """`method` minus `other`."""
        if not groups:
            raise NoResults
        return pooled([pooled([self._gap(method, other, task) for task in own]) for own in groups])

    def answers(self, method: str, task: str) -> list[list[np.ndarray]]:
        """The truth and the method's answers, on each split."""
        rows = select(self._answers, method=method, task=task).sort_values("seed")
        return [decode_answers(*own) for own in zip(rows["label"], rows["predicted"], strict=True)]

    def _by_split(self, method: str, task: str) -> np.ndarray:
        rows = select(self._scores, method=method, task=task)
        return 100 * rows.sort_values("seed")["value"].to_numpy(float)

    def _gap(self, method: str, other: str, task: str) -> Mean:
        gaps = self._by_split(method, task) - self._by_split(other, task)
        if np.isnan(gaps).any():
            raise NoResults("a fit failed")
        if task not in self._fixed:
            return sample_mean(gaps, TEST_TO_TRAIN)
        ours, theirs = (
            select(self._answers, method=m, task=task).sort_values("seed") for m in (method, other)
        )
        cells = zip(ours["label"], ours["predicted"], theirs["predicted"], strict=True)
        return over_repeats([_by_text(*own) for own in cells])


@cache
def _by_text(label: str, first: str, second: str) -> Mean:
    truth, ours, theirs = decode_answers(label, first, second)
    return sample_mean(100 * (f1_by_text(truth, ours) - f1_by_text(truth, theirs)))
