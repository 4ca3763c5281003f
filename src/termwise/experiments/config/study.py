"""A whole study: its data, its vectors and its experiments."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, JsonValue, field_validator

from termwise.algorithms.embeddings.cbow_settings import CbowSettings
from termwise.core.errors import unknown_choice
from termwise.experiments.config.claims import PublishedScore, StatedClaim
from termwise.experiments.config.experiments import Comparison, Experiment, Knn, Linear, Search
from termwise.experiments.config.fields import (
    Count,
    Integer,
    ListOf,
    Name,
    Number,
    OneOrMore,
    Positive,
    StudyEntry,
)

EXPERIMENT_KINDS = ("linear", "knn", "comparison", "search")
PATH_KEYS = ("path", "test", "queries", "judgements")

# These say where and how much to run, and change no result.
_LOCAL_KEYS = {"mirror", "only", "sample", "reference", "code_folder"}
_OTHER_FOLDERS_OF_RESULTS = ("cache", "reference", "redrawn")


class Dataset(StudyEntry):
    """A labelled file of the user's own. The keys after `test` are the flags of `termwise fit`."""

    name: Name
    path: str
    test: str | None = None
    text: OneOrMore[str] | None = None
    label: OneOrMore[str] | None = None
    multi_label: bool | None = None
    label_separator: str | None = None
    format: Literal["table", "jsonl"] | None = None
    encoding: str | None = None
    separator: str | None = None
    quotes: Literal["double", "single", "pipe", "backslash", "none"] | None = None
    header: Annotated[Integer, Field(ge=0)] | None = None
    sheet: str | None = None


class Collection(StudyEntry):
    """The user's own judged queries: a folder in BEIR's layout, or three tables."""

    name: Name
    path: str
    queries: str | None = None
    judgements: str | None = None
    text: OneOrMore[str] | None = None
    id: str | None = None


class TrainedEmbedding(StudyEntry):
    """Word vectors that the study trains. The defaults are the soft cosine paper's."""

    name: Name
    corpus: Literal["train", "WIKIPEDIA"] = "train"  # `train` is each split's training part
    bits: Integer = CbowSettings.bits
    dimensions: Count = CbowSettings.dimensions
    window: Count = CbowSettings.window
    negative: Count = CbowSettings.negative
    epochs: Count = CbowSettings.epochs
    min_count: Count = CbowSettings.min_count
    subsample: Annotated[Number, Field(ge=0, lt=1)] = CbowSettings.subsample
    learning_rate: Positive = CbowSettings.learning_rate

    @field_validator("bits")
    @classmethod
    def _one_bit_or_all(cls, bits: int) -> int:
        if bits not in (1, 32):
            raise ValueError(unknown_choice("number of bits", bits, (1, 32)))
        return bits


class Variant(StudyEntry):
    """A method with other settings, such as an ablation, under a name of its own."""

    of: str
    settings: dict[str, JsonValue] = {}


class Study(StudyEntry):
    """All that a study file says. docs/configuration.md explains the keys."""

    study: Name = "study"
    title: str = ""
    notes: ListOf[str] = []
    reproduces: Name = "nothing"
    labels: dict[str, str] = {}
    baseline: str | None = None
    # A study file may name a file in place of either list.
    published: list[PublishedScore] = []
    claims: list[StatedClaim] = []

    seed: Annotated[Integer, Field(ge=0, le=1_000_000_000)] = 0
    metric: Literal["accuracy", "macro_f1"] = "accuracy"

    code_folder: str = "."
    mirror: str | None = None
    only: ListOf[str] = []
    sample: list[dict[str, ListOf[float | str]]] = []
    reference: str | None = None

    checksums: dict[str, str] = {}
    originals: dict[str, str] = {}
    datasets: list[Dataset] = []
    collections: list[Collection] = []
    vectors: dict[Name, str] = {}
    embeddings: list[TrainedEmbedding] = []
    training_runs: Annotated[Count, Field(le=100)] = 3
    wmd_cap: Annotated[Number, Field(ge=0)] = 400
    variants: dict[Name, Variant] = {}

    linear: list[Linear] = []
    knn: list[Knn] = []
    comparison: list[Comparison] = []
    search: list[Search] = []

    @field_validator("study")
    @classmethod
    def _has_a_folder_to_itself(cls, name: str) -> str:
        if name in _OTHER_FOLDERS_OF_RESULTS:
            raise ValueError(f"results/{name} holds other files; choose another name")
        return name

    def experiments(self) -> Iterator[tuple[str, Experiment]]:
        """Yield each experiment with its place in the study file, such as `linear[0]`."""
        for kind in EXPERIMENT_KINDS:
            for index, experiment in enumerate(getattr(self, kind)):
                yield f"{kind}[{index}]", experiment

    def kind_of_splits(self, name: str, task: str) -> str:
        """Return `stratified`, `folds`, `paper` or `own test`, for a task of this experiment."""
        entries = (entry for _, entry in self.experiments())
        entry = next(entry for entry in entries if entry.name == name and task in entry.tasks)
        if isinstance(entry, Search) or (isinstance(entry, Comparison) and entry.own_test):
            return "own test"
        if isinstance(entry, Comparison) and entry.folds:
            return "folds"
        if isinstance(entry, Knn) and entry.split == "paper":
            return "paper"
        has_test = any(dataset.name == task and dataset.test for dataset in self.datasets)
        return "own test" if has_test else "stratified"

    def pooled_with(self, name: str) -> list[str]:
        """Return the names of the experiments that hold this one's results.

        Of comparisons with the same labels, the first that names a method and a task runs them.
        """
        labellings = [entry.labelling for entry in self.comparison if entry.name == name]
        if not labellings:
            return [name]
        names = [entry.name for entry in self.comparison if entry.labelling == labellings[0]]
        return list(dict.fromkeys(names))

    def portable(self) -> dict[str, JsonValue]:
        """Return the settings that a slice records, without the paths of one machine."""
        settings = self.model_dump(exclude=_LOCAL_KEYS, exclude_none=True)
        settings["vectors"] = sorted(self.vectors)
        settings["originals"] = sorted(self.originals)
        for entry in (*settings["datasets"], *settings["collections"]):
            for key in entry.keys() & PATH_KEYS:
                entry[key] = Path(entry[key]).name
        return settings

    @classmethod
    def from_portable(cls, settings: Mapping[str, JsonValue]) -> "Study":
        """Return the study that `portable` recorded. Its methods need not exist any more."""
        completed = dict(settings)
        for key in ("vectors", "originals"):
            if isinstance(names := settings.get(key), list):
                completed[key] = {str(name): "" for name in names}
        return cls.model_validate(completed)
