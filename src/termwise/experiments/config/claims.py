"""Claims and published scores, as a study states them. docs/verdicts.md explains the keys."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from termwise.experiments.config.fields import Integer, ListOf, Name, Number, OneOrMore, StudyEntry


def _as_selection(value: object) -> object:
    return {"method": value} if isinstance(value, str) else value


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _as_groups(tasks: object) -> object:
    if isinstance(tasks, dict):
        return tasks
    return {str(task): [task] for task in (tasks if isinstance(tasks, list) else [tasks])}


# Values for columns of scores.csv. A method's name alone will do.
Selection = Annotated[dict[str, JsonValue], BeforeValidator(_as_selection)]
Selections = Annotated[list[Selection], Field(min_length=1), BeforeValidator(_as_list)]
# The tasks under one name count as one in a mean. In a list, each task stands alone.
Groups = Annotated[dict[str, OneOrMore[str]], Field(min_length=1), BeforeValidator(_as_groups)]

_INHERITED = ("of", "over", "experiment", "tasks", "metric", "mean_over", "general")


class Part(StudyEntry):
    """A part of a claim: one method scores above another, or every or any of its parts holds."""

    of: Selections | None = None
    over: Selections | None = None
    experiment: str | None = None
    tasks: Groups | None = None
    metric: str | None = None
    mean_over: ListOf[str] | None = None
    general: bool | None = None
    at_least: Number | None = None
    at_most: Number | None = None

    every: list["Part"] = []
    any: list["Part"] = []
    for_every: str | None = None
    for_any: str | None = None

    @model_validator(mode="after")
    def _has_one_reading(self) -> "Part":
        if self.at_least is not None and self.at_most is not None:
            raise ValueError("give `at_least` or `at_most`; for both, list two parts under `every`")
        if self.every and self.any:
            raise ValueError("give `every` or `any`; for both, put one into a part of the other")
        if (self.every or self.any) and (self.for_every or self.for_any):
            raise ValueError("put `for_every` and `for_any` into the parts that they are meant for")
        return self

    @property
    def threshold(self) -> float:
        """Return the number of points that the difference is held against."""
        return self.at_least or self.at_most or 0.0

    @property
    def sides(self) -> tuple[Selection, Selection]:
        """Return `of` and `over`, for a part that compares one method with one other."""
        assert self.of and self.over, "a claim's model has checked that"
        return self.of[0], self.over[0]

    def within(self, parent: "Part") -> "Part":
        """Return this part, with what it leaves unsaid taken from `parent`."""
        keys = [key for key in _INHERITED if getattr(self, key) is None]
        if self.at_least is None and self.at_most is None:
            keys += ["at_least", "at_most"]
        return self.model_copy(update={key: getattr(parent, key) for key in keys})

    def parts(self) -> list["Part"]:
        """Return the parts right below this one. Lists of methods give one for each pair."""
        if self.every or self.any:
            return [part.within(self) for part in self.every or self.any]
        pairs = list(product(self.of or [], self.over or []))
        if len(pairs) < 2:
            return []
        return [self.model_copy(update={"of": [of], "over": [over]}) for of, over in pairs]

    def leaves(self) -> Iterator["Part"]:
        """Yield the parts, at any depth, that compare one method with one other."""
        parts = self.parts()
        if not parts:
            yield self
        for part in parts:
            yield from part.leaves()


class StatedClaim(Part):
    """A statement, and how to test it: by differences of scores, or by the function `test`."""

    id: Name
    text: str
    kind: Literal["main", "remark", "ours"] = "main"
    source: str = ""
    published: Number | None = None

    can_fail: bool = True
    retrained: bool = False
    fails_if: Part | None = None
    original: Part | None = None
    shown: Part | None = None
    also: dict[str, Part] = {}

    test: str | None = None
    detail: str | None = None
    reads: Annotated[list[dict[str, ListOf[float | str]]], BeforeValidator(_as_list)] = []

    quantity: str = ""
    rule: str = ""
    evidence: ListOf[str] = []
    unit: str = "points"
    digits: Annotated[Integer, Field(ge=0, le=15)] = 2
    is_ratio: bool = False
    plotted: bool | None = None

    @model_validator(mode="after")
    def _has_one_test(self) -> "StatedClaim":
        if self.test and (self.of or self.over or self.every or self.any):
            raise ValueError("give either `test`, or `of` and `over`")
        for leaf in self.differences():
            if not (leaf.of and leaf.over):
                raise ValueError("name two methods as `of` and `over`, or a function as `test`")
            if not all(isinstance(side.get("method"), str) for side in leaf.sides):
                raise ValueError("a mapping under `of` or `over` must name one `method`")
        return self

    def differences(self) -> list[Part]:
        """Return every comparison of two methods that the claim's verdict or text needs."""
        parts: list[Part] = [] if self.test else [self]
        for part in (self.fails_if, self.original, self.shown, *self.also.values()):
            if part:
                parts.append(part.within(self))
        return [leaf for part in parts for leaf in part.leaves()]

    def addresses(self) -> list[str]:
        """Return the addresses of the functions that it names."""
        return [address for address in (self.test, self.detail) if address]


class PublishedScore(StudyEntry):
    """A row of the file that `published` names."""

    task: str
    method: str
    metric: Literal["accuracy", "balanced_accuracy", "macro_f1", "ndcg_10", "map", "recall_100"]
    value: Number
    source: str = ""

    @model_validator(mode="after")
    def _is_a_fraction(self) -> "PublishedScore":
        if abs(self.value) > 1:
            raise ValueError(f"value: {self.value:g} is no fraction; write 79.8% as 0.798")
        return self
