"""The four kinds of experiment. docs/configuration.md explains their keys."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, model_validator

from termwise.experiments.config.fields import (
    Count,
    Distinct,
    Integer,
    ListOf,
    Name,
    Number,
    OneOrMore,
    Positive,
    StudyEntry,
)

Protocol = Literal["fair", "original"]
Record = Literal["curves", "weights", "stability", "spectrum", "rank"]
Analysis = Literal["all_pairs", "document_maps", "words", "cholesky", "scaling", "word_maps"]

# In a reranking task, the order that the documents came in. It stands beside the methods.
GIVEN = "search engine"

_USUAL_SPLITS = 5


class Suggest(StudyEntry):
    """How `termwise suggest` picks a comparison's labelled texts."""

    rounds: Count = 4
    teacher: Literal["minilm"] | None = None


class Comparison(StudyEntry):
    """Methods as `termwise fit` trains them, on the same splits or folds."""

    name: Name = "comparison"
    tasks: Distinct[str]
    methods: Distinct[str] = ["wordsum", "nbsvm", "tfidf_svm"]
    splits: Count | None = _USUAL_SPLITS
    folds: Annotated[Integer, Field(ge=2)] | None = None
    own_test: bool = False
    deduplicate: bool = False
    per_class: Annotated[Integer, Field(ge=2)] | None = None
    budget: Annotated[Integer, Field(ge=0)] | None = None
    suggest: Suggest | None = None
    class_names: bool = False
    descriptions: dict[str, str] = {}
    widen: Annotated[Integer, Field(ge=0)] = 0
    vectors: str | None = None
    optional: bool = False

    @model_validator(mode="before")
    @classmethod
    def _splits_or_folds(cls, values: object) -> object:
        if not isinstance(values, dict) or values.get("folds") is None:
            return values
        if values.get("splits") is not None:
            raise ValueError("give `splits` or `folds`, not both")
        return values | {"splits": None}

    @model_validator(mode="after")
    def _has_one_source_of_labels(self) -> "Comparison":
        if self.per_class and self.budget is not None:
            raise ValueError("give `per_class` or `budget`, not both")
        if self.suggest and (self.budget or 0) < self.suggest.rounds:
            raise ValueError("`suggest` needs a `budget` of at least one label for each round")
        if self.budget == 0 and not self.class_names:
            raise ValueError("`budget: 0` needs `class_names: true`, or there is nothing to learn")
        if self.class_names and not self.has_few_labels:
            raise ValueError("`class_names` needs `budget` or `per_class`")
        if self.descriptions and not self.class_names:
            raise ValueError("`descriptions` needs `class_names: true`")
        return self

    @property
    def has_few_labels(self) -> bool:
        """Return whether some of the training texts lose their labels."""
        return self.per_class is not None or self.budget is not None

    @property
    def labelling(self) -> dict[str, JsonValue]:
        """Return the keys that say which labels the methods get. With all labels, it is empty."""
        keys = {"per_class", "budget", "suggest", "class_names", "descriptions"}
        return self.model_dump(include=keys) if self.has_few_labels else {}

    @property
    def test_parts(self) -> int:
        """Return how many splits or folds it asks for."""
        return self.folds or self.splits or _USUAL_SPLITS


class Linear(StudyEntry):
    """The thesis's protocol: every combination of the lists is fitted and scored."""

    name: Name = "main"
    slice: Name | None = None
    protocol: Protocol = "fair"
    tasks: Distinct[str]
    methods: OneOrMore[str] = ["constant", "bow", "lsa", "elsa"]
    splits: Count = 3
    deduplicate: bool = False
    C: Distinct[Positive] = [1]

    schemes: OneOrMore[str] = ["tfidf"]
    terms: Literal["words", "bigrams", "both"] = "words"
    unit_rows: bool = False
    labelled_share: Annotated[Positive, Field(le=1)] = 1
    shuffle_labels: bool = False

    dims: Distinct[Count] = [200]
    solver: Literal["warm", "gensim"] = "warm"
    unlabelled: bool = False
    learning_rates: Distinct[Positive] = [0.1]
    classifier_rates: Distinct[Positive] = [0.01]
    steps: Distinct[Count] = [1]
    max_epochs: Annotated[Integer, Field(ge=0)] = 500
    stop_rule: bool = True
    record: ListOf[Record] = ["curves", "weights"]
    watch: ListOf[str] = []

    vectors: str | None = None
    vector_epochs: Distinct[Count] = [5]
    classifiers: OneOrMore[Literal["lr", "svc"]] = ["lr"]
    gammas: Distinct[Positive] = [1]


class Knn(StudyEntry):
    """The soft cosine paper's protocol. Of equally good values in a grid, the earliest wins."""

    name: Name = "knn"
    slice: Name | None = None
    protocol: Protocol = "fair"
    tasks: Distinct[str]
    methods: Distinct[str] = ["cosine_counts", "identity", "bm25"]
    split: Literal["stratified", "paper"] = "stratified"
    splits: Count = 3
    deduplicate: bool = False
    vocabulary: Literal["train", "WIKIPEDIA"] = "train"
    embedding: str | None = None
    quantized: str | None = None
    retrained: ListOf[str] = []

    k: Distinct[Count] = [1, 3, 5, 7, 9, 11, 13, 15, 17, 19]
    k1: Distinct[Positive] = [1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]
    limit: Distinct[Count] = [100]
    idf: OneOrMore[bool] = [True]
    symmetric: OneOrMore[bool] = [True]
    dominant: OneOrMore[bool] = [True, False]
    overflow: OneOrMore[Literal["paper", "gensim"]] = ["paper"]
    threshold: OneOrMore[Annotated[Number, Field(ge=-1, lt=1)]] = [-1]
    exponent: Distinct[Count] = [2, 4]

    wmd_blocks: Count = 1
    analyses: ListOf[Analysis] = []
    map_documents: Annotated[Integer, Field(ge=10, le=5000)] = 500
    common_words: Annotated[Integer, Field(ge=64, le=20000)] = 8000


class Search(StudyEntry):
    """Retrievers on collections of judged queries."""

    name: Name = "search"
    tasks: Distinct[str]
    methods: Distinct[str] = ["soft_bm25", "bm25_stems", "bm25_rm3", "tfidf", "lsa_stems"]
    tune_on: ListOf[str] = []
    development: bool = False
    vectors: str | None = None
    paraphrases: ListOf[str] = []


Experiment = Comparison | Linear | Knn | Search
