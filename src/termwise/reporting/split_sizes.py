"""How large an experiment's test parts are, and how much its splits overlap."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from termwise.reporting.linear.selection import TEST_TO_TRAIN, mean_by
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate
from termwise.statistics.proportions import over_splits


class SplitSizes(NamedTuple):
    """How many texts a split's test part has, and that number over its training part's."""

    test: float  # 0 if it is not known
    test_to_train: float | None  # None if all splits have the same test set


@lru_cache(256)
def split_sizes(summary: Summary, experiment: str, task: str) -> SplitSizes:
    """Return the sizes of the experiment's splits of this task, which its intervals need."""
    kind = summary.study.kind_of_splits(experiment, task)
    if kind == "paper":
        rows = summary.rows("predictions", experiment=experiment, task=task)
        size = len(rows["label"].iloc[0].split())
        # The paper's splits keep a dataset's own test set, and draw one for the others.
        is_fixed = rows["label"].nunique() == 1
        return SplitSizes(size, None if is_fixed else size / rows["train_size"].iloc[0])
    size = 0
    with suppress(NoResults):
        size = summary.rows("datasets", task=task, kind=kind)["test_size"].min()
    if kind == "folds":
        return SplitSizes(size, 1 / (summary.study.comparison[0].test_parts - 1))
    return SplitSizes(size, TEST_TO_TRAIN if kind == "stratified" else None)


def mean_score(summary: Summary, experiment: str, task: str, points: pd.Series) -> Estimate:
    """Return one method's mean over the splits, with an interval that counts their size too."""
    return over_splits(mean_by(points, "seed"), *split_sizes(summary, experiment, task))
