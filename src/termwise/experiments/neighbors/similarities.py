"""A whole job of any measure but WMD."""

from collections.abc import Mapping
from typing import Any

from termwise.algorithms.similarity.powered import powered
from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.experiments.neighbors.measures import bm25, cosine
from termwise.experiments.neighbors.orthogonalized import orthogonalized
from termwise.experiments.neighbors.selection import Measure, evaluate
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results


def classify(paths: Mapping[str, str], settings: Mapping[str, Any]) -> Results:
    task = Task.load(paths)
    return evaluate(task, settings["seeds"], _measure(task, paths, settings), settings["k"])


def _measure(task: Task, paths: Mapping[str, str], settings: Mapping[str, Any]) -> Measure:
    scheme, depth = settings["weights"], max(settings["k"])
    match settings["measure"]:
        case "cosine":
            return cosine(task, scheme, depth)
        case "bm25":
            return bm25(task, settings["grid"]["k1"], depth)
        case "sparse":
            neighbors = TermNeighbors.load(paths["neighbors"])
            return orthogonalized(
                task, settings["seeds"], scheme, depth, neighbors, settings["grid"]
            )
    vectors = task.vectors(paths["embedding"], settings["transform"])
    if settings["measure"] == "powered":
        return powered(task, scheme, depth, vectors, settings["grid"])
    return cosine(task, scheme, depth, vectors)
