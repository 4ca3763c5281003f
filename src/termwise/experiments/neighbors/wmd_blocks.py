"""WMD in blocks of queries, which are searched apart and then vote together."""

import math
import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from termwise.algorithms.similarity.wmd import wmd_neighbors
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.experiments.neighbors.selection import Found, best_k, choose, record_test
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results

Block = dict[str, Found]

LEAST_QUERIES = {"valid": 200, "test": 300}

_FORMAT = ("WMD neighbours", 1)


def sampled_queries(task: Task, seed: int, cap: float) -> dict[str, np.ndarray]:
    """Positions in each part: all, unless their work passes `cap` billion pairs of words.

    The draw depends on no method, so all are compared on the same queries. A cap of 0 is none.
    """
    parts = {part: task.part(seed, part) for part in LEAST_QUERIES}
    work = task.part(seed, "train").nnz * sum(X.nnz for X in parts.values()) / 1e9
    share = cap / work if 0 < cap < work else 1
    random = np.random.default_rng(seed)
    sizes = {
        part: max(math.ceil(share * X.shape[0]), LEAST_QUERIES[part]) for part, X in parts.items()
    }
    return {
        part: np.sort(random.permutation(X.shape[0])[: sizes[part]]) for part, X in parts.items()
    }


def search_block(task: Task, vectors: np.ndarray, settings: Mapping[str, Any]) -> Block:
    seed, depth = settings["seed"], settings["depth"]
    block = {}
    for part, sample in sampled_queries(task, seed, settings["cap"]).items():
        positions = sample[settings["block"] :: settings["blocks"]]
        started = time.process_time()
        queries, train = task.weighted(seed, part, settings["weights"])
        _, indices = wmd_neighbors(queries[positions], train, vectors, depth)
        block[part] = Found(positions, indices, time.process_time() - started)
    return block


def vote(task: Task, seed: int, blocks: Sequence[Block], ks: Sequence[int]) -> Results:
    valid, test = (_joined([block[part] for block in blocks]) for part in ("valid", "test"))
    labels = task.labels(seed, "valid")[valid.positions]
    results = Results()
    choice = choose(
        results, seed, [best_k(valid.indices, task.labels(seed, "train"), labels, {}, ks)]
    )
    record_test(results, task, seed, choice, test)
    return results


def _joined(pieces: Sequence[Found]) -> Found:
    return Found(
        np.concatenate([piece.positions for piece in pieces]),
        np.concatenate([piece.indices for piece in pieces]),
        sum(piece.seconds for piece in pieces),
    )


def save_block(path: PathLike, block: Block) -> None:
    seconds = {part: found.seconds for part, found in block.items()}
    arrays = {part: np.column_stack([one.positions, one.indices]) for part, one in block.items()}
    save_arrays(path, *_FORMAT, {"seconds": seconds}, arrays)


def load_block(path: PathLike) -> Block:
    header, arrays = load_arrays(path, *_FORMAT)
    seconds = header["seconds"]
    return {part: Found(rows[:, 0], rows[:, 1:], seconds[part]) for part, rows in arrays.items()}
