"""wordsum's training against scikit-learn's: on many classes, on long texts, and its SVM alone."""

import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
from common import parts_of, timed, write_csv
from scaling import cost_of
from scipy import sparse
from section import Result, Section, figure, table, times
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import TextClassifier
from termwise.algorithms.wordsum.design import make_design
from termwise.algorithms.wordsum.recipe import Recipe
from termwise.algorithms.wordsum.svm import INTERCEPT_VARIANCE, fit_svms, lanes
from termwise.algorithms.wordsum.views import WORD_C
from termwise.core.simd import LANES
from termwise.methods.char_svm import word_and_character_features
from termwise.methods.holdout import read_rows
from termwise.methods.wordsum import WORDSUM

_PEERS = {
    "CLINC150": ("word + character LinearSVC", word_and_character_features),
    "20NEWS": ("tf-idf + LinearSVC", TfidfVectorizer),
}
_COMMAND, _ONE_FIT = "all of `termwise fit`", "one fit of wordsum"


def measure(quick: bool) -> dict:
    """Return the seconds of fits on two datasets, on 1,000 classes, and of the solver alone."""
    step = 40 if quick else 1
    fits = {name: against_peer(name, step) for name in _PEERS}
    return {"fits": fits, "classes": many_classes(step), "solver": compare_solvers(step)}


def command_seconds(texts: Iterable[str], labels: Iterable[object]) -> float:
    """Return the CPU seconds of `termwise fit` on a CSV file of these rows, on one core."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "train.csv")
        write_csv(data, zip(texts, labels, strict=True))
        return cost_of("-m", "termwise", "fit", data, "--out", f"{data}.zip", "--cores=1")[0]


def against_peer(name: str, step: int) -> dict:
    """Return the seconds and the test accuracy of the command, of one fit, and of the peer."""
    train, test = parts_of(name, step)
    peer, features = _PEERS[name]
    models = {
        _ONE_FIT: TextClassifier(test=False),
        peer: make_pipeline(features(), LinearSVC(random_state=0)),
    }
    models[_ONE_FIT].fit(train[0][::20], train[1][::20])  # loads the kernels
    fits = {
        label: {"seconds": timed(partial(model.fit, *train))[0], "accuracy": model.score(*test)}
        for label, model in models.items()
    }
    return {_COMMAND: fits[_ONE_FIT] | {"seconds": command_seconds(*train)}, **fits}


def many_classes(step: int) -> dict:
    """Return the number of rows and the command's seconds, for 1,000 classes of 30 rows.

    No built-in dataset has so many, so each class joins a request of one intent to another's.
    """
    texts, labels = map(np.array, parts_of("CLINC150")[0])
    members = [texts[labels == name] for name in np.unique(labels)]
    random = np.random.default_rng(0)
    classes = np.repeat(random.choice(len(members) ** 2, 1000 // step, replace=False), 30)
    joined = [
        " ".join(random.choice(members[intent]) for intent in divmod(pair, len(members)))
        for pair in classes
    ]
    return {"rows": len(joined), "seconds": command_seconds(joined, classes)}


def compare_solvers(step: int) -> dict:
    """Return the seconds, and the objective reached, of wordsum's solver and of liblinear.

    Both minimize one objective. liblinear needs its own rescaled copy of the rows for that.
    """
    corpus = read_rows(*parts_of("CLINC150", step)[0], 0, WORDSUM).corpus
    X = make_design(corpus, Recipe()).X
    positive = corpus.has(np.arange(LANES))
    variances = np.random.default_rng(0).uniform(0.5, 2, X.shape[1]).astype(np.float32)
    scales = np.sqrt(variances / (X.power(2) @ variances).mean(), dtype=float)

    def liblinear() -> tuple[np.ndarray, np.ndarray]:
        svm = LinearSVC(C=WORD_C, dual=True, tol=0.1, intercept_scaling=INTERCEPT_VARIANCE**0.5)
        rescaled = X @ sparse.diags_array(scales)
        fits = np.transpose(
            [np.append(svm.fit(rescaled, y).coef_ * scales, svm.intercept_) for y in positive.T]
        )
        return fits[:-1], fits[-1]

    def objective(coef: np.ndarray, intercept: np.ndarray) -> float:
        hinges = np.maximum(0, 1 - (2 * positive - 1) * (X @ coef + intercept))
        penalty = np.sum((coef / scales[:, None]) ** 2) + np.sum(intercept**2) / INTERCEPT_VARIANCE
        return penalty / 2 + WORD_C * np.sum(hinges**2)

    problem = positive, lanes(X.shape[0]) + 1, lanes(X.shape[1]) + variances[:, None]
    runs = {"ours": partial(fit_svms, X, *problem, WORD_C, 0, 100), "peer": liblinear}
    timings = {name: timed(run, repeats=3) for name, run in runs.items()}
    return {name: [seconds, objective(*fit)] for name, (seconds, fit) in timings.items()}


def describe(data: dict) -> Section:
    """Return the page's section for what `measure` gave."""
    rows, results = [], []
    for name, fits in data["fits"].items():
        peer_name = _PEERS[name][0]
        peer = fits[peer_name]
        rows += [
            {
                "Data": name,
                "Job": label,
                "Test accuracy": f"{fit['accuracy']:.1%}",
                "Seconds": figure(fit["seconds"]),
                "Speed": times(peer["seconds"] / fit["seconds"]),
            }
            for label, fit in fits.items()
        ]
        for job in _COMMAND, _ONE_FIT:
            speed = peer["seconds"] / fits[job]["seconds"]
            is_as_good = fits[job]["accuracy"] >= peer["accuracy"]
            results.append(Result(f"{job} on {name}", peer_name, speed, equal_quality=is_as_good))
    many = data["classes"]
    job = f"{_COMMAND} on 1,000 classes, {many['rows']:,} rows"
    results.append(Result(job, "", many["seconds"], " CPU s"))
    seconds, objective = data["solver"]["ours"]
    peer_seconds, peer_objective = data["solver"]["peer"]
    method = """From raw text, with the standard test sets. The peers fit once, untuned. One fit
        of wordsum includes its search for copies and its inner folds. The command also starts
        Python, reads a file, and fits once more to test. The 1,000 classes pair up requests."""
    solver = f"""On {LANES} classes of CLINC150, wordsum's SVM solver is
        {times(peer_seconds / seconds)} as fast as liblinear, and reaches
        {objective / peer_objective:.4f} times its objective."""
    return Section("Fitting wordsum", [method, table(rows), solver], results)
