"""What pruning and rounding save in a wordsum model with vectors, and what they cost."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import corpus, pretrained_path
from section import Result, Section, table

from termwise import TextClassifier
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.wordsum import training
from termwise.datasets.splits import few_of_each
from termwise.methods import vectors as unseen

_WHOLE, _SHIPPED = "half precision", "a byte a weight, as shipped"


def measure(quick: bool) -> dict:
    requests = corpus("CLINC150")
    requests = requests.subset(
        np.flatnonzero(~requests.is_test & (requests.labels < (6 if quick else 999)))
    )
    is_drawn = few_of_each(requests, 10, 0)
    train, others = (requests.subset(np.flatnonzero(own)) for own in (is_drawn, ~is_drawn))

    def fitted(vectors) -> dict:
        model = TextClassifier(vectors=vectors, test=False).fit(train.raw, train.named_labels())
        with tempfile.TemporaryDirectory() as folder:
            model.save(file := Path(folder, "model.zip"))
            size = file.stat().st_size / 1e6
        return {"megabytes": size, "accuracy": model.score(others.raw, others.named_labels())}

    found = {}
    sources = {
        "no vectors": None,
        "minilm": "minilm",
        "en_core_web_lg": read_embedding(pretrained_path()),
    }
    for name, vectors in sources.items():
        with patch.object(training, "_BYTES_FROM", np.inf):
            whole = fitted(vectors)
        found[name] = {_WHOLE: whole, _SHIPPED: fitted(vectors)}
    for words in (100_000, 50_000):
        with patch.object(unseen, "_MOST_UNSEEN_WORDS", words):
            found["en_core_web_lg"][f"pruned to {words:,} words"] = fitted(
                sources["en_core_web_lg"]
            )
    return found


def describe(data: dict) -> Section:
    rows = [
        {
            "Vectors": name,
            "Model": kind,
            "MB": f"{own['megabytes']:.1f}",
            "Accuracy": f"{own['accuracy']:.2%}",
        }
        for name, kinds in data.items()
        for kind, own in kinds.items()
    ]
    cost = max(100 * (own[_WHOLE]["accuracy"] - own[_SHIPPED]["accuracy"]) for own in data.values())
    method = """Fitted on ten requests of each class of CLINC150, and scored on its other training
        and validation requests. A model keeps up to 200,000 words of a vector file. Pruning
        further costs accuracy; MiniLM lists far fewer."""
    result = Result("accuracy lost to rounding weights", "", cost, " points")
    return Section("The size of a model", [method, table(rows)], [result])
