"""The fastText classifier (Joulin et al., 2017) through its own library, on one thread."""

from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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


def _library() -> Any:
    try:
        import fasttext
    except ImportError:
        raise InputError(f"the method fasttext needs its library: {_INSTALL}") from None
    with suppress(PackageNotFoundError):
        if version("fasttext") == "0.9.3":
            raise InputError(f"fastText 0.9.3 reads uninitialized memory on one thread: {_INSTALL}")
    return fasttext


class FastText(Method):
    info = Info(
        "fastText", "The library's classifier, trained from scratch.", "Joulin et al. (2017)"
    )
    needs = Needs(packages=("fasttext",), punctuation=True)
    several_labels = True
    grid = tuple(
        {"wordNgrams": n, "epoch": e, "lr": rate} for n in (1, 2) for e, rate in _SCHEDULES
    )

    def prepare(self, train: Corpus, context: Context) -> Fit:
        fasttext, columns = _library(), Columns(train.terms)
        lines = _lines(train, columns)
        # fastText reads its file in order, and datasets often come sorted by class.
        order = np.random.default_rng(context.seed).permutation(len(train))
        has = train.has(np.arange(len(train.classes)))
        tags = ["".join(f"{_LABEL}{label} " for label in np.flatnonzero(own)) for own in has]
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


@dataclass(frozen=True, eq=False)
class _Model:
    model: Any
    columns: Columns
    classes: int

    def margins(self, texts: Texts) -> np.ndarray:
        shares = np.zeros((len(texts), self.classes))
        for row, (tags, own) in enumerate(
            zip(*self.model.predict(_lines(texts, self.columns), -1), strict=True)
        ):
            shares[row, [int(tag.removeprefix(_LABEL)) for tag in tags]] = own
        return logit(shares.clip(1e-6, 1 - 1e-6))

    def predict(self, texts: Texts) -> np.ndarray:
        answers = self.model.predict(_lines(texts, self.columns))[0]
        return np.array([int(best.removeprefix(_LABEL)) for (best,) in answers])


def _lines(texts: Texts, columns: Columns) -> list[str]:
    """Terms go by their numbers, so that fastText neither splits one nor takes it for a label."""
    tokens = columns.find(texts.terms)[texts.tokens].tolist()
    return [" ".join(map(str, tokens[start:end])) for start, end in pairwise(texts.offsets)]
