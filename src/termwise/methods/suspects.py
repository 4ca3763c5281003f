"""The training rows whose labels are most likely wrong."""

from dataclasses import dataclass

import numpy as np

from termwise.methods.fitting import Training
from termwise.models.model import probabilities


@dataclass(frozen=True)
class Suspect:
    """A suspect is a row that gets another answer from a model that was fitted without it."""

    row: int
    labels: list[str]
    suggested: list[str]
    doubt: float  # how much likelier the suggestion is than the label, from 0 to 1


def find_suspects(training: Training) -> list[Suspect]:
    """Return the rows that cross-validation answers otherwise, the most doubtful first."""
    corpus = training.rows.corpus
    names = np.array(corpus.classes, object)
    classes = np.arange(len(names))
    suspects = []
    for rows, model in training.out_of_fold(np.arange(len(corpus))):
        held_out = corpus.subset(rows)
        shares = probabilities(model, held_out.unlabelled(), len(names))
        is_labelled = held_out.has(classes)
        if corpus.label_sets is None:
            is_suggested = np.equal.outer(shares.argmax(axis=1), classes)
            doubts = shares[is_suggested] - shares[is_labelled]
        else:
            is_suggested = shares > 0.5
            doubts = (2 * abs(shares - is_labelled) - 1).max(axis=1)
        for i in np.flatnonzero(doubts > 0):
            labels = list(names[is_labelled[i]])
            suggested = list(names[is_suggested[i]])
            suspects.append(Suspect(int(rows[i]), labels, suggested, float(doubts[i])))
    return sorted(suspects, key=lambda suspect: (-suspect.doubt, suspect.row))
