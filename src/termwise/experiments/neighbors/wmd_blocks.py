"""WMD in blocks of queries, which are searched apart and then vote together."""

import time
from collections.abc import Sequence

import numpy as np

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.datasets.splits import PARTS
from termwise.experiments.neighbors.selection import Nearest, best_k, choose, record_test
from termwise.experiments.neighbors.settings import BlockSettings, VoteSettings
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import Results
from termwise.experiments.sampling import sampled_queries
from termwise.methods.contract import Retriever

Block = dict[str, Nearest]  # for the parts `valid` and `test`
_FORMAT = ("WMD neighbours", 1)


def search_block(retriever: Retriever, task: Task, settings: BlockSettings) -> Block:
    """Return the nearest training documents of this block's validation and test queries."""
    seed = settings["seed"]
    build = retriever.prepare(task.texts(seed, "train"), task.context(seed))
    index = build(retriever.grid[0])
    counts = {part: task.part(seed, part) for part in PARTS}
    block = {}
    for part, sample in sampled_queries(counts, seed, settings["cap"]).items():
        positions = sample[settings["block"] :: settings["blocks"]]
        queries = task.texts(seed, part).subset(positions)
        started = time.process_time()
        _, indices = index.search(queries, settings["depth"])
        block[part] = Nearest(positions, indices, time.process_time() - started)
    return block


def vote_on_blocks(task: Task, blocks: Sequence[Block], settings: VoteSettings) -> Results:
    """Return the scores of all blocks' queries together, at the k that validation chooses."""
    seed = settings["seed"]
    metric = settings["metric"]
    valid = _joined([block["valid"] for block in blocks])
    test = _joined([block["test"] for block in blocks])
    results = Results()
    choice = choose(results, seed, [best_k(task, seed, valid, {}, settings["k"], metric)], metric)
    record_test(results, task, seed, choice, test)
    return results


def _joined(pieces: Sequence[Nearest]) -> Nearest:
    return Nearest(
        np.concatenate([piece.positions for piece in pieces]),
        np.concatenate([piece.indices for piece in pieces]),
        sum(piece.seconds for piece in pieces),
    )


def save_block(path: PathLike, block: Block) -> None:
    """Write an array for each part, whose rows hold a query's position and then its neighbours."""
    seconds = {part: nearest.seconds for part, nearest in block.items()}
    arrays = {
        part: np.column_stack([nearest.positions, nearest.indices])
        for part, nearest in block.items()
    }
    save_arrays(path, *_FORMAT, {"seconds": seconds}, arrays)


def load_block(path: PathLike) -> Block:
    """Return the block in a file of `save_block`."""
    header, arrays = load_arrays(path, *_FORMAT)
    seconds = header["seconds"]
    return {part: Nearest(rows[:, 0], rows[:, 1:], seconds[part]) for part, rows in arrays.items()}
