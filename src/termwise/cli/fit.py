"""`termwise fit`."""

from argparse import Namespace
from pathlib import Path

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
from termwise.methods.weights import BALANCED, ClassWeights
from termwise.models.file import save_model

_SUSPECT_COLUMNS = {"label": str, "suggested": str, "doubt": float, "text": str}
_SUSPECTS = Content("table of suspects", TABLES, _SUSPECT_COLUMNS)


def execute(args: Namespace) -> int:
    """Fit a model, save it and print its scores, and return the exit status."""
    if args.classes and args.vectors is None and args.method == "wordsum":
        args.vectors = args.teacher  # so that the student knows words that the texts lack
    method = _method(args)
    class_weights = _class_weights(args.class_weight)
    inputs = *args.data, args.classes, args.vectors, args.teacher, args.unlabelled
    check_zip_output(args.out, "model", inputs)
    suspects = None
    if args.suspects:
        suspects = Output.checked(args.suspects, _SUSPECTS, inputs, flag="--suspects")
        if Path(args.suspects).resolve() == Path(args.out).resolve():
            raise InputError(f"--suspects: {args.suspects} is also --out")

    reading = read_options(args)
    has_pool = args.unlabelled is not None
    data, class_texts = read_examples(args.data, reading, args.classes, has_pool)
    if not class_texts:
        check_classes(data, reading)
    if args.data:
        tell(data.description, *data.notes)
    if method.needs.vectors == "optional" and not args.vectors:
        tell("training word vectors on these texts; pretrained --vectors usually do better")
    if isinstance(class_weights, dict):
        class_of = class_names(class_weights, class_texts or data.sizes())
        class_weights = {class_of[label]: weight for label, weight in class_weights.items()}
    picked = [place in data.picked for place in data.places]
    unlabelled = None
    if has_pool:
        pool_options = ReadOptions(encoding=args.encoding)
        if all(picked):
            # Without a file of the user's own labels, the reading flags describe the pool.
            pool_options = reading
            if reading.text and not any(map(str.isdecimal, reading.texts)):
                data.text_column = reading.text
        unlabelled = read_unlabelled(args.unlabelled, pool_options, data.text_column)

    with threadpool_limits(args.cores):
        rows = read_rows(
            data.documents.texts,
            data.documents.labels,
            args.seed,
            method,
            weights=data.weights,
            class_weights=class_weights,
            unlabelled=unlabelled,
            class_texts=class_texts,
            picked=picked,
        )
        training = Training(
            method, args.method, rows, args.vectors, args.teacher, args.cores, args.metric
        )
        try:
            model = training.model(precision=args.precision, progress=True)
        except OutOfReach:
            if suspects:  # Wrong labels may be what keeps it out of reach.
                _write_suspects(suspects, training, data)
            raise
        model.info |= {"text_column": data.text_column, "label_column": data.label_column}
        if args.label_separator:
            model.info["label_separator"] = args.label_separator
        save_model(args.out, model, inputs)
        print(printable("\n".join(summary(model, training.metric))))
        tell(f"saved {args.out}")
        if suspects:
            _write_suspects(suspects, training, data)
    return 0


def _method(args: Namespace) -> Method:
    """Return the method to fit, and refuse flags that do not suit it or each other."""
    if args.classes and not (args.teacher and args.unlabelled):
        raise InputError("--classes needs --unlabelled texts and a --teacher, such as minilm")
    if not args.data and not args.classes:
        raise InputError("name a file of labelled texts, or give --classes")
    for flag in ("suspects", "precision", "class_weight"):
        if not args.data and getattr(args, flag):
            raise InputError(f"--{flag.replace('_', '-')} needs labelled texts")
    method = resolve(args.method)
    if not method.saves:
        raise InputError(
            f"{args.method} cannot be saved as a model file, so `fit` does not train it. "
            "`compare` and TextClassifier take it; `termwise methods` lists those that save."
        )
    if args.multi_label and not method.saves_several_labels:
        raise InputError(f"--multi-label: no model file holds that for {args.method}; use wordsum")
    method = usable(method, args.method, args.vectors is not None, args.teacher is not None)
    if method.needs.unlabelled != (args.unlabelled is not None):
        raise InputError("--teacher and --unlabelled go together: the one labels the other's texts")
    return method


def _class_weights(values: list[str] | None) -> ClassWeights | None:
    """Return what the values of `--class-weight` say."""
    if values is None:
        return None
    if values == [BALANCED]:
        return BALANCED
    pairs = (value.rsplit("=", 1) for value in values)
    try:
        return {label: float(weight) for label, weight in pairs}
    except ValueError:
        raise InputError(f"--class-weight: give {BALANCED} alone, or such as spam=3") from None


def _write_suspects(output: Output, training: Training, data: Labelled) -> None:
    # A place is the number of a line or row, or a file's path.
    place_type = int if isinstance(data.places[0], int) else str
    rows = []
    for suspect in find_suspects(training):
        row = training.rows.kept[suspect.row]
        place = place_type(str(data.places[row]))
        label = joined_labels(suspect.labels)
        suggested = joined_labels(suspect.suggested)
        doubt = round(float(suspect.doubt), DECIMALS)
        rows.append((place, label, suggested, doubt, data.documents.texts[row]))
    output.write_rows([(data.unit, place_type), *_SUSPECT_COLUMNS.items()], rows)
    tell(f"saved {output.path or '-'}: {counted(len(rows), 'row')} whose label may be wrong")
