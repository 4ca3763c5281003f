"""Methods that test whether unlabelled text helps the SVD, by hiding most training labels."""

from dataclasses import replace

import numpy as np

from termwise.methods.elsa import Elsa
from termwise.methods.lsa import Lsa, relative
from termwise.methods.weighted import Weighted, weigh
from termwise.text.corpus import Corpus

_LABELLED_SHARE = 0.25


def labelled_rows(labels: np.ndarray, seed: int) -> np.ndarray:
    """Return the rows that keep their label: a random quarter of each class, and at least one."""
    rng = np.random.default_rng(seed)
    classes = [rng.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
    kept = [rows[: max(1, round(_LABELLED_SHARE * len(rows)))] for rows in classes]
    return np.sort(np.concatenate(kept))


def weigh_labelled_only(train: Corpus, seed: int) -> Weighted:
    """Return the weighted rows that keep their label, as if the others did not exist."""
    return weigh(train.subset(labelled_rows(train.labels, seed)))


def weigh_with_unlabelled(train: Corpus, seed: int) -> Weighted:
    """Return the weighted rows that keep their label, with the others as unlabelled rows.

    Those add terms, count in the document frequencies and take part in the SVD.
    """
    rows = labelled_rows(train.labels, seed)
    whole = weigh(train)
    hidden = np.setdiff1d(np.arange(len(train)), rows)
    return replace(whole, M=whole.M[rows], labels=whole.labels[rows], unlabelled=whole.M[hidden])


_ALONE = "a quarter of the labels"
_WITH_TEXT = "a quarter of the labels + unlabelled text"
_REST = "with the other rows as unlabelled text."
LSA_ALONE = Lsa(
    info=relative(f"LSA, {_ALONE}", "A control: LSA on a quarter of the rows."),
    weigh=weigh_labelled_only,
)
LSA_WITH_TEXT = Lsa(
    info=relative(f"LSA, {_WITH_TEXT}", f"lsa_quarter, {_REST}", base="lsa_quarter"),
    weigh=weigh_with_unlabelled,
)
ELSA_ALONE = Elsa(
    info=relative(f"eLSA, {_ALONE}", "A control: eLSA on a quarter of the rows.", "", "elsa_tfidf"),
    weigh=weigh_labelled_only,
)
ELSA_WITH_TEXT = Elsa(
    info=relative(f"eLSA, {_WITH_TEXT}", f"elsa_quarter, {_REST}", base="elsa_quarter"),
    weigh=weigh_with_unlabelled,
)
