"""Version 1 kept a table of predictions for each kind of experiment, and none for `linear`."""

from collections import defaultdict

from termwise.experiments.cells import MISSING, RIGHT
from termwise.experiments.results import Row

_NAMING_COLUMNS = ("task", "method", "experiment", "protocol")


def update_predictions(tables: dict[str, list[Row]]) -> None:
    """Gather the three old tables in `predictions`, in place."""
    rows = [
        *tables.pop("contest_predictions", []),
        *map(_with_marks, tables.pop("knn_predictions", [])),
        *_one_row_per_search(tables.pop("queries", [])),
    ]
    if rows:
        tables["predictions"] = rows


def _with_marks(row: Row) -> Row:
    """Return the row with a dot for each right answer, where kNN used to spell out its class."""
    answers = zip(row["predicted"].split(), row["label"].split(), strict=True)
    marks = (RIGHT if answer == label else answer for answer, label in answers)
    return row | {"predicted": " ".join(marks)}


def _one_row_per_search(queries: list[Row]) -> list[Row]:
    """Return a row for each search, whose cells join the rows that its queries used to have."""
    searches: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in queries:
        measures = searches[tuple(row[name] for name in _NAMING_COLUMNS)]
        for name, value in row.items():
            if name not in (*_NAMING_COLUMNS, "query"):
                measures[name].append(value or MISSING)
    return [
        dict(zip(_NAMING_COLUMNS, names, strict=True))
        | {"seed": 0, **{name: " ".join(values) for name, values in measures.items()}}
        for names, measures in searches.items()
    ]
