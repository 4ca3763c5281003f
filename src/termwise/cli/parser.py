"""The commands, their flags and their help."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from termwise import __version__
from termwise.datasets.user_files.options import FORMATS, QUOTES

_DATA = (
    "labelled texts: CSV, TSV, xlsx, JSON, Parquet, a file for fastText or spaCy, or a folder "
    "with a subfolder per class"
)
_TEXTS = "a table, a folder of text files, or a file with a text a line"
_MODEL = "a model file from `termwise fit`"
_CLASSES = "a file that names a class a line, with an optional description after a tab"
_ENCODERS = "minilm, a name on the Hugging Face hub, or a folder"
_MULTI_LABEL = "a text can have several labels: as a list, as a|b, or as columns of 0 and 1"
_TABLE_OUT = (
    "the file to write, in the format of its ending: .csv, .tsv, .xlsx, .json, .jsonl or "
    ".parquet; add .gz to pack a text format (default: standard output)"
)
_JSONL = "write JSON Lines, as for an --out ending in .jsonl"
_EXAMPLES = {
    "fit": (
        "termwise fit reviews.csv --out model.zip",
        "termwise fit tickets.xlsx --text Body --label Queue --out model.zip",
        "termwise fit old.csv corrections.csv --out model.zip",
        "termwise fit reviews.csv --vectors en_core_web_lg --out model.zip",
        "termwise fit few.csv --teacher minilm --unlabelled many.txt --out model.zip",
        "termwise fit --classes classes.txt --teacher minilm --unlabelled many.txt --out model.zip",
        "termwise fit tagged.jsonl --multi-label --suspects check.csv --out model.zip",
    ),
    "suggest": (
        "termwise suggest many.txt --count 200 --teacher minilm --out first.xlsx",
        "termwise suggest many.txt --count 100 --labelled first.xlsx --out second.xlsx",
    ),
    "predict": (
        "termwise predict model.zip new.csv --out predictions.csv",
        "termwise predict model.zip new.csv --keep id --threshold 0.8 --top 3 --jsonl",
        "echo 'arrived broken' | termwise predict model.zip --explain",
    ),
    "evaluate": (
        "termwise evaluate model.zip test.csv --out report.html",
        "termwise evaluate model.zip test.csv --json",
        "termwise evaluate model.zip test.csv --against old.zip",
    ),
    "export": ("termwise export model.zip --out package --name tickets",),
    "compare": (
        "termwise compare reviews.csv --out comparison",
        "termwise compare reviews.csv --vectors glove.txt --seeds 10 --out comparison",
        "termwise compare train.csv --test test.csv --methods nbsvm,mine.py:model --out comparison",
    ),
    "index": (
        "termwise index articles.csv --encoder minilm --out articles.index",
        "termwise index faq.xlsx --text Frage --id Nr --language german --out faq.index",
    ),
    "search": (
        "termwise search articles.index 'kitten lifespan'",
        "termwise search help.index '\"reset password\" -admin' --where product=router",
        "termwise search articles.index --queries queries.csv --top 100 --trec --out run.txt",
    ),
    "methods": ("termwise methods",),
    "run": (
        "termwise run --cores 2",
        "termwise run --configfile study.yaml --dry-run",
    ),
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Return the name of the `command` and its flags. Help and bad usage end the program here."""
    # argparse cannot pass on arguments that start with a dash.
    if list(arguments[:1]) == ["run"] and list(arguments[1:]) not in (["-h"], ["--help"]):
        return argparse.Namespace(command="run", arguments=list(arguments[1:]))
    parser = argparse.ArgumentParser(
        prog="termwise",
        description="Fast, readable text classifiers and search, and a workflow for studies.\n"
        "`termwise COMMAND --help` lists a command's flags.",
        epilog=_epilog([examples[0] for examples in _EXAMPLES.values()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"termwise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose, add_arguments in (
        ("fit", "fit a model to labelled text, and say how good it is", _fit),
        ("suggest", "pick the texts that are most worth labelling next", _suggest),
        ("predict", "label new text with a model: one CSV row per input row", _predict),
        ("evaluate", "score a model on labelled text that it was not fitted on", _evaluate),
        ("export", "write a model as a small package that predicts without termwise", _export),
        ("compare", "compare methods on labelled text, and write a report", _compare),
        ("index", "make texts searchable, in an index file", _index),
        ("search", "find an index's best texts for a query, and say which words matched", _search),
        ("methods", "list the methods that fit, compare and studies take", lambda parser: None),
        ("run", "run a study with Snakemake, and put its results in this folder", _run),
    ):
        command = commands.add_parser(
            name,
            help=purpose,
            description=purpose,
            epilog=_epilog(_EXAMPLES[name]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        add_arguments(command)
    if arguments and arguments[0] in commands.choices:
        if arguments[0] == "search":
            # A query's -word is no flag. With a space before it, argparse does not take it for one.
            arguments = [re.sub(r"^(?=-[^\W\d_]{2})", " ", word) for word in arguments]
        # Only a parser without commands finds an optional DATA behind a flag.
        named = argparse.Namespace(command=arguments[0])
        return commands.choices[arguments[0]].parse_intermixed_args(arguments[1:], named)
    return parser.parse_args(arguments)


def _epilog(examples: Sequence[str]) -> str:
    return "\n  ".join(["examples:", *examples])


def _fit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="*",
        metavar="DATA",
        help=f"{_DATA}. If several files label a text, the last one wins",
    )
    add("--out", required=True, metavar="MODEL", help="the model file to write, such as model.zip")
    add(
        "--method",
        type=_method_name,
        default="wordsum",
        metavar="NAME",
        help="such as nbsvm, tfidf_svm, bow, lsa, elsa, scm, wmd or bm25: "
        "see `termwise methods` (default: wordsum)",
    )
    add(
        "--precision",
        type=_share,
        metavar="P",
        help="such as 0.95: the model answers only where it is sure enough for that share of its "
        "answers to be right, and leaves the other rows to a person",
    )
    add(
        "--teacher",
        metavar="NAME",
        help="an encoder (a pretrained transformer) that labels the --unlabelled texts for "
        f"wordsum to learn from: {_ENCODERS}",
    )
    add(
        "--unlabelled",
        "--unlabeled",
        metavar="FILE",
        help=f"texts for the --teacher to label: {_TEXTS}",
    )
    add(
        "--classes",
        metavar="FILE",
        help=f"{_CLASSES}. With --teacher and --unlabelled, it lets you fit without DATA",
    )
    add("--weight", metavar="COL", help="a column that says how much each row counts")
    add(
        "--class-weight",
        action="append",
        metavar="LABEL=W",
        help="how much a class's rows count, such as spam=3; repeatable. "
        "`balanced` makes all classes count alike",
    )
    add(
        "--suspects",
        metavar="FILE",
        help="also write a table of the rows whose label is most likely wrong",
    )
    _add_training_flags(parser)
    _add_reading_flags(parser, labelled=True)


def _suggest(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help=f"the unlabelled texts to pick from: {_TEXTS}")
    add("--count", type=_whole_number(1), required=True, metavar="N", help="how many texts to pick")
    add(
        "--labelled",
        "--labeled",
        action="append",
        default=[],
        metavar="FILE",
        help="the texts that are labelled so far, in a file that `fit` reads; repeatable. "
        "It then picks texts that a model of these is unsure of, and otherwise typical ones",
    )
    add(
        "--teacher",
        metavar="NAME",
        help="an encoder (a pretrained transformer), to compare meanings and not just spellings: "
        f"{_ENCODERS}",
    )
    add("--classes", metavar="FILE", help=f"{_CLASSES}. It needs a --teacher")
    add("--multi-label", action="store_true", default=None, help=_MULTI_LABEL)
    add("--out", metavar="FILE", help=_TABLE_OUT)
    _add_seed(parser)
    _add_cores(parser)
    _add_reading_flags(parser, labelled=True, may_be_lines=True)


def _predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add(
        "data",
        nargs="?",
        default="-",
        metavar="DATA",
        help=f"the texts to label: {_TEXTS} (default: standard input)",
    )
    add("--out", metavar="FILE", help=_TABLE_OUT)
    add("--explain", action="store_true", help="add the words that speak most for each label")
    add(
        "--threshold",
        type=_share,
        metavar="P",
        help="leave a row unlabelled if its label's probability is below P "
        "(default: the model's own threshold, if it has one)",
    )
    add("--top", type=_whole_number(1), default=0, metavar="K", help="add the K likeliest labels")
    add(
        "--keep",
        action="append",
        metavar="COL",
        help="copy this column of DATA to the output, such as an id; repeatable",
    )
    add("--jsonl", action="store_true", help=_JSONL)
    add(
        "--keep-empty",
        action="store_true",
        help="also answer a table's wholly empty rows, so that the output lines up with it",
    )
    _add_reading_flags(parser, labelled=False)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("data", metavar="DATA", help=_DATA)
    add(
        "--against",
        metavar="OLD",
        help="another model file: say whether MODEL is better, and on which rows they differ",
    )
    add("--json", action="store_true", help="print JSON in place of text")
    add("--out", metavar="FILE", help="also write the result as an .html page, or as .json")
    _add_reading_flags(parser, labelled=True)


def _export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("--out", required=True, metavar="DIR", help="the folder to write, for `pip install`")
    add("--name", required=True, help="the name by which Python imports the package")


def _compare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help=_DATA)
    add("--out", required=True, metavar="DIR", help="the folder for report.html and the results")
    add(
        "--methods",
        type=_method_names,
        action="extend",
        metavar="A,B",
        help="names from `termwise methods`, or your own as file.py:object or "
        "package.module:object (default: the main ones)",
    )
    add(
        "--test",
        metavar="FILE",
        help="test on these rows, laid out as DATA is, and not on random splits of DATA",
    )
    add(
        "--seeds",
        type=_whole_number(1),
        metavar="N",
        help="how many random splits to average over (default: 5)",
    )
    add(
        "--baseline",
        metavar="NAME",
        help="show every method's difference from this one (default: from the best)",
    )
    _add_training_flags(parser)
    _add_reading_flags(parser, labelled=True)


def _index(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        metavar="DATA",
        help="the documents: a table, a file with one a line, or a folder of HTML, Markdown, PDF "
        "and text files",
    )
    add("--out", required=True, metavar="INDEX", help="the index file to write")
    add(
        "--encoder",
        metavar="NAME",
        help="a pretrained transformer, such as minilm, by which meanings match too. This ranks "
        "best, and only indexing runs the transformer",
    )
    add(
        "--vectors",
        metavar="NAME",
        help="word vectors, by which similar words match too: minilm, en_core_web_lg or a file",
    )
    add(
        "--method",
        type=_method_name,
        default="soft_bm25",
        metavar="NAME",
        help="how to rank: soft_bm25, soft_bm25_no_feedback, bm25_stems, tfidf or scm_stems "
        "(default: soft_bm25, which is BM25 without --encoder or --vectors)",
    )
    add(
        "--language",
        type=str.lower,
        metavar="NAME",
        help="the language by which words are cut to their stems, such as german; or `none` "
        "(default: found from the texts)",
    )
    _add_cores(parser)
    add(
        "--id",
        metavar="COL",
        help="the column that names each document in the hits "
        "(default: one such as `id`, or else the row's number)",
    )
    _add_reading_flags(parser, labelled=False)


def _search(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("index", metavar="INDEX", help="a file from `termwise index`")
    add(
        "query",
        nargs="*",
        metavar="QUERY",
        help='words to look for, "phrases" that a hit must hold, and -words that it must not '
        "(default: a query a line, from standard input)",
    )
    add(
        "--queries",
        dest="data",
        metavar="FILE",
        help="many queries, in a table or one a line. The hits then come as CSV",
    )
    add(
        "--top",
        "-k",
        type=_whole_number(1),
        default=10,
        metavar="K",
        help="how many hits to give for each query (default: 10)",
    )
    add(
        "--where",
        action="append",
        default=[],
        metavar="COL=VALUE",
        help="find only documents with this value in this column; repeat it to require further "
        "columns, or to allow further values",
    )
    add("--plain", action="store_true", help="give no meaning to quotation marks and minus signs")
    add("--out", metavar="FILE", help=_TABLE_OUT)
    add("--jsonl", action="store_true", help=_JSONL)
    add(
        "--trec",
        action="store_true",
        help="write a TREC run, for trec_eval: only ids and scores, which is far faster",
    )
    add(
        "--id",
        metavar="COL",
        help="the column that names each of the --queries "
        "(default: one such as `id`, or else the row's number)",
    )
    _add_reading_flags(parser, labelled=False, source="--queries")


def _run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "arguments",
        nargs="*",
        help="targets and flags, which are passed on to Snakemake: see `snakemake --help`. "
        "Without --configfile, it runs the default study",
    )


def _add_training_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--vectors",
        metavar="NAME",
        help="pretrained word vectors, for wordsum, scm and wmd: a file, en_core_web_lg "
        "(310 MB, downloaded once), or a transformer such as minilm, which reads a word at a time",
    )
    add("--multi-label", action="store_true", default=None, help=_MULTI_LABEL)
    add(
        "--metric",
        type=lambda name: name.lower().replace("-", "_"),
        choices=("accuracy", "macro_f1"),
        default="accuracy",
        help="the score to choose settings by; macro_f1 counts small classes as much as large "
        "ones (default: accuracy)",
    )
    _add_seed(parser)
    _add_cores(parser)


def _add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=_whole_number(0),
        default=0,
        metavar="N",
        help="the seed of all random draws (default: 0)",
    )


