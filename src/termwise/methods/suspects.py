"""The training rows whose labels are most likely wrong."""

from dataclasses import dataclass

import numpy as np

from termwise.methods.fitting import Training
from termwise.models.model import probabilities


@dataclass(frozen=True)
class Suspect:
    row: int
    labels: list[str]
    suggested: list[str]
    doubt: float  # how much likelier the suggestion is than the label, from 0 to 1


def find_suspects(training: Training) -> list[Suspect]:
    """Rows that get another answer from a model fitted without them, the most doubtful first."""
    corpus, found = training.rows.corpus, []
    names, classes = np.array(corpus.classes, object), np.arange(len(corpus.classes))
    for rows, model in training.out_of_fold(np.arange(len(corpus))):
        own = corpus.subset(rows)
        shares, given = probabilities(model, own.unlabelled(), len(names)), own.has(classes)
        if corpus.label_sets is None:
            suggested = np.equal.outer(shares.argmax(axis=1), classes)
            doubts = shares[suggested] - shares[given]
        else:
            suggested = shares > 0.5
            doubts = (2 * abs(shares - given) - 1).max(axis=1)
        found += [
            Suspect(int(rows[at]), [*names[given[at]]], [*names[suggested[at]]], float(doubts[at]))
            for at in np.flatnonzero(doubts > 0)
        ]
    return sorted(found, key=lambda suspect: (-suspect.doubt, suspect.row))
