"""Whole eLSA fits against solvers that start from scratch each epoch."""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import numpy as np
from anatomy import examine, kernel_table, peak_of, product_limit, profile, profile_table
from common import corpus, timed
from section import Result, Section, figure, table, times
from threadpoolctl import threadpool_limits

from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.elsa.training import MIN_EPOCHS, WINDOW, train
from termwise.algorithms.logistic import predict_classes
from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.datasets.splits import stratified_split

RATE, SAMPLES = 0.1, 2
COLD = "cold gensim solver"
PEERS = (COLD, "`randomized_svd` every epoch")
LEAST_ENERGY = 0.995
ACCURACY_TOLERANCE = 0.015  # what another BLAS may change in one fit: see docs/studies.md

_ITERATION = "termwise.algorithms.elsa.gram:DocumentGram.multiply"
STAGES = {
    "SVD: sparse products": [_ITERATION],
    "SVD: dense products": ["termwise.algorithms.elsa.subspace:TrackedSVD.update"],
    "SVD: small eigenproblems": [
        "numpy.linalg:eigh",
        "termwise.algorithms.elsa.subspace:orthonormalize",
    ],
    "classifier": [
        f"termwise.algorithms.elsa.warm:{name}" for name in ("WarmSolver.classify", "_rotated")
    ],
}


def weighted_parts(dataset: Any, seed: int, every: int = 1) -> dict:
    counts, y = dataset.counts(), dataset.labels
    split = {name: rows[::every] for name, rows in stratified_split(y, seed).items()}
    counts = counts[:, np.unique(counts[split["train"]].indices)]
    weighting = fit_weighting("tfidf", counts[split["train"]])
    return {name: (weighting.apply(counts[rows]), y[rows]) for name, rows in split.items()}


def fit(parts: dict, threads: int = 1, *, k: int, epochs: int, **options: Any) -> list[dict]:
    """At most `epochs`, under the stop rule. Returns the history."""
    with threadpool_limits(threads):
        learner = Learner(*parts["train"], n_components=k, **options)
        return train(learner, parts, learning_rate=RATE, max_epochs=epochs)


def quality(parts: dict, weights: np.ndarray, U: np.ndarray, coef: Any, intercept: Any) -> dict:
    """The squared norm of Z within the span of U, and the classifier's test accuracy."""
    features = parts["train"][0] @ (weights[:, None] * U)
    test, labels = parts["test"]
    return {
        "energy": np.trace(np.linalg.solve(U.T @ U, features.T @ features)),
        "accuracy": np.mean(predict_classes(test @ coef + intercept) == labels),
    }


