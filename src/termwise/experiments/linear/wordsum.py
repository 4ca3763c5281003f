"""wordsum on the linear experiments' splits, so that one table can hold all methods."""

import time
from dataclasses import replace

import numpy as np

from termwise.algorithms.wordsum.features import find_features
from termwise.algorithms.wordsum.training import train_wordsum
from termwise.datasets.splits import Splits
from termwise.experiments.linear.scoring import add_predictions
from termwise.experiments.results import Results
from termwise.text.corpus import Corpus


def run_wordsum(corpus: Corpus, splits: Splits, method: str, vectors: np.ndarray | None) -> Results:
    results = Results()
    features = find_features(corpus.terms, corpus.tokens, corpus.offsets)
    for seed, split in splits.by_seed.items():
        present, labels = np.unique(splits.labels[split["train"]], return_inverse=True)
        training = replace(corpus.subset(split["train"]), labels=labels)
        start = time.process_time()
        table = train_wordsum(training, vectors, seed=seed).table
        columns = {"method": method, "seed": seed}
        results.add("fits", **columns, seconds=time.process_time() - start)
        predicted = present[table.margins(features).argmax(axis=1)]
        outcomes = {part: (predicted[rows], splits.labels[rows]) for part, rows in split.items()}
        add_predictions(results, columns, outcomes)
    return results
