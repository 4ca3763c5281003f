"""Choose settings on validation data, and pair methods split by split."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from termwise.reporting.summary import Summary
from termwise.statistics.intervals import Estimate, resampled_mean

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

    Where several settings share an index, validation accuracy picks one; the first wins ties.
    A failed fit is picked only if all failed, and then gives NaN.
    """
    valid = summary.scores(split="valid", **where)
    keys = [*by, "seed"]
    ranked = valid.sort_values("value", ascending=False, kind="stable")
    best = ranked.drop_duplicates(keys).sort_index().drop(columns=list(_NOT_SETTINGS))
    scores = summary.scores(split=split, metric=metric, **where).drop_duplicates(list(best))
    return 100 * best.merge(scores, on=list(best)).set_index(keys)["value"]


def pooled(values: pd.Series, comparisons: int = 1) -> Estimate:
    """The mean over all else within each seed, then over the seeds, with its interval."""
    by_seed = mean_by(values, "seed")
    return resampled_mean(by_seed, TEST_TO_TRAIN, comparisons)


def pooled_by(values: pd.Series, level: str) -> dict[Any, Estimate]:
    """`pooled` for each value of an index level, with intervals that hold jointly."""
    groups = values.groupby(level, sort=False)
    return {name: pooled(group, groups.ngroups) for name, group in groups}


def means(values: pd.Series) -> pd.Series:
    """The mean over the seeds."""
    return mean_by(values, *(name for name in values.index.names if name != "seed"))


def mean_by(values: pd.Series, *levels: str) -> pd.Series:
    """NaN where any fit failed, which pandas would skip."""
    groups = values.groupby(list(levels), sort=False, dropna=False)
    return groups.mean().where(groups.count() == groups.size())
