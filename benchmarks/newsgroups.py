"""The default `termwise fit` against tf-idf + LinearSVC, on the standard split of 20NEWS."""

import subprocess
import sys
import tempfile
from itertools import compress
from pathlib import Path

import numpy as np
from common import dataset_files, timed, write_csv
from section import Section, table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import load_model
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.readers import read_documents


def measure(quick: bool) -> dict:
    posts = read_documents(builtin_datasets()["20NEWS"], dataset_files("20NEWS"))
    is_test, labels = np.array(posts.is_test), np.array(posts.labels)
    texts = posts.texts
    if quick:
        texts, is_test, labels = texts[::60], is_test[::60], labels[::60]
    train, test = list(compress(texts, ~is_test)), list(compress(texts, is_test))

    with tempfile.TemporaryDirectory() as folder:
        data, model_file = Path(folder, "train.csv"), Path(folder, "model.zip")
        write_csv(data, zip(train, labels[~is_test], strict=True))
        command = [sys.executable, "-m", "termwise", "fit", data, "--out", model_file, "--cores=1"]
        seconds, _ = timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
        model = load_model(model_file)
    fitted = {"`termwise fit`": (seconds, model)}
    for name, sublinear in (("tf-idf + LinearSVC", False), ("log tf-idf + LinearSVC", True)):
        peer = make_pipeline(TfidfVectorizer(sublinear_tf=sublinear), LinearSVC(random_state=0))
        fitted[name] = timed(lambda peer=peer: peer.fit(train, labels[~is_test]))

    return {
        name: {"seconds": seconds, "accuracy": np.mean(model.predict(test) == labels[is_test])}
        for name, (seconds, model) in fitted.items()
    }


def describe(data: dict) -> Section:
    peer_seconds = data["tf-idf + LinearSVC"]["seconds"]
    rows = [
        {
            "Method": name,
            "Test accuracy": f"{fit['accuracy']:.1%}",
            "Seconds": f"{fit['seconds']:.1f}",
            "Time against the peer": f"{fit['seconds'] / peer_seconds:.1f}×",
        }
        for name, fit in data.items()
    ]
    text = """The standard split of 20NEWS, on one core. The peer is scikit-learn's tf-idf +
        LinearSVC. It fits once, where `termwise fit` also holds rows out to mix and test
        its model."""
    return Section("Long documents", [text, table(rows)])
