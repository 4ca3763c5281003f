"""What `predict` writes for each text, as a flat row or as a JSON record."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from termwise.cli.formats import TABLES, Content
from termwise.cli.tables import DECIMALS, Cell, Columns, Record, Row
from termwise.models.text_model import Decisions, strongest_words

PREDICTIONS = Content(
    "table of predictions",
    TABLES,
    ("prediction", "probability"),
    further=r"(label|probability)_\d+|top|words|file",
)
_JOINT = "|"
_WORDS_PER_ROW = 5


@dataclass(frozen=True)
class Layout:
    threshold: float | None = None
    top: int = 0
    explain: bool = False
    files: bool = False
    several: bool = False  # each text has a list of labels, which have met their thresholds

    @property
    def columns(self) -> Columns:
        """The columns of a flat row, but for those that are kept from the input."""
        columns: list[tuple[str, type]] = [("prediction", str)]
        columns.append(("probability", str if self.several else float))
        for rank in range(1, self.top + 1):
            columns += [(f"label_{rank}", str), (f"probability_{rank}", float)]
        return columns + [("words", str)] * self.explain + [("file", str)] * self.files

    def as_rows(
        self, decisions: Decisions, kept: Mapping[str, Sequence[str]], files: Sequence[str]
    ) -> list[Row]:
        columns: list[Sequence[Cell]] = [*kept.values()]
        if self.several:
            columns.append(list(map(joined_labels, decisions.labels)))
            shown = ((f"{p:.{DECIMALS}f}" for p in shares) for shares in decisions.probabilities)
            columns.append(list(map(_JOINT.join, shown)))
        else:
            columns += [decisions.labels, decisions.probabilities]
        for rank in range(self.top):
            columns.append([ranked[rank][0] for ranked in decisions.top])
            columns.append([ranked[rank][1] for ranked in decisions.top])
        if self.explain:
            columns.append([" ".join(words) for words in _words(decisions)])
        return list(zip(*columns, *[files] * self.files, strict=True))

    def as_records(
        self, decisions: Decisions, kept: Mapping[str, Sequence[str]], files: Sequence[str]
    ) -> list[Record]:
        fields: dict[str, Any] = {**kept, "prediction": decisions.labels}
        fields["probability"] = [
            [round(p, DECIMALS) for p in shares] if self.several else round(shares, DECIMALS)
            for shares in decisions.probabilities
        ]
        if self.top:
            fields["top"] = [
                [{"label": label, "probability": round(p, DECIMALS)} for label, p in ranked]
                for ranked in decisions.top
            ]
        if self.explain:
            fields["words"] = list(_words(decisions))
        if self.files:
            fields["file"] = files
        return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]


def joined_labels(labels: Sequence[str]) -> str:
    """Return several labels as one cell: joined by pipes, or in JSON if one has a pipe itself."""
    if any(_JOINT in label for label in labels):
        return json.dumps(list(labels), ensure_ascii=False)
    return _JOINT.join(labels)


def _words(decisions: Decisions) -> Iterator[list[str]]:
    return (strongest_words(own, _WORDS_PER_ROW) for own in decisions.words)
