"""What `predict` writes for each text, as a flat row or as a JSON record."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from termwise.cli.formats import TABLES, Content
from termwise.cli.tables import DECIMALS, Cell, Columns, Record, Row
from termwise.models.text_model import Decisions, strongest_words

PREDICTIONS = Content(
    "table of predictions",
    TABLES,
    ("prediction", "probability"),
    further=r"(label|probability)_\d+|top|words|file",
)
_LABEL_SEPARATOR = "|"
_WORDS_PER_ROW = 5


@dataclass(frozen=True)
class Layout:
    """A layout says what the output holds beside each text's label and its probability."""

    threshold: float | None = None  # below it, a text gets no label
    top: int = 0  # how many of the likeliest labels are listed
    explain: bool = False  # whether the deciding words are listed
    files: bool = False  # whether each text is a file, whose name is given
    several: bool = False  # each text has a list of labels, which have met their thresholds

    @property
    def columns(self) -> Columns:
        """Return the columns of a flat row, but for those that are kept from the input."""
        columns: list[tuple[str, type]] = [("prediction", str)]
        columns.append(("probability", str if self.several else float))
        for rank in range(1, self.top + 1):
            columns += [(f"label_{rank}", str), (f"probability_{rank}", float)]
        if self.explain:
            columns.append(("words", str))
        if self.files:
            columns.append(("file", str))
        return columns

    def as_rows(
        self, decisions: Decisions, kept: Mapping[str, Sequence[str]], files: Sequence[str]
    ) -> list[Row]:
        """Return a flat row for each text: its cells of the `kept` columns, then `columns`."""
        columns: list[Sequence[Cell]] = [*kept.values()]
        if self.several:
            columns.append(list(map(joined_labels, decisions.labels)))
            columns.append(list(map(_joined_probabilities, decisions.probabilities)))
        else:
            columns += [decisions.labels, decisions.probabilities]
        for rank in range(self.top):
            columns.append([ranked[rank][0] for ranked in decisions.top])
            columns.append([ranked[rank][1] for ranked in decisions.top])
        if self.explain:
            columns.append([" ".join(words) for words in _words(decisions)])
        if self.files:
            columns.append(files)
        return list(zip(*columns, strict=True))

    def as_records(
        self, decisions: Decisions, kept: Mapping[str, Sequence[str]], files: Sequence[str]
    ) -> list[Record]:
        """Return a JSON record for each text, which starts with its cells of the `kept` columns."""
        fields: dict[str, Sequence[object]] = {**kept, "prediction": decisions.labels}
        if self.several:
            fields["probability"] = [list(map(_rounded, row)) for row in decisions.probabilities]
        else:
            fields["probability"] = list(map(_rounded, decisions.probabilities))
        if self.top:
            fields["top"] = [
                [{"label": label, "probability": _rounded(share)} for label, share in ranked]
                for ranked in decisions.top
            ]
        if self.explain:
            fields["words"] = list(_words(decisions))
        if self.files:
            fields["file"] = files
        return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]


def joined_labels(labels: Sequence[str]) -> str:
    """Return several labels as one cell: joined by pipes, or in JSON if one has a pipe itself."""
    if any(_LABEL_SEPARATOR in label for label in labels):
        return json.dumps(list(labels), ensure_ascii=False)
    return _LABEL_SEPARATOR.join(labels)


def _joined_probabilities(probabilities: Sequence[float]) -> str:
    return _LABEL_SEPARATOR.join(f"{probability:.{DECIMALS}f}" for probability in probabilities)


def _rounded(probability: float) -> float:
    return round(probability, DECIMALS)


def _words(decisions: Decisions) -> Iterator[list[str]]:
    """Return for each text the few words that speak most for its label."""
    return (strongest_words(scores, _WORDS_PER_ROW) for scores in decisions.words)
