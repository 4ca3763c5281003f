"""Seeded train, validation and test splits, shared by all methods of a task."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.corpus import Corpus

PARTS = ("train", "valid", "test")
Split = dict[str, np.ndarray]

_FORMAT = ("splits", 1)
_PAPER_RANDOM_STATE = 42
_INNER_FOLDS = 5


@dataclass(frozen=True)
class Splits:
    """A task's label for every document of its corpus, and each seed's rows by part."""

    classes: list[str]
    labels: np.ndarray
    by_seed: dict[int, Split]


def make_splits(corpus: Corpus, settings: Mapping[str, Any]) -> Splits:
    """`settings` has `task`, `positive`, `kind`, `seeds`, `deduplicate` and `draw`."""
    classes, labels = corpus.classes, corpus.labels
    if positive := settings["positive"]:
        classes, labels = ["rest", positive], (labels == classes.index(positive)).astype(np.int32)
    # A group's first row is drawn, and the others follow it. A given test set stays as it is.
    is_grouped = settings["deduplicate"] or corpus.groups is not None
    keys = corpus.originals() if is_grouped else np.arange(len(corpus))
    keys = keys if settings["deduplicate"] else 2 * keys + corpus.is_test
    rows = np.sort(np.unique(keys, return_index=True)[1])
    seeds = settings["seeds"]
    if settings["kind"] == "folds":
        drawn = folds(labels[rows], corpus.is_test[rows], len(seeds), seeds[0])
    elif settings["kind"] == "own test":
        if not corpus.is_test.any():
            raise InputError(f"{settings['task']}: has no test set of its own")
        random = np.random.default_rng(seeds[0])
        drawn = [_around(corpus.is_test[rows], labels[rows], 1 / 9, random)] * len(seeds)
    elif settings["kind"] == "stratified":
        drawn = [stratified_split(labels[rows], seed) for seed in seeds]
    else:
        drawn = [paper_split(corpus.is_test[rows], settings["draw"], seed) for seed in seeds]
    by_seed = {}
    for seed, split in zip(seeds, drawn, strict=False):
        by_seed[seed] = {part: rows[split[part]] for part in PARTS}
        if is_grouped and not settings["deduplicate"]:
            by_seed[seed] = {
                p: np.flatnonzero(np.isin(keys, keys[r])) for p, r in by_seed[seed].items()
            }
        _check(by_seed[seed], labels, settings["task"])
    return Splits(classes, labels, by_seed)


def known_rows(split: Split) -> np.ndarray:
    """All but the test rows."""
    return np.union1d(split["train"], split["valid"])


def few_of_each(corpus: Corpus, count: int, seed: int) -> np.ndarray:
    """A mask of texts, drawn until every class has `count` or no more. Several labels overshoot."""
    is_drawn, sizes = np.zeros(len(corpus), bool), np.zeros(len(corpus.classes), int)
    has = corpus.has(np.arange(len(sizes)))
    for row in np.random.default_rng(seed).permutation(len(corpus)):
        if (sizes[has[row]] < count).any():
            is_drawn[row], sizes = True, sizes + has[row]
    return is_drawn


def stratified_split(labels: np.ndarray, seed: int, share: float = 0.1) -> Split:
    """Hold out `share` of each class twice. Every class keeps a training example."""
    random = np.random.default_rng(seed)
    parts: dict[str, list[np.ndarray]] = {part: [] for part in PARTS}
    for label in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == label))
        size = min(max(1, round(share * len(rows))), (len(rows) - 1) // 2)
        for part, piece in zip(reversed(PARTS), np.split(rows, [size, 2 * size]), strict=True):
            parts[part].append(piece)
    return {part: np.sort(np.concatenate(pieces)) for part, pieces in parts.items()}


def folds(labels: np.ndarray, is_test: np.ndarray, count: int, seed: int) -> list[Split]:
    """Stratified folds that test every row once, with a ninth of the other rows for validation.

    A dataset with its own test set gets that one split, and a fifth of the rest for validation.
    """
    random = np.random.default_rng(seed)
    if is_test.any():
        return [_around(is_test, labels, 1 / 5, random)]
    if count > len(labels):
        raise InputError(f"{len(labels)} documents are too few for {count} folds")
    fold_of = deal(np.arange(len(labels)), labels, count, random)
    return [_around(fold_of == fold, labels, 1 / 9, random) for fold in range(count)]


def held_out_folds(labels: np.ndarray, originals: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Up to five stratified masks of rows. Copies stay together, and no class is held out whole."""
    fold_of = deal(np.unique(originals), labels, _INNER_FOLDS, np.random.default_rng(seed))
    sizes = np.bincount(labels)
    for fold in range(_INNER_FOLDS):
        held = fold_of[originals] == fold
        emptied = np.bincount(labels[held], minlength=len(sizes)) == sizes
        held &= ~np.isin(originals, originals[emptied[labels]])
        if held.any():
            yield held


def deal(
    rows: np.ndarray, labels: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold, with every class of `rows` spread evenly. Other rows get -1."""
    shuffled = random.permutation(rows)
    fold_of = np.full(len(labels), -1)
    fold_of[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(rows)) % count
    return fold_of


def _around(
    is_test: np.ndarray, labels: np.ndarray, share: float, random: np.random.Generator
) -> Split:
    """`share` of each class's other rows is for validation, but never its last one."""
    is_valid = np.zeros(len(labels), bool)
    for label in np.unique(labels[~is_test]):
        rows = random.permutation(np.flatnonzero(~is_test & (labels == label)))
        is_valid[rows[: min(max(1, round(share * len(rows))), len(rows) - 1)]] = True
    masks = (~is_test & ~is_valid, is_valid, is_test)
    return {part: np.flatnonzero(mask) for part, mask in zip(PARTS, masks, strict=True)}


def paper_split(is_test: np.ndarray, draw: Sequence[int] | None, seed: int) -> Split:
    """The soft cosine paper's unstratified split; seed 0 repeats its very draws.

    A dataset's own test set stays fixed. A fifth of the training set is for validation.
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
    if len(np.unique(labels[split["train"]])) < 2:
        raise InputError(f"{task}: the training part has one class; a classifier needs two")
    if not (len(split["valid"]) and len(split["test"])):
        raise InputError(
            f"{task}: too few different documents per class to hold any out; it takes three"
        )


def save_splits(path: PathLike, splits: Splits) -> None:
    rows = {
        f"{part}{seed}": split[part] for seed, split in splits.by_seed.items() for part in PARTS
    }
    header = {"classes": splits.classes, "seeds": list(splits.by_seed)}
    save_arrays(path, *_FORMAT, header, {"labels": splits.labels, **rows})


def load_splits(path: PathLike) -> Splits:
    header, arrays = load_arrays(path, *_FORMAT)
    by_seed = {seed: {part: arrays[f"{part}{seed}"] for part in PARTS} for seed in header["seeds"]}
    return Splits(header["classes"], arrays["labels"], by_seed)
