"""Seeded train, validation and test splits, shared by all methods of a task."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.corpus import Corpus

PARTS = ("train", "valid", "test")
Split = dict[str, np.ndarray]  # the row numbers of each part

_FORMAT = ("splits", 1)
_PAPER_RANDOM_STATE = 42
_INNER_FOLDS = 5


@dataclass(frozen=True)
class Splits:
    """A task's label for every document of its corpus, and each seed's rows by part."""

    classes: list[str]
    labels: np.ndarray
    by_seed: dict[int, Split]


class SplitRecipe(TypedDict):
    """How a task is split."""

    task: str
    positive: str | None  # the class that stands against the rest, if any
    kind: str  # "folds", "own test" or "stratified"; any other is the soft cosine paper's
    seeds: list[int]
    deduplicate: bool  # only the first of several copies of a text is used
    draw: Sequence[int] | None  # the soft cosine paper's sizes for training and test


def make_splits(corpus: Corpus, settings: SplitRecipe) -> Splits:
    """Return the task's labels and a split for each seed. Grouped rows stay in one part."""
    classes, labels = corpus.classes, corpus.labels
    if positive := settings["positive"]:
        labels = (labels == classes.index(positive)).astype(np.int32)
        classes = ["rest", positive]
    # Only the first row of each group is drawn. The others are dropped, or else follow it.
    is_grouped = settings["deduplicate"] or corpus.groups is not None
    group_of = corpus.originals() if is_grouped else np.arange(len(corpus))
    if not settings["deduplicate"]:
        # A dataset's own test set stays as it is, so a group that straddles it counts as two.
        group_of = 2 * group_of + corpus.is_test
    first_rows = np.sort(np.unique(group_of, return_index=True)[1])
    if settings["kind"] == "own test" and not corpus.is_test.any():
        raise InputError(f"{settings['task']}: has no test set of its own")
    drawn = _draw(labels[first_rows], corpus.is_test[first_rows], settings)
    by_seed = {}
    # Folds give a dataset with its own test set one split, however many seeds there are.
    for seed, split_of_groups in zip(settings["seeds"], drawn, strict=False):
        split = {part: first_rows[split_of_groups[part]] for part in PARTS}
        if is_grouped and not settings["deduplicate"]:
            split = {
                part: np.flatnonzero(np.isin(group_of, group_of[rows]))
                for part, rows in split.items()
            }
        _check(split, labels, settings["task"])
        by_seed[seed] = split
    return Splits(classes, labels, by_seed)


def _draw(labels: np.ndarray, is_test: np.ndarray, settings: SplitRecipe) -> list[Split]:
    """Return the splits of these rows, of the kind that the settings name."""
    seeds = settings["seeds"]
    if settings["kind"] == "folds":
        return folds(labels, is_test, len(seeds), seeds[0])
    if settings["kind"] == "own test":
        random = np.random.default_rng(seeds[0])
        return [_around_test_rows(is_test, labels, 1 / 9, random)] * len(seeds)
    if settings["kind"] == "stratified":
        return [stratified_split(labels, seed) for seed in seeds]
    return [paper_split(is_test, settings["draw"], seed) for seed in seeds]


def known_rows(split: Split) -> np.ndarray:
    """Return the training and validation rows together, in order."""
    return np.union1d(split["train"], split["valid"])


def few_of_each(corpus: Corpus, count: int, seed: int) -> np.ndarray:
    """Return a mask of random texts: `count` of each class, or all that it has.

    Where a text has several labels, drawing it for one class may take another past `count`.
    """
    is_drawn = np.zeros(len(corpus), bool)
    sizes = np.zeros(len(corpus.classes), int)
    has_class = corpus.has(np.arange(len(sizes)))
    for row in np.random.default_rng(seed).permutation(len(corpus)):
        if (sizes[has_class[row]] < count).any():
            is_drawn[row] = True
            sizes = sizes + has_class[row]
    return is_drawn


