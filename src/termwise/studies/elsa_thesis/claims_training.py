"""E5 to E9, E18 and E19: how training behaves, and what it costs."""

import numpy as np
import pandas as pd

from termwise.reporting.claims import NEGLIGIBLE, Finding, evidence_of, listing
from termwise.reporting.linear.selection import chosen, mean_by
from termwise.reporting.pairs import paired
from termwise.reporting.summary import Summary, select
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import above, below, every, exactly
from termwise.studies.elsa_thesis.scores import (
    by_seed,
    grid,
    mean_over_seeds,
    paired_by_split,
    tuned,
)

_RUN = ("task", "scheme")
_SETTLED_PERCENT = 10
_FEW_EPOCHS = 2
_DIMENSIONS_ASKED = 400


def _at_epoch(summary: Summary, epoch: int, column: str) -> pd.Series:
    return by_seed(summary.rows("curves", experiment="unstopped", epoch=epoch), _RUN, column)


def _late_change(summary: Summary, error: str) -> Mean:
    def change(start: int) -> pd.Series:
        before, after = (_at_epoch(summary, epoch, error) for epoch in (start, start + 10))
        return mean_by((after - before).abs(), "seed")

    return mean_over_seeds(100 * change(70) / change(0))


def at_equal_progress(summary: Summary) -> str:
    """Return a sentence on rate 0.1 after 3 epochs against rate 0.01 after 30."""
    fast, slow = (
        by_seed(summary.rows("curves", experiment="rates", **where), _RUN, "test_accuracy")
        for where in ({"learning_rate": 0.1, "epoch": 3}, {"learning_rate": 0.01, "epoch": 30})
    )
    return f"Over 0.01 at equal rate × epochs: {paired_by_split(100 * fast, 100 * slow).text()}."


def converges(summary: Summary) -> Finding:
    fits = summary.rows("fits", experiment="grid", method="elsa", learning_rate=0.1)
    epochs = by_seed(fits, _RUN, "epochs")
    stopped = mean_over_seeds(100.0 * (epochs <= 70))
    training, held_out = (_late_change(summary, error) for error in ("train_loss", "valid_loss"))
    detail = (
        f"On the validation texts it is {held_out.text(1, '')}%. The thesis's stop rule ends "
        f"{stopped.value:.1f}% of the grid's runs by epoch 70 (median {epochs.median():.0f}, "
        f"longest {epochs.max():.0f}), and cannot end one before 32."
    )
    parts = {
        "The error settles (late change, %)": (training, below(training, _SETTLED_PERCENT)),
        "Most runs stop by epoch 70 (% of runs)": (stopped, above(stopped, 50)),
    }
    evidence = every(*evidence_of(parts))
    return Finding(np.nan, stopped.value > 50, training.estimate(), evidence, detail, parts)


def overfits(summary: Summary) -> Finding:
    original = (
        grid(summary, "elsa", learning_rate=0.1, split="train")
        - grid(summary, "elsa", learning_rate=0.1)
        - (grid(summary, "lsa", split="train") - grid(summary, "lsa"))
    ).mean(skipna=False)
    elsa, lsa = (tuned(summary, m, split="train") - tuned(summary, m) for m in ("elsa", "lsa"))
    fair = paired_by_split(elsa, lsa)
    drift = mean_over_seeds(
        _at_epoch(summary, 150, "test_loss") / _at_epoch(summary, 30, "test_loss")
    )
    detail = f"Without stopping, the test loss at epoch 150 is {drift.text(2, '')} of that at 30."
    return Finding(original, original > 0, fair.estimate(), above(fair), detail)


def time_to_target(summary: Summary) -> pd.DataFrame:
    """The first epoch at which a run reaches the best validation accuracy that all m reach."""
    curves = summary.rows("curves", experiment="more-steps")
    best = curves.groupby(["task", "seed", "steps"])["valid_accuracy"].transform("max")
    target = best.groupby([curves["task"], curves["seed"]]).transform("min")
    reached = curves[curves["valid_accuracy"] >= target].drop_duplicates(["task", "seed", "steps"])
    return reached.set_index(["steps", "task", "seed"])[["epoch", "seconds"]].sort_index()


