"""`termwise fit`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from termwise.cli.answers import joined_labels
from termwise.cli.arguments import read_options
from termwise.cli.examples import read_examples, read_unlabelled
from termwise.cli.fit_summary import summary
from termwise.cli.formats import TABLES, Content
from termwise.cli.output import Output, check_zip_output
from termwise.cli.tables import DECIMALS
from termwise.cli.terminal import tell
from termwise.core.errors import InputError
from termwise.core.printable import printable
from termwise.datasets.labels import class_names
from termwise.datasets.user_files.labelled import Labelled, check_classes
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.tally import counted
from termwise.methods.contract import Method
from termwise.methods.fitting import OutOfReach, Training, usable
from termwise.methods.holdout import read_rows
from termwise.methods.registry import resolve
from termwise.methods.suspects import find_suspects
from termwise.methods.weights import BALANCED
from termwise.models.file import save_model

_SUSPECT_COLUMNS = {"label": str, "suggested": str, "doubt": float, "text": str}
_SUSPECTS = Content("table of suspects", TABLES, _SUSPECT_COLUMNS)


def execute(given: Namespace) -> int:
    if given.classes and given.vectors is None and given.method == "wordsum":
        given.vectors = given.teacher  # so that the student knows words that the texts lack
    method, class_weights = _method(given), _class_weights(given.class_weight)
    inputs = *given.data, given.classes, given.vectors, given.teacher, given.unlabelled
    check_zip_output(given.out, "model", inputs)
    suspects = given.suspects and Output.checked(
        given.suspects, _SUSPECTS, inputs, flag="--suspects"
    )
    if given.suspects and Path(given.suspects).resolve() == Path(given.out).resolve():
        raise InputError(f"--suspects: {given.suspects} is also --out")
    reading, has_pool = read_options(given), given.unlabelled is not None
    data, class_texts = read_examples(given.data, reading, given.classes, has_pool)
    if not class_texts:
        check_classes(data, reading)
    if given.data:
        tell(data.description, *data.notes)
    if method.needs.vectors == "optional" and not given.vectors:
        tell("training word vectors on these texts; pretrained --vectors usually do better")
    if isinstance(class_weights, dict):
        class_of = class_names(class_weights, class_texts or data.sizes())
        class_weights = {class_of[label]: weight for label, weight in class_weights.items()}
    more: Any = {"weights": data.weights, "class_weights": class_weights}
    more |= {"class_texts": class_texts, "picked": [at in data.picked for at in data.places]}
    if has_pool:
        # Without a file of the user's own labels, the reading flags are meant for this one.
        is_described = all(more["picked"])
        if is_described and reading.text and not any(map(str.isdecimal, reading.texts)):
            data.text_column = reading.text
        of_pool = reading if is_described else ReadOptions(encoding=given.encoding)
        more["unlabelled"] = read_unlabelled(given.unlabelled, of_pool, data.text_column)
    with threadpool_limits(given.cores):
        rows = read_rows(data.documents.texts, data.documents.labels, given.seed, method, **more)
        options = given.vectors, given.teacher, given.cores, given.metric
        training = Training(method, given.method, rows, *options)
        try:
            model = training.model(precision=given.precision, progress=True)
        except OutOfReach:
            if suspects:  # Wrong labels may be what keeps it out of reach.
                _write_suspects(suspects, training, data)
            raise
        model.info |= {"text_column": data.text_column, "label_column": data.label_column}
        model.info |= {"label_separator": given.label_separator} if given.label_separator else {}
        save_model(given.out, model, inputs)
        print(printable("\n".join(summary(model, training.metric))))
        tell(f"saved {given.out}")
        if suspects:
            _write_suspects(suspects, training, data)
    return 0


def _method(given: Namespace) -> Method:
    if given.classes and not (given.teacher and given.unlabelled):
        raise InputError("--classes needs --unlabelled texts and a --teacher, such as minilm")
    if not given.data and not given.classes:
        raise InputError("name a file of labelled texts, or give --classes")
    for flag in ("suspects", "precision", "class_weight"):
        if not given.data and getattr(given, flag):
            raise InputError(f"--{flag.replace('_', '-')} needs labelled texts")
    method = resolve(given.method)
    if not method.saves:
        raise InputError(
            f"{given.method} cannot be saved as a model file, so `fit` does not train it. "
            "`compare` and TextClassifier take it; `termwise methods` lists those that save."
        )
    if given.multi_label and not method.saves_several_labels:
        raise InputError(f"--multi-label: no model file holds that for {given.method}; use wordsum")
    method = usable(method, given.method, given.vectors is not None, given.teacher is not None)
    if method.needs.unlabelled != (given.unlabelled is not None):
        raise InputError("--teacher and --unlabelled go together: the one labels the other's texts")
    return method


def _class_weights(given: list[str] | None) -> str | dict[str, float] | None:
    if given is None or given == [BALANCED]:
        return BALANCED if given else None
    try:
        return {label: float(weight) for label, weight in (own.rsplit("=", 1) for own in given)}
    except ValueError:
        raise InputError(f"--class-weight: give {BALANCED} alone, or such as spam=3") from None


def _write_suspects(output: Output, training: Training, data: Labelled) -> None:
    # A place is the number of a line or row, or a file's path.
    place_type = int if isinstance(data.places[0], int) else str
    columns, rows = {data.unit: place_type, **_SUSPECT_COLUMNS}, []
    for suspect in find_suspects(training):
        row = training.rows.kept[suspect.row]
        labels = joined_labels(suspect.labels), joined_labels(suspect.suggested)
        doubt = round(float(suspect.doubt), DECIMALS)
        rows.append((place_type(str(data.places[row])), *labels, doubt, data.documents.texts[row]))
    with output.table(list(columns.items())) as write:
        write([dict(zip(columns, r, strict=True)) for r in rows] if output.takes_records else rows)
    tell(f"saved {output.path or '-'}: {counted(len(rows), 'row')} whose label may be wrong")
