"""Many texts in two arrays, so that an index reads only those of its hits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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

    def __getitem__(self, row: int) -> str:
        row = range(len(self))[row]
        return self.data[self.starts[row] : self.starts[row + 1]].tobytes().decode(errors="replace")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))
