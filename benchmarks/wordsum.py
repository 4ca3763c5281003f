"""wordsum's predictions from raw text: in bulk, one at a time, and from an exported package."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import parts_of
from section import Result, Section, figure, table, times
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import TextClassifier, load_model
from termwise.core import sparse_rows
from termwise.models.export import export_package

_OURS, _PLAIN, _PEER = "wordsum", "its plain path", "tf-idf bigrams + LinearSVC"
_FASTTEXT, _ENCODER = "fastText", "MiniLM + LR"
_SINGLE_CALLS = 300
_ENCODED_TEXTS = 900
_KINDS = {
    "English requests": "CLINC150",
    "English tweets": "EMOTION",
    "tweets with their links and handles": "TWITTER",
    "German tweets": "UMSAB-german",
    "French tweets": "UMSAB-french",
    "Arabic tweets": "UMSAB-arabic",
    "Chinese reviews": "WAIMAI",
}

# From raw texts to their labels.
Predictor = Callable[[list[str]], Sequence[str]]
Labelled = tuple[list[str], list[str]]


def cpu_seconds(run: Callable[[], object], repeats: int) -> float:
    """Return the least CPU time that `run` takes, with any process that it starts."""

    def clock() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    durations = []
    for _ in range(repeats):
        start = clock()
        run()
        durations.append(clock() - start)
    return min(durations)


def measure(quick: bool) -> dict:
    """Return the speeds of each model, wordsum's on each kind of text, and an export's costs."""
    step = 20 if quick else 1
    train, test = parts_of("SST2", step)
    # Repeating the test part would flatter a model that looks each distinct word up once.
    unseen = parts_of("SUBJ", step)[0][0]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.zip")
        TextClassifier(test=False).fit(*train).save(file)
        compiled, plain = load_model(file), load_model(file)
        compiled._until_compiled = 0
        plain._until_compiled = np.inf
        peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=0))

        models = {_OURS: speeds(compiled.predict, unseen, test)}
        with patch.object(sparse_rows, "_has_scipy", lambda: False):  # as in an export
            models[_PLAIN] = speeds(plain.predict, unseen, test)
        models[_PEER] = speeds(peer.fit(*train).predict, unseen, test)
        if find_spec("fasttext"):
            models[_FASTTEXT] = speeds(fasttext_predictor(train, Path(folder)), unseen, test)
        if find_spec("onnxruntime"):
            models[_ENCODER] = speeds(encoder_predictor(train), unseen[:_ENCODED_TEXTS], test, 1)
        kinds = {kind: on_kind(dataset, step) for kind, dataset in _KINDS.items()}
        return {"models": models, "kinds": kinds, "export": exported(file)}


def on_kind(dataset: str, step: int) -> dict[str, float]:
    """Return wordsum's and the peer's CPU seconds a text.

    Each is fitted on half of the dataset's distinct training texts, and timed on the other half.
    """
    texts, labels = parts_of(dataset, step)[0]
    rows = list(dict(zip(texts, labels, strict=True)).items())
    train = list(zip(*rows[::2], strict=True))
    unseen = [text for text, _ in rows[1::2]]
    wordsum = TextClassifier(test=False).fit(*train).model_
    # By words, the peer would take a Chinese clause for one, and learn next to nothing.
    analyzer = "char" if dataset == "WAIMAI" else "word"
    counter = TfidfVectorizer(analyzer=analyzer, ngram_range=(1, 2))
    peer = make_pipeline(counter, LinearSVC(random_state=0)).fit(*train)
    seconds = {"ours": np.inf, "peer": np.inf}
    for _ in range(9):  # in turns, so that both meet the same machine
        # Made anew, as it would remember what it read of these texts in Python.
        wordsum._compiled = wordsum._scorer.compiled(wordsum._tokenizer)
        for name, model in ("ours", wordsum), ("peer", peer):
            taken = cpu_seconds(partial(model.predict, unseen), 1) / len(unseen)
            seconds[name] = min(seconds[name], taken)
    return seconds


def speeds(
    predict: Predictor, unseen: list[str], test: Labelled, repeats: int = 5
) -> dict[str, float]:
    """Return the CPU seconds a text, in bulk and one at a time, and the accuracy on `test`."""
    few = unseen[:_SINGLE_CALLS]
    bulk = cpu_seconds(partial(predict, unseen), repeats) / len(unseen)
    single = cpu_seconds(lambda: [predict([text]) for text in few], repeats) / len(few)
    test_texts, test_labels = test
    accuracy = np.mean(np.asarray(predict(test_texts)) == test_labels)
    return {"bulk": bulk, "single": single, "accuracy": accuracy}


def fasttext_predictor(train: Labelled, folder: Path) -> Predictor:
    """Return a predictor of fastText with word pairs. It trains from a file in `folder`."""
    import fasttext

    lines = (f"__label__{label} {text}\n" for text, label in zip(*train, strict=True))
    path = folder / "fasttext.txt"
    path.write_text("".join(lines), encoding="utf-8")
    model = fasttext.train_supervised(str(path), wordNgrams=2, epoch=25, thread=1, verbose=0)
    return lambda texts: [best.removeprefix("__label__") for (best,) in model.predict(texts)[0]]


def encoder_predictor(train: Labelled) -> Predictor:
    """Return the predictor of a logistic regression on MiniLM's vectors."""
    from sklearn.linear_model import LogisticRegression

    from termwise.algorithms.embeddings.encoder import MINILM, load_encoder

    encode = load_encoder(MINILM).encode
    train_texts, train_labels = train
    linear = LogisticRegression().fit(encode(train_texts), train_labels)
    return lambda texts: linear.predict(encode(texts))


