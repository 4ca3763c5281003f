"""E6 to E9, E18 and E19: how training behaves, and what it costs."""

import numpy as np
import pandas as pd

from termwise.reporting.claims import (
    Claim,
    Finding,
    above,
    all_of,
    below,
    gain,
    no_difference,
)
from termwise.reporting.linear.selection import chosen, pooled
from termwise.reporting.summary import Summary, select
from termwise.statistics.intervals import Estimate
from termwise.studies.elsa_thesis.scores import by_seed, grid, tuned

_RUN = ("task", "scheme")
_SETTLED = 0.1
_CLEARLY_NONZERO = 1e-6


def _at_epoch(summary: Summary, epoch: int, column: str) -> pd.Series:
    return by_seed(summary.rows("curves", experiment="unstopped", epoch=epoch), _RUN, column)


def _converges(summary: Summary) -> Finding:
    fits = summary.rows("fits", experiment="grid", method="elsa", learning_rate=0.1)
    epochs = fits["epochs"]
    shares = {
        name: fits.groupby(name)["epochs"].transform("mean").var() / epochs.var() for name in _RUN
    }
    curves = summary.rows("curves", experiment="unstopped")
    late = select(curves, epoch=range(61, 71)).groupby([*_RUN, "seed"])["weight_change"].mean()
    ratio = pooled(late / _at_epoch(summary, 1, "weight_change"))
    detail = (
        f"The stop rule ends {np.mean(epochs <= 70):.0%} of the grid's runs by epoch 70 (median "
        f"{epochs.median():.0f}, longest {epochs.max():.0f}), and cannot end one before 32. "
        f"The task explains {shares['task']:.0%} of the variance of that epoch, the scheme "
        f"{shares['scheme']:.0%}."
    )
    return Finding(np.nan, np.mean(epochs <= 70) > 0.5, ratio, below(ratio, _SETTLED), detail)


def _overfits(summary: Summary) -> Finding:
    original = (
        grid(summary, "elsa", learning_rate=0.1, split="train")
        - grid(summary, "elsa", learning_rate=0.1)
        - (grid(summary, "lsa", split="train") - grid(summary, "lsa"))
    ).mean(skipna=False)
    elsa, lsa = (tuned(summary, m, split="train") - tuned(summary, m) for m in ("elsa", "lsa"))
    fair = pooled(elsa - lsa)
    drift = pooled(_at_epoch(summary, 150, "test_loss") / _at_epoch(summary, 30, "test_loss"))
    detail = f"Without stopping, the test loss at epoch 150 is {drift.text(2, '')} of that at 30."
    return Finding(original, original > 0, fair, gain(fair), detail)


def time_to_target(summary: Summary) -> pd.DataFrame:
    """The first epoch at which a run reaches the best validation accuracy that all m reach."""
    curves = summary.rows("curves", experiment="more-steps")
    best = curves.groupby(["task", "seed", "steps"])["valid_accuracy"].transform("max")
    target = best.groupby([curves["task"], curves["seed"]]).transform("min")
    reached = curves[curves["valid_accuracy"] >= target].drop_duplicates(["task", "seed", "steps"])
    return reached.set_index(["steps", "task", "seed"])[["epoch", "seconds"]].sort_index()


def _extra_steps(summary: Summary) -> Finding:
    one = chosen(
        summary, experiment="grid", method="elsa", scheme="none", dim=200, learning_rate=0.1
    )
    original = (chosen(summary, experiment="steps", steps=5) - one).mean(skipna=False)
    scores = {m: chosen(summary, experiment="more-steps", steps=m) for m in (1, 2, 5)}
    changes = {m: pooled(scores[m] - scores[1], 4) for m in (2, 5)}
    epochs = time_to_target(summary)["epoch"]
    saved = {m: pooled(epochs[1] - epochs[m], 4) for m in (2, 5)}
    detail = "; ".join(
        f"m = {m}: accuracy {changes[m].text()}, epochs saved {saved[m].text(1)}" for m in changes
    )
    outcome = all_of(*map(no_difference, changes.values()), *(below(s, 2) for s in saved.values()))
    return Finding(original, abs(original) < 1, changes[5], outcome, detail + ".")


