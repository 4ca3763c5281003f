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

# Each gives a number per word from two words × classes tables: how many documents of the class
# have the word (`seen`), and how many would if words and classes were independent (`chance`).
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
    """One member of the family of weights, which for a word in df documents is as follows.

    w' = 1 + gain * statistic^power * df^df_power - drop * df / (df + midpoint)
    """

    statistic: str  # a key of STATISTICS
    power: float
    df_power: float
    midpoint: float
    gain: float = 0.0
    drop: float = 0.0

    def weights(self, table: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Return each word's weight w'.

        `table` counts the documents of each class that have the word (words × classes), and every
        word must occur. `shares` is each class's share of all documents.
        """
        return 1 + self.terms(table, shares) @ (self.gain, self.drop)

    def terms(self, table: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """Return the two numbers that `gain` and `drop` multiply, as words × 2.

        `table` counts documents by word and class. `shares` is each class's share of all documents.
        """
        df = table.sum(axis=1)
        # Rounding can leave an independent word's statistic just below 0.
        statistic = STATISTICS[self.statistic](table, np.outer(df, shares)).clip(0)
        rise = statistic**self.power * df**self.df_power
        return np.column_stack([rise, -df / (df + self.midpoint)])


# The best candidate on CR, MR and TREC; test_formula.py repeats the search.
FROZEN = Formula("lift", power=1.5, df_power=0.5, midpoint=100, gain=0.087, drop=0.25)


def documents_by_class(M: sparse.csr_array, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return how many documents have each word (words × classes), and each class's share."""
    members = np.equal.outer(y, np.unique(y)).astype(np.float64)
    return (M != 0).T @ members, members.mean(axis=0)


def search(
    tasks: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]],
) -> list[tuple[Formula, list[float]]]:
    """Return every candidate formula with its R^2 on each task, the best mean first.

    A task is the table and the shares from `documents_by_class`, and the weights that eLSA
    learned. Each candidate's `gain` and `drop` are fitted by least squares to all tasks at once.
    """
    # Divided by these, a task's squared error is 1 - R^2, so least squares maximises the mean.
    spreads = [np.linalg.norm(learned - learned.mean()) for _, _, learned in tasks]
    goals = [(learned - 1) / spread for (_, _, learned), spread in zip(tasks, spreads, strict=True)]
    fits = []
    for statistic, power, df_power, midpoint in product(STATISTICS, POWERS, DF_POWERS, MIDPOINTS):
        if statistic == "one" and power != 1:
            continue  # all powers of 1 are the same formula
        formula = Formula(statistic, power, df_power, midpoint)
        designs = [
            formula.terms(table, shares) / spread
            for (table, shares, _), spread in zip(tasks, spreads, strict=True)
        ]
        gain_and_drop = np.linalg.lstsq(np.vstack(designs), np.concatenate(goals), rcond=None)[0]
        r_squared = [
            float(1 - np.sum((goal - design @ gain_and_drop) ** 2))
            for design, goal in zip(designs, goals, strict=True)
        ]
        gain, drop = gain_and_drop.tolist()
        fits.append((replace(formula, gain=gain, drop=drop), r_squared))
    return sorted(fits, key=lambda fit: -np.mean(fit[1]))
