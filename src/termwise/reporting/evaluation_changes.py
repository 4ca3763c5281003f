"""What `evaluate --against` found, in plain words and tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from termwise.datasets.user_files.tally import counted
from termwise.reporting.section import Table
from termwise.statistics.intervals import ALPHA

Against = Mapping[str, Any]

_LISTED_ROWS = 10
_LETTERS = 80


def verdict_of(against: Against) -> list[str]:
    """Return the sentences that say whether the model is better than the old one."""
    if not against["rows"]:
        return ["No row is new to both models, so this file cannot show which is better."]
    name = "accuracy" if "accuracy" in against else "exact_match"
    sentences = [
        f"On the {counted(against['rows'], 'row')} new to both models, this one mends "
        f"{len(against['mended']):,} of the old one's answers and breaks "
        f"{len(against['broken']):,}.",
        _sentence(f"By {name.replace('_', ' ')}", against[name]),
        _sentence("By macro F1", against["macro_f1"]),
    ]
    if not against["knows_its_texts"]:
        sentences.append(
            "The old model holds no record of its training texts. If these rows are among them, "
            "it looks better than it is."
        )
    return sentences


def _sentence(opening: str, change: Against) -> str:
    """Return the sentence on whether one score is better, worse or not clearly either."""
    verdict = "not clearly better or worse"
    if _is_clear(change):
        verdict = "better" if change["difference"] > 0 else "worse"
    return (
        f"{opening} it is {verdict}: {change['new']:.1%} against {change['old']:.1%}, a change "
        f"of {_points(change)} points."
    )


def _is_clear(change: Against) -> bool:
    return change["p"] is not None and change["p"] < ALPHA


def _points(change: Against) -> str:
    """Return the change in points, with its interval if it has one."""
    points = f"{100 * change['difference']:+.1f}"
    if not change["difference_interval"]:
        return points
    low, high = change["difference_interval"]
    return f"{points} ({100 * low:+.1f} to {100 * high:+.1f})"


def change_tables(against: Against) -> dict[str, Table]:
    """Return the tables of the classes whose F1 has changed, and of broken and mended rows."""
    if not against["rows"]:
        return {}
    by_change = sorted(against["classes"].items(), key=lambda item: item[1]["difference"])
    classes = [
        {
            "class": name,
            "rows": f"{change['rows']:,}",
            "old F1": f"{change['old']:.1%}",
            "new F1": f"{change['new']:.1%}",
            "change in points": _points(change) + (" *" if _is_clear(change) else ""),
        }
        for name, change in by_change
        if round(change["difference"], 4)
    ]
    tables = {
        "changes": Table(
            "Each class that changed, the greatest loss first (* more than chance)",
            pd.DataFrame(classes),
            "Among many classes, some change by chance. A star allows for their number.",
        ),
        "broken": _row_table("Broken", "was right, and this one is wrong", against["broken"]),
        "mended": _row_table("Mended", "was wrong, and this one is right", against["mended"]),
    }
    return {name: table for name, table in tables.items() if len(table.cells)}


def _row_table(kind: str, meaning: str, rows: list[dict[str, Any]]) -> Table:
    """Return the table of the first few broken or mended rows."""
    cells = []
    for row in rows[:_LISTED_ROWS]:
        shown = {
            key: ", ".join(cell) if isinstance(cell, list) else cell for key, cell in row.items()
        }
        if len(row["text"]) > _LETTERS:
            shown["text"] = row["text"][:_LETTERS] + "..."
        cells.append(shown)
    title = f"{kind} rows"
    if len(rows) > _LISTED_ROWS:
        title += f": the first {_LISTED_ROWS} of {len(rows):,}"
    note = f"The old model {meaning}. The JSON lists all such rows."
    return Table(title, pd.DataFrame(cells), note)
