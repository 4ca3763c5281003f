"""Rounds of `termwise suggest`, in which the dataset's labels fill in each sheet."""

import numpy as np

from termwise.datasets.splits import known_rows
from termwise.experiments.comparison.labelling import also_encoding, class_texts_of
from termwise.experiments.comparison.settings import Settings
from termwise.experiments.inputs import TaskData
from termwise.methods.suggestions import candidates_in, suggest, training_so_far
from termwise.text.documents import Documents


def suggested_rows(data: TaskData, seed: int, settings: Settings) -> np.ndarray:
    """Return the rows that are picked, in that order, as indices into the split's training texts.

    The rounds share the budget equally. Each sees the labels of the earlier ones, and no others.
    """
    budget, options = settings["budget"], settings["suggest"]
    assert budget and options, "the study's checks ask for both"
    pool = data.corpus.subset(known_rows(data.splits.by_seed[seed]))
    class_texts = class_texts_of(pool, settings)
    encode = also_encoding(class_texts, data.encode)
    labels = pool.named_labels()
    first_row_of = {text: row for row, text in reversed(list(enumerate(pool.raw)))}
    labelled = Documents()
    for places in np.array_split(range(budget), options["rounds"]):
        candidates = candidates_in(pool.raw, labelled.texts)
        if not candidates:
            break
        training = training_so_far(labelled, class_texts, seed, encode)
        for text in suggest(candidates, len(places), seed, encode, training):
            labelled.add(text, labels[first_row_of[text]])
    return np.array([first_row_of[text] for text in labelled.texts], np.intp)
