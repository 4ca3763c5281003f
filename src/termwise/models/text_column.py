"""Many texts in two arrays, so that an index decodes only those of its hits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from termwise.models.inverted import are_starts
from termwise.text.hashes import as_utf8, joined_utf8


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Texts as UTF-8. Text `i` is `data[starts[i]:starts[i + 1]]`."""

    data: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TextColumn":
        """Return the column that holds these texts."""
        data, ends = joined_utf8(texts)
        return cls(data, np.append(0, ends))

    @classmethod
    def from_stored(cls, arrays: Mapping[str, np.ndarray], name: str, rows: int) -> "TextColumn":
        """Return the column of this name. A fault is a ValueError."""
        data, starts = arrays[f"{name}_data"], arrays[f"{name}_starts"]
        if (data.dtype, data.ndim) != (np.uint8, 1) or not are_starts(starts, rows, len(data)):
            raise ValueError(f"{name} does not fit the documents")
        return cls(data, starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: Any) -> Any:  # noqa: ANN401
        """Return one row's text, or lists of texts nested as the rows are.

        The row -1, which a search gives for no match, has None.
        """
        if isinstance(row, slice):
            return self[range(len(self))[row]]
        if isinstance(row, range) or np.ndim(row):
            return [self[member] for member in row]
        if row < 0:
            return None
        return self.data[self.starts[row] : self.starts[row + 1]].tobytes().decode(errors="replace")

    def is_among(self, values: Iterable[str]) -> np.ndarray:
        """Return for each text whether it is one of these."""
        is_equal = np.zeros(len(self), bool)
        lengths = np.diff(self.starts)
        for value in as_utf8(values):
            rows = np.flatnonzero(lengths == len(value))
            for place, byte in enumerate(value):
                rows = rows[self.data[self.starts[rows] + place] == byte]
            is_equal[rows] = True
        return is_equal

    def __iter__(self) -> Iterator[str]:
        data = self.data.data
        spans = pairwise(self.starts.tolist())
        return (str(data[start:end], errors="replace") for start, end in spans)
