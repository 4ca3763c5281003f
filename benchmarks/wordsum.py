"""wordsum's predictions from raw text: in bulk, one at a time, and from an exported package."""

import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from common import parts_of, timed
from section import Goal, Section, figure, table, times
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import TextClassifier, load_model
from termwise.models.export import export_package

_OURS, _PLAIN, _PEER = "wordsum", "its plain path", "tf-idf bigrams + LinearSVC"
_FASTTEXT, _ENCODER = "fastText", "MiniLM + LR"
_FEW = 300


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
        return {"models": models, "export": exported(file)}


def speeds(predict, unseen, test, repeats=5) -> dict:
    bulk = timed(partial(predict, unseen), repeats)[0] / len(unseen)
    single = timed(lambda: [predict([text]) for text in unseen[:_FEW]], repeats)[0]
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
    seconds = timed(partial(subprocess.run, first, cwd=site, check=True), 5)[0]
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
    goals += [
        Goal("one text at a time", "none", 110, 1e6 * ours["single"], " µs", True),
        Goal("an exported model's first answer", "none", 0.3, package["seconds"], " s", True),
        Goal("an exported model, installed", "none", 100, package["megabytes"], " MB", True),
    ]
    method = """Fitted and tested on SST-2, and timed on the raw sentences of SUBJ. A model takes
        the plain path, in NumPy, until it has been asked enough to repay loading compiled code. An
        exported one always does. A student of an encoder is a table like any other."""
    return Section("Predicting with wordsum", [method, table(rows)], goals)