def peer_epoch(solver: Any, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    solver.decompose(weights)
    direction, intercept = solver.classify(1.0, 1.0)
    return weights[:, None] * direction, intercept


def sample_peers(parts: dict, k: int, epochs: int) -> dict:
    """Repeat our fit, and let each peer solve the middle epoch of each half, on our weights."""
    from elsa_peers import SOLVERS

    learner = Learner(*parts["train"], n_components=k)
    samples: dict[str, list] = {name: [] for name in SOLVERS}
    for steps in np.diff(((np.arange(SAMPLES) + 0.5) / SAMPLES * epochs).astype(int), prepend=0):
        for _ in range(steps):
            learner.step(RATE)
        judge = partial(quality, parts, learner.word_weights)
        ours = judge(learner.right_vectors(), learner.coef, learner.intercept)
        for name, solver_class in SOLVERS.items():
            solver = solver_class(learner.M, learner.targets, k, 0)
            seconds, model = timed(partial(peer_epoch, solver, learner.word_weights))
            theirs = judge(solver.right_vectors(), *model)
            energy, gap = ours["energy"] / theirs["energy"], ours["accuracy"] - theirs["accuracy"]
            samples[name].append((seconds, energy, gap))
    return {
        name: dict(zip(("epoch_seconds", "energy", "gap"), np.mean(rows, axis=0), strict=True))
        for name, rows in samples.items()
    }


def compare(parts: dict, k: int, most_epochs: int) -> dict:
    run = partial(fit, parts, k=k, epochs=most_epochs)
    seconds, history = timed(run)
    epochs = len(history) - 1
    peers = sample_peers(parts, k, epochs)
    # The profile's timers cost microseconds an epoch, so that run is a second timing.
    again, (shares, _) = timed(partial(profile, run, STAGES))
    return {"seconds": min(seconds, again), "epochs": epochs, "peers": peers, "profile": shares}


def whole_fits(dataset: Any, seeds: int, every: int, **settings: int) -> dict:
    """Every solver trains by itself. The score is the thesis's: the last ten epochs' mean."""
    from elsa_peers import SOLVERS

    def average() -> dict:
        rows = []
        for seed in range(seeds):
            parts = weighted_parts(dataset, seed, every)
            seconds, history = timed(partial(fit, parts, seed=seed, **settings))
            score = np.mean([row["test_accuracy"] for row in history[-WINDOW:]])
            rows.append((seconds, len(history) - 1, score))
        return dict(zip(("seconds", "epochs", "accuracy"), np.mean(rows, axis=0), strict=True))

    fits = {"ours": average()}
    for name, solver_class in SOLVERS.items():
        with mock.patch(
            "termwise.algorithms.elsa.learner._solver_class", return_value=solver_class
        ):
            fits[name] = average()
    return fits


def anatomy_of(dataset: Any, every: int, k: int, epochs: int) -> dict:
    parts, tenth = (weighted_parts(dataset, 0, step) for step in (every, 10 * every))
    run = partial(fit, k=k, epochs=epochs)
    iterations = profile(partial(run, parts), STAGES)[1][_ITERATION]
    M = parts["train"][0]
    return examine(run, parts, tenth, repeats=2)[0] | {
        "limit": product_limit(iterations * (3 * M.shape[0] * k**2 + 4 * M.nnz * k)),
        "peer_peak_mb": peak_of(partial(fit, k=k, epochs=0, solver="gensim"), parts),
    }


def measure(quick: bool) -> dict:
    datasets = {name: corpus(name) for name in ("MR", "CR", "MPQA")}
    sizes, every, most_epochs, seeds = ((10, 20), 10, 3, 1) if quick else ((200, 400), 1, 300, 2)
    fixed_epochs = min(most_epochs, MIN_EPOCHS)
    kernels = {f"k = {k}": anatomy_of(datasets["MR"], every, k, fixed_epochs) for k in sizes}
    fits = [
        {"dataset": name, "k": k} | compare(weighted_parts(dataset, 0, every), k, most_epochs)
        for k in sizes
        for name, dataset in datasets.items()
    ]
    whole = whole_fits(datasets["CR"], seeds, every, k=sizes[0], epochs=most_epochs)
    return {
        "fits": fits,
        "whole": whole,
        "seeds": seeds,
        "kernels": kernels,
        "epochs": fixed_epochs,
    }


def _peer_seconds(fit: dict, peer: str) -> float:
    return (fit["epochs"] + 1) * fit["peers"][peer]["epoch_seconds"]


def _speed_up(fits: list[dict], peer: str) -> float:
    return sum(_peer_seconds(fit, peer) for fit in fits) / sum(fit["seconds"] for fit in fits)


def _growth(fits: list[dict], cost: Callable[[dict], float]) -> float:
    """Of a cost summed over the datasets, from the smaller k to the larger."""
    sizes = sorted({fit["k"] for fit in fits})
    small, large = (sum(cost(fit) for fit in fits if fit["k"] == k) for k in sizes)
    return large / small


def _result(data: dict, k: int, peer: str) -> Result:
    """Return our speed-up over the peer at k dimensions, on all datasets together."""
    fits, whole = [fit for fit in data["fits"] if fit["k"] == k], data["whole"]
    least = min(fits, key=lambda fit: _speed_up([fit], peer))
    samples = [fit["peers"][peer] for fit in fits]
    gaps = [sample["gap"] for sample in samples]
    gaps.append(whole["ours"]["accuracy"] - whole[peer]["accuracy"])
    energy = min(sample["energy"] for sample in samples)
    return Result(
        f"eLSA fits at k = {k}, summed (least: {least['dataset']}, "
        f"{times(_speed_up([least], peer))})",
        peer,
        _speed_up(fits, peer),
        equal_quality=energy >= LEAST_ENERGY and min(gaps) >= -ACCURACY_TOLERANCE,
    )


def describe(data: dict) -> Section:
    fits, ours = data["fits"], data["whole"]["ours"]
    sizes = sorted({fit["k"] for fit in fits})
    rows = [
        {
            "Peer": peer,
            "Dataset": fit["dataset"],
            "k": fit["k"],
            "Epochs": fit["epochs"],
            "Peer, s": figure(_peer_seconds(fit, peer)),
            "Ours, s": figure(fit["seconds"]),
            "Speed-up": times(_speed_up([fit], peer)),
            "Energy": f"{fit['peers'][peer]['energy']:.2%}",
            "Accuracy": f"{100 * fit['peers'][peer]['gap']:+.2f}",
        }
        for peer in PEERS
        for fit in fits
    ]
    whole_rows = [
        {
            "Solver": name,
            "Seconds": figure(fit["seconds"]),
            "Epochs": f"{fit['epochs']:g}",
            "Our speed-up": times(fit["seconds"] / ours["seconds"]),
            "The same per epoch": times(
                fit["seconds"] / ours["seconds"] * (ours["epochs"] + 1) / (fit["epochs"] + 1)
            ),
            "Test accuracy": f"{fit['accuracy']:.2%}",
        }
        for name, fit in data["whole"].items()
    ]
    method = f"""A whole fit with tfidf, rate {RATE} and the stop rule. The peers run an SVD and
        the classifier from scratch each epoch: the thesis's cold solver with gensim's SVD, and the
        same with scikit-learn's `randomized_svd` at its defaults. Both fit liblinear's objective
        with our Newton solver, which is several times faster than liblinear. Their times are
        extrapolated: each solves {SAMPLES} evenly spaced epochs of our fit, on our word weights,
        and the mean is multiplied by our number of SVDs. The opening table compares the times
        summed over the datasets."""
    equality = f"""All three SVDs are approximate, so they are not expected to give equal scores.
        At the sampled epochs, Energy is the part of the matrix's squared norm that our k directions
        hold, over the peer's, and Accuracy is ours minus the peer's, in points on the test part.
        Equal quality is an Energy of at least {LEAST_ENERGY:.1%}, and no accuracy in either table
        more than {100 * ACCURACY_TOLERANCE:g} points below the peer's."""
    whole = f"""Weights that our solver learned may suit it best. So here each solver trains by
        itself, with nothing extrapolated: CR at k = {sizes[0]}, the mean of {data["seeds"]} splits.
        The solvers stop at different epochs."""
    limit = f"""The kernel's figures are for {data["epochs"]} epochs on MR. The counted work is that
        of the SVD's iterations, each 3nk² + 4mk operations for n documents with m entries; the
        eigenproblems, the spare directions and the classifier are left out. The input that grows
        is the documents. Only BLAS uses a second thread."""
    our_growth = _growth(fits, lambda fit: fit["seconds"] / (fit["epochs"] + 1))
    cold_growth = _growth(fits, lambda fit: fit["peers"][COLD]["epoch_seconds"])
    cause = f"""From k = {sizes[0]} to {sizes[-1]}, our time per epoch grows {times(our_growth)}
        and the cold solver's {times(cold_growth)}. Every epoch of ours makes its directions
        orthonormal, by two dense products that grow with k² and by float64 eigenproblems. The
        latter do not shrink with the dataset, so small datasets gain least. The limit counts the
        first SVD's iterations as k wide, but they are 1.5k wide and solve the whole eigenproblem.
        The sparse products and the classifier wait on memory, not on arithmetic. A second thread
        does nothing for the sparse products or the Python between calls, and little for the
        eigenproblems."""
    rejected = """Tried and left out: skipping an epoch's dense work while the directions barely
        turn, which doubles the error of the learned weights against a converged SVD; float32
        eigenproblems, which leave the directions up to 1% from orthogonal; and threads of our own
        for the sparse or for all products, which gain no more than BLAS's alone."""
    profiles = profile_table({f"{fit['dataset']}, {fit['k']}": fit["profile"] for fit in fits})
    blocks = [method, equality, table(rows), whole, table(whole_rows), limit]
    blocks += [kernel_table(data["kernels"]), cause, profiles, rejected]
    results = [_result(data, k, peer) for peer in PEERS for k in sizes]
    return Section("eLSA", blocks, results)
