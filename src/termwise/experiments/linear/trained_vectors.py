"""The word2vec vectors of each split, trained once for all classifiers on them."""

import time
from dataclasses import dataclass

from termwise.algorithms.embeddings.store import Embedding
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.datasets.splits import Splits
from termwise.experiments.linear.settings import Word2vecSettings
from termwise.methods.summed_vectors import word2vec
from termwise.text.corpus import Corpus

_FORMAT = ("word2vec vectors", 1)


@dataclass(frozen=True, eq=False)
class TrainedVectors:
    """The vectors of one split after so many epochs, and the CPU seconds that they took."""

    seed: int
    epochs: int
    embedding: Embedding
    seconds: float


def train_vectors(
    corpus: Corpus, splits: Splits, settings: Word2vecSettings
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
    """Write the vectors of all splits and epochs into one cached file."""
    runs = [[run.seed, run.epochs, run.embedding.words, run.seconds] for run in trained]
    arrays = {f"vectors{index}": run.embedding.vectors for index, run in enumerate(trained)}
    save_arrays(path, *_FORMAT, {"runs": runs}, arrays)


def load_trained_vectors(path: PathLike) -> list[TrainedVectors]:
    """Return the vectors in a file of `save_trained_vectors`, in their order."""
    header, arrays = load_arrays(path, *_FORMAT)
    return [
        TrainedVectors(seed, epochs, Embedding(words, arrays[f"vectors{index}"]), seconds)
        for index, (seed, epochs, words, seconds) in enumerate(header["runs"])
    ]
