from types import SimpleNamespace

import numpy as np
import pytest

from termwise import Context, Method
from termwise.experiments.comparison.widening import edges, search_grid, step_beyond
from termwise.methods.contract import grid_of

GRID = grid_of(C=(0.1, 1, 10), epochs=(1, 10, 25), shift=(0, 0.5, 1), kind=(1, 2))


@pytest.mark.parametrize(
    ("setting", "moved"),
    [
        ({"C": 10, "epochs": 25}, {"C": 100, "epochs": 50}),
        ({"C": 0.1, "epochs": 10}, {"C": 0.01, "epochs": 10}),
        ({"epochs": 1, "shift": 0, "kind": 2}, {"epochs": 1, "shift": 0, "kind": 2}),
    ],
)
def test_a_step_moves_the_positive_numbers_at_an_edge(setting, moved):
    assert step_beyond(setting, GRID) == moved


@pytest.mark.parametrize(
    ("steps", "chosen", "tried", "at_edge"), [(0, 4, 3, ["n"]), (1, 8, 4, ["n"]), (9, 16, 6, [])]
)
def test_the_search_ends_inside_the_grid_or_after_its_steps(topics, steps, chosen, tried, at_edge):
    """The first n answers are right, of 16, so 32 only ties."""
    corpus = topics(16)

    def fit(setting):
        answers = np.where(np.arange(16) < setting["n"], corpus.labels, 1 - corpus.labels)
        return SimpleNamespace(predict=lambda texts: answers)

    method = Method(grid=grid_of(n=(1, 2, 4)), prepare=lambda train, context: fit)
    best, trials = search_grid(method, [(corpus, corpus)], Context(), steps)
    assert (best.setting["n"], len(trials)) == (chosen, tried)
    assert edges(best.setting, [trial.setting for trial in trials]) == at_edge
