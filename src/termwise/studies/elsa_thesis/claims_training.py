"""E6 to E9, E18 and E19: how training behaves, and what it costs."""

import numpy as np
import pandas as pd

from termwise.reporting.claims import MAIN, NEGLIGIBLE, REMARK, Claim, Finding
from termwise.reporting.linear.selection import chosen, mean_by, pooled, pooled_by
from termwise.reporting.summary import Summary, select
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import above, below, every, exactly, some, support_only
from termwise.studies.elsa_thesis.scores import ALL_DATA, FEW_DATA, by_seed, grid, thesis, tuned

_RUN = ("task", "scheme")
_SETTLED_PERCENT = 10
_FEW_EPOCHS = 2
_UNSTABLE_POINTS = -2
_CLEARLY_NONZERO = 1e-6


def _at_epoch(summary: Summary, epoch: int, column: str) -> pd.Series:
    return by_seed(summary.rows("curves", experiment="unstopped", epoch=epoch), _RUN, column)


def _late_change(summary: Summary, error: str) -> Mean:
    def change(start: int) -> pd.Series:
        before, after = (_at_epoch(summary, epoch, error) for epoch in (start, start + 10))
        return mean_by((after - before).abs(), "seed")

    return pooled(100 * change(70) / change(0))


def _converges(summary: Summary) -> Finding:
    fits = summary.rows("fits", experiment="grid", method="elsa", learning_rate=0.1)
    epochs = by_seed(fits, _RUN, "epochs")
    stopped = pooled(100.0 * (epochs <= 70))
    training, held_out = (_late_change(summary, error) for error in ("train_loss", "valid_loss"))
    detail = (
        f"On the validation texts it is {held_out.text(1, '')}%. The thesis's stop rule ends "
        f"{stopped.value:.1f}% of the grid's runs by epoch 70 (median {epochs.median():.0f}, "
        f"longest {epochs.max():.0f}), and cannot end one before 32."
    )
    evidence = support_only(every(below(training, _SETTLED_PERCENT), above(stopped, 50)))
    return Finding(np.nan, stopped.value > 50, training.estimate(), evidence, detail)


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
    return Finding(original, original > 0, fair.estimate(), support_only(above(fair)), detail)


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
    epochs, sentences, consistent = time_to_target(summary)["epoch"], [], []
    for m in (2, 5):
        gained, saved = scores[m] - scores[1], epochs[1] - epochs[m]
        sentences.append(
            f"With {m} steps, accuracy changes by {pooled(gained).text()} "
            f"and {pooled(saved).text(1, '')} epochs are saved."
        )
        for values, margin in ((gained, NEGLIGIBLE), (saved, _FEW_EPOCHS)):
            by_task = pooled_by(values, "task").values()
            consistent.append(every(*(above(mean, margin) for mean in by_task)))
    fair = pooled(scores[5] - scores[1]).estimate()
    return Finding(original, original < 1, fair, ~some(*consistent), " ".join(sentences))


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
    evidence = support_only(below(fair, _UNSTABLE_POINTS))
    return Finding(np.nan, False, fair.estimate(), evidence, detail)


def _rank(summary: Summary) -> Finding:
    found = summary.rows("fits", experiment="cold-rank")["dims_found"].mean()
    spectrum = summary.rows("spectrum", experiment="spectrum")
    lowest = (spectrum["smallest"] / spectrum["largest"]).min()
    smallest = spectrum["smallest"]
    fair = Estimate(smallest.mean(), smallest.min(), smallest.max())
    detail = (
        f"On TREC-DESC, today's gensim returns {found:.0f} of the 400 dimensions. We do not "
        "dispute that the thesis's returned 398, only the rank inferred from that. The interval "
        "is the range."
    )
    return Finding(np.nan, found < 400, fair, exactly(lowest < _CLEARLY_NONZERO), detail)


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
    detail = f"An epoch of five steps costs {five.text(2, '')} epochs of one."
    evidence = every(above(ratio, 0.5), below(ratio, 2))
    return Finding(ratio.value, 0.5 < ratio.value < 2, ratio.estimate(), evidence, detail)


CLAIMS = (
    Claim(
        "E6",
        MAIN,
        thesis("Conclusion; 4.3.2.1; 4.5"),
        "The error converges, and training generally needs 30 to 70 epochs.",
        "Change in the squared error on the training texts from epoch 70 to 80",
        np.nan,
        f"On CR, MR and TREC-DESC without stopping, an interval below {_SETTLED_PERCENT} supports, "
        "if the stop rule also ends most runs by epoch 70. That limit is ours, and the "
        "approximate SVD adds changes of its own, so a larger figure contradicts nothing.",
        ("unstopped", "4.18", "4.19"),
        _converges,
        FEW_DATA,
        unit="% of the change in the first ten epochs",
        digits=1,
        null=_SETTLED_PERCENT,
    ),
    Claim(
        "E7",
        REMARK,
        thesis("4.5"),
        "eLSA can overfit.",
        "eLSA's gap between training and test accuracy minus LSA's",
        0.7,
        "With C tuned, an interval above 0 supports. No mean could show that it never does.",
        ("unstopped", "4.1-curve"),
        _overfits,
        ALL_DATA,
    ),
    Claim(
        "E8",
        REMARK,
        thesis("4.3.2.2"),
        "Extra steps per epoch do not consistently improve accuracy or shorten convergence.",
        "Accuracy with five steps minus that with one",
        0.3,
        f"A benefit of 2 or 5 steps is over {NEGLIGIBLE} points, or over {_FEW_EPOCHS} epochs "
        "saved on the way to a validation score that all reach. One that shows on each of CR, MR "
        "and TREC-DESC contradicts. Support needs, for each, a task that is shown to lack it.",
        ("steps", "4.14", "4.16", "4.18"),
        _extra_steps,
        FEW_DATA,
    ),
    Claim(
        "E9",
        REMARK,
        thesis("3.3.2"),
        "The stochastic Algorithm 2 was very unstable in a few preliminary experiments.",
        "Algorithm 2, with both rates chosen on validation data, minus Algorithm 1 on CR",
        np.nan,
        f"An interval below {_UNSTABLE_POINTS} supports. The thesis gives no code or settings for "
        "it, so a stable run of ours contradicts nothing.",
        ("stochastic",),
        _unstable,
    ),
    Claim(
        "E18",
        REMARK,
        thesis("4.3.2"),
        "Under tfchi2 TREC has a rank of only 398, as inferred from what the solver returned.",
        "The 400th singular value of the six TREC tasks, before and after training",
        0.0,
        "Supported if it ever falls below a millionth of the largest, else contradicted. The "
        "original protocol asks only that gensim returns fewer than 400 dimensions.",
        ("spectrum",),
        _rank,
        unit="the matrix's units",
        digits=3,
    ),
    Claim(
        "E19",
        REMARK,
        thesis("4.5"),
        "eLSA costs one LSA fit per epoch.",
        "CPU time of an epoch with the thesis's solver",
        1.0,
        "An interval between 0.5 and 2 supports, and one outside contradicts.",
        ("stages",),
        _cost,
        {name: ALL_DATA[name] for name in ("CR", "TREC")},
        unit="LSA fits",
    ),
)