def _unstable(summary: Summary) -> Finding:
    stochastic = summary.scores(experiment="stochastic")
    batch = chosen(summary, experiment="rates", task="CR", scheme="tfidf", learning_rate=0.1)
    fair = pooled(chosen(summary, experiment="stochastic") - batch)
    settings = stochastic.groupby(["learning_rate", "classifier_rate"])["value"]
    detail = (
        f"{np.sum(stochastic['status'] != 'ok')} of {len(stochastic)} runs diverged. "
        f"Over the rates, mean accuracy runs from {100 * settings.mean().min():.1f} to "
        f"{100 * settings.mean().max():.1f} and its deviation between splits up to "
        f"{100 * settings.std().max():.1f}; "
        f"Algorithm 1 has {batch.mean():.1f} and {batch.std():.1f}."
    )
    return Finding(np.nan, False, fair, below(fair, -2), detail)


def _rank(summary: Summary) -> Finding:
    found = summary.rows("fits", experiment="cold-rank")["dims_found"].mean()
    spectrum = summary.rows("spectrum")
    lowest = (spectrum["smallest"] / spectrum["largest"]).min()
    smallest = spectrum["smallest"]
    fair = Estimate(smallest.mean(), smallest.min(), smallest.max())
    detail = (
        f"gensim returns {found:.1f} of the 400 dimensions on average. The interval is the range."
    )
    outcome = below(Estimate(lowest, lowest, lowest), _CLEARLY_NONZERO)
    return Finding(np.nan, found < 400, fair, outcome, detail)


def _cost(summary: Summary) -> Finding:
    fits = summary.rows("fits", experiment="cold-cost")
    lsa = by_seed(select(fits, method="lsa"), ["task"], "seconds")
    per_fit = {}
    for steps in (1, 5):
        runs = select(fits, method="elsa", steps=steps)
        runs = runs.assign(each=runs["seconds"] / (runs["epochs"] + 1))
        per_fit[steps] = by_seed(runs, ["task"], "each")
    ratio = pooled(per_fit[1] / lsa)
    five = pooled(per_fit[5] / per_fit[1])
    detail = f"An epoch of five steps costs {five.text(2, '')} epochs of one, against a feared 5."
    outcome = all_of(above(ratio, 0.5), below(ratio, 2))
    return Finding(ratio.value, 0.5 < ratio.value < 2, ratio, outcome, detail)


CLAIMS = (
    Claim(
        "E6",
        "Training converges, in 30 to 70 epochs.",
        "Change in w' per epoch over epochs 61 to 70, as a share of the first epoch's",
        np.nan,
        f"Without stopping, an interval below {_SETTLED} supports and one above contradicts. "
        "The original protocol asks only that the stop rule ends most runs by epoch 70.",
        ("unstopped", "4.18", "4.19"),
        _converges,
    ),
    Claim(
        "E7",
        "eLSA can overfit.",
        "eLSA's gap between training and test accuracy minus LSA's, in points",
        0.7,
        "With C tuned, an interval above 0 supports; one below 0, or around 0 inside ±1, "
        "contradicts.",
        ("unstopped", "4.1-curve"),
        _overfits,
    ),
    Claim(
        "E8",
        "Extra steps per epoch improve neither accuracy nor convergence.",
        "Accuracy with five steps minus that with one, in points",
        0.3,
        "For 2 and for 5 steps, the change in accuracy must lie inside ±1 point, and fewer than 2 "
        "epochs may be saved on the way to a validation score that all reach. An interval "
        "wholly outside either limit contradicts.",
        ("steps", "4.14", "4.16", "4.18"),
        _extra_steps,
    ),
    Claim(
        "E9",
        "The stochastic Algorithm 2 is very unstable.",
        "Algorithm 2, with both rates chosen on validation data, minus Algorithm 1, in points",
        np.nan,
        "Unstable means that no choice of rates comes within 2 points: an interval below -2 "
        "supports, and one above contradicts.",
        ("stochastic",),
        _unstable,
    ),
    Claim(
        "E18",
        "tfchi2 leaves TREC with a rank of only 398.",
        "The 400th singular value on DESC, before and after training",
        0.0,
        "Supported if it ever falls below a millionth of the largest, else contradicted. The "
        "original protocol asks only that gensim returns fewer than 400 dimensions.",
        ("spectrum",),
        _rank,
    ),
    Claim(
        "E19",
        "eLSA costs one LSA fit per epoch.",
        "CPU time of an epoch over that of an LSA fit, with the thesis's solver",
        1.0,
        "An interval between 0.5 and 2 supports; one outside contradicts.",
        ("stages",),
        _cost,
    ),
)
