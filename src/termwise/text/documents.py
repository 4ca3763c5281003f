"""A dataset as read, before tokenizing."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Documents:
    """Raw texts, with a label for each and whether it belongs to the test set."""

    texts: list[str] = field(default_factory=list)
    # A name for each text or, where texts can have several labels, a tuple of names.
    labels: list[Any] = field(default_factory=list)
    # All False where the dataset has no test set of its own.
    is_test: list[bool] = field(default_factory=list)

    def add(self, text: str, label: str | tuple[str, ...] = "", is_test: bool = False) -> None:
        """Append one text."""
        self.texts.append(text)
        self.labels.append(label)
        self.is_test.append(is_test)
