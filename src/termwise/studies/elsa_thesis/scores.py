"""The comparisons that the thesis's tables and claims share. All values are in points."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from termwise.experiments.config.experiments import Linear
from termwise.experiments.config.study import Study
from termwise.experiments.linear.plan import departures
from termwise.reporting.linear.selection import chosen, means
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.published import published

FEW_TASKS = ("CR", "MR", "TREC-DESC")
# The datasets behind a mean over all tasks, and over those few.
ALL_DATA = {name: [name] for name in ("CR", "MPQA", "MR", "SUBJ")} | {
    "TREC": [f"TREC-{name}" for name in ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM")]
}
FEW_DATA = {name: ALL_DATA[name] for name in ("CR", "MR", "TREC")}
DIMS = (200, 300, 400)

_CELL = ("task", "scheme", "dim")


def thesis(sections: str) -> str:
    return f"Macko (2018): {sections}"


def _plain_experiments(study: Study) -> list[Linear]:
    plain = [experiment for experiment in study.linear if not departures(experiment)]
    return [experiment for experiment in plain if experiment.protocol == "original"] or plain


def comparable(study: Study) -> list[str]:
    """Return the experiments that leave the thesis's data and training alone.

    Where some of them follow its protocol too, only those count.
    """
    return [experiment.name for experiment in _plain_experiments(study)]


def as_in_thesis(summary: Summary) -> dict[str, Any]:
    """Selects the fits that can stand beside the published ones, whatever the study calls them."""
    return {"experiment": comparable(summary.study), "C": 1}


def protocol_note(summary: Summary) -> str:
    if all(experiment.protocol == "original" for experiment in _plain_experiments(summary.study)):
        return "Original protocol."
    return "Ours is the final model at C = 1; the thesis averages eLSA's last ten epochs."


def grid(summary: Summary, method: str, **where: Any) -> pd.Series:
    """The original protocol's scores by task, scheme, k (but for BOW) and seed."""
    by = _CELL[:2] if method == "bow" else _CELL
    return chosen(summary, by, experiment="grid", method=method, **where)


def grid_gain(summary: Summary, rate: float = 0.1, **where: Any) -> pd.Series:
    """eLSA minus LSA under the original protocol."""
    return grid(summary, "elsa", learning_rate=rate, **where) - grid(summary, "lsa", **where)


def tuned(summary: Summary, method: str, **where: Any) -> pd.Series:
    """Scores by task, scheme and seed, with C chosen on validation data unless it is given."""
    return chosen(summary, experiment="tuned", method=method, **where)


def tuned_gain(summary: Summary, over: str = "lsa", **where: Any) -> pd.Series:
    return tuned(summary, "elsa", **where) - tuned(summary, over, **where)


def tuned_lead(summary: Summary, method: str, over: str, dim: int) -> pd.Series:
    """One method minus another at one of the thesis's dimensions, both with C tuned."""

    def scores(name: str) -> pd.Series:
        where: dict[str, Any] = {} if name == "bow" else {"dim": dim}
        return chosen(
            summary, experiment="tuned" if dim == DIMS[0] else "wider", method=name, **where
        )

    return scores(method) - scores(over)


def best_lsa(summary: Summary) -> pd.Series:
    """LSA by task and seed, with its scheme and C chosen on validation data."""
    return chosen(summary, ["task"], experiment="tuned", method="lsa", task=FEW_TASKS)


def vector_scores(summary: Summary, experiment: str, method: str, classifier: str) -> pd.Series:
    return chosen(summary, ["task"], experiment=experiment, method=method, classifier=classifier)


def by_seed(frame: pd.DataFrame, by: Sequence[str], column: str) -> pd.Series:
    return frame.set_index([*by, "seed"])[column].sort_index()


def authors(model: str, split: str = "test", rate: float | None = None) -> pd.Series:
    """The published means from the author's repository, indexed like `grid` without the seed."""
    rows = published("elsa_author_results").query("model == @model and split == @split")
    rows = rows if rate is None else rows[rows["beta"] == rate]
    return 100 * rows.set_index(list(_CELL[:2] if model == "bow" else _CELL))["value"]


def beside_authors(summary: Summary) -> dict[str, pd.DataFrame]:
    """By method: `ours` and `theirs`, for every setting that both ran."""
    found: dict[str, list[pd.DataFrame]] = {}
    for method, rate in (
        ("elsa", 0.1),
        ("elsa", 0.01),
        ("elsa", 0.001),
        ("lsa", None),
        ("bow", None),
    ):
        theirs = authors(method, rate=rate)
        where = as_in_thesis(summary)
        if rate:
            where |= {"learning_rate": rate, "steps": 1}
        with suppress(NoResults):
            ours = means(chosen(summary, theirs.index.names, method=method, **where))
            if len(both := pd.DataFrame({"ours": ours, "theirs": theirs}).dropna()):
                found.setdefault(method, []).append(both)
    if not found:
        raise NoResults
    return {method: pd.concat(frames) for method, frames in found.items()}