def extra_steps(summary: Summary) -> Finding:
    one = chosen(
        summary, experiment="grid", method="elsa", scheme="none", dim=200, learning_rate=0.1
    )
    original = (chosen(summary, experiment="steps", steps=5) - one).mean(skipna=False)
    epochs, sentences, parts = time_to_target(summary)["epoch"], [], {}
    one_step = {"experiment": "more-steps", "method": "elsa", "steps": 1}
    gains = {m: paired(summary, one_step | {"steps": m}, one_step) for m in (2, 5)}
    for m, pairs in gains.items():
        gained = pairs.differences("task")
        saved = {t: paired_by_split(epochs[1].loc[[t]], epochs[m].loc[[t]]) for t in gained}
        parts[f"{m} steps do not raise accuracy on every task (mean gain, points)"] = (
            pairs.difference(),
            ~every(*(above(gain, NEGLIGIBLE) for gain in gained.values())),
        )
        parts[f"{m} steps do not save epochs on every task (mean saving)"] = (
            paired_by_split(epochs[1], epochs[m]),
            ~every(*(above(saving, _FEW_EPOCHS) for saving in saved.values())),
        )
        sentences.append(
            f"Points gained with {m} steps: {listing(gained)}. Epochs saved: {listing(saved, 1)}."
        )
    fair, evidence = gains[5].difference().estimate(), every(*evidence_of(parts))
    return Finding(original, original < 1, fair, evidence, " ".join(sentences), parts)


def spread_of_algorithm_2(summary: Summary) -> str:
    stochastic = summary.scores(experiment="stochastic")
    batch = chosen(summary, experiment="rates", task="CR", scheme="tfidf", learning_rate=0.1)
    settings = stochastic.groupby(["learning_rate", "classifier_rate"])["value"]
    return (
        f"{np.sum(stochastic['status'] != 'ok')} of {len(stochastic)} runs diverged. "
        f"Over the rates, mean accuracy runs from {100 * settings.mean().min():.1f} to "
        f"{100 * settings.mean().max():.1f} and its deviation between splits up to "
        f"{100 * settings.std().max():.1f}; "
        f"Algorithm 1 has {batch.mean():.1f} and {batch.std():.1f}."
    )


def rank(summary: Summary) -> Finding:
    """Return the fewest dimensions that gensim finds under trained weights, on any TREC task."""
    untrained = summary.rows("fits", experiment="cold-rank")["dims_found"].min()
    fewest = summary.rows("rank").groupby("task")["dims_found"].min()
    by_task = ", ".join(f"{task} {count}" for task, count in fewest.items())
    spectrum = summary.rows("spectrum", experiment="spectrum", stage="after")
    smallest_share = (spectrum["smallest"] / spectrum["largest"]).min()
    detail = (
        f"The fewest by task: {by_task}. Before training, TREC-DESC has {untrained:.0f}. The exact "
        f"400th singular value after training is at least {smallest_share:.5f} of the first, so "
        "it is the solver that drops these weak directions: the exact rank is not below 400."
    )
    has_dropped = fewest.min() < _DIMENSIONS_ASKED
    fair = Estimate(fewest.min(), np.nan, np.nan)
    return Finding(np.nan, has_dropped, fair, exactly(has_dropped), detail)


def cost(summary: Summary) -> Finding:
    fits = summary.rows("fits", experiment="cold-cost")
    lsa = by_seed(select(fits, method="lsa"), ["task"], "seconds")
    per_fit = {}
    for steps in (1, 5):
        runs = select(fits, method="elsa", steps=steps)
        runs = runs.assign(each=runs["seconds"] / (runs["epochs"] + 1))
        per_fit[steps] = by_seed(runs, ["task"], "each")
    ratio = mean_over_seeds(per_fit[1] / lsa)
    five = mean_over_seeds(per_fit[5] / per_fit[1])
    detail = f"An epoch of five steps costs {five.text(2, '')} epochs of one."
    evidence = every(above(ratio, 0.5), below(ratio, 2))
    return Finding(ratio.value, 0.5 < ratio.value < 2, ratio.estimate(), evidence, detail)
