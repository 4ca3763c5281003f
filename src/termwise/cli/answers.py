"""What `predict` writes for each text, as CSV or as JSON Lines."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from termwise.core.spreadsheet import guard
from termwise.models.text_model import Decisions, strongest_words

LABEL_JOINT = "|"
_WORDS_PER_ROW = 5


@dataclass(frozen=True)
class Layout:
    threshold: float | None = None
    top: int = 0
    explain: bool = False
    files: bool = False
    several: bool = False  # each text has a list of labels, which have met their thresholds

    @property
    def names(self) -> list[str]:
        """Of the CSV columns."""
        ranks = (f"{name}_{n + 1}" for n in range(self.top) for name in ("label", "probability"))
        return [
            "prediction",
            "probability",
            *ranks,
            *["words"] * self.explain,
            *["file"] * self.files,
        ]

    def as_csv(
        self, decisions: Decisions, kept: Mapping[str, Sequence[str]], files: Sequence[str]
    ) -> str:
        columns = [*kept.values()]
        if self.several:
            columns.append(list(map(LABEL_JOINT.join, decisions.labels)))
            columns.append(
                [LABEL_JOINT.join(f"{p:.4f}" for p in own) for own in decisions.probabilities]
            )
        else:
            columns.append([label or "" for label in decisions.labels])
            columns.append([f"{p:.4f}" for p in decisions.probabilities])
        for rank in range(self.top):
            columns.append([own[rank][0] for own in decisions.top])
            columns.append([f"{own[rank][1]:.4f}" for own in decisions.top])
        if self.explain:
            columns.append([" ".join(words) for words in _words(decisions)])
        return csv_text(list(zip(*columns, *[files] * self.files, strict=True)))

    def as_jsonl(
        self, decisions: Decisions, kept: Mapping[str, Sequence[str]], files: Sequence[str]
    ) -> str:
        fields: dict[str, Any] = {**kept, "prediction": decisions.labels}
        fields["probability"] = [
            [round(p, 4) for p in own] if self.several else round(own, 4)
            for own in decisions.probabilities
        ]
        if self.top:
            fields["top"] = [
                [{"label": label, "probability": round(p, 4)} for label, p in own]
                for own in decisions.top
            ]
        if self.explain:
            fields["words"] = list(_words(decisions))
        if self.files:
            fields["file"] = files
        records = (
            dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)
        )
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _words(decisions: Decisions) -> Iterator[list[str]]:
    return (strongest_words(own, _WORDS_PER_ROW) for own in decisions.words)


def csv_text(rows: Sequence[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guard, row) for row in rows)
    return text.getvalue()
