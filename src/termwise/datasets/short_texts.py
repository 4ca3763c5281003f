"""Readers of the benchmarks of requests, tweets and comments. Validation parts join training."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

from termwise.datasets.catalog import Entry
from termwise.text.documents import Documents

_IS_TEST = (False, False, True)  # of the training, validation and test files


def lines_of(path: Path) -> list[str]:
    """Return the lines of a UTF-8 file without their ends, the empty ones too."""
    # Not splitlines(), which also breaks at control characters inside a text.
    lines = path.read_bytes().decode("utf-8-sig").removesuffix("\n").split("\n")
    return [line.removesuffix("\r") for line in lines]


def _table(path: Path, separator: str) -> list[list[str]]:
    return list(
        csv.reader(io.StringIO(path.read_bytes().decode(), newline=""), delimiter=separator)
    )


def clinc(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return CLINC's requests with their intents, from one JSON file that lists them by part."""
    documents = Documents()
    for part, rows in sorted(json.loads(paths[0].read_bytes()).items()):
        for text, intent in rows:
            documents.add(text, intent, part.endswith("test"))
    return documents


def sst(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return SST's sentences, from three files whose lines start with a digit for the class."""
    documents = Documents()
    for path, is_test in zip(paths, _IS_TEST, strict=True):
        for line in lines_of(path):
            documents.add(line[2:], entry["classes"][int(line[0])], is_test)
    return documents


def tweeteval(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return TweetEval's tweets. Each part has a file of texts, then one of class numbers."""
    documents = Documents()
    for texts, labels, is_test in zip(paths[::2], paths[1::2], _IS_TEST, strict=True):
        for text, label in zip(lines_of(texts), lines_of(labels), strict=True):
            documents.add(text, entry["classes"][int(label)], is_test)
    return documents


def waimai(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return Chinese reviews of food deliveries, from a CSV file of class numbers and texts."""
    documents = Documents()
    for label, text in _table(paths[0], ",")[1:]:
        documents.add(text, entry["classes"][int(label)])
    return documents


def goemotions(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return comments, each with a tuple of emotions. The last file names the emotions' numbers."""
    emotions = lines_of(paths[-1])
    documents = Documents()
    for path, is_test in zip(paths[:-1], _IS_TEST, strict=True):
        for text, numbers, _ in _table(path, "\t"):
            labels = tuple(emotions[int(number)] for number in numbers.split(","))
            documents.add(text, labels, is_test)
    return documents
