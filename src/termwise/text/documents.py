"""A dataset as read, before tokenizing."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Documents:
    texts: list[str] = field(default_factory=list)
    # A name for each text or, where texts can have several labels, a tuple of names.
    labels: list[Any] = field(default_factory=list)
    # All False where the dataset has no test set of its own.
    is_test: list[bool] = field(default_factory=list)

    def add(self, text: str, label: str | tuple[str, ...] = "", is_test: bool = False) -> None:
        self.texts.append(text)
        self.labels.append(label)
        self.is_test.append(is_test)
