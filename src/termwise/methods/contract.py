"""What a method is. `fit`, `compare`, studies and `TextClassifier` ask nothing else of one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

import numpy as np

from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.models.model import Model
from termwise.text.corpus import Corpus, Texts
from termwise.text.tokenizers import NEWEST, NEWEST_PUNCTUATED
from termwise.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from termwise.algorithms.similarity.matrix_grid import DatasetMatrices

Encode = Callable[[Sequence[str]], np.ndarray]  # from raw texts to a row for each
Setting = Mapping[str, Any]
Fit = Callable[[Setting], Model]
Ranked = tuple[np.ndarray, np.ndarray]  # as `Index.search` returns it


@dataclass(frozen=True)
class Info:
    """How reports and `termwise methods` present a method."""

    label: str = ""
    about: str = ""  # one sentence
    citation: str = ""
    family: str = ""  # "wordsum" and "latent" have tables of their own
    base: str | None = None  # the registered method that it is measured against
    minor: bool = False  # an ablation or a variant, left out of the main table


@dataclass(frozen=True)
class Needs:
    """What a method wants in its `Context`, and of the machine."""

    vectors: Literal["none", "optional", "required"] = "none"
    unseen_words: bool = False  # also the vectors of words that the training texts lack
    one_bit: bool = False  # vectors that were trained with one bit per value
    neighbors: bool = False  # each word's nearest words
    encoder: bool = False  # a transformer's vector of each text
    passages: bool = False  # its vectors of passages and queries, as a search index has them
    packages: tuple[str, ...] = ()  # beyond the default install
    sampling: bool = False  # it answers so slowly that large test parts are sampled
    unlabelled: bool = False  # further texts
    punctuation: bool = False  # as words of their own, where it reads raw text


@dataclass(frozen=True, eq=False)
class Context:
    """What a fit is given beside its training texts. It never holds a test label.

    `vectors.aligned(terms)` gives a row per term. `settings` lists all that will be asked for.
    `metric` is what it will be judged by, and `unlabelled` holds further texts to learn from.
    `class_texts` says what each class is about, by its name; these are among the training texts.
    `vocabulary` lists the words that a retriever may use, where an experiment prescribes them.

    `encode` and `matrices` hold work that was done beforehand. Without them a method does that
    work itself: with MiniLM, and from the vectors.
    """

    seed: int = 0
    threads: int = 1
    vectors: Embedding | None = None
    settings: Sequence[Setting] = ()
    metric: str = "accuracy"
    unlabelled: Texts | None = None
    vocabulary: Vocabulary | None = None
    encode: Encode | None = None
    matrices: "DatasetMatrices | None" = None
    class_texts: Mapping[str, str] = field(default_factory=dict)


class Skip(InputError):
    """Raise it, with a reason, where a method does not suit the data. A study then goes on."""


class Declared:
    info = Info()
    needs = Needs()
    grid: Sequence[Setting] = ({},)
    saves = False  # whether a model file can hold what it fits

    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)

    def but(self, **attributes: Any) -> Self:
        """The same with other attributes, as for an ablation."""
        changed = copy(self)
        vars(changed).update(attributes)
        return changed


class Method(Declared):
    """A way to learn a classifier. Subclass it and write `prepare`.

    Attributes
    ----------
    grid : the settings, each a dict, among which validation data chooses.
    default : the setting for data too small to hold any out; None stands for the first.
    needs : see `Needs`.
    weighs : whether it heeds `train.weights`.
    several_labels : whether it takes `train.label_sets`. Its model then has `margins(texts)`,
        with a column per label, and validation data sets their thresholds.
    """

    default: Setting | None = None
    heeds_metric = False  # else validation data shifts its model's `margins` to suit macro F1
    weighs = several_labels = saves_several_labels = False
    # The settings whose values a `linear` experiment lists, in place of the `grid`.
    linear_parameters: tuple[str, ...] = ()
    # The methods that stand in for it when `fit` is given vectors, or a teacher.
    with_vectors: str | None = None
    with_teacher: str | None = None

    @property
    def tokenizer(self) -> str:
        return NEWEST_PUNCTUATED if self.needs.punctuation else NEWEST

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Do the work that all settings share, and return the function that fits one of them."""
        raise InputError(f"{type(self).__name__} must define prepare(train, context)")


class Index(Protocol):
    """Documents, ready to be searched."""

    def search(self, queries: Texts, k: int, /) -> tuple[np.ndarray, np.ndarray]:
        """Scores and document indices, each queries × at most k, best first; -1 for no match."""


@dataclass(frozen=True, eq=False)
class FunctionIndex:
    """An `Index` that is no more than its search function."""

    search: Callable[[Texts, int], Ranked]


class Retriever(Declared):
    """A way to find similar documents. Subclass it and write `prepare`.

    Wherever a method is named, a retriever stands for a vote among the nearest training texts.
    It has `grid` and `needs` as a `Method` does.
    """

    parameters: tuple[str, ...] = ()  # the keys of a `knn` experiment that replace its grid
    transform: str | None = None  # what is done to the word vectors first

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        """Do the work that all settings share, and return the function that indexes for one."""
        raise InputError(f"{type(self).__name__} must define prepare(documents, context)")


def grid_of(**values: Iterable[Any]) -> list[dict[str, Any]]:
    """Every combination; the last parameter changes fastest."""
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


def setting_text(setting: Setting) -> str:
    parts = (f"{k}={v:g}" if isinstance(v, float) else f"{k}={v}" for k, v in setting.items())
    return ", ".join(parts) or "fixed"
