"""Choose settings on validation data, and average over the splits."""

from collections.abc import Sequence

import pandas as pd

from termwise.reporting.summary import Summary
from termwise.statistics.metrics import SEARCH_METRICS

# Stratified splits are 80/10/10.
TEST_TO_TRAIN = 1 / 8
_NOT_SETTINGS = ("split", "metric", "value", "status")


def chosen(
    summary: Summary,
    by: Sequence[str] = ("task", "scheme"),
    split: str = "test",
    metric: str = "accuracy",
    **where: object,
) -> pd.Series:
    """Return scores in points, indexed by the columns `by` and the seed.

    `where` picks rows of the scores. Validation data chooses each setting that is still open.
    """
    return 100 * chosen_fits(summary, by, split, metric, **where).set_index([*by, "seed"])["value"]


def chosen_fits(
    summary: Summary, by: Sequence[str], split: str, metric: str, **where: object
) -> pd.DataFrame:
    """Return one row of the scores for each seed and each combination of the columns `by`.

    Where several settings share these, validation scores pick one; the first wins ties.
    A failed fit is picked only if all failed, and then gives NaN.
    """
    keys = [*by, "seed"]
    scores = summary.scores(split=split, metric=metric, **where)
    if not scores.duplicated(keys).any():
        return scores
    settings = [name for name in scores if name not in _NOT_SETTINGS]
    # A method that was tested just once may have no validation score.
    metric_of_choice = metric if metric in SEARCH_METRICS else summary.metric
    tried = summary.scores(split=["valid", "test"], metric=metric_of_choice, **where)
    tried = tried.assign(value=tried["value"].where(tried["split"] == "valid"))
    best = tried.sort_values("value", ascending=False, kind="stable").drop_duplicates(keys)
    return best.sort_index()[settings].merge(scores.drop_duplicates(settings), on=settings)


def means(values: pd.Series) -> pd.Series:
    """Return the mean over the seeds, indexed by the other levels."""
    return mean_by(values, *(name for name in values.index.names if name != "seed"))


def mean_by(values: pd.Series, *levels: str) -> pd.Series:
    """Return the mean for each value of the index `levels`, and NaN where any fit failed."""
    groups = values.groupby(list(levels), sort=False, dropna=False)
    return groups.mean().where(groups.count() == groups.size())
