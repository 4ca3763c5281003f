"""A dataset as read, before tokenizing."""

from dataclasses import dataclass, field


@dataclass
class Documents:
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    # All False where the dataset has no test set of its own.
    is_test: list[bool] = field(default_factory=list)

    def add(self, text: str, label: str = "", is_test: bool = False) -> None:
        self.texts.append(text)
        self.labels.append(label)
        self.is_test.append(is_test)
