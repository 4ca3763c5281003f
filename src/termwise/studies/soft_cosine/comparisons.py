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
IDENTITY = (PAPER, "identity")  # tf-idf cosine, which is SCM with the identity as its matrix
SLIDES_WMD = (PAPER, "wmd_counts")
UNTUNED = ("equal-budget", "scm_quant_ortho")
TFIDF_WMD = ("equal-budget", "wmd_tfidf")
SIX = ("BBCSPORT", "TWITTER", "OHSUMED", "REUTERS", "AMAZON", "20NEWS")

_VALID_TO_TRAIN = 0.25
_PAPER_ALPHA = 0.025


def all_tasks(summary: Summary) -> list[str]:
    """Return the datasets of the paper's experiment, but for those that the summary leaves out."""
    return experiment_of(summary, PAPER).tasks


def run_of(summary: Summary, arm: Arm, task: str) -> Run:
    """Return the arm's answers on the task's first split, which is the paper's."""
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
    sides = [{"experiment": experiment, "method": method} for experiment, method in (arm, over)]
    pairs = paired(summary, *sides, tasks=all_tasks(summary), all_training_runs=all_training_runs)
    return pairs.difference()


def cut(before: float, after: float) -> float:
    """Return by how many percent an error falls."""
    return 100 * (1 - after / before)


def gains_over_identity(summary: Summary) -> dict[str, Mean]:
    """Return regularized SCM's lead over tf-idf cosine by dataset, on repeated splits if any."""
    methods = REGULARIZED[1], IDENTITY[1]
    return {
        task: difference(summary, main_experiment(summary, task), *methods, tasks=[task])
        for task in all_tasks(summary)
    }


def main_experiment(summary: Summary, task: str) -> str:
    """Return the experiment with repeated splits if it has this task, and else the paper's."""
    return REPEATED if task in experiment_of(summary, REPEATED).tasks else PAPER


def factor_effect(
    summary: Summary,
    experiment: str,
    factor: str,
    levels: tuple[object, object],
    overflow: str,
    tasks: Sequence[str] = (),
) -> Mean:
    """Return the gain in validation accuracy from a factor's first level over its second.

    It compares regularized SCM's matrices that are otherwise equal, under one `overflow` rule.
    """
    other_parameters = [name for name in MATRIX_PARAMETERS if name not in (factor, "overflow")]
    samples = []
    for task in tasks or experiment_of(summary, experiment).tasks:
        grid = summary.rows("knn_grid", experiment=experiment, method=REGULARIZED[1], task=task)
        grid = grid[(grid["overflow"] == overflow) | ~grid["dominant"].astype(bool)]
        first, second = (
            grid[grid[factor] == level].set_index(["seed", *other_parameters])["accuracy"]
            for level in levels
        )
        by_seed = (first - second).dropna().groupby("seed").mean()
        if by_seed.empty:
            raise NoResults(factor)
        samples.append(Sample(task, 100 * by_seed.to_numpy(), _VALID_TO_TRAIN))
    return paired_difference(samples)


def significance(summary: Summary, tasks: Sequence[str]) -> pd.DataFrame:
    """Return a row for each pair of the paper's methods on each task, with two tests of the pair.

    Each kind of test is adjusted for the number of all rows.
    """
    rows = []
    for task in tasks:
        wrong = {name: run_of(summary, (PAPER, name), task).wrong for name in PAPER_METHODS}
        for first, second in combinations(PAPER_METHODS, 2):
            first_wrong, second_wrong = on_same_documents([wrong[first], wrong[second]]).T
            rows.append(
                {
                    "task": task,
                    "first": first,
                    "second": second,
                    "documents": len(first_wrong),
                    "error_difference_pct": 100 * (first_wrong.mean() - second_wrong.mean()),
                    "paper_p": paper_t_test(
                        first_wrong.mean(), second_wrong.mean(), len(first_wrong)
                    ),
                    "mcnemar_p": mcnemar(first_wrong, second_wrong),
                }
            )
    frame = pd.DataFrame(rows)
    for test, alpha in (("paper", _PAPER_ALPHA), ("mcnemar", ALPHA)):
        frame[f"{test}_q"] = benjamini_hochberg(frame[f"{test}_p"])
        frame[f"{test}_significant"] = frame[f"{test}_q"] < alpha
    return frame


def against_wmd(summary: Summary) -> pd.DataFrame:
    """Return a row for each WMD and task: its error and SCM's on the same documents, and a test."""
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
    """Return both sparse methods' chosen matrices by task, and how many `tied` with each."""
    where = {"experiment": PAPER, "method": ["scm_ortho", "scm_quant_ortho"]}
    keys = ["method", "task"]
    grid = summary.rows("knn_grid", **where)
    ties = grid.groupby(keys)["accuracy"].agg(
        tied=lambda accuracies: (accuracies == accuracies.max()).sum(), matrices="size"
    )
    best = summary.scores(split="valid", **where)[[*keys, "k", *MATRIX_PARAMETERS]]
    return best.join(ties, on=keys).sort_values("method", kind="stable")
