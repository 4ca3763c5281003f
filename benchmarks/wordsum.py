"""`termwise fit` on MR, its model's predictions from raw text, and its SVM against liblinear."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from common import corpus, pretrained_path, timed, write_csv
from scaling import cost_of
from scipy import sparse
from section import Goal, Section, figure, table, times
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import load_model
from termwise.algorithms.wordsum.svm import INTERCEPT_VARIANCE, fit_svm
from termwise.algorithms.wordsum.training import make_design
from termwise.algorithms.wordsum.views import WORD_C
from termwise.datasets.splits import stratified_split

_PEER = "tf-idf bigrams + LinearSVC"


def measure(quick: bool) -> dict:
    reviews = corpus("MR")
    if quick:
        reviews = reviews.subset(np.arange(0, len(reviews), 20))
    texts = np.array([" ".join(words) for words in reviews], object)
    labels = np.array(reviews.classes, object)[reviews.labels]
    split = stratified_split(reviews.labels, 0)
    train, test = np.union1d(split["train"], split["valid"]), split["test"]
    # Repeating the test tenth would flatter a model that looks each distinct word up once.
    unseen = [" ".join(words) for words in corpus("SUBJ")][: 500 if quick else None]

    def predicting(model):
        seconds, _ = timed(partial(model.predict, unseen), repeats=5)
        accuracy = np.mean(model.predict(texts[test]) == labels[test])
        return {"per_second": len(unseen) / seconds, "accuracy": accuracy}

    models = {}
    with tempfile.TemporaryDirectory() as folder:
        data, file = Path(folder, "train.csv"), Path(folder, "model.zip")
        write_csv(data, zip(texts[train], labels[train], strict=True))
        command = ("-m", "termwise", "fit", data, "--out", file, "--cores=1")
        for name, more in (("wordsum", ()), ("with vectors", ("--vectors", pretrained_path()))):
            seconds = min(cost_of(*command, *more)[0] for _ in range(1 if quick else 3))
            costs = {"seconds": seconds, "megabytes": file.stat().st_size / 1e6}
            models[name] = costs | predicting(load_model(file))
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC(random_state=0))
    models[_PEER] = predicting(peer.fit(texts[train], labels[train]))
    return {"models": models, "solver": compare_solvers(reviews, train)}


def compare_solvers(reviews, rows) -> dict:
    """Both minimize one objective. liblinear needs its own rescaled copy of the rows for that."""
    X, positive = make_design(reviews).X, reviews.labels[rows] == 1
    variances = np.random.default_rng(0).uniform(0.5, 2, X.shape[1])
    scales = np.sqrt(variances / (X[rows].power(2) @ variances).mean())

    def liblinear():
        svm = LinearSVC(C=WORD_C, dual=True, tol=0.1, intercept_scaling=INTERCEPT_VARIANCE**0.5)
        svm.fit(X[rows] @ sparse.diags_array(scales), positive)
        return svm.coef_[0] * scales, svm.intercept_[0]

    def objective(weights, intercept):
        hinges = np.maximum(0, 1 - (2 * positive - 1) * (X[rows] @ weights + intercept))
        penalty = np.sum((weights / scales) ** 2) + intercept**2 / INTERCEPT_VARIANCE
        return penalty / 2 + WORD_C * np.sum(hinges**2)

    ours = partial(fit_svm, X, rows, positive, variances, WORD_C, 0)
    runs = {name: timed(run, repeats=5) for name, run in (("ours", ours), ("peer", liblinear))}
    return {name: [seconds, objective(*found)] for name, (seconds, found) in runs.items()}


def describe(data: dict) -> Section:
    models, (ours, peer) = data["models"], data["solver"].values()
    rows = [
        {
            "Model": name,
            "Accuracy": f"{model['accuracy']:.1%}",
            "`fit`, CPU seconds": figure(model["seconds"]) if "seconds" in model else "",
            "File, MB": f"{model['megabytes']:.1f}" if "megabytes" in model else "",
            "Sentences a second": figure(round(model["per_second"], -2)),
            "Against the peer": times(model["per_second"] / models[_PEER]["per_second"]),
        }
        for name, model in models.items()
    ]
    own = [model for name, model in models.items() if name != _PEER]
    slowest_fit = max(model["seconds"] for model in own)
    slowest_rate = min(model["per_second"] for model in own)
    goals = [
        Goal("`termwise fit` on MR, with vectors", "none", 10, slowest_fit, " CPU s", at_most=True),
        Goal(
            "wordsum's predictions from raw text", "none", 50, slowest_rate / 1e3, "k sentences/s"
        ),
    ]
    method = """`termwise fit` on nine tenths of MR, tested on the rest. Its time is that of the
        whole command: start-up, reading the data and any vectors, a fit to test and the final fit.
        Predictions are timed on the raw sentences of SUBJ, which the models have not seen."""
    solver = f"""On MR, wordsum's SVM solver is {times(peer[0] / ours[0])} as fast as liblinear,
        with the copy that liblinear needs. The objective that it reaches is
        {ours[1] / peer[1]:.4f} times liblinear's."""
    return Section("wordsum", [method, table(rows), solver], goals)
