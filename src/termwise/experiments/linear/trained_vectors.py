"""The word2vec vectors of each split, trained once for all classifiers on them."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from termwise.algorithms.embeddings.store import Embedding
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.datasets.splits import Splits
from termwise.methods.summed_vectors import word2vec
from termwise.text.corpus import Corpus

_FORMAT = ("word2vec vectors", 1)


@dataclass(frozen=True, eq=False)
class TrainedVectors:
    seed: int
    epochs: int
    embedding: Embedding
    seconds: float


def train_vectors(
    corpus: Corpus, splits: Splits, settings: Mapping[str, Any]
) -> list[TrainedVectors]:
    """Return vectors for each split and number of epochs, from all texts if `transductive`."""
    trained = []
    for seed, split in splits.by_seed.items():
        texts = corpus if settings["transductive"] else corpus.subset(split["train"])
        for epochs in settings["epochs"]:
            start = time.process_time()
            embedding = word2vec(texts, vector_size=settings["dim"], epochs=epochs, seed=seed)
            trained.append(TrainedVectors(seed, epochs, embedding, time.process_time() - start))
    return trained


def save_trained_vectors(path: PathLike, trained: list[TrainedVectors]) -> None:
    runs = [[run.seed, run.epochs, run.embedding.words, run.seconds] for run in trained]
    arrays = {f"vectors{index}": run.embedding.vectors for index, run in enumerate(trained)}
    save_arrays(path, *_FORMAT, {"runs": runs}, arrays)


def load_trained_vectors(path: PathLike) -> list[TrainedVectors]:
    header, arrays = load_arrays(path, *_FORMAT)
    return [
        TrainedVectors(seed, epochs, Embedding(words, arrays[f"vectors{index}"]), seconds)
        for index, (seed, epochs, words, seconds) in enumerate(header["runs"])
    ]
