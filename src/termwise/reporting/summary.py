"""A study's summary files: all that tables, figures and claims may read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.experiments.frames import read_frame
from termwise.experiments.provenance import load_provenance
from termwise.reporting.labels import label


class NoResults(LookupError):
    """The study, or the slices at hand, lack the rows that an output needs."""


class Summary:
    """A study's stored results as tables, or a view of them that leaves some rows out."""

    training_run: int | None = 0  # None shows all, with their column
    left_out: tuple[str, ...] = ()  # tasks
    hidden: tuple[str, ...] = ()  # experiments

    def __init__(
        self,
        folder: Path,
        provenance: dict[str, Any] | None = None,
        tables: Mapping[str, pd.DataFrame] | None = None,
        code_folder: str | None = None,
    ) -> None:
        """What `provenance` and `tables` do not hold already is read from the folder.

        Only the run that names the user's functions knows their `code_folder`, and may call them.
        """
        self.code_folder = code_folder
        self.folder = folder
        self.provenance = provenance or load_provenance(folder)
        self.whole = self  # of which the views are made
        self._files = dict(tables or {})
        self._views: dict[tuple, Summary] = {}
        self._masks: dict[tuple[str, str, tuple], np.ndarray] = {}

    @cached_property
    def study(self) -> Study:
        """Return the study's settings, as its slices recorded them."""
        if self.whole is not self:
            return self.whole.study
        return Study.from_portable(self.provenance["config"])

    @property
    def metric(self) -> str:
        """Return the metric by which validation data chooses settings."""
        return self.study.metric

    def view(self, **changes: int | tuple[str, ...] | None) -> "Summary":
        """Return the same files, seen with another `training_run`, `left_out` or `hidden`.

        Equal views are one object, so that what was computed of one can be cached.
        """
        current = {name: getattr(self, name) for name in ("training_run", "left_out", "hidden")}
        key = tuple((current | changes).values())
        if key not in self._views:
            self._views[key] = copy(self)
            vars(self._views[key]).update(changes)
        return self._views[key]

    def training_runs(self) -> list["Summary"]:
        """Return a view for each training of the embeddings. What ran once is in all of them."""
        runs = self._file("scores").get("training_run", pd.Series()).dropna().unique()
        return [self.view(training_run=run) for run in sorted(runs)] or [self]

    def _file(self, table: str) -> pd.DataFrame:
        """Return the whole table of this name, which is empty if the study has no such file."""
        if table not in self._files:
            path = self.folder / ("scores.csv" if table == "scores" else f"summary/{table}.csv")
            self._files[table] = read_frame(path) if path.exists() else pd.DataFrame()
        return self._files[table]

    def rows(self, table: str, **where: object) -> pd.DataFrame:
        """Return the table's rows with these column values, or raise NoResults if there are none.

        A list allows any of its values.
        """
        frame = self._file(table)
        keep = ~self._has(table, "task", self.left_out)
        keep &= ~self._has(table, "experiment", self.hidden)
        is_one_run = self.training_run is not None and "training_run" in frame
        if is_one_run:
            keep &= self._has(table, "training_run", (self.training_run, np.nan))
        for column, wanted in where.items():
            keep &= self._has(table, column, _as_tuple(wanted))
        if not keep.any():
            raise NoResults(where)
        rows = frame.take(np.flatnonzero(keep))
        if is_one_run:
            del rows["training_run"]
        return rows

    def _has(self, table: str, column: str, values: tuple) -> np.ndarray:
        """Return which rows have one of the values. Claims ask the same thousands of times."""
        if (table, column, values) not in self._masks:
            frame = self._file(table)
            has = frame[column].isin(values) if column in frame else np.zeros(len(frame), bool)
            self._masks[table, column, values] = np.asarray(has)
        return self._masks[table, column, values]

    def scores(self, **where: object) -> pd.DataFrame:
        """Return the rows of test accuracies, unless `split` or `metric` asks for other scores.

        A failed fit has NaN. A comparison shares methods with other experiments, so its rows come
        only if `experiment` names it.
        """
        if self.study.comparison and "experiment" not in where:
            linear_names = [linear.name for linear in self.study.linear]
            where["experiment"] = linear_names + [knn.name for knn in self.study.knn]
        scores = self.rows("scores", **{"split": "test", "metric": "accuracy", **where})
        with suppress(NoResults):
            # A mean over the splits that a method chose to run would flatter it.
            keys = ["experiment", "task", "method"]
            skipped = pd.MultiIndex.from_frame(self.rows("skipped")[keys])
            is_partial = pd.MultiIndex.from_frame(scores[keys]).isin(skipped)
            scores = scores.assign(value=scores["value"].mask(is_partial))
        return scores

    def label(self, method: str) -> str:
        """Return what tables call the method."""
        return label(self.study, method)

    def stand_ins(self) -> dict[str, str]:
        """Return the datasets that take the place of a paper's own, each with how it differs."""
        data = self.provenance["data"]
        return {name: entry["stand_in"] for name, entry in data.items() if entry["stand_in"]}


def select(frame: pd.DataFrame, **where: object) -> pd.DataFrame:
    """Return the frame's rows with these column values, or raise NoResults if there are none."""
    keep = pd.Series(True, frame.index)
    for column, wanted in where.items():
        keep &= column in frame and frame[column].isin(_as_tuple(wanted))
    if not keep.any():
        raise NoResults(where)
    return frame[keep]


def _as_tuple(wanted: object) -> tuple:
    if isinstance(wanted, Iterable) and not isinstance(wanted, str):
        return tuple(wanted)
    return (wanted,)
