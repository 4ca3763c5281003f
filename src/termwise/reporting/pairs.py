"""Two methods' results side by side, from which `paired_difference` takes its samples."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from termwise.datasets.catalog import dataset_of
from termwise.experiments.config.experiments import GIVEN
from termwise.reporting.document_scores import Fit, differences_by_document, stored_predictions
from termwise.reporting.labels import declared
from termwise.reporting.linear.selection import chosen_fits
from termwise.reporting.split_sizes import split_sizes
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.difference import Difference, Sample, paired_difference
from termwise.statistics.metrics import METRICS

# Values for columns of the scores. `experiment` and `method` are required.
Selection = Mapping[str, object]
# The tasks under one name count as one in a mean.
Groups = Mapping[str, Sequence[str]]


class Pair(NamedTuple):
    """Two rows of the scores, for the same training run, task and split."""

    first: Fit
    second: Fit

    @property
    def points(self) -> float:
        """Return the first score minus the second, in points."""
        return 100 * (self.first["value"] - self.second["value"])


@dataclass(frozen=True)
class Pairs:
    """All pairs that one mean difference rests on."""

    summary: Summary
    metric: str
    groups: Groups
    pairs: Sequence[Pair]

    def difference(self) -> Difference:
        """Return the first method's mean lead over the second, in points."""
        runs = _grouped(self.pairs, "training_run").values()
        return paired_difference(*map(self._samples, runs))

    def each(self, column: str) -> dict[str, "Pairs"]:
        """Return the pairs for each value of the column. A group of tasks stays together."""
        by_value = _grouped(self.pairs, column)
        if column != "task":
            return {
                str(value).removesuffix(".0"): replace(self, pairs=pairs)
                for value, pairs in by_value.items()
            }
        return {
            name: replace(self, pairs=pairs)
            for name, tasks in self.groups.items()
            if (pairs := [pair for task in tasks for pair in by_value.get(task, ())])
        }

    def differences(self, column: str) -> dict[str, Difference]:
        """Return the difference for each value of the column."""
        return {value: pairs.difference() for value, pairs in self.each(column).items()}

    def _samples(self, pairs: Sequence[Pair]) -> list[Sample]:
        """Return a sample for each task of one training run. A group's tasks share its weight."""
        by_task = _grouped(pairs, "task")
        return [
            replace(self._sample(by_task[task]), dataset=dataset_of(name), weight=1 / len(tasks))
            for name, tasks in self.groups.items()
            for task in tasks
            if task in by_task
        ]

    def _sample(self, pairs: Sequence[Pair]) -> Sample:
        """Return the differences by split, for the pairs of one task and one training run.

        Where the splits alone give no variance, it has the differences by document too.
        """
        splits = list(_grouped(pairs, "seed").values())
        fit = pairs[0].first
        by_split = np.array([np.mean([pair.points for pair in split]) for split in splits])
        sizes = split_sizes(self.summary.whole, fit["experiment"], fit["task"])
        answers = sizes.test * len(splits[0]) if self.metric in METRICS else 0
        sample = Sample(fit["task"], by_split, sizes.test_to_train, answers=answers)
        # A slow method may have answered only a sample of the documents.
        methods = (declared(self.summary.study, side["method"]) for side in pairs[0])
        may_be_sampled = any(method.needs.sampling for method in methods)
        if np.isnan(by_split).any() or (sample.shows_spread() and not may_be_sampled):
            return sample
        with suppress(NoResults):
            by_document = [np.mean([*map(self._by_document, split)], axis=0) for split in splits]
            means = np.array([values.mean() for values in by_document])
            return replace(sample, by_split=means, by_document=by_document)
        return sample

    def _by_document(self, pair: Pair) -> np.ndarray:
        """Return the pair's difference in points on each document that both methods answered."""
        first, second = (stored_predictions(self.summary, fit) for fit in pair)
        return differences_by_document(first, second, self.metric)


def _grouped(pairs: Sequence[Pair], column: str) -> dict[object, list[Pair]]:
    """Return the pairs by their value in this column of the scores."""
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.first[column]].append(pair)
    return groups


def paired(
    summary: Summary,
    of: Selection,
    over: Selection,
    *,
    metric: str = "accuracy",
    tasks: Iterable[str] | Groups | None = None,
    mean_over: Sequence[str] = (),
    all_training_runs: bool = False,
) -> Pairs:
    """Return the test results of `of` and `over` on the splits that both have.

    Validation data chooses each setting that is left open, but for the columns in `mean_over`,
    whose values are paired. Both methods must have every one of `tasks` that the summary does not
    leave out. By default, these are the tasks that they share.
    """
    groups = tasks if isinstance(tasks, Mapping) else {task: [task] for task in tasks or ()}
    wanted_tasks = [task for members in groups.values() for task in members]
    views = summary.training_runs() if all_training_runs else [summary]
    first_fits = _fits(views, of, metric, wanted_tasks, mean_over)
    second_fits = _fits(views, over, metric, wanted_tasks, mean_over)
    pairs = [Pair(fit, second_fits[key]) for key, fit in first_fits.items() if key in second_fits]
    paired_tasks = _grouped(pairs, "task")
    if not paired_tasks or not set(wanted_tasks) <= {*paired_tasks, *summary.left_out}:
        raise NoResults(of, over)
    study_tasks = (task for _, entry in summary.study.experiments() for task in entry.tasks)
    return Pairs(summary, metric, groups or {task: [task] for task in study_tasks}, pairs)


def difference(
    summary: Summary,
    experiment: str,
    method: str,
    peer: str,
    metric: str = "accuracy",
    tasks: Iterable[str] | Groups | None = None,
) -> Difference:
    """Return one method's lead over another in the same experiment."""
    of, over = ({"experiment": experiment, "method": name} for name in (method, peer))
    return paired(summary, of, over, metric=metric, tasks=tasks).difference()


def _fits(
    views: Sequence[Summary],
    selection: Selection,
    metric: str,
    tasks: Sequence[str],
    mean_over: Sequence[str],
) -> dict[tuple, Fit]:
    """Return one side's rows of the scores, by what pairs them with the other's."""
    where = dict(selection)
    if tasks:
        where["task"] = tasks
    if isinstance(experiment := where["experiment"], str):
        where["experiment"] = views[0].study.pooled_with(experiment)
    # The order that the documents came in is stored with every method's results.
    is_given = where["method"] == GIVEN
    if is_given:
        del where["method"]
    arguments = json.dumps([["task", *mean_over], metric, where])
    fits = {}
    for view in views:
        for fit in _chosen(view.view(left_out=()), arguments):
            if fit["task"] in view.left_out:
                continue
            # As text, since a method without the column has NaN in it, which equals nothing.
            key = [str(fit[column]) for column in ("training_run", "task", *mean_over, "seed")]
            fits[tuple(key)] = fit | {"method": GIVEN} if is_given else fit
    return fits


@lru_cache(256)
def _chosen(summary: Summary, arguments: str) -> list[Fit]:
    """Return the test rows that validation data chose. `arguments` is JSON, to be a cache's key.

    Each task's choice stands alone, so it serves every view that leaves other tasks out.
    """
    by, metric, where = json.loads(arguments)
    rows = chosen_fits(summary, by, "test", metric, **where)
    return [
        dict(zip(rows.columns, values, strict=True), training_run=summary.training_run)
        for values in rows.to_numpy().tolist()
    ]