def stratified_split(labels: np.ndarray, seed: int, share: float = 0.1) -> Split:
    """Return a split with `share` of each class for validation, and as much for the test.

    Every class keeps a training example.
    """
    random = np.random.default_rng(seed)
    parts: dict[str, list[np.ndarray]] = {part: [] for part in PARTS}
    for label in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == label))
        size = min(max(1, round(share * len(rows))), (len(rows) - 1) // 2)
        for part, piece in zip(reversed(PARTS), np.split(rows, [size, 2 * size]), strict=True):
            parts[part].append(piece)
    return {part: np.sort(np.concatenate(pieces)) for part, pieces in parts.items()}


def folds(labels: np.ndarray, is_test: np.ndarray, count: int, seed: int) -> list[Split]:
    """Return `count` stratified splits that together test every row once.

    A ninth of the other rows is for validation. A dataset with its own test set gets that one
    split, with a fifth of the rest for validation.
    """
    random = np.random.default_rng(seed)
    if is_test.any():
        return [_around_test_rows(is_test, labels, 1 / 5, random)]
    if count > len(labels):
        raise InputError(f"{len(labels)} documents are too few for {count} folds")
    fold_of = deal(np.arange(len(labels)), labels, count, random)
    return [_around_test_rows(fold_of == fold, labels, 1 / 9, random) for fold in range(count)]


def held_out_folds(labels: np.ndarray, originals: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Yield up to five stratified masks of rows to hold out. None takes a class's last row.

    `originals` gives each row's first copy, and copies are held out together.
    """
    fold_of = deal(np.unique(originals), labels, _INNER_FOLDS, np.random.default_rng(seed))
    sizes = np.bincount(labels)
    for fold in range(_INNER_FOLDS):
        is_held = fold_of[originals] == fold
        is_emptied = np.bincount(labels[is_held], minlength=len(sizes)) == sizes
        is_held &= ~np.isin(originals, originals[is_emptied[labels]])
        if is_held.any():
            yield is_held


def deal(
    rows: np.ndarray, labels: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Return each row's fold of `count`, with every class spread evenly; -1 if not among `rows`."""
    shuffled = random.permutation(rows)
    fold_of = np.full(len(labels), -1)
    fold_of[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(rows)) % count
    return fold_of


def _around_test_rows(
    is_test: np.ndarray, labels: np.ndarray, share: float, random: np.random.Generator
) -> Split:
    """Return the split with these test rows, and `share` of each class's others for validation.

    A class's last row always stays for training.
    """
    is_valid = np.zeros(len(labels), bool)
    for label in np.unique(labels[~is_test]):
        rows = random.permutation(np.flatnonzero(~is_test & (labels == label)))
        size = min(max(1, round(share * len(rows))), len(rows) - 1)
        is_valid[rows[:size]] = True
    masks = (~is_test & ~is_valid, is_valid, is_test)
    return {part: np.flatnonzero(mask) for part, mask in zip(PARTS, masks, strict=True)}


def paper_split(is_test: np.ndarray, draw: Sequence[int] | None, seed: int) -> Split:
    """Return the soft cosine paper's unstratified split. Seed 0 repeats its very draws.

    `draw` holds the training and test sizes; without it, 30% are tested. A dataset's own test set
    stays fixed. A fifth of the training set is for validation.
    """
    random = np.random.RandomState(_PAPER_RANDOM_STATE + seed)
    if is_test.any():
        train, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
        if draw:
            train, test = train[: draw[0]], test[: draw[1]]
        valid, fit = np.split(random.permutation(train), [math.ceil(len(train) / 5)])
        return {"train": fit, "valid": valid, "test": test}
    if not draw or sum(draw) > len(is_test):
        held_out = round(0.3 * len(is_test))
        draw = (len(is_test) - held_out, held_out)
    test, train, _ = np.split(random.permutation(len(is_test)), [draw[1], sum(draw)])
    fit, valid = np.split(train, [len(train) - math.ceil(len(train) / 5)])
    return {"train": fit, "valid": valid, "test": test}


def _check(split: Split, labels: np.ndarray, task: str) -> None:
    """Refuse a split that trains on a single class, or has an empty part."""
    if len(np.unique(labels[split["train"]])) < 2:
        raise InputError(f"{task}: the training part has one class; a classifier needs two")
    if not (len(split["valid"]) and len(split["test"])):
        raise InputError(
            f"{task}: too few different documents per class to hold any out; it takes three"
        )


def save_splits(path: PathLike, splits: Splits) -> None:
    """Write the splits as a versioned file, for `load_splits`."""
    rows = {
        f"{part}{seed}": split[part] for seed, split in splits.by_seed.items() for part in PARTS
    }
    header = {"classes": splits.classes, "seeds": list(splits.by_seed)}
    save_arrays(path, *_FORMAT, header, {"labels": splits.labels, **rows})


def load_splits(path: PathLike) -> Splits:
    """Return the splits that `save_splits` wrote."""
    header, arrays = load_arrays(path, *_FORMAT)
    by_seed = {seed: {part: arrays[f"{part}{seed}"] for part in PARTS} for seed in header["seeds"]}
    return Splits(header["classes"], arrays["labels"], by_seed)
