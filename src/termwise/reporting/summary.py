"""A study's summary files: all that tables, figures and claims may read."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

import pandas as pd

from termwise.experiments.config.study import Study
from termwise.experiments.frames import read_frame
from termwise.experiments.provenance import load_provenance


class NoResults(LookupError):
    """The study, or the slices at hand, lack the rows that an output needs."""


class Summary:
    training_run = 0
    left_out: tuple[str, ...] = ()  # tasks
    hidden: tuple[str, ...] = ()  # experiments

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.provenance = load_provenance(folder)
        self.config = self.provenance["config"]
        self.metric = self.config.get("metric", "accuracy")  # by which validation data chooses
        self._files: dict[str, pd.DataFrame] = {}
        self._tables: dict[str, pd.DataFrame] = {}

    @property
    def study(self) -> Study:
        """The study's settings, as its slices recorded them."""
        return Study.from_portable(self.config)

    def view(self, **changes: Any) -> "Summary":
        """The same files, seen with another `training_run`, `left_out` or `hidden`."""
        other = copy(self)
        vars(other).update(changes, _tables={})
        return other

    def training_runs(self) -> list["Summary"]:
        """A view for each time that the embeddings were trained. What ran once is in all."""
        runs = self._file("scores").get("training_run", pd.Series()).dropna().unique()
        return [self.view(training_run=run) for run in sorted(runs)] or [self]

    def _file(self, table: str) -> pd.DataFrame:
        if table not in self._files:
            path = self.folder / ("scores.csv" if table == "scores" else f"summary/{table}.csv")
            self._files[table] = read_frame(path) if path.exists() else pd.DataFrame()
        return self._files[table]

    def rows(self, table: str, **where: Any) -> pd.DataFrame:
        """The table's rows with these column values; a list allows any of its values."""
        if table not in self._tables:
            frame = self._file(table)
            for column, dropped in (("task", self.left_out), ("experiment", self.hidden)):
                if dropped and column in frame:
                    frame = frame[~frame[column].isin(dropped)]
            if "training_run" in frame:
                is_seen = frame["training_run"].fillna(self.training_run) == self.training_run
                frame = frame[is_seen].drop(columns="training_run")
            self._tables[table] = frame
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
