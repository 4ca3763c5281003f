"""Train CBOW word vectors with negative sampling, at full precision or at one bit.

CBOW (continuous bag of words) gives each word a context vector and a centre vector. It learns to
tell the word at the centre of a window from random noise words, its negatives, by the inner product
of their centre vectors with the mean context vector of the words around it.
"""

import os
import tempfile
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from termwise.algorithms.embeddings import cbow_sampling as sampling
from termwise.algorithms.embeddings.cbow_kernel import update
from termwise.algorithms.embeddings.cbow_settings import CbowSettings
from termwise.algorithms.embeddings.store import Embedding, quantize
from termwise.core.errors import InputError
from termwise.core.simd import aligned_empty, padded

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_RATE_FLOOR = 1e-4  # the learning rate falls no lower than this share of its first value
_TOKENS_PER_COUNT = 1 << 20


def train_cbow(
    sentences: Iterable[Iterable[str]],
    *,
    dimensions: int = CbowSettings.dimensions,
    window: int = CbowSettings.window,
    negative: int = CbowSettings.negative,
    epochs: int = CbowSettings.epochs,
    min_count: int = CbowSettings.min_count,
    bits: int = CbowSettings.bits,
    threads: int = CbowSettings.threads,
    seed: int = CbowSettings.seed,
    subsample: float = CbowSettings.subsample,
    learning_rate: float = CbowSettings.learning_rate,
) -> "KeyedVectors":
    """Train word vectors and return them as gensim `KeyedVectors`, commonest word first.

    Parameters
    ----------
    sentences : lists of words. They are read once, so a generator will do. The corpus is kept in
        a temporary file, at four bytes a token, and not in memory.
    dimensions : length of a vector.
    window : largest distance between a word and its context.
    negative : noise words drawn per word.
    epochs : passes over the corpus.
    min_count : rarer words are dropped.
    bits : 32, or 1 to quantize to +1/3 and -1/3 during training.
    threads : one thread gives the same vectors for the same `seed`. More update without locks,
        and draw a word's negatives from its own part of the vocabulary.
    subsample : words above about this relative frequency are thinned out; 0 keeps them all.
    learning_rate : the first step size, which falls linearly.
    """
    settings = CbowSettings(
        dimensions=dimensions,
        window=window,
        negative=negative,
        epochs=epochs,
        min_count=min_count,
        bits=bits,
        threads=threads,
        seed=seed,
        subsample=subsample,
        learning_rate=learning_rate,
    )
    with tempfile.TemporaryFile() as spool:
        offsets, terms = _spool(sentences, spool)
        tokens = np.memmap(spool, np.int32, "r") if terms else np.empty(0, np.int32)
        return _train(np.asarray(tokens), offsets, terms, settings).to_keyed_vectors()


def train_embedding(
    tokens: np.ndarray,
    offsets: np.ndarray,
    terms: Sequence[str],
    **settings: Any,  # noqa: ANN401
) -> Embedding:
    """Return word vectors trained on `tokens`: indices into `terms`, perhaps a memory map.

    Sentence i is `tokens[offsets[i]:offsets[i + 1]]`, and `settings` are the keywords of
    `train_cbow`. The commonest word comes first, and equally common words keep their order.
    """
    tokens = np.asarray(tokens)
    offsets = np.asarray(offsets, dtype=np.int64).ravel()
    if tokens.ndim != 1 or tokens.dtype.kind not in "iu":
        raise InputError("tokens must be a flat array of integers")
    if tokens.size and not 0 <= tokens.min() <= tokens.max() < len(terms):
        raise InputError(f"tokens must be indices into the {len(terms)} terms")
    ends = offsets[:1].tolist() + offsets[-1:].tolist()
    if ends != [0, len(tokens)] or (np.diff(offsets) < 0).any():
        raise InputError(f"offsets must rise from 0 to the number of tokens, {len(tokens)}")
    return _train(tokens, offsets, terms, CbowSettings(**settings))


def _spool(sentences: Iterable[Iterable[str]], file: IO[bytes]) -> tuple[np.ndarray, list[str]]:
    """Write the corpus as int32 ids, and return the sentence offsets and the terms."""
    if isinstance(sentences, str | bytes | os.PathLike):
        raise InputError("sentences must be lists of words, not a path or a text")
    try:
        sentences = iter(sentences)
    except TypeError as error:
        raise InputError(f"sentences must be lists of words ({error})") from error
    id_of: Mapping[str, int] = defaultdict(count().__next__)  # a new word gets the next id
    offsets = array("q", [0])
    for number, sentence in enumerate(sentences):
        if isinstance(sentence, str | bytes) or not isinstance(sentence, Iterable):
            kind = type(sentence).__name__
            raise InputError(f"sentence {number} must be a list of words, not of type {kind}")
        try:
            ids = array("i", map(id_of.__getitem__, sentence))
        except TypeError as error:
            raise InputError(f"sentence {number} must be a list of words ({error})") from error
        file.write(ids)
        offsets.append(offsets[-1] + len(ids))
    file.flush()
    for term in id_of:
        if not isinstance(term, str):
            raise InputError(f"words must be strings, but one is {term!r}")
    return np.frombuffer(offsets, np.int64), list(id_of)


