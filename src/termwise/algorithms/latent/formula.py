"""A closed formula for eLSA's word weights, and the search that finds it.

The family is w' = 1 + gain * statistic^power * df^df_power - drop * df / (df + midpoint), where df
counts the documents with the word, and the statistic says how far their classes are from chance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy import sparse
from scipy.special import xlogy

# Of words x classes tables: the documents that have the word, and as many as chance would give.
STATISTICS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "one": lambda seen, chance: np.ones(len(seen)),
    "chi2": lambda seen, chance: np.sum((seen - chance) ** 2 / chance, axis=1),
    "g": lambda seen, chance: 2 * np.sum(xlogy(seen, seen / chance), axis=1),
    "excess": lambda seen, chance: np.sum(np.abs(seen - chance), axis=1) / 2,
    "lift": lambda seen, chance: np.max(np.log((seen + 1) / (chance + 1)), axis=1),
}
POWERS = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
DF_POWERS = (-1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5)
MIDPOINTS = (10, 100, 1000)


@dataclass(frozen=True)
class Formula:
    statistic: str
    power: float
    df_power: float
    midpoint: float
    gain: float = 0.0
    drop: float = 0.0

    def weights(self, table: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """From `documents_by_class`, in which every word must occur."""
        return 1 + self.terms(table, shares) @ (self.gain, self.drop)

    def terms(self, table: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Words x 2: what `gain` and `drop` multiply."""
        df = table.sum(axis=1)
        # Rounding can leave an independent word's statistic just below 0.
        statistic = STATISTICS[self.statistic](table, np.outer(df, shares)).clip(0)
        rise = statistic**self.power * df**self.df_power
        return np.column_stack([rise, -df / (df + self.midpoint)])


# The best candidate on CR, MR and TREC; test_formula.py repeats the search.
FROZEN = Formula("lift", power=1.5, df_power=0.5, midpoint=100, gain=0.087, drop=0.25)


def documents_by_class(M: sparse.csr_array, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Words x classes numbers of documents, and each class's share of all documents."""
    members = np.equal.outer(y, np.unique(y)).astype(np.float64)
    return (M != 0).T @ members, members.mean(axis=0)


def search(
    tasks: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]],
) -> list[tuple[Formula, list[float]]]:
    """Every candidate with its R^2 on each task, the best mean first.

    A task is its `documents_by_class` and its learned weights. All tasks share `gain` and `drop`.
    """
    # Divided by these, a task's squared error is 1 - R^2, so least squares maximises the mean.
    spreads = [np.linalg.norm(learned - learned.mean()) for *_, learned in tasks]
    goals = [(task[2] - 1) / spread for task, spread in zip(tasks, spreads, strict=True)]
    fits = []
    for shape in product(STATISTICS, POWERS, DF_POWERS, MIDPOINTS):
        formula = Formula(*shape)
        if formula.statistic == "one" and formula.power != 1:
            continue
        terms = [formula.terms(*task[:2]) / s for task, s in zip(tasks, spreads, strict=True)]
        best = np.linalg.lstsq(np.vstack(terms), np.concatenate(goals), rcond=None)[0]
        errors = [np.sum((y - x @ best) ** 2) for x, y in zip(terms, goals, strict=True)]
        fitted = replace(formula, gain=float(best[0]), drop=float(best[1]))
        fits.append((fitted, [float(1 - error) for error in errors]))
    return sorted(fits, key=lambda fit: -np.mean(fit[1]))
