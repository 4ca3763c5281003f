"""A made-up run of the real study file, whose effects the tests plant."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from termwise.core.workflow_files import workflow_root
from termwise.experiments.cells import encode, encode_answers
from termwise.experiments.config.loading import load_study
from termwise.experiments.neighbors.word_statistics import ANTONYMS
from termwise.experiments.results import Results
from termwise.methods.orthogonalized import MATRIX_PARAMETERS
from termwise.reporting.summary import Summary
from termwise.studies.published import published

DOCUMENTS = 1000
# A world in which all claims are true, and all answers are yes.
WORLD = {
    "errors": {"scm_dense": 40, "scm_quant": 36, "scm_ortho": 10, "scm_quant_ortho": 10},
    "other_errors": 30,
    "run_shift": 0,
    "wmd_seconds": 1e5,
    "pyemd_seconds": 2,
    "factor_error": 1e-9,
    "sparse_slope": 1,
    "idf_gain": 0.02,
    "one_bit_analogies": 30,
}


class MadeUpSummary(Summary):
    def __init__(self, config, tables):
        frames = {name: pd.DataFrame(rows) for name, rows in tables.items()}
        provenance = {
            "config": config,
            "data": {name: {"stand_in": "made up"} for name in ("OHSUMED", "AMAZON")},
            "slices": {*frames["scores"]["task"], "dimensions-1000"},
        }
        super().__init__(Path("nowhere"), provenance, frames)


def add_run(results, world, experiment, keys, classes):
    """The first `error` percent of the documents are wrong, so all differences are exact."""
    method = keys["method"]
    error = world["errors"].get(method, world["other_errors"])
    error = error(keys["task"]) if callable(error) else error
    error += world["run_shift"] * (keys.get("training_run", 1) - 1) * (method == "wmd_tfidf")
    labels = np.arange(DOCUMENTS) % classes
    wrong = np.arange(DOCUMENTS) < DOCUMENTS * error / 100
    sampled = method.startswith("wmd") and keys["task"] == "20NEWS"
    tested = np.arange(0, DOCUMENTS, 2 if sampled else 1)
    results.add(
        "predictions",
        **keys,
        train_size=4000,
        classes=json.dumps([f"comp.sys.class{index}" for index in range(classes)]),
        neighbors=10,
        **encode_answers(((labels + wrong) % classes)[tested], tested, labels),
        agreeing=encode(10 * ~wrong[tested], tested, DOCUMENTS),
    )
    seconds = (world["wmd_seconds"] if method.startswith("wmd") else 1) * len(tested) / DOCUMENTS
    results.add("knn_timings", **keys, pairs=4000 * len(tested), seconds=seconds, build_seconds=1)
    best = {}
    if method.endswith("ortho"):
        grid = experiment | {"threshold": [-1], "symmetric": [True, False], "exponent": [1, 2, 4]}
        for values in product(*(grid[name] for name in MATRIX_PARAMETERS)):
            setting = dict(zip(MATRIX_PARAMETERS, values, strict=True))
            accuracy = 0.8 + world["idf_gain"] * setting["idf"] + 0.03 * (setting["limit"] == 100)
            results.add("knn_grid", **keys, **setting, accuracy=accuracy)
            best = best or setting
        results.add("term_neighbors", **keys, seconds=6, lowest_cosine=0.1)
    for split, metric in (("valid", "accuracy"), ("test", "accuracy"), ("test", "purity")):
        score = {"split": split, "metric": metric, "value": 1 - error / 100}
        results.add("scores", **keys, **best, k=3, **score)
    if keys["experiment"] == "paper":
        for start in range(2):
            results.add("map_purity", **keys, start=start, purity=1 - error / 100)
        for label, place in zip(labels, np.random.default_rng(0).random((60, 5)), strict=False):
            coordinates = dict(zip(("x", "y", "x3", "y3", "z3"), place, strict=True))
            results.add("document_maps", **keys, class_index=label, **coordinates)


def add_words(results, world, entry):
    keys, one_bit = {"embedding": entry["name"], "transform": "none"}, entry["bits"] == 1
    right = encode(np.arange(1000) < 10 * (world["one_bit_analogies"] if one_bit else 30))
    for kind in ("semantic", "syntactic"):
        results.add("analogies", **keys, kind=kind, right=right)
        results.add("factor_analogies", **keys, variant="factor", kind=kind, right=right)
    rated = {"ratings": "SimLex-999", "spearman": 0.2 if one_bit else 0.3, "pairs": 900}
    results.add("word_similarity", **keys, **rated)
    results.add("factor_word_similarity", **keys, variant="factor", **rated)
    statistics = dict.fromkeys(("std", "min", "q25", "median", "q75", "max"), 0.1)
    results.add("cosines", **keys, mean=0.03 if one_bit else 0.15, **statistics)
    results.add("cosine_histogram", **keys, low=0, high=0.02, share=1)
    for word, other in ANTONYMS:
        results.add("antonyms", **keys, word=word, other_word=other, cosine=0.5, rank=1)
    errors = dict.fromkeys(("error", "cosine_error"), world["factor_error"])
    results.add("cholesky", **keys, words=9, off_diagonal=4, **errors, error_without_permutation=1)


@pytest.fixture(scope="session")
def made_up():
    study = workflow_root() / "workflow" / "studies" / "soft-cosine.yaml"
    config = load_study(yaml.safe_load(study.read_bytes())).portable()
    classes = published("soft-cosine", "soft_cosine_datasets").set_index("dataset")["classes"]

    def summary(errors=(), without=None, **changes):
        world = WORLD | changes | {"errors": WORLD["errors"] | dict(errors)}
        results = Results()
        for experiment in config["knn"]:
            seeds = range(min(experiment["splits"], 2))
            for task, method, seed in product(experiment["tasks"], experiment["methods"], seeds):
                keys = {"experiment": experiment["name"], "task": task, "method": method}
                if task != without:
                    is_retrained = method in experiment.get("retrained", ())
                    for run in [{"training_run": n} for n in range(3)] if is_retrained else [{}]:
                        own = keys | run | {"seed": seed}
                        add_run(results, world, experiment, own, classes[task])
        for task, count in classes.items():
            sizes = {"train_size": 4000, "valid_size": 1000, "test_size": DOCUMENTS}
            results.add("datasets", task=task, kind="paper", classes=count, **sizes)
            results.add("wmd_all_pairs", experiment="paper", task=task, pairs=1, seconds=1)
            seconds = world["pyemd_seconds"]
            results.add("wmd_pyemd", experiment="paper", task=task, pairs=1, seconds=seconds)
        for entry in config["embeddings"]:
            add_words(results, world, entry)
        slopes = {"scm_sparse": world["sparse_slope"], "scm_double_sum": 2, "wmd": 3}
        for name, words, repeat in product(slopes, (64, 128), (0, 1)):
            seconds = 1e-9 * words ** slopes[name]
            results.add("scaling", measure=name, words=words, repeat=repeat, seconds=seconds)
        for matrix, (x, word) in product(("dense", "sparse", "sparse_alone"), enumerate("ab")):
            results.add("word_maps", matrix=matrix, word=word, x=x, y=x)
            for other in "ab":
                results.add("word_matrices", matrix=matrix, word=word, other_word=other, value=x)
        return MadeUpSummary(config, results.tables)

    return summary


@pytest.fixture(scope="session")
def summary(made_up):
    return made_up()
