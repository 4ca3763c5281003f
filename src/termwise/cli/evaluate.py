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
# How a report that this command wrote starts, in JSON or in HTML.
_EARLIER = r'\{\s*"format": "evaluation"|<!(?i:doctype) html>.*<title>How good is '
_EVALUATION = Content("report of `evaluate`", ("html", "json"), pattern=_EARLIER)


def execute(args: Namespace) -> int:
    """Print the model's scores on the labelled texts, and return the exit status."""
    output = Output.checked(args.out, _EVALUATION, (args.model, args.data, args.against))
    model = load_model(args.model)
    old = load_model(args.against) if args.against else None
    columns = model.info.get("text_column"), model.info.get("label_column")
    args.label_separator = args.label_separator or model.info.get("label_separator")
    options = read_options(args, multi_label=model.thresholds_ is not None)
    data = read_test_rows(args.data, options, args.model, model.classes_, *columns)
    tell(data.description, *data.notes)
    evaluation = evaluate(model, data.documents.texts, data.documents.labels, old)
    if old:
        _name_places(evaluation["against"], data)
    if args.out:
        title = f"How good is {Path(args.model).name} on {Path(args.data).name}?"
        _save(output, evaluation, title, data.notes)
        tell(f"saved {args.out}")
    if args.json:
        print(json.dumps(evaluation, indent=1))
    else:
        print(printable("\n".join(_lines(evaluation))))
    return 0


def _name_places(against: dict[str, Any], data: Labelled) -> None:
    """Give each changed row its place in the file, in place of its index among the texts."""
    for kind in against.keys() & {"mended", "broken"}:
        placed = []
        for row in against[kind]:
            place = data.places[row.pop("index")]
            placed.append({data.unit: place if isinstance(place, int) else str(place), **row})
        against[kind] = placed


def _save(output: Output, evaluation: dict[str, Any], title: str, notes: list[str]) -> None:
    if output.format == "json":
        text = json.dumps(evaluation, indent=1) + "\n"
    else:
        from termwise.reporting.evaluation_page import evaluation_page

        text = evaluation_page(evaluation, title, notes)
    with output.opened() as out:
        flush(out, printable(text) if out.isatty() else text)


def _lines(evaluation: dict[str, Any]) -> Iterator[str]:
    """Yield the evaluation as text for a terminal: sentences, tables and mistakes."""
    yield from (fill(sentence, _WIDTH) for sentence in summary_of(evaluation))
    if not evaluation["rows"]:
        return
    yield "Brackets hold 95% intervals.\n"
    if "against" in evaluation:
        yield from map(as_text, change_tables(evaluation["against"]).values())
    class_table, *further_tables = tables_of(evaluation).values()
    yield as_text(class_table)
    if evaluation["confusions"]:
        yield "The commonest mistakes"
        for confusion in evaluation["confusions"]:
            rows = counted(confusion["rows"], "row")
            yield f"{confusion['label']} taken for {confusion['predicted']}: {rows}"
            yield f"  such as: {confusion['examples'][0]}"[:_WIDTH]
        yield ""
    yield from map(as_text, further_tables)
