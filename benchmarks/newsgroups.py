"""The default `termwise fit` against tf-idf + LinearSVC, on the standard split of 20NEWS."""

import csv
import subprocess
import sys
import tempfile
from itertools import compress
from pathlib import Path

import numpy as np
from common import dataset_files, print_table, timed
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import load_model
from termwise.data.catalog import builtin_datasets
from termwise.data.readers import read_documents


def main() -> None:
    posts = read_documents(builtin_datasets()["20NEWS"], dataset_files("20NEWS"))
    is_test, labels = np.array(posts.is_test), np.array(posts.labels)
    train, test = list(compress(posts.texts, ~is_test)), list(compress(posts.texts, is_test))

    with tempfile.TemporaryDirectory() as folder:
        data, model_file = Path(folder, "train.csv"), Path(folder, "model.zip")
        with data.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("text", "label"), *zip(train, labels[~is_test], strict=True)]
            )
        command = [sys.executable, "-m", "termwise", "fit", data, "--out", model_file, "--cores=1"]
        seconds, _ = timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
        model = load_model(model_file)
    fitted = {f"termwise fit: {model.method}, C={model.info['settings']['C']}": (seconds, model)}
    for name, sublinear in (("tf-idf + LinearSVC", False), ("log tf-idf + LinearSVC", True)):
        peer = make_pipeline(TfidfVectorizer(sublinear_tf=sublinear), LinearSVC(random_state=0))
        fitted[name] = timed(lambda peer=peer: peer.fit(train, labels[~is_test]))

    peer_seconds = fitted["tf-idf + LinearSVC"][0]
    print("One core. The peers are one fit each; termwise also chooses and tests its model.\n")
    print_table(
        [
            {
                "method": name,
                "test accuracy": f"{np.mean(model.predict(test) == labels[is_test]):.2%}",
                "seconds": f"{seconds:.1f}",
                "ratio to the peer": f"{seconds / peer_seconds:.1f}",
            }
            for name, (seconds, model) in fitted.items()
        ]
    )


if __name__ == "__main__":
    main()