def _add_cores(parser: argparse.ArgumentParser) -> None:
    # Only some systems say which cores this process is allowed.
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    parser.add_argument(
        "--cores",
        type=_whole_number(1),
        default=cores,
        metavar="N",
        help="how many processor cores to use (default: all)",
    )


def _add_reading_flags(
    parser: argparse.ArgumentParser,
    *,
    labelled: bool,
    may_be_lines: bool = False,
    source: str = "DATA",
) -> None:
    """Add the flags that describe the input file. One that is not `labelled` may be plain lines."""
    group = parser.add_argument_group(f"how to read {source} (by default, worked out from it)")
    add = group.add_argument
    add(
        "--text",
        action="append",
        metavar="COL",
        help="the text column: its name, or its number from 1; repeat it to join several",
    )
    if labelled:
        add(
            "--label",
            action="append",
            metavar="COL",
            help="the label column: its name, or its number from 1",
        )
        add(
            "--label-separator",
            metavar="SIGN",
            help="with --multi-label, the sign between the labels in a cell, or `space`",
        )
        add(
            "--no-multi-label",
            dest="multi_label",
            action="store_false",
            default=None,
            help="each cell names one class, even if it looks like a list",
        )
    formats = [name for name in FORMATS if name != "lines" or may_be_lines or not labelled]
    add("--format", choices=formats, help="what the file holds; jsonl stands for any JSON")
    add("--encoding", metavar="NAME", help="the character encoding, such as utf-8 or cp1251")
    add("--separator", metavar="CHAR", help="the character between columns, or `tab` or `space`")
    add("--quotes", choices=QUOTES, help="the mark around fields, or how one is escaped")
    add(
        "--header",
        type=_whole_number(0),
        metavar="LINE",
        help="the number of the line with the column names; 0 if there is none",
    )
    add("--sheet", metavar="NAME", help="the sheet to read, of an xlsx workbook")


def _method_name(text: str) -> str:
    """Return a built-in method's name in lower case, and an address, which holds a path, as is."""
    return text if ":" in text else text.lower()


def _method_names(text: str) -> list[str]:
    return [_method_name(name.strip()) for name in text.split(",") if name.strip()]


def _whole_number(least: int) -> Callable[[str], int]:
    """Return the function that converts a flag's value to a whole number of at least `least`."""

    def convert(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= 10**9:
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to a billion")
        return int(text)

    return convert


def _share(text: str) -> float:
    """Return a flag's value as a number from 0 to 1."""
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError("give a number from 0 to 1, such as 0.9")