def exported(model: Path) -> dict[str, float]:
    """Return the CPU seconds to an exported package's first answer, and its installed size.

    It is installed with all that it needs into an empty folder, which is all that Python then sees.
    """
    package, site = model.with_name("package"), model.with_name("site")
    export_package(model, package, "reviews")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-t", site, package], check=True)
    command = [sys.executable, "-S", "-c", "import reviews; reviews.predict(['a fine film'])"]
    seconds = cpu_seconds(partial(subprocess.run, command, cwd=site, check=True), 5)
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    return {"seconds": seconds, "megabytes": size / 1e6}


def describe(data: dict) -> Section:
    """Return the page's section for what `measure` gave."""
    models = data["models"]
    wordsum = models[_OURS]
    package = data["export"]
    rows = [
        {
            "Model": name,
            "Accuracy": f"{model['accuracy']:.1%}",
            "Sentences a second": figure(1 / model["bulk"]),
            "Against the peer": times(models[_PEER]["bulk"] / model["bulk"]),
            "Microseconds for one alone": figure(1e6 * model["single"]),
        }
        for name, model in models.items()
    ]
    results = [
        Result("wordsum's predictions from raw text", peer, models[peer]["bulk"] / wordsum["bulk"])
        for peer in (_PEER, _FASTTEXT, _ENCODER)
        if peer in models
    ]
    ratios = {kind: taken["peer"] / taken["ours"] for kind, taken in data["kinds"].items()}
    kinds = [
        {
            "Kind of text": kind,
            "Texts a second": figure(1 / taken["ours"]),
            "The peer's": figure(1 / taken["peer"]),
            "Against the peer": times(ratios[kind]),
        }
        for kind, taken in data["kinds"].items()
    ]
    worst = min(ratios, key=ratios.get)
    results += [
        Result(f"wordsum's predictions at their worst: {worst}", _PEER, ratios[worst]),
        Result("one text at a time", "", 1e6 * wordsum["single"], " µs"),
        Result("an exported model's first answer", "", package["seconds"], " s"),
        Result("an exported model, installed", "", package["megabytes"], " MB"),
    ]
    method = """Fitted and tested on SST-2, and timed on the raw sentences of SUBJ, in CPU time. A
        model takes the plain path, in NumPy, until it has been asked enough to repay loading
        compiled code. An exported one always does, and needs no SciPy, so that path is timed
        without it. A student of an encoder is a table like any other."""
    by_kind = """For each kind of text, both are fitted on half of a dataset's training part and
        timed on the other half. On Chinese the peer counts characters and their pairs."""
    return Section("Predicting with wordsum", [method, table(rows), by_kind, table(kinds)], results)
