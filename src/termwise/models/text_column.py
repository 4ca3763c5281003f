"""Many texts in two arrays, so that an index reads only those of its hits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.text.scanning import encoded, joined


@dataclass(frozen=True, eq=False)
class TextColumn:
    data: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> "TextColumn":
        data, ends = joined(encoded(texts))
        return cls(data, np.append(0, ends))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: Any) -> Any:
        """A list for several rows. -1, which a search gives for no match, has None."""
        if isinstance(row, slice) or np.ndim(row):
            return [self[own] for own in (range(len(self))[row] if isinstance(row, slice) else row)]
        if row < 0:
            return None
        return self.data[self.starts[row] : self.starts[row + 1]].tobytes().decode(errors="replace")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))
