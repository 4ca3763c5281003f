"""Data frames as CSV files in which text stays text."""

import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from termwise.core.files import reading, write_text
from termwise.core.spreadsheet import guard, unguard

# These hold users' names and words, which may look like numbers or truth values.
TEXT_COLUMNS = (
    "experiment",
    "task",
    "setting",
    "reason",
    "embedding",
    "word",
    "other_word",
    "label",
    "predicted",
)


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """Write the frame as CSV, with floats rounded and with no text that a spreadsheet would run."""
    safe = _map_text(frame, guard).rename(columns=lambda name: guard(str(name)))
    as_csv = partial(safe.to_csv, index=False, float_format="%.7g", lineterminator="\n")
    text = as_csv()
    # Before Python 3.13, a carriage return gets no quotes, and readers end the row there.
    write_text(path, as_csv(quoting=csv.QUOTE_ALL) if "\r" in text else text)


def read_frame(path: Path) -> pd.DataFrame:
    """Return the frame in a CSV file of ours. Only an empty cell counts as missing."""
    as_text = dict.fromkeys(TEXT_COLUMNS, str)
    with reading(path, "CSV"):
        frame = pd.read_csv(
            path, dtype=as_text, keep_default_na=False, na_values=[""], low_memory=False
        )
    return _map_text(frame, unguard)


def _map_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    """Return a copy of the frame, with `change` applied to every string in its cells."""
    frame = frame.copy()
    for name in frame.columns:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            texts = [value for value in frame[name].unique() if isinstance(value, str)]
            if changed := {text: change(text) for text in texts if change(text) != text}:
                frame[name] = frame[name].map(lambda value, new=changed: new.get(value, value))
    return frame
