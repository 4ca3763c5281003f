"""Each split as a weighted matrix, and the cached file that holds a task's."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.datasets.splits import PARTS
from termwise.experiments.fit_store import digest
from termwise.experiments.results import Results
from termwise.methods.weighted import Weighted

_FORMAT = ("weighted splits", 1)
_MATRIX_ARRAYS = ("data", "indices", "indptr")
_OTHER_ARRAYS = ("labels", "bounds", "term_ids")


@dataclass(frozen=True)
class WeightedSplit:
    """The rows of `matrix` are the train, valid and test parts, then any unlabelled documents."""

    seed: int
    matrix: sparse.csr_array
    labels: np.ndarray
    bounds: np.ndarray  # where each part starts, and where the last one ends
    term_ids: np.ndarray  # for each column, its index in `all_terms`
    all_terms: list[str]

    def parts(self) -> dict[str, tuple[sparse.csr_array, np.ndarray]]:
        """Return each part's documents × terms matrix and its class indices."""
        return {
            part: (self.matrix[start:end], self.labels[start:end])
            for part, (start, end) in zip(PARTS, pairwise(self.bounds), strict=True)
        }

    def training(self, with_unlabelled: bool) -> Weighted:
        """Return what a method learns from: the training part, and the unlabelled rows if asked."""
        unlabelled = self.matrix[self.bounds[-1] :] if with_unlabelled else None
        return Weighted(*self.parts()["train"], unlabelled=unlabelled)

    def key(self) -> list[int | str]:
        """Return the seed and a hash of all the split's data, to name its stored fits."""
        X = self.matrix
        terms = np.frombuffer(json.dumps(self.terms()).encode(), np.uint8)
        return [self.seed, digest(X.data, X.indices, X.indptr, self.labels, self.bounds, terms)]

    def terms(self) -> list[str]:
        """Return the term of each column."""
        return [self.all_terms[index] for index in self.term_ids]


def under_each_scheme(run: Callable[[list[WeightedSplit]], Results], path: PathLike) -> Results:
    """Return the rows that `run` gives for each scheme in the file, with the scheme as a column."""
    results = Results()
    for scheme, splits in load_weighted(path).items():
        for name, rows in run(splits).tables.items():
            results.tables[name] += [{"scheme": scheme, **row} for row in rows]
    return results


def save_weighted(path: PathLike, by_scheme: Mapping[str, list[WeightedSplit]]) -> None:
    """Write the splits of one task, which all have the same `all_terms`."""
    entries = [(scheme, split) for scheme, splits in by_scheme.items() for split in splits]
    arrays: dict[str, np.ndarray] = {}
    for index, (_, split) in enumerate(entries):
        arrays |= {f"{name}{index}": getattr(split.matrix, name) for name in _MATRIX_ARRAYS}
        arrays |= {f"{name}{index}": getattr(split, name) for name in _OTHER_ARRAYS}
    header = {
        "terms": entries[0][1].all_terms,
        "matrices": [[scheme, split.seed] for scheme, split in entries],
    }
    save_arrays(path, *_FORMAT, header, arrays)


def load_weighted(path: PathLike) -> dict[str, list[WeightedSplit]]:
    """Return each scheme's splits."""
    header, arrays = load_arrays(path, *_FORMAT)
    by_scheme: dict[str, list[WeightedSplit]] = {}
    for index, (scheme, seed) in enumerate(header["matrices"]):
        labels = arrays[f"labels{index}"]
        bounds = arrays[f"bounds{index}"]
        term_ids = arrays[f"term_ids{index}"]
        compressed = tuple(arrays[f"{name}{index}"] for name in _MATRIX_ARRAYS)
        matrix = sparse.csr_array(compressed, shape=(len(labels), len(term_ids)))
        split = WeightedSplit(seed, matrix, labels, bounds, term_ids, header["terms"])
        by_scheme.setdefault(scheme, []).append(split)
    return by_scheme
