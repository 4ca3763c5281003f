"""What a task's data looks like."""

import numpy as np

from termwise.datasets.splits import PARTS, Splits
from termwise.text.corpus import Corpus


def describe(corpus: Corpus, splits: Splits) -> dict[str, float]:
    """Return named statistics of the whole dataset, then of its splits as means over the seeds."""
    lengths = np.diff(corpus.offsets)
    originals = corpus.originals()
    all_splits = list(splits.by_seed.values())
    repeated_shares = [
        np.isin(originals[split["test"]], originals[split["train"]]).mean() for split in all_splits
    ]
    statistics = {
        "examples": len(corpus),
        "classes": len(splits.classes),
        "words": len(corpus.tokens),
        "unique_words": len(corpus.terms),
        "words_seen_once": np.sum(np.bincount(corpus.tokens) == 1),
        "mean_length": lengths.mean(),
        "max_length": lengths.max(),
        "median_length": np.median(lengths),
        "majority_share": np.bincount(splits.labels).max() / len(corpus),
        **{f"{part}_size": np.mean([len(split[part]) for split in all_splits]) for part in PARTS},
        "test_share_also_in_train": np.mean(repeated_shares),
    }
    if corpus.groups is not None:
        statistics["copies"] = len(corpus) - len(np.unique(originals))
    return {name: float(value) for name, value in statistics.items()}
