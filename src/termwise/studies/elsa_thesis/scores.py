"""The comparisons that the thesis's tables and claims share. All values are in points."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from termwise.datasets.catalog import dataset_of
from termwise.experiments.config.experiments import Linear
from termwise.experiments.config.study import Study
from termwise.experiments.linear.plan import departures
from termwise.reporting.linear.selection import TEST_TO_TRAIN, chosen, mean_by, means
from termwise.reporting.pairs import Pairs, paired
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.difference import Difference, Sample, paired_difference
from termwise.statistics.intervals import Mean, sample_mean
from termwise.studies.published import published

FEW_TASKS = ("CR", "MR", "TREC-DESC")
DIMS = (200, 300, 400)

_CELL = ("task", "scheme", "dim")
# The methods whose results the author stored, with eLSA's learning rates.
_AUTHORS_RUNS = (("elsa", 0.1), ("elsa", 0.01), ("elsa", 0.001), ("lsa", None), ("bow", None))


def _plain_experiments(study: Study) -> list[Linear]:
    """Return the experiments with no altered data or training, and the original protocol if any."""
    plain = [experiment for experiment in study.linear if not departures(experiment)]
    return [experiment for experiment in plain if experiment.protocol == "original"] or plain


def comparable_experiments(study: Study) -> list[str]:
    """Return the experiments that leave the thesis's data and training alone.

    Where some of them follow its protocol too, only those count.
    """
    return [experiment.name for experiment in _plain_experiments(study)]


def as_in_thesis(summary: Summary) -> dict[str, object]:
    """Return the column values that select the fits which can stand beside the published ones."""
    return {"experiment": comparable_experiments(summary.study), "C": 1}


def protocol_note(summary: Summary) -> str:
    """Return a sentence on whether those fits follow the thesis's protocol."""
    if all(experiment.protocol == "original" for experiment in _plain_experiments(summary.study)):
        return "Original protocol."
    return "Ours is the final model at C = 1; the thesis averages eLSA's last ten epochs."


def grid(summary: Summary, method: str, split: str = "test", **where: object) -> pd.Series:
    """Return the original protocol's accuracies by task, scheme, k (but for BOW) and seed."""
    by = _CELL[:2] if method == "bow" else _CELL
    return chosen(summary, by, split, "accuracy", experiment="grid", method=method, **where)


def tuned(summary: Summary, method: str, split: str = "test", **where: object) -> pd.Series:
    """Return accuracies by task, scheme and seed. Validation data chooses C unless it is given."""
    by = ("task", "scheme")
    return chosen(summary, by, split, "accuracy", experiment="tuned", method=method, **where)


def tuned_lead(
    summary: Summary,
    method: str,
    over: str,
    dim: int = DIMS[0],
    metric: str = "accuracy",
    **where: object,
) -> Pairs:
    """Return two methods' paired results at one of DIMS, with C tuned unless it is given."""
    experiment = "tuned" if dim == DIMS[0] else "wider"

    def selection(name: str) -> dict[str, object]:
        columns = {"experiment": experiment, **where, "method": name}
        return columns if name == "bow" else {**columns, "dim": dim}

    return paired(summary, selection(method), selection(over), metric=metric, mean_over=["scheme"])


def mean_over_seeds(values: pd.Series) -> Mean:
    """Return the mean of a measurement over all else within each seed, then over the seeds."""
    return sample_mean(mean_by(values, "seed"), TEST_TO_TRAIN)


def paired_by_split(first: pd.Series, second: pd.Series) -> Difference:
    """Return the difference of two measurements that are no stored scores, by task and seed."""
    return paired_difference(
        [
            Sample(dataset_of(str(task)), mean_by(values, "seed").to_numpy(), TEST_TO_TRAIN)
            for task, values in (first - second).groupby("task")
        ]
    )


def by_seed(frame: pd.DataFrame, by: Sequence[str], column: str) -> pd.Series:
    """Return one column of the frame, indexed by the columns `by` and the seed."""
    return frame.set_index([*by, "seed"])[column].sort_index()


def authors(model: str, split: str = "test", rate: float | None = None) -> pd.Series:
    """Return the means that the author's repository holds, indexed like `grid` without the seed."""
    rows = published("thesis", "elsa_author_results").query("model == @model and split == @split")
    rows = rows if rate is None else rows[rows["beta"] == rate]
    return 100 * rows.set_index(list(_CELL[:2] if model == "bow" else _CELL))["value"]


def beside_authors(summary: Summary) -> dict[str, pd.DataFrame]:
    """Return by method the mean accuracies `ours` and `published`, for each setting in both."""
    frames: dict[str, list[pd.DataFrame]] = {}
    for method, rate in _AUTHORS_RUNS:
        published_means = authors(method, rate=rate)
        where = as_in_thesis(summary)
        if rate:
            where |= {"learning_rate": rate, "steps": 1}
        with suppress(NoResults):
            by = published_means.index.names
            our_means = means(chosen(summary, by, "test", "accuracy", method=method, **where))
            shared = pd.DataFrame({"ours": our_means, "published": published_means}).dropna()
            if len(shared):
                frames.setdefault(method, []).append(shared)
    if not frames:
        raise NoResults
    return {method: pd.concat(of_method) for method, of_method in frames.items()}
