"""`termwise suggest`."""

from argparse import Namespace
from collections import deque
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from termwise.algorithms.embeddings.encoder import remembering
from termwise.cli.arguments import read_options
from termwise.cli.examples import read_examples, read_unlabelled
from termwise.cli.formats import TABLES, Content
from termwise.cli.output import Output
from termwise.cli.terminal import tell
from termwise.core.errors import InputError
from termwise.datasets.user_files.labelled import PICKED
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.unlabelled import TextReader
from termwise.methods.suggestions import candidates_in, suggest, training_so_far

_COLUMNS = ("text", "label", PICKED)
_SHEET = Content("table of suggestions", TABLES, _COLUMNS)


def execute(args: Namespace) -> int:
    """Write the texts that are most worth labelling as a table, and return the exit status."""
    if args.classes and not args.teacher:
        raise InputError("--classes needs a --teacher, such as minilm, to read the names")
    inputs = args.data, *args.labelled, args.classes, args.teacher
    output = Output.checked(args.out, _SHEET, inputs)
    _check_unfilled(output)
    options = read_options(args)
    # The other reading flags describe the pool alone.
    labelled_options = ReadOptions(
        options.text,
        options.label,
        multi_label=options.multi_label,
        label_separator=options.label_separator,
    )
    data, class_texts = read_examples(args.labelled, labelled_options, args.classes, has_pool=True)
    if args.labelled:
        tell(data.description, *data.notes)
    pool = read_unlabelled(args.data, replace(options, label=None), data.text_column)
    candidates = candidates_in(pool, data.documents.texts)
    if not candidates:
        raise InputError(f"{args.data}: holds no text that is not labelled yet")
    with threadpool_limits(args.cores):
        encode = remembering(args.teacher, args.cores) if args.teacher else None
        training = training_so_far(data.documents, class_texts, args.seed, encode, args.cores)
        texts = suggest(candidates, args.count, args.seed, encode, training)
    kind = "doubtful" if training else "typical"
    rows = [(text, None, kind) for text in texts]
    output.write_rows([(name, str) for name in _COLUMNS], rows)
    tell(
        f"saved {output.path or '-'}: {counted(len(rows), f'{kind} text')} of "
        f"{len(candidates):,} without a label, copies aside. Fill in `label`, and give the file "
        "to `fit`."
    )
    return 0


def _check_unfilled(output: Output) -> None:
    """Refuse to replace an earlier sheet into which someone has typed labels."""
    path = Path(output.path or "")
    if path.is_file() and path.stat().st_size:
        labels = deque[str]()
        reader = TextReader(ReadOptions(text="text"), lambda note: None, kept={"label": labels})
        if any("".join(labels).strip() for _ in reader.from_file(path)):
            raise InputError(f"--out: {path} holds labels, which would be lost; name a new file")
