"""The commands, their flags and their help."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from termwise import __version__
from termwise.datasets.user_files.options import FORMATS, QUOTES

_DATA = "CSV, TSV, xlsx, JSON, Parquet, a file for fastText or spaCy, or a folder per class"
_CLASSES = "a class a line, with an optional description after a tab"
_TABLE_OUT = ".csv, .tsv, .xlsx, .json, .jsonl or .parquet, or .gz (default: standard output)"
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
    # argparse cannot pass on arguments that start with a dash.
    if list(arguments[:1]) == ["run"] and list(arguments[1:]) not in (["-h"], ["--help"]):
        return argparse.Namespace(command="run", arguments=list(arguments[1:]))
    parser = argparse.ArgumentParser(
        prog="termwise",
        description="Fast, readable text classifiers and search.",
        **_examples([examples[0] for examples in _EXAMPLES.values()]),
    )
    parser.add_argument("--version", action="version", version=f"termwise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose, add_arguments in (
        ("fit", "fit a model to labelled text, and say how good it is", _fit),
        ("suggest", "pick the texts that are most worth labelling next", _suggest),
        ("predict", "label new text with a model: one CSV row per input row", _predict),
        ("evaluate", "score a model on labelled text that it was not fitted on", _evaluate),
        ("export", "write a model as a small package that predicts without termwise", _export),
        ("compare", "compare methods on labelled text, in a report", _compare),
        ("index", "make texts searchable", _index),
        ("search", "find an index's best texts for a query, and say which words matched", _search),
        ("methods", "list the methods that fit, compare and studies take", lambda parser: None),
        ("run", "run the study workflow in this folder", _run),
    ):
        style = _examples(_EXAMPLES[name])
        add_arguments(commands.add_parser(name, help=purpose, description=purpose, **style))
    if arguments and arguments[0] in commands.choices:
        if arguments[0] == "search":
            # -word is no flag, and argparse takes no argument with a space for one.
            arguments = [re.sub(r"^(?=-[^\W\d_]{2})", " ", word) for word in arguments]
        # Only a parser without commands finds an optional DATA behind a flag.
        named = argparse.Namespace(command=arguments[0])
        return commands.choices[arguments[0]].parse_intermixed_args(arguments[1:], named)
    return parser.parse_args(arguments)


def _examples(lines: Sequence[str]) -> dict[str, Any]:
    epilog = "\n  ".join(["examples:", *lines])
    return {"epilog": epilog, "formatter_class": argparse.RawDescriptionHelpFormatter}


def _fit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="*", metavar="DATA", help=f"{_DATA}. Of several, the later one's label wins"
    )
    parser.add_argument("--out", required=True, metavar="MODEL", help="the model file to write")
    parser.add_argument(
        "--method",
        type=_method,
        default="wordsum",
        metavar="NAME",
        help="such as nbsvm, tfidf_svm, bow, lsa, elsa, scm, wmd or bm25: "
        "see `termwise methods` (default: wordsum)",
    )
    parser.add_argument(
        "--precision",
        type=_share,
        metavar="P",
        help="such as 0.95: choose the threshold at which that share of the answers is right, "
        "and leave less sure rows to a person",
    )
    add = parser.add_argument
    add(
        "--teacher",
        metavar="NAME",
        help="an encoder that labels the --unlabelled texts for wordsum to learn from: minilm, "
        "or the hub name or folder of another",
    )
    add(
        "--unlabelled", "--unlabeled", metavar="FILE", help="further texts, as `predict` reads them"
    )
    add("--classes", metavar="FILE", help=f"{_CLASSES}. The --teacher then needs no DATA")
    add("--weight", metavar="COL", help="a column that says how much each row counts")
    add(
        "--class-weight",
        action="append",
        metavar="LABEL=W",
        help="how much a class's rows count; repeatable. Or `balanced`, for all classes alike",
    )
    add("--suspects", metavar="FILE", help="a table of the rows whose label is most likely wrong")
    _training(parser)
    _reading(parser, labelled=True)


def _suggest(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="unlabelled texts: a table, a folder or plain lines")
    add("--count", type=_number(1), required=True, metavar="N", help="how many to pick")
    add(
        "--labelled",
        "--labeled",
        action="append",
        default=[],
        metavar="FILE",
        help="what is labelled so far, as `fit` reads it; repeatable",
    )
    add("--teacher", metavar="NAME", help="an encoder, such as minilm, which picks far better")
    add("--classes", metavar="FILE", help=f"as for `fit`: {_CLASSES}")
    add("--multi-label", action="store_true", default=None, help="as for `fit`")
    add("--out", metavar="FILE", help=_TABLE_OUT)
    add("--seed", type=_number(0), default=0, metavar="N", help="of all draws (default: 0)")
    add("--cores", type=_number(1), default=_cores(), metavar="N", help="default: all")
    _reading(parser, labelled=True, may_be_lines=True)


def _predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `termwise fit`")
    parser.add_argument(
        "data",
        nargs="?",
        default="-",
        metavar="DATA",
        help="a table, a folder or plain lines (default: standard input)",
    )
    parser.add_argument("--out", metavar="FILE", help=_TABLE_OUT)
    parser.add_argument("--explain", action="store_true", help="add the words that decided")
    parser.add_argument(
        "--threshold",
        type=_share,
        metavar="P",
        help="leave a row unlabelled if its probability is lower (default: the model's, or 0)",
    )
    parser.add_argument(
        "--top", type=_number(1), default=0, metavar="K", help="add the K likeliest labels"
    )
    parser.add_argument(
        "--keep", action="append", metavar="COL", help="copy this column, such as an id; repeatable"
    )
    parser.add_argument(
        "--jsonl", action="store_true", help="write JSON Lines, as for an --out ending in .jsonl"
    )
    parser.add_argument(
        "--keep-empty", action="store_true", help="answer a table's wholly empty rows too"
    )
    _reading(parser, labelled=False)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `termwise fit`")
    parser.add_argument("data", metavar="DATA", help=_DATA)
    parser.add_argument(
        "--against", metavar="OLD", help="another model: is MODEL better, and where do they differ"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of text")
    parser.add_argument("--out", metavar="FILE", help="also write an .html page, or .json")
    _reading(parser, labelled=True)


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from `termwise fit`")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to `pip install`")
    parser.add_argument("--name", required=True, help="by which Python imports the package")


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
    parser.add_argument(
        "--baseline",
        metavar="NAME",
        help="show every method's difference from this one (default: from the best)",
    )
    _training(parser)
    _reading(parser, labelled=True)


def _index(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        metavar="DATA",
        help="a table, plain lines, or a folder of HTML, Markdown, PDF and text",
    )
    add("--out", required=True, metavar="INDEX", help="the index file to write")
    add(
        "--encoder",
        metavar="NAME",
        help="such as minilm: it reads each passage once, and ranks best; queries need no model",
    )
    add(
        "--vectors",
        metavar="NAME",
        help="word vectors, by which similar words match too: minilm, en_core_web_lg or a file",
    )
    add(
        "--method",
        type=_method,
        default="soft_bm25",
        metavar="NAME",
        help="soft_bm25, soft_bm25_no_feedback, bm25_stems, tfidf or scm_stems "
        "(default: soft_bm25, which is BM25 without --encoder or --vectors)",
    )
    add(
        "--language",
        type=str.lower,
        metavar="NAME",
        help="of the stems, such as german; or none (default: found from the texts)",
    )
    add("--cores", type=_number(1), default=_cores(), metavar="N", help="default: all")
    add("--id", metavar="COL", help="default: a column such as `id`, or else the row's number")
    _reading(parser, labelled=False)


def _search(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("index", metavar="INDEX", help="a file from `termwise index`")
    add(
        "query",
        nargs="*",
        metavar="QUERY",
        help='words, "phrases" and -words (default: one a line, from standard input)',
    )
    add("--queries", dest="data", metavar="FILE", help="a table or plain lines; hits come as CSV")
    add("--top", "-k", type=_number(1), default=10, metavar="K", help="hits a query (default: 10)")
    add(
        "--where",
        action="append",
        default=[],
        metavar="COL=VALUE",
        help="only documents with this value; repeat it for further columns, or further values",
    )
    add("--plain", action="store_true", help="give no meaning to quotation marks and minus signs")
    add("--out", metavar="FILE", help=_TABLE_OUT)
    add("--jsonl", action="store_true", help="write JSON Lines, as for an --out ending in .jsonl")
    add("--trec", action="store_true", help="write a TREC run: only ids and scores, far faster")
    add("--id", metavar="COL", help="of the queries (default: as for `termwise index`)")
    _reading(parser, labelled=False)


def _run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs="*", help="for Snakemake: see `snakemake --help`")


def _training(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--vectors",
        metavar="NAME",
        help="pretrained word vectors, for wordsum, scm and wmd: a file, en_core_web_lg "
        "(310 MB, downloaded once), or an encoder such as minilm, which reads one word at a time",
    )
    add(
        "--multi-label",
        action="store_true",
        default=None,
        help="a text can have several labels: as a list, as a|b, or as columns of 0 and 1",
    )
    add(
        "--metric",
        type=lambda name: name.lower().replace("-", "_"),
        choices=("accuracy", "macro_f1"),
        default="accuracy",
        help="by which held-out rows choose (default: accuracy)",
    )
    add("--seed", type=_number(0), default=0, metavar="N", help="of all draws (default: 0)")
    add("--cores", type=_number(1), default=_cores(), metavar="N", help="default: all")


def _reading(
    parser: argparse.ArgumentParser, *, labelled: bool, may_be_lines: bool = False
) -> None:
    add = parser.add_argument_group("reading DATA (by default, worked out from it)").add_argument
    column: dict[str, Any] = {"metavar": "COL", "action": "append"}
    add("--text", **column, help="the text column: its name, or its number from 1; repeat to join")
    if labelled:
        add("--label", **column, help="the label column: its name, or its number from 1")
        add("--label-separator", metavar="SIGN", help="between several labels, or `space`")
        add(
            "--no-multi-label",
            dest="multi_label",
            action="store_false",
            default=None,
            help="each cell names one class, even if it looks like a list",
        )
    may_be_lines |= not labelled
    add("--format", choices=[name for name in FORMATS if name != "lines" or may_be_lines])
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


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError("give a number from 0 to 1, such as 0.9")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
