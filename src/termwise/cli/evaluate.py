"""`termwise evaluate`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

from termwise.cli.arguments import read_options
from termwise.cli.formats import Content
from termwise.cli.output import Output
from termwise.cli.tables import flush
from termwise.cli.terminal import tell
from termwise.core.printable import printable
from termwise.datasets.user_files.labelled import Labelled, read_test_rows
from termwise.datasets.user_files.tally import counted
from termwise.methods.evaluation import evaluate
from termwise.models.file import load_model
from termwise.reporting.evaluation import summary_of, tables_of
from termwise.reporting.evaluation_changes import change_tables
from termwise.reporting.table_formats import as_text

_WIDTH = 100
_EARLIER = r'\{\s*"format": "evaluation"|<!(?i:doctype) html>.*<title>How good is '
_EVALUATION = Content("report of `evaluate`", ("html", "json"), pattern=_EARLIER)


def execute(given: Namespace) -> int:
    output = Output.checked(given.out, _EVALUATION, (given.model, given.data, given.against))
    model = load_model(given.model)
    old = load_model(given.against) if given.against else None
    columns = (model.info.get(f"{role}_column") for role in ("text", "label"))
    given.label_separator = given.label_separator or model.info.get("label_separator")
    options = read_options(given, multi_label=model.thresholds_ is not None)
    data = read_test_rows(given.data, options, given.model, model.classes_, *columns)
    tell(data.description, *data.notes)
    found = evaluate(model, data.documents.texts, data.documents.labels, old)
    if old:
        _name_places(found["against"], data)
    if given.out:
        title = f"How good is {Path(given.model).name} on {Path(given.data).name}?"
        _save(output, found, title, data.notes)
        tell(f"saved {given.out}")
    print(json.dumps(found, indent=1) if given.json else printable("\n".join(_lines(found))))
    return 0


def _name_places(against: dict[str, Any], data: Labelled) -> None:
    """Give each changed row its place in the file, in place of its index among the texts."""
    for kind in against.keys() & {"mended", "broken"}:
        places = (data.places[row.pop("index")] for row in against[kind])
        against[kind] = [
            {data.unit: place if isinstance(place, int) else str(place), **row}
            for place, row in zip(places, against[kind], strict=True)
        ]


def _save(output: Output, evaluation: dict[str, Any], title: str, notes: list[str]) -> None:
    if output.format == "json":
        text = json.dumps(evaluation, indent=1) + "\n"
    else:
        from termwise.reporting.evaluation_page import evaluation_page

        text = evaluation_page(evaluation, title, notes)
    with output.opened() as out:
        flush(out, printable(text) if out.isatty() else text)


def _lines(found: dict[str, Any]) -> Iterator[str]:
    yield from (fill(sentence, _WIDTH) for sentence in summary_of(found))
    if not found["rows"]:
        return
    yield "Brackets hold 95% intervals.\n"
    if "against" in found:
        yield from map(as_text, change_tables(found["against"]).values())
    classes, *others = tables_of(found).values()
    yield as_text(classes)
    if found["confusions"]:
        yield "The commonest mistakes"
        for own in found["confusions"]:
            yield f"{own['label']} taken for {own['predicted']}: {counted(own['rows'], 'row')}"
            yield f"  such as: {own['examples'][0][: _WIDTH - 11]}"
        yield ""
    yield from map(as_text, others)
