"""Paired comparisons between the methods of workflow/studies/soft-cosine.yaml."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from termwise.methods.orthogonalized import MATRIX_PARAMETERS
from termwise.reporting.neighbors.runs import (
    Run,
    experiment_of,
    on_same_documents,
    runs_of,
)
from termwise.reporting.pairs import difference, paired
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.difference import Difference, Sample, paired_difference
from termwise.statistics.intervals import (
    ALPHA,
    Mean,
    over_documents,
    over_repeats,
)
from termwise.statistics.proportions import benjamini_hochberg, mcnemar, paper_t_test
from termwise.studies.soft_cosine.paper_methods import PAPER_METHODS

# An experiment and one of its methods.
Arm = tuple[str, str]

PAPER, REPEATED = "paper", "repeated"
NARROW, WIDE = "dimensions-200", "dimensions-1000"
PLAIN = (PAPER, "scm_dense")
REGULARIZED = (PAPER, "scm_quant_ortho")
IDENTITY = (PAPER, "identity")
UNTUNED = ("equal-budget", "scm_quant_ortho")
TFIDF_WMD = ("equal-budget", "wmd_tfidf")
SIX = ("BBCSPORT", "TWITTER", "OHSUMED", "REUTERS", "AMAZON", "20NEWS")

_VALID_TO_TRAIN = 0.25
_PAPER_ALPHA = 0.025


def all_tasks(summary: Summary) -> list[str]:
    return experiment_of(summary, PAPER).tasks


def run_of(summary: Summary, arm: Arm, task: str) -> Run:
    return runs_of(summary, *arm, task)[0]


def errors_of(summary: Summary, arms: Sequence[Arm]) -> list[np.ndarray]:
    """Return documents × arms for each dataset, with 100 for an error and else 0."""
    return [
        100 * on_same_documents([run_of(summary, arm, task).wrong for arm in arms])
        for task in all_tasks(summary)
    ]


def ratio_over_runs(summary: Summary, arms: Sequence[Arm], ratio: Callable[..., float]) -> Mean:
    """Return a function of the arms' mean errors, averaged over the training runs."""
    runs = summary.training_runs()
    return over_repeats([over_documents(errors_of(run, arms), ratio) for run in runs])


def lead(summary: Summary, arm: Arm, over: Arm, all_training_runs: bool = False) -> Difference:
    """Return one arm's mean lead in accuracy, by default with one training run as in the paper."""
    of, other = ({"experiment": name, "method": method} for name, method in (arm, over))
    tasks = all_tasks(summary)
    return paired(summary, of, other, tasks=tasks, all_training_runs=all_training_runs).difference()


def cut(before: float, after: float) -> float:
    """By how many percent an error falls."""
    return 100 * (1 - after / before)


def gains_over_identity(summary: Summary) -> dict[str, Mean]:
    """The main question, on repeated splits wherever the dataset has them."""
    methods = REGULARIZED[1], IDENTITY[1]
    return {
        task: difference(summary, main_experiment(summary, task), *methods, tasks=[task])
        for task in all_tasks(summary)
    }


def main_experiment(summary: Summary, task: str) -> str:
    return REPEATED if task in experiment_of(summary, REPEATED).tasks else PAPER


def factor_effect(
    summary: Summary,
    experiment: str,
    factor: str,
    levels: tuple[object, object],
    overflow: str,
    tasks: Sequence[str] = (),
) -> Mean:
    """Validation accuracy at the first level minus the second, between otherwise equal matrices."""
    others = [name for name in MATRIX_PARAMETERS if name not in (factor, "overflow")]
    samples = []
    for task in tasks or experiment_of(summary, experiment).tasks:
        grid = summary.rows("knn_grid", experiment=experiment, method=REGULARIZED[1], task=task)
        grid = grid[(grid["overflow"] == overflow) | ~grid["dominant"].astype(bool)]
        first, second = (
            grid[grid[factor] == level].set_index(["seed", *others])["accuracy"] for level in levels
        )
        by_seed = (first - second).dropna().groupby("seed").mean()
        if by_seed.empty:
            raise NoResults(factor)
        samples.append(Sample(task, 100 * by_seed.to_numpy(), _VALID_TO_TRAIN))
    return paired_difference(samples)


def significance(summary: Summary, tasks: Sequence[str]) -> pd.DataFrame:
    """Every pair of the paper's methods on every dataset, each test adjusted over all of them."""
    rows = []
    for task in tasks:
        wrong = {name: run_of(summary, (PAPER, name), task).wrong for name in PAPER_METHODS}
        for first, second in combinations(PAPER_METHODS, 2):
            a, b = on_same_documents([wrong[first], wrong[second]]).T
            rows.append(
                {
                    "task": task,
                    "first": first,
                    "second": second,
                    "documents": len(a),
                    "error_difference_pct": 100 * (a.mean() - b.mean()),
                    "paper_p": paper_t_test(a.mean(), b.mean(), len(a)),
                    "mcnemar_p": mcnemar(a, b),
                }
            )
    frame = pd.DataFrame(rows)
    for test, alpha in (("paper", _PAPER_ALPHA), ("mcnemar", ALPHA)):
        frame[f"{test}_q"] = benjamini_hochberg(frame[f"{test}_p"])
        frame[f"{test}_significant"] = frame[f"{test}_q"] < alpha
    return frame


def against_wmd(summary: Summary) -> pd.DataFrame:
    """Regularized SCM against each WMD, on the documents that WMD classified."""
    pairs = [((PAPER, name), REGULARIZED) for name in ("wmd_counts", "wmd_quant")]
    pairs.append((TFIDF_WMD, UNTUNED))
    rows = [
        {
            "task": task,
            "method": wmd[1],
            "scm_tuned": scm == REGULARIZED,
            "documents": len(errors),
            "wmd_error_pct": errors[:, 0].mean(),
            "scm_error_pct": errors[:, 1].mean(),
            "p": mcnemar(*errors.T),
        }
        for wmd, scm in pairs
        for task, errors in zip(all_tasks(summary), errors_of(summary, [wmd, scm]), strict=True)
    ]
    frame = pd.DataFrame(rows)
    frame["q"] = benjamini_hochberg(frame["p"])
    frame["significant"] = frame["q"] < ALPHA
    return frame


def optima(summary: Summary) -> pd.DataFrame:
    """The chosen matrices of both sparse methods, and how many settings tied with each."""
    where = {"experiment": PAPER, "method": ["scm_ortho", "scm_quant_ortho"]}
    keys = ["method", "task"]
    grid = summary.rows("knn_grid", **where)
    ties = grid.groupby(keys)["accuracy"].agg(tied=lambda a: (a == a.max()).sum(), matrices="size")
    best = summary.scores(split="valid", **where)[[*keys, "k", *MATRIX_PARAMETERS]]
    return best.join(ties, on=keys).sort_values("method", kind="stable")