def _train(
    tokens: np.ndarray, offsets: np.ndarray, terms: Sequence[str], settings: CbowSettings
) -> Embedding:
    """Return the vectors of the frequent terms, trained on a corpus that is checked already."""
    vocabulary, counts = _frequent_terms(tokens, len(terms), settings.min_count)
    keep_probabilities = np.zeros(len(terms))
    keep_probabilities[vocabulary] = sampling.keep_probabilities(counts, settings.subsample)
    rng = np.random.default_rng(settings.seed)
    model = _Model(counts, settings, rng)
    row_of_term = np.zeros(len(terms), np.int32)
    row_of_term[vocabulary] = model.row_of_word
    batch_tokens = sampling.BLOCK_TOKENS if settings.threads == 1 else sampling.SHARED_BLOCK_TOKENS

    def steps() -> Iterator[Callable[[], None]]:
        for epoch in range(settings.epochs):
            batches = sampling.subsampled_batches(
                tokens, offsets, keep_probabilities, batch_tokens, rng
            )
            for words, starts, positions in batches:
                # For each word, the share of all training that comes before it.
                progress = (epoch + positions / len(tokens)) / settings.epochs
                learn = partial(model.learn, row_of_term[words], starts, progress)
                for noise in model.noise_by_part:
                    yield partial(learn, noise, rng.spawn(1)[0])

    _run(steps(), settings.threads)
    return Embedding([terms[term] for term in vocabulary], model.finish(), settings.bits, counts)


def _frequent_terms(
    tokens: np.ndarray, n_terms: int, min_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the terms that occur at least `min_count` times, commonest first, and their counts."""
    counts = np.zeros(n_terms, np.int64)
    # In blocks, as `bincount` would copy a memory-mapped corpus whole.
    for start in range(0, len(tokens), _TOKENS_PER_COUNT):
        counts += np.bincount(tokens[start : start + _TOKENS_PER_COUNT], minlength=n_terms)
    frequent = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
    if not frequent.size:
        raise InputError(
            f"no word occurs min_count={min_count} times among the corpus's {len(tokens)} tokens"
        )
    return frequent, counts[frequent]


class _Model:
    """The context and centre tables, with rows padded to whole cache lines.

    A row that two cores write travels between their caches, which can cost all that the second
    core gains. So the words are dealt into parts, and a thread takes its centre words and their
    negatives from one. A part's rows lie together, or the processor would prefetch another's.
    """

    def __init__(
        self, counts: np.ndarray, settings: CbowSettings, rng: np.random.Generator
    ) -> None:
        self.settings = settings
        n_parts = sampling.count_parts(len(counts), settings.threads)
        words_by_part = [np.arange(part, len(counts), n_parts) for part in range(n_parts)]
        self.row_of_word = np.argsort(np.concatenate(words_by_part))
        self.noise_by_part = [
            sampling.noise_table(counts[words], self.row_of_word[words[0]])
            for words in words_by_part
        ]
        self.width = padded(settings.dimensions)
        # 1 for a real dimension, and 0 for padding.
        self.live = (np.arange(self.width) < settings.dimensions).astype(np.float32)
        self.context = aligned_empty((len(counts) * self.width,), np.float32)
        self.centre = aligned_empty((len(counts) * self.width,), np.float32)
        for table in (self.context, self.centre):
            rng.random(dtype=np.float32, out=table)
            table -= 0.5

    def learn(
        self,
        words: np.ndarray,
        starts: np.ndarray,
        progress: np.ndarray,
        noise: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        """Take a gradient step for each of the `words` that belongs to the part of this `noise`.

        `words` are a batch's tokens as rows of the tables, and `starts` marks its sentences.
        `progress` is the share of training before each token. `noise` is one part's table of
        negatives.
        """
        settings = self.settings
        first_row, last_row = noise[0, 1], noise[-1, 1]
        centres = np.flatnonzero((first_row <= words) & (words <= last_row))
        rates = settings.learning_rate * np.maximum(1 - progress[centres], _RATE_FLOOR)
        windows = sampling.draw_windows(centres, starts, settings.window, rng)
        targets = sampling.draw_targets(words[centres], settings.negative, noise, rng)
        hidden, delta = aligned_empty((2, self.width), np.float32)
        context_rows = np.empty(len(words), np.intp)
        update(
            self.context,
            self.centre,
            self.live,
            hidden,
            delta,
            context_rows,
            words,
            windows,
            centres,
            targets,
            rates.astype(np.float32),
            bool(settings.bits == 1),
            bool(settings.threads > 1),
        )

    def finish(self) -> np.ndarray:
        """Return the words × dimensions sums of the two tables, quantized if `bits` is 1.

        The tables are used up, which saves a third of the memory.
        """
        with np.errstate(over="ignore", invalid="ignore"):
            self.context += self.centre
        del self.centre
        summed = self.context.reshape(-1, self.width)[self.row_of_word, : self.settings.dimensions]
        del self.context
        if not np.isfinite([summed.min(), summed.max()]).all():
            raise InputError(
                f"training diverged at learning_rate={self.settings.learning_rate}; lower it"
            )
        return quantize(summed) if self.settings.bits == 1 else summed


def _run(steps: Iterator[Callable[[], None]], threads: int) -> None:
    """Give the steps to the threads in turn, drawing them only a little ahead."""
    if threads == 1:
        for step in steps:
            step()
        return
    with ExitStack() as stack:
        workers = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(threads)]
        pending: deque[Future[None]] = deque()
        for step, worker in zip(steps, cycle(workers)):
            pending.append(worker.submit(step))
            if len(pending) >= 4 * threads:
                pending.popleft().result()
        for future in pending:
            future.result()
