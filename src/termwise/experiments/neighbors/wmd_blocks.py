"""WMD in blocks of queries, which are searched apart and then vote together."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.datasets.splits import PARTS
from termwise.experiments.neighbors.selection import Found, best_k, choose, record_test
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results
from termwise.experiments.sampling import sampled_queries
from termwise.methods.contract import Retriever

Block = dict[str, Found]
_FORMAT = ("WMD neighbours", 1)


def search_block(retriever: Retriever, task: Task, settings: Mapping[str, Any]) -> Block:
    seed, block = settings["seed"], {}
    index = retriever.prepare(task.texts(seed, "train"), task.context(seed))(retriever.grid[0])
    counts = {part: task.part(seed, part) for part in PARTS}
    for part, sample in sampled_queries(counts, seed, settings["cap"]).items():
        positions = sample[settings["block"] :: settings["blocks"]]
        queries, started = task.texts(seed, part).subset(positions), time.process_time()
        _, indices = index.search(queries, settings["depth"])
        block[part] = Found(positions, indices, time.process_time() - started)
    return block


def vote(task: Task, blocks: Sequence[Block], settings: Mapping[str, Any]) -> Results:
    valid, test = (_joined([block[part] for block in blocks]) for part in ("valid", "test"))
    results, seed, metric = Results(), settings["seed"], settings["metric"]
    choice = choose(results, seed, [best_k(task, seed, valid, {}, settings["k"], metric)], metric)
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
