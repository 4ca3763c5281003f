"""The paired difference between two methods, which every table and claim uses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from termwise.statistics.intervals import Mean, mean_of_means, over_repeats, sample_mean

FEWEST_DATASETS = 5  # that can stand for datasets in general
_FEWEST_SPLITS = 3  # that show their own spread
_ROUNDING = 1e-4  # of stored scores, in points


@dataclass(frozen=True)
class Sample:
    """One method minus another on one task, in points."""

    dataset: str  # which several tasks may share
    by_split: np.ndarray
    # The ratio of a split's test and training sizes. None if all splits have the same test set.
    test_to_train: float | None
    # For each split, the difference on each test document, if the predictions were kept.
    by_document: Sequence[np.ndarray] = ()
    # How many answers, each right or wrong, lie behind one split's score. 0 for other scores.
    answers: float = 0
    weight: float = 1  # in the mean over the tasks

    def shows_spread(self) -> bool:
        """Return whether the splits' scores give a variance without the help of the documents."""
        are_enough = self.test_to_train is not None and len(self.by_split) >= _FEWEST_SPLITS
        return are_enough and np.ptp(self.by_split) > _ROUNDING


@dataclass(frozen=True)
class Difference(Mean):
    """A mean difference, whose interval and p-value speak of the datasets that were measured.

    `general` treats these as a sample of datasets, and alone supports a statement about others.
    It is None if they are too few.
    """

    general: Mean | None = None


def paired_difference(*training_runs: Sequence[Sample]) -> Difference:
    """Return the mean difference over the tasks, given a sample of each.

    Where word vectors were trained several times, give the samples of each run.
    """
    samples = training_runs[0]
    means = [[_on_one_task(sample) for sample in run] for run in training_runs]
    weights = [sample.weight for sample in samples]
    mean = over_repeats([mean_of_means(by_task, weights) for by_task in means])
    datasets = np.array([sample.dataset for sample in samples])
    if len(set(datasets)) < FEWEST_DATASETS:
        return Difference(mean.value, mean.variance, mean.freedom)
    values = np.mean([[of_task.value for of_task in by_task] for by_task in means], axis=0)
    general = sample_mean([values[datasets == name].mean() for name in np.unique(datasets)])
    # Datasets that agree by chance say no more about others than about themselves.
    general = replace(general, variance=float(np.fmax(general.variance, mean.variance)))
    return Difference(mean.value, mean.variance, mean.freedom, general)


def _on_one_task(sample: Sample) -> Mean:
    """Return one task's mean difference, with a variance from its splits or else its documents."""
    splits, overlap = len(sample.by_split), sample.test_to_train
    by_documents = [sample_mean(values) for values in sample.by_document]
    if overlap is None or splits == 1:
        # With one test set, only its documents can show the variance.
        if not by_documents:
            return Mean(float(sample.by_split.mean()), np.nan, np.nan)
        return _with_floor(over_repeats(by_documents), sample, 1)
    mean = sample_mean(sample.by_split, overlap)
    if by_documents and not sample.shows_spread():
        # Nadeau and Bengio's formula, with the variance of one split taken from its documents.
        of_one_split = float(np.mean([split_mean.variance for split_mean in by_documents]))
        variance = of_one_split * min(1, 1 / splits + overlap)
        mean = Mean(mean.value, variance, by_documents[0].freedom)
    # However many splits there are, they draw on the same documents.
    return _with_floor(mean, sample, min(splits, 1 + 1 / overlap))


def _with_floor(mean: Mean, sample: Sample, test_parts: float) -> Mean:
    """Return `mean` with at least the variance that a few differing answers would give it.

    Agreement by chance is no certainty: two methods differ on at least the answers that make their
    difference, and on one more. `test_parts` is how many separate test sets the splits are worth.
    """
    if not sample.answers:
        return mean
    share = abs(mean.value) / 100
    floor = 100**2 * (share + 1 / sample.answers - share**2) / (sample.answers * test_parts)
    return replace(mean, variance=floor) if floor > mean.variance else mean


def by_cluster(values: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Return a value for each cluster, with the same mean and the mean's cluster-robust variance.

    Questions that were written from one document succeed or fail together. Clusters count from 0.
    """
    deviations = np.bincount(clusters, values - values.mean())
    return values.mean() + deviations * len(deviations) / len(values)


def holm(p_values: Sequence[float]) -> np.ndarray:
    """Return the p-values with Holm's correction for their number. A NaN is not counted."""
    raw = np.asarray(p_values, float)
    order = np.argsort(raw)[: np.isfinite(raw).sum()]
    corrected = np.full(len(raw), np.nan)
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)
