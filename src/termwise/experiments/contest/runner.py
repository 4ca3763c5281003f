"""One method on one task: choose on validation data, refit, and predict the test part once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from time import process_time
from typing import Any

import numpy as np

from termwise.algorithms.elsa.checks import Diverged, NotConverged
from termwise.algorithms.embeddings.alignment import align_vectors
from termwise.algorithms.embeddings.store import load_embedding
from termwise.core.errors import InputError
from termwise.datasets.splits import Split, Splits, load_splits
from termwise.experiments.results import Results
from termwise.methods.pending.contender import Contender, Setting, Training
from termwise.statistics.metrics import METRICS, accuracies
from termwise.text.corpus import Corpus, load_corpus

_WARM_UP_DOCUMENTS = 300
_FAILURES = (Diverged, NotConverged)


def run_from_files(contender: Contender, paths: Mapping[str, str]) -> Results:
    """`paths` has `corpus`, `splits` and, for a method that needs them, `vectors`."""
    corpus, vectors = load_corpus(paths["corpus"]), None
    if "vectors" in paths:
        vectors = align_vectors(load_embedding(paths["vectors"]), corpus.terms)
    return run_contender(contender, corpus, load_splits(paths["splits"]), vectors)


def run_contender(
    contender: Contender,
    corpus: Corpus,
    splits: Splits,
    vectors: np.ndarray | None = None,
    seconds_per_document: float = 0.0,
) -> Results:
    """`seconds_per_document` is work done beforehand. It counts to the final fit and the test."""
    corpus = replace(corpus, classes=splits.classes, labels=splits.labels)
    entry = _Entry(contender, corpus, vectors, seconds_per_document)
    entry.warm_up(*next(iter(splits.by_seed.items())))
    for seed, split in splits.by_seed.items():
        try:
            entry.compete(seed, split)
        except _FAILURES as failure:
            print(f"split {seed}: {failure}")
            entry.add_score(seed, "test", "accuracy", None)
    return entry.results


class _Entry:
    def __init__(
        self, contender: Contender, corpus: Corpus, vectors: np.ndarray | None, upfront: float
    ) -> None:
        self.grid, self.prepare = contender.grid, contender.prepare
        self.corpus, self.vectors, self.upfront = corpus, vectors, upfront
        self.results = Results()

    def warm_up(self, seed: int, split: Split) -> None:
        """Import and compile on a sample that has every class, before any clock starts."""
        rows = np.random.default_rng(seed).permutation(split["train"])
        firsts = np.unique(self.corpus.labels[rows], return_index=True)[1]
        sample = np.union1d(rows[:_WARM_UP_DOCUMENTS], rows[firsts])
        # A fault that is not the small sample's comes up again.
        with suppress(InputError, Diverged):
            self.prepare(self._training(sample, seed))(self.grid[0])(self._unlabelled(sample))

    def compete(self, seed: int, split: Split) -> None:
        known, test = np.union1d(split["train"], split["valid"]), split["test"]
        start = process_time()
        setting = self._search(seed, split) if len(self.grid) > 1 else self.grid[0]
        search_seconds = process_time() - start if len(self.grid) > 1 else 0.0
        training, questions = self._training(known, seed), self._unlabelled(test)
        start = process_time()
        predict = self.prepare(training)(setting)
        fitted = process_time()
        predicted = predict(questions)
        predict_seconds = process_time() - fitted
        self.results.add(
            "contest_fits",
            seed=seed,
            setting=setting_text(setting),
            settings=len(self.grid),
            at_edge=" ".join(edges(setting, self.grid)),
            train_size=len(known),
            test_size=len(test),
            search_seconds=round(search_seconds, 4),
            fit_seconds=round(fitted - start + self.upfront * len(known), 5),
            predict_seconds=round(predict_seconds + self.upfront * len(test), 6),
        )
        self._add_test(seed, predicted, self.corpus.labels[test])

    def _search(self, seed: int, split: Split) -> Setting:
        """The first of the settings that do best on the validation part."""
        fit = self.prepare(self._training(split["train"], seed))
        questions, truth = self._unlabelled(split["valid"]), self.corpus.labels[split["valid"]]
        scored = {}
        for index, setting in enumerate(self.grid):
            try:
                scored[index] = float(np.mean(fit(setting)(questions) == truth))
            except _FAILURES as failure:
                print(f"split {seed}, {setting_text(setting)}: {failure}")
            row = {"setting": setting_text(setting), "accuracy": scored.get(index)}
            self.results.add("contest_search", seed=seed, **row)
        if not scored:
            raise NotConverged("every setting failed")
        best = max(scored, key=scored.__getitem__)
        self.add_score(seed, "valid", "accuracy", scored[best])
        return self.grid[best]

    def _add_test(self, seed: int, predicted: np.ndarray, truth: np.ndarray) -> None:
        if predicted.shape != truth.shape:
            raise ValueError(f"{len(truth)} documents, but predictions of shape {predicted.shape}")
        values = accuracies("test", predicted, truth)
        for metric in METRICS:
            self.add_score(seed, "test", metric, values[f"test_{metric}"])
        # A dot for each right answer compresses well, and pairs methods without the labels.
        marks = np.where(predicted == truth, ".", predicted.astype(int).astype(str))
        self.results.add("contest_predictions", seed=seed, predicted=" ".join(marks))

    def add_score(self, seed: int, part: str, metric: str, value: float | None) -> None:
        status = "failed" if value is None else "ok"
        self.results.add("scores", seed=seed, split=part, metric=metric, value=value, status=status)

    def _training(self, rows: np.ndarray, seed: int) -> Training:
        return Training(self.corpus.subset(rows), seed, self.vectors)

    def _unlabelled(self, rows: np.ndarray) -> Corpus:
        return replace(self.corpus.subset(rows), labels=np.zeros_like(self.corpus.labels[rows]))


def setting_text(setting: Setting) -> str:
    return ", ".join(f"{name}={_short(value)}" for name, value in setting.items()) or "fixed"


def _short(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def edges(setting: Setting, grid: Sequence[Setting]) -> list[str]:
    """The numbers at an end of their range. With two values that would say nothing."""
    names = []
    for name, value in setting.items():
        tried = {other[name] for other in grid if isinstance(other.get(name), int | float)}
        if len(tried) > 2 and value in (min(tried), max(tried)):
            names.append(name)
    return names
