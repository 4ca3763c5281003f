"""The fastText classifier (Joulin et al., 2017) through its own library, on one thread."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from termwise.algorithms.elsa.checks import Diverged
from termwise.core.errors import InputError
from termwise.methods.pending.contender import Contender, Predictor, Setting, Training
from termwise.text.corpus import Corpus

_INSTALL = "conda install -c conda-forge fasttext=0.9.2"
_LABEL = "__label__"
_MOST_BUCKETS = 2_000_000
# Epochs and learning rates, from what sentences need up to what long texts in many classes do.
_SCHEDULES = ((5, 0.25), (10, 0.25), (25, 0.5), (100, 1.0))


def _library() -> Any:
    try:
        import fasttext
    except ImportError:
        raise InputError(f"the method fasttext needs its library: {_INSTALL}") from None
    with suppress(PackageNotFoundError):
        if version("fasttext") == "0.9.3":
            raise InputError(f"fastText 0.9.3 reads uninitialized memory on one thread: {_INSTALL}")
    return fasttext


def _prepare(training: Training) -> Callable[[Setting], Predictor]:
    fasttext, corpus = _library(), training.corpus
    lines = _lines(corpus)
    # fastText reads its file in order, and datasets often come sorted by class.
    order = np.random.default_rng(training.seed).permutation(len(corpus))
    text = "".join(f"{_LABEL}{corpus.labels[row]} {lines[row]}\n" for row in order)
    fixed = {
        # The paper's ten dimensions, unless there are more classes to keep apart.
        "dim": max(10, 2 * len(corpus.classes)),
        "bucket": min(_MOST_BUCKETS, 10 * (len(corpus.tokens) + len(corpus))),
        "seed": training.seed,
        "thread": 1,
        "verbose": 0,
    }

    def fit(setting: Setting) -> Predictor:
        with TemporaryDirectory() as folder:
            path = Path(folder, "training.txt")
            path.write_text(text, encoding="ascii")
            try:
                model = fasttext.train_supervised(str(path), **setting, **fixed)
            except RuntimeError as error:
                raise Diverged(f"fastText: {error}") from None
        return lambda new: np.array(
            [int(best.removeprefix(_LABEL)) for (best,) in model.predict(_lines(new))[0]]
        )

    return fit


def _lines(corpus: Corpus) -> list[str]:
    """Terms go by their numbers, so that fastText neither splits one nor takes it for a label."""
    tokens = corpus.tokens.tolist()
    return [" ".join(map(str, tokens[start:end])) for start, end in pairwise(corpus.offsets)]


FASTTEXT = Contender(
    [{"wordNgrams": n, "epoch": epochs, "lr": rate} for n in (1, 2) for epochs, rate in _SCHEDULES],
    _prepare,
)
