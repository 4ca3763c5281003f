"""A comparison with few labels or none does what `suggest` and `fit --classes` do."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from termwise import load_model
from termwise.algorithms.embeddings.encoded_words import encoded_words
from termwise.algorithms.embeddings.encoder import MINILM, remembering
from termwise.cli.main import main
from termwise.core.errors import InputError
from termwise.datasets.splits import Splits
from termwise.experiments.cells import decode_answers
from termwise.experiments.comparison.driver import run_comparison
from termwise.experiments.comparison.labelling import class_texts_of, drawn_rows
from termwise.experiments.comparison.suggesting import suggested_rows
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData
from termwise.methods.registry import resolve

SETTINGS = {"metric": "accuracy", "cap": 0}
POOL, TEST = np.arange(120), np.arange(120, 160)


@pytest.fixture
def data(real_corpus, tmp_path, monkeypatch):
    """Requests of four intents. The pool is also the file pool.txt in the working folder."""
    corpus = real_corpus("CLINC150")
    rows = np.random.default_rng(0).permutation(np.flatnonzero(corpus.labels < 4))[:160]
    corpus = replace(corpus.subset(rows), classes=corpus.classes[:4])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pool.txt").write_text("\n".join(corpus.raw[:120]))
    split = {"train": POOL[:100], "valid": POOL[100:], "test": TEST}
    return TaskData(corpus, Splits(corpus.classes, corpus.labels, {0: split}))


def with_encoder(data):
    pytest.importorskip("onnxruntime")
    return replace(data, encode=remembering(MINILM))


def answers_of(name, data, **settings):
    tables = run_comparison(resolve(name), data, SETTINGS | settings, FitStore()).tables
    (row,) = tables["predictions"]
    return [data.corpus.classes[n] for n in decode_answers(row["label"], row["predicted"])[1]]


@pytest.mark.parametrize("teacher", [None, MINILM])
def test_the_rows_are_those_that_the_command_suggests(data, tmp_path, teacher):
    data = with_encoder(data) if teacher else data
    label_of = dict(zip(data.corpus.raw, data.corpus.named_labels(), strict=True))
    flags, picked = ["--teacher", teacher] if teacher else [], []
    for sheet in ("first.csv", "second.csv"):
        assert main(["suggest", "pool.txt", "--count", "8", "--out", sheet, *flags]) == 0
        with (tmp_path / sheet).open(newline="") as file:
            texts = [row["text"] for row in csv.DictReader(file)]
        with (tmp_path / sheet).open("w", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *((t, label_of[t]) for t in texts)])
        flags, picked = [*flags, "--labelled", sheet], picked + texts
    rows = suggested_rows(data, 0, {"budget": 16, "suggest": {"rounds": 2, "teacher": teacher}})
    assert [data.corpus.raw[row] for row in rows] == picked


def test_with_no_labels_the_answers_are_those_of_fit(data, tmp_path):
    data = replace(with_encoder(data), vectors=encoded_words(MINILM))
    (tmp_path / "classes.txt").write_text("\n".join(data.corpus.classes))
    flags = ["--classes", "classes.txt", "--unlabelled", "pool.txt", "--teacher", MINILM]
    assert main(["fit", *flags, "--out", "model.zip"]) == 0
    expected = list(load_model("model.zip").predict(data.corpus.raw[120:]))
    # The pool's labels are wrong, which must not matter.
    labels = np.append(np.roll(data.corpus.labels[POOL], 1), data.corpus.labels[TEST])
    data = replace(data, corpus=replace(data.corpus, labels=labels))
    assert answers_of("wordsum_vectors_taught", data, budget=0, class_names=True) == expected

    nearest = answers_of("nearest_name", data, budget=0, class_names=True)
    assert np.mean(np.array(nearest) == data.corpus.named_labels()[120:]) > 0.7


def test_a_method_with_settings_takes_names_with_labels_or_without(data):
    for budget in (0, 30):
        assert len(set(answers_of("tfidf_svm", data, budget=budget, class_names=True))) > 1


def test_a_single_label_is_too_few(data):
    tables = run_comparison(resolve("nbsvm"), data, SETTINGS | {"budget": 1}, FitStore()).tables
    assert tables == {"skipped": [{"seed": 0, "reason": "all labelled texts are of one class"}]}


def test_a_greater_budget_adds_rows_and_another_seed_draws_others(topics):
    few, more, redrawn = (
        set(drawn_rows(topics(100), {"budget": budget}, seed))
        for budget, seed in [(10, 0), (20, 0), (10, 1)]
    )
    assert (len(few), len(more)) == (10, 20) and few < more and few != redrawn


def test_classes_are_named_as_in_a_list_of_classes(topics):
    corpus = replace(topics(10), classes=["lost_card", "2", "only in the test part"])
    settings = {"class_names": True, "descriptions": {"2": "fees"}}
    assert class_texts_of(corpus, settings) == {"lost_card": "lost card", "2": "fees"}
    with pytest.raises(InputError, match="'2' does not say what the class is about"):
        class_texts_of(corpus, {"class_names": True})
    with pytest.raises(InputError, match="Did you mean 'lost_card'"):
        class_texts_of(corpus, settings | {"descriptions": {"lost_crad": "cards"}})
