"""The commands, their flags and their help."""

import argparse
import os
from collections.abc import Callable, Sequence
from typing import Any

from termwise import __version__
from termwise.datasets.user_files.options import FORMATS, QUOTES

_DATA = "CSV, TSV, xlsx, JSON, Parquet, a file for fastText or spaCy, or a folder per class"
_EXAMPLES = {
    "fit": (
        "termwise fit reviews.csv --out model.zip",
        "termwise fit tickets.xlsx --text Body --label Queue --out model.zip",
        "termwise fit reviews.csv --vectors en_core_web_lg --out model.zip",
    ),
    "predict": (
        "termwise predict model.zip new.csv --out predictions.csv",
        "echo 'arrived broken' | termwise predict model.zip --explain",
    ),
    "compare": (
        "termwise compare reviews.csv --out comparison",
        "termwise compare reviews.csv --vectors glove.txt --seeds 10 --out comparison",
        "termwise compare train.csv --test test.csv --methods nbsvm,mine.py:model --out comparison",
    ),
    "methods": ("termwise methods",),
    "run": (
        "termwise run --cores 2",
        "termwise run --configfile study.yaml --dry-run",
    ),
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    # argparse cannot pass on arguments that start with a dash.
    if list(arguments[:1]) == ["run"] and list(arguments[1:]) not in (["-h"], ["--help"]):
        return argparse.Namespace(command="run", arguments=list(arguments[1:]))
    parser = argparse.ArgumentParser(
        prog="termwise",
        description="Fit, use and compare fast, readable text classifiers.",
        **_examples([examples[0] for examples in _EXAMPLES.values()]),
    )
    parser.add_argument("--version", action="version", version=f"termwise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose, add_arguments in (
        ("fit", "fit a model to labelled text, and say how good it is", _fit),
        ("predict", "label new text with a model: one CSV row per input row", _predict),
        ("compare", "compare methods on labelled text, in a report", _compare),
        ("methods", "list the methods that fit, compare and studies take", lambda parser: None),
        ("run", "run the study workflow in this folder", _run),
    ):
        style = _examples(_EXAMPLES[name])
        add_arguments(commands.add_parser(name, help=purpose, description=purpose, **style))
    if arguments and arguments[0] in commands.choices:
        # Only a parser without commands finds an optional DATA behind a flag.
        named = argparse.Namespace(command=arguments[0])
        return commands.choices[arguments[0]].parse_intermixed_args(arguments[1:], named)
    return parser.parse_args(arguments)


def _examples(lines: Sequence[str]) -> dict[str, Any]:
    epilog = "\n  ".join(["examples:", *lines])
    return {"epilog": epilog, "formatter_class": argparse.RawDescriptionHelpFormatter}


def _fit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=_DATA)
    parser.add_argument("--out", required=True, metavar="MODEL", help="the model file to write")
    parser.add_argument(
        "--method",
        type=_method,
        default="wordsum",
        metavar="NAME",
        help="such as nbsvm, tfidf_svm, bow, lsa, elsa, scm, wmd or bm25: "
        "see `termwise methods` (default: wordsum)",
    )
    _training(parser)
    _reading(parser, labelled=True)


def _predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `termwise fit`")
    parser.add_argument(
        "data",
        nargs="?",
        default="-",
        metavar="DATA",
        help="a table, a folder or plain lines (default: standard input)",
    )
    parser.add_argument("--out", metavar="FILE", help="default: standard output")
    parser.add_argument("--explain", action="store_true", help="add the words that decided")
    parser.add_argument(
        "--keep-empty", action="store_true", help="answer a table's wholly empty rows too"
    )
    _reading(parser, labelled=False)


def _compare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=_DATA)
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to work in")
    parser.add_argument(
        "--methods",
        type=lambda names: [_method(name.strip()) for name in names.split(",") if name.strip()],
        action="extend",
        metavar="A,B",
        help="names from `termwise methods`, file.py:object or package.module:object "
        "(default: the main ones)",
    )
    parser.add_argument("--test", metavar="FILE", help="your own test rows, laid out as DATA is")
    parser.add_argument(
        "--seeds", type=_number(1), metavar="N", help="random splits to average (default: 5)"
    )
    _training(parser)
    _reading(parser, labelled=True)


def _run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*", help="for Snakemake: see `snakemake --help`")


def _training(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--vectors",
        metavar="NAME",
        help="pretrained word vectors, for wordsum, scm and wmd: a file, "
        "or en_core_web_lg, which is downloaded once (310 MB)",
    )
    add(
        "--metric",
        type=lambda name: name.lower().replace("-", "_"),
        choices=("accuracy", "macro_f1"),
        default="accuracy",
        help="by which validation rows choose (default: accuracy)",
    )
    add("--seed", type=_number(0), default=0, metavar="N", help="of all draws (default: 0)")
    add("--cores", type=_number(1), default=_cores(), metavar="N", help="default: all")


def _reading(parser: argparse.ArgumentParser, *, labelled: bool) -> None:
    add = parser.add_argument_group("reading DATA (by default, worked out from it)").add_argument
    column: dict[str, Any] = {"metavar": "COL", "action": "append"}
    add("--text", **column, help="the text column: its name, or its number from 1; repeat to join")
    if labelled:
        add("--label", **column, help="the label column: its name, or its number from 1")
    add("--format", choices=[name for name in FORMATS if name != "lines" or not labelled])
    add("--encoding", metavar="NAME", help="such as utf-8, cp1251 or shift_jis")
    add("--separator", metavar="CHAR", help="a character, tab or space")
    add("--quotes", choices=QUOTES, help="the mark around fields, or how one is escaped")
    add("--header", type=_number(0), metavar="LINE", help="of the column names; 0 for none")
    add("--sheet", metavar="NAME", help="of an xlsx workbook")


def _method(name: str) -> str:
    """A built-in name may be typed in any case; an address holds a path."""
    return name if ":" in name else name.lower()


def _number(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= 10**9:
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to a billion")
        return int(text)

    return convert


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
