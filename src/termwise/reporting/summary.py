"""A study's summary files: all that tables, figures and claims may read."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from termwise.experiments.frames import read_frame
from termwise.experiments.provenance import load_provenance


class NoResults(LookupError):
    """The study, or the slices at hand, lack the rows that an output needs."""


class Summary:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.provenance = load_provenance(folder)
        self.config = self.provenance["config"]
        self.metric = self.config.get("metric", "accuracy")  # by which validation data chooses
        self._tables: dict[str, pd.DataFrame] = {}

    def rows(self, table: str, **where: Any) -> pd.DataFrame:
        """The table's rows with these column values; a list allows any of its values."""
        if table not in self._tables:
            name = "scores.csv" if table == "scores" else f"summary/{table}.csv"
            path = self.folder / name
            self._tables[table] = read_frame(path) if path.exists() else pd.DataFrame()
        return select(self._tables[table], **where)

    def scores(self, **where: Any) -> pd.DataFrame:
        """Test accuracies, unless `split` or `metric` asks for others. A failed fit has NaN.

        A contest shares method names with other experiments, so its rows come only by its name.
        """
        has_contest = self.config.get("contest") or self.config.get("comparison")
        if has_contest and "experiment" not in where:
            others = [*self.config["linear"], *self.config["knn"]]
            where["experiment"] = [experiment["name"] for experiment in others]
        scores = self.rows("scores", **{"split": "test", "metric": "accuracy", **where})
        with suppress(NoResults):
            # A mean over the splits that a method chose to run would flatter it.
            keys = ["experiment", "task", "method"]
            skipped = pd.MultiIndex.from_frame(self.rows("skipped")[keys])
            is_partial = pd.MultiIndex.from_frame(scores[keys]).isin(skipped)
            scores = scores.assign(value=scores["value"].mask(is_partial))
        return scores

    def require_all_tasks(self) -> None:
        """For a mean over tasks, which some slices alone would misstate."""
        experiments = [*self.config["linear"], *self.config["knn"]]
        experiments += self.config.get("contest", [])
        tasks = {task for experiment in experiments for task in experiment["tasks"]}
        if missing := tasks - set(self.provenance["slices"]):
            raise NoResults(sorted(missing))

    def stand_ins(self) -> dict[str, str]:
        """The datasets that differ from the paper's, and how."""
        data = self.provenance["data"]
        return {name: entry["stand_in"] for name, entry in data.items() if entry["stand_in"]}


def select(frame: pd.DataFrame, **where: Any) -> pd.DataFrame:
    keep = pd.Series(True, frame.index)
    for column, wanted in where.items():
        several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        keep &= column in frame and frame[column].isin(wanted if several else [wanted])
    if not keep.any():
        raise NoResults(where)
    return frame[keep]
