"""Choose settings on validation data, and pair methods split by split."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from termwise.reporting.summary import Summary
from termwise.statistics.intervals import Estimate, Mean, sample_mean
from termwise.statistics.proportions import over_splits

# Stratified splits are 80/10/10.
TEST_TO_TRAIN = 1 / 8
_NOT_SETTINGS = ("split", "metric", "value", "status")


def chosen(
    summary: Summary,
    by: Sequence[str] = ("task", "scheme"),
    split: str = "test",
    metric: str = "accuracy",
    **where: Any,
) -> pd.Series:
    """Scores in points, indexed by `by` and seed.

    Where several settings share an index, validation scores pick one; the first wins ties.
    A failed fit is picked only if all failed, and then gives NaN.
    """
    keys = [*by, "seed"]
    scores = summary.scores(split=split, metric=metric, **where)
    settings = [name for name in scores if name not in _NOT_SETTINGS]
    # A method that was tested just once may have no validation score.
    tried = summary.scores(split=["valid", "test"], metric=summary.metric, **where)
    tried = tried.assign(value=tried["value"].where(tried["split"] == "valid"))
    best = tried.sort_values("value", ascending=False, kind="stable").drop_duplicates(keys)
    best = best.sort_index()[settings].merge(scores.drop_duplicates(settings), on=settings)
    return 100 * best.set_index(keys)["value"]


def pooled(values: pd.Series) -> Mean:
    """The mean over all else within each seed, then over the seeds."""
    return sample_mean(mean_by(values, "seed"), TEST_TO_TRAIN)


def over_test_parts(
    summary: Summary, task: Any, points: pd.Series, comparisons: int = 1, difference: bool = False
) -> Estimate:
    """`pooled` for one task, with an interval that also counts the size of its test part."""
    size = summary.rows("datasets", task=task, kind=["stratified", "own test"])["test_size"].min()
    return over_splits(mean_by(points, "seed"), size, TEST_TO_TRAIN, comparisons, difference)


def pooled_by(values: pd.Series, level: str) -> dict[Any, Mean]:
    """`pooled` for each value of an index level."""
    return {name: pooled(group) for name, group in values.groupby(level, sort=False)}


def means(values: pd.Series) -> pd.Series:
    """The mean over the seeds."""
    return mean_by(values, *(name for name in values.index.names if name != "seed"))


def mean_by(values: pd.Series, *levels: str) -> pd.Series:
    """NaN where any fit failed, which pandas would skip."""
    groups = values.groupby(list(levels), sort=False, dropna=False)
    return groups.mean().where(groups.count() == groups.size())
