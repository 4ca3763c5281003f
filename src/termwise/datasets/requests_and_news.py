"""Readers of HWU64, ATIS and NLU++, which hold requests, and of three sets of news."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

from termwise.datasets.catalog import Entry
from termwise.datasets.short_texts import lines_of
from termwise.text.documents import Documents


def read_intents(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return the requests of HWU64 or ATIS. The validation part joins the training part.

    ATIS's label `atis_flight#atis_airfare` becomes the class `flight and airfare`.
    """
    documents = Documents()
    for texts, labels, is_test in zip(paths[::2], paths[1::2], (False, False, True), strict=True):
        for text, label in zip(lines_of(texts), lines_of(labels), strict=True):
            intents = [intent.removeprefix("atis_") for intent in label.split("#")]
            documents.add(text, " and ".join(intents), is_test)
    return documents


def read_nlupp(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return the requests in all folds of one domain of NLU++. Some have no intent."""
    documents = Documents()
    for path in paths:
        for request in json.loads(path.read_bytes()):
            documents.add(request["text"], tuple(request.get("intents", ())))
    return documents


def read_phrasebank(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return the sentences of the Financial PhraseBank, whose label follows a line's last @."""
    documents = Documents()
    for line in paths[0].read_text("latin-1").removesuffix("\n").split("\n"):
        text, label = line.rsplit("@", 1)
        documents.add(text, label)
    return documents


def read_ag_news(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return the items of AG News, each as its title and its description."""
    documents = Documents()
    for number, title, description in csv.reader(lines_of(paths[0])):
        # A backslash stands where the source had a line break.
        text = f"{title}\n{description}".replace("\\", " ")
        documents.add(text, entry["classes"][int(number) - 1])
    return documents


def read_gnad(paths: Sequence[Path], entry: Entry) -> Documents:
    """Return the articles of 10kGNAD, each with its section of the newspaper."""
    documents = Documents()
    content = io.StringIO(paths[0].read_bytes().decode(), newline="")
    for section, text in csv.reader(content, delimiter=";", quotechar="'"):
        documents.add(text, section)
    return documents
