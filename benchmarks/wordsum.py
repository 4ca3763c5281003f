"""wordsum's predictions from raw text: in bulk, one at a time, and from an exported package."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from common import parts_of
from section import Goal, Section, figure, table, times
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import TextClassifier, load_model
from termwise.models.export import export_package

_OURS, _PLAIN, _PEER = "wordsum", "its plain path", "tf-idf bigrams + LinearSVC"
_FASTTEXT, _ENCODER = "fastText", "MiniLM + LR"
_FEW = 300
_KINDS = {
    "English requests": "CLINC150",
    "English tweets": "EMOTION",
    "tweets with their links and handles": "TWITTER",
    "German tweets": "UMSAB-german",
    "French tweets": "UMSAB-french",
    "Arabic tweets": "UMSAB-arabic",
    "Chinese reviews": "WAIMAI",
}


def cpu_seconds(run, repeats: int) -> float:
    """The least CPU time that `run` takes, with any process that it starts."""

    def clock() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    durations = []
    for _ in range(repeats):
        start = clock()
        run()
        durations.append(clock() - start)
    return min(durations)


def measure(quick: bool) -> dict:
    step = 20 if quick else 1
    (texts, labels), test = parts_of("SST2", step)
    # Repeating the test part would flatter a model that looks each distinct word up once.
    unseen = parts_of("SUBJ", step)[0][0]
    with tempfile.TemporaryDirectory() as name:
        TextClassifier(test=False).fit(texts, labels).save(file := Path(name, "model.zip"))
        ours, plain = load_model(file), load_model(file)
        ours._until_compiled, plain._until_compiled = 0, np.inf
        peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=0))
        predictors = {_OURS: ours.predict, _PLAIN: plain.predict}
        predictors[_PEER] = peer.fit(texts, labels).predict
        if find_spec("fasttext"):
            predictors[_FASTTEXT] = fasttext_predictor(texts, labels, Path(name))
        models = {label: speeds(predict, unseen, test) for label, predict in predictors.items()}
        if find_spec("onnxruntime"):
            models[_ENCODER] = encoder_speeds(texts, labels, unseen, test)
        kinds = {kind: on_kind(dataset, step) for kind, dataset in _KINDS.items()}
        return {"models": models, "kinds": kinds, "export": exported(file)}


def on_kind(dataset: str, step: int) -> dict:
    """CPU seconds a text, fitted on half of the training part and timed on the other half."""
    texts, labels = parts_of(dataset, step)[0]
    rows = list(dict(zip(texts, labels, strict=True)).items())
    train, unseen = list(zip(*rows[::2], strict=True)), [text for text, _ in rows[1::2]]
    ours = TextClassifier(test=False).fit(*train).model_
    # By words, the peer would take a Chinese clause for one, and learn next to nothing.
    analyzer = "char" if dataset == "WAIMAI" else "word"
    counter = TfidfVectorizer(analyzer=analyzer, ngram_range=(1, 2))
    peer = make_pipeline(counter, LinearSVC(random_state=0)).fit(*train)
    seconds = {"ours": np.inf, "peer": np.inf}
    for _ in range(9):  # in turns, so that both meet the same machine
        # Anew, as it would remember the addresses in these texts.
        ours._compiled = ours._scorer.compiled(ours._tokenizer)
        for name, model in ("ours", ours), ("peer", peer):
            taken = cpu_seconds(partial(model.predict, unseen), 1) / len(unseen)
            seconds[name] = min(seconds[name], taken)
    return seconds


def speeds(predict, unseen, test, repeats=5) -> dict:
    bulk = cpu_seconds(partial(predict, unseen), repeats) / len(unseen)
    single = cpu_seconds(lambda: [predict([text]) for text in unseen[:_FEW]], repeats)
    accuracy = np.mean(np.asarray(predict(test[0])) == test[1])
    return {"bulk": bulk, "single": single / len(unseen[:_FEW]), "accuracy": accuracy}


def fasttext_predictor(texts, labels, folder):
    import fasttext

    lines = (f"__label__{label} {text}\n" for text, label in zip(texts, labels, strict=True))
    (path := folder / "fasttext.txt").write_text("".join(lines), encoding="utf-8")
    model = fasttext.train_supervised(str(path), wordNgrams=2, epoch=25, thread=1, verbose=0)
    return lambda new: [best.removeprefix("__label__") for (best,) in model.predict(new)[0]]


def encoder_speeds(texts, labels, unseen, test) -> dict:
    from sklearn.linear_model import LogisticRegression

    from termwise.algorithms.embeddings.encoder import MINILM, load_encoder

    encode = load_encoder(MINILM).encode
    linear = LogisticRegression().fit(encode(texts), labels)
    return speeds(lambda new: linear.predict(encode(new)), unseen[: 3 * _FEW], test, 1)


def exported(model: Path) -> dict:
    """Installed with all that it needs into an empty folder, which is all that Python then sees."""
    package, site = model.with_name("package"), model.with_name("site")
    export_package(model, package, "reviews")
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-t", site, package], check=True)
    first = [sys.executable, "-S", "-c", "import reviews; reviews.predict(['a fine film'])"]
    seconds = cpu_seconds(partial(subprocess.run, first, cwd=site, check=True), 5)
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    return {"seconds": seconds, "megabytes": size / 1e6}


def describe(data: dict) -> Section:
    models, ours, package = data["models"], data["models"][_OURS], data["export"]
    rows = [
        {"Model": name, "Accuracy": f"{own['accuracy']:.1%}"}
        | {
            "Sentences a second": figure(1 / own["bulk"]),
            "Against the peer": times(models[_PEER]["bulk"] / own["bulk"]),
        }
        | {"Microseconds for one alone": figure(1e6 * own["single"])}
        for name, own in models.items()
    ]
    goals = [
        Goal("wordsum's predictions from raw text", peer, goal, models[peer]["bulk"] / ours["bulk"])
        for peer, goal in ((_PEER, 12), (_FASTTEXT, 1), (_ENCODER, 300))
        if peer in models
    ]
    ratios = {kind: taken["peer"] / taken["ours"] for kind, taken in data["kinds"].items()}
    kinds = [
        {"Kind of text": kind, "Texts a second": figure(1 / taken["ours"])}
        | {"The peer's": figure(1 / taken["peer"]), "Against the peer": times(ratios[kind])}
        for kind, taken in data["kinds"].items()
    ]
    worst = min(ratios, key=ratios.get)
    goals += [
        Goal(f"wordsum's predictions at their worst: {worst}", _PEER, 6, ratios[worst]),
        Goal("one text at a time", "none", 110, 1e6 * ours["single"], " µs", True),
        Goal("an exported model's first answer", "none", 0.3, package["seconds"], " s", True),
        Goal("an exported model, installed", "none", 100, package["megabytes"], " MB", True),
    ]
    method = """Fitted and tested on SST-2, and timed on the raw sentences of SUBJ, in CPU time. A
        model takes the plain path, in NumPy, until it has been asked enough to repay loading
        compiled code. An exported one always does. A student of an encoder is a table like any
        other."""
    by_kind = """For each kind of text, both are fitted on half of a dataset's training part and
        timed on the other half. On Chinese the peer counts characters and their pairs. Each
        different link or handle is read in Python, once."""
    return Section("Predicting with wordsum", [method, table(rows), by_kind, table(kinds)], goals)
