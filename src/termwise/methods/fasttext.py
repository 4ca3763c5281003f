"""The fastText classifier (Joulin et al., 2017) through its own library, on one thread."""

from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Protocol

import numpy as np
from scipy.special import logit

from termwise.algorithms.elsa.checks import Diverged
from termwise.core.errors import InputError
from termwise.methods.contract import Context, Fit, Info, Method, Needs, Setting
from termwise.models.model import Model
from termwise.text.columns import Columns
from termwise.text.corpus import Corpus, Texts

_INSTALL = "conda install -c conda-forge fasttext=0.9.2"
_LABEL = "__label__"
_MOST_BUCKETS = 2_000_000
# Epochs and learning rates, from what sentences need up to what long texts in many classes do.
_SCHEDULES = ((5, 0.25), (10, 0.25), (25, 0.5), (100, 1.0))


def _library() -> ModuleType:
    """Return the module `fasttext`, unless it is missing or of a version with a known fault."""
    try:
        import fasttext
    except ImportError:
        raise InputError(f"the method fasttext needs its library: {_INSTALL}") from None
    with suppress(PackageNotFoundError):
        if version("fasttext") == "0.9.3":
            raise InputError(f"fastText 0.9.3 reads uninitialized memory on one thread: {_INSTALL}")
    return fasttext


class FastText(Method):
    """fastText's supervised model, on words or with bigrams too."""

    info = Info(
        "fastText", "The library's classifier, trained from scratch.", "Joulin et al. (2017)"
    )
    needs = Needs(packages=("fasttext",), punctuation=True)
    several_labels = True
    grid = tuple(
        {"wordNgrams": ngrams, "epoch": epochs, "lr": rate}
        for ngrams in (1, 2)
        for epochs, rate in _SCHEDULES
    )

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Put the texts into fastText's format, and return the function that fits one setting."""
        fasttext = _library()
        columns = Columns(train.terms)
        lines = _lines(train, columns)
        # fastText reads its file in order, and datasets often come sorted by class.
        order = np.random.default_rng(context.seed).permutation(len(train))
        marks = train.has(np.arange(len(train.classes)))
        tags = ["".join(f"{_LABEL}{label} " for label in np.flatnonzero(row)) for row in marks]
        text = "".join(f"{tags[row]}{lines[row]}\n" for row in order)
        fixed = {
            # The paper's ten dimensions, unless there are more classes to keep apart.
            "dim": max(10, 2 * len(train.classes)),
            "bucket": min(_MOST_BUCKETS, 10 * (len(train.tokens) + len(train))),
            "loss": "softmax" if train.label_sets is None else "ova",
            "seed": context.seed,
            "thread": 1,
            "verbose": 0,
        }

        def fit(setting: Setting) -> Model:
            with TemporaryDirectory() as folder:
                path = Path(folder, "training.txt")
                path.write_text(text, encoding="ascii")
                try:
                    model = fasttext.train_supervised(str(path), **setting, **fixed)
                except RuntimeError as error:
                    raise Diverged(f"fastText: {error}") from None
            return _Model(model, columns, len(train.classes))

        return fit


class _Trained(Protocol):
    """The library's model."""

    def predict(self, lines: list[str], k: int = 1) -> tuple[list[list[str]], list[np.ndarray]]:
        """Return each line's k likeliest tags, or all for -1, and their probabilities."""


@dataclass(frozen=True, eq=False)
class _Model:
    """The library's model, as one that reads our texts and answers with our classes' numbers."""

    model: _Trained
    columns: Columns
    classes: int

    def margins(self, texts: Texts) -> np.ndarray:
        """Return the texts × classes log odds."""
        shares = np.zeros((len(texts), self.classes))
        tags, probabilities = self.model.predict(_lines(texts, self.columns), -1)
        for row, tags_of_row in enumerate(tags):
            shares[row, [int(tag.removeprefix(_LABEL)) for tag in tags_of_row]] = probabilities[row]
        return logit(shares.clip(1e-6, 1 - 1e-6))

    def predict(self, texts: Texts) -> np.ndarray:
        """Return the number of each text's likeliest class."""
        tags, _ = self.model.predict(_lines(texts, self.columns))
        return np.array([int(best.removeprefix(_LABEL)) for (best,) in tags])


def _lines(texts: Texts, columns: Columns) -> list[str]:
    """Return each text as term numbers, which fastText neither splits nor takes for labels."""
    tokens = columns.find(texts.terms)[texts.tokens].tolist()
    return [" ".join(map(str, tokens[start:end])) for start, end in pairwise(texts.offsets)]
