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

# One point of a grid, such as {"C": 10}. Only the method knows the types of its own parameters.
Setting = Mapping[str, Any]
# What `Method.prepare` returns: it takes a setting and gives a fitted model.
Fit = Callable[[Setting], Model]
# It takes raw texts and gives their vectors, as texts × dimensions.
Encode = Callable[[Sequence[str]], np.ndarray]
# Scores and document indices, each queries × hits, best first. The index -1 stands for no match.
Ranked = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Info:
    """Reports and `termwise methods` present a method with these facts."""

    label: str = ""  # its name in tables and figures
    about: str = ""  # one sentence
    citation: str = ""
    family: str = ""  # "wordsum" and "latent" have tables of their own
    base: str | None = None  # the registered method that it is measured against
    minor: bool = False  # an ablation or a variant, left out of the main table


@dataclass(frozen=True)
class Needs:
    """A method declares with this what it needs in its `Context`, and of the machine.

    Parameters
    ----------
    vectors : whether it uses word vectors, which it then finds in `context.vectors`.
    unseen_words : it also wants the vectors of words that the training texts lack.
    one_bit : it wants vectors that were trained with one bit per value.
    neighbors : it wants each word's nearest words, in `context.matrices`.
    encoder : it wants a transformer's vector of each text, from `context.encode`.
    passages : it wants such vectors of passages and queries, as a search index has them.
    packages : the modules that it imports, beyond the default install.
    sampling : it answers so slowly that large test parts are sampled.
    unlabelled : it learns from further texts, in `context.unlabelled`.
    punctuation : when raw text is split for it, punctuation marks count as words.
    """

    vectors: Literal["none", "optional", "required"] = "none"
    unseen_words: bool = False
    one_bit: bool = False
    neighbors: bool = False
    encoder: bool = False
    passages: bool = False
    packages: tuple[str, ...] = ()
    sampling: bool = False
    unlabelled: bool = False
    punctuation: bool = False


@dataclass(frozen=True, eq=False)
class Context:
    """A fit is given this beside its training texts. It never holds a test label.

    Attributes
    ----------
    seed : for every random draw.
    threads : how many the fit may use.
    vectors : word vectors, if `needs` asks. `vectors.aligned(terms)` is terms × dimensions.
    settings : all the settings that the function from `prepare` will be called with.
    metric : what the model will be judged by, "accuracy" or "macro_f1".
    unlabelled : further texts to learn from, if `needs` asks.
    vocabulary : the words that a retriever may use, where an experiment prescribes them.
    encode : gives texts × dimensions for raw texts. Without it, a method runs MiniLM itself.
    matrices : term similarities that were computed beforehand. Without them, a method computes
        its own from the vectors.
    class_texts : for each class's name, a text that says what the class is about. These are also
        among the training texts.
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
    """Methods and retrievers declare these attributes, in their class or as keywords."""

    info: Info = Info()
    needs: Needs = Needs()
    grid: Sequence[Setting] = ({},)
    saves: bool = False  # whether a model file can hold what it fits

    def __init__(self, **attributes: object) -> None:
        vars(self).update(attributes)

    def but(self, **attributes: object) -> Self:
        """Return a copy with these attributes changed, as for an ablation."""
        changed = copy(self)
        vars(changed).update(attributes)
        return changed


class Method(Declared):
    """A method is a way to learn a classifier. Subclass it and write `prepare`.

    Attributes
    ----------
    grid : the settings, each a dict, among which validation data chooses.
    default : the setting for data too small to hold any out; None stands for the first.
    needs : see `Needs`.
    weighs : whether it heeds `train.weights`.
    several_labels : whether it takes `train.label_sets`. Its model then has `margins(texts)`,
        with a column per label, and validation data sets their thresholds.
    heeds_metric : whether it suits its model to `context.metric`. If not, and the model has
        `margins(texts)`, validation data shifts those to suit macro F1.
    """

    default: Setting | None = None
    weighs: bool = False
    several_labels: bool = False
    heeds_metric: bool = False
    saves_several_labels: bool = False  # whether a model file can hold such a model too
    # The parameters whose values a `linear` experiment lists, in place of the `grid`.
    linear_parameters: tuple[str, ...] = ()
    # The names of the methods that `fit` takes instead when it is given vectors, or a teacher.
    with_vectors: str | None = None
    with_teacher: str | None = None

    @property
    def tokenizer(self) -> str:
        """Return the name of the tokenizer that splits raw text for this method."""
        return NEWEST_PUNCTUATED if self.needs.punctuation else NEWEST

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Do the work that all settings share, and return the function that fits one of them.

        That function takes a setting of the `grid` and returns a model: any object whose
        `predict(texts)` gives, for each of the `Texts`, an index into `train.classes`. It may also
        have `predict_proba(texts)`, which gives texts × classes.
        """
        raise InputError(f"{type(self).__name__} must define prepare(train, context)")


class Index(Protocol):
    """An index holds documents, ready to be searched."""

    def search(self, queries: Texts, k: int, /) -> Ranked:
        """Return scores and document indices, each queries × at most k, best first.

        The index -1 stands for no match.
        """


# What `Retriever.prepare` returns: it takes a setting and gives the documents' index.
BuildIndex = Callable[[Setting], Index]


@dataclass(frozen=True, eq=False)
class FunctionIndex:
    """This turns a search function into an `Index`."""

    search: Callable[[Texts, int], Ranked]


class Retriever(Declared):
    """A retriever is a way to find similar documents. Subclass it and write `prepare`.

    Wherever a method is named, a retriever stands for a vote among the nearest training texts.
    It has `grid` and `needs` as a `Method` does.
    """

    parameters: tuple[str, ...] = ()  # the keys of a `knn` experiment that replace its grid
    transform: str | None = None  # what is done to the word vectors first

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Do the work that all settings share, and return the function that indexes for one.

        That function takes a setting of the `grid` and returns an index: any object whose
        `search(queries, k)` gives scores and document indices, each queries × k, best first.
        """
        raise InputError(f"{type(self).__name__} must define prepare(documents, context)")


def grid_of(**values: Iterable[object]) -> list[dict[str, Any]]:
    """Return a setting for every combination of the values. The last parameter changes fastest."""
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


def setting_text(setting: Setting) -> str:
    """Return a setting as tables show it, such as "C=10, beta=0.25", or "fixed" if it is empty."""
    parts = (
        f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in setting.items()
    )
    return ", ".join(parts) or "fixed"
