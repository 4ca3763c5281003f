"""The kinds of value that a study file holds, and the base of all its entries."""

import re
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from termwise.core.errors import unknown_choice

Item = TypeVar("Item")


class StudyEntry(BaseModel):
    """A mapping in a study file. A key that it does not declare is refused."""

    model_config = ConfigDict(
        frozen=True,
        # 1 and 1.0 must name the same cached file, whether given or left to the default.
        validate_default=True,
        # YAML reads a column or a dataset that is called 2 as a number.
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: object) -> object:
        if isinstance(values, dict):
            unknown = [key for key in values if key not in cls.model_fields]
            if unknown:
                causes = [unknown_choice("key", key, cls.model_fields) for key in unknown]
                raise ValueError(" ".join(causes))
        return values


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | int | float) else value


def _without_repeats(values: list[Item]) -> list[Item]:
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"{value!r} is listed twice")
    return values


def _no_truth_value(value: object) -> object:
    """Refuse true and false, as pydantic would read `splits: true` as 1."""
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {str(value).lower()}")
    return value


def _fit_for_a_path(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise ValueError(f"{name!r} is not a valid name: use letters, digits, _ and -")
    return name


Name = Annotated[str, AfterValidator(_fit_for_a_path)]
Integer = Annotated[int, BeforeValidator(_no_truth_value)]
Number = Annotated[float, BeforeValidator(_no_truth_value)]
Count = Annotated[Integer, Field(ge=1)]
Positive = Annotated[Number, Field(gt=0)]

# A single value may stand for a list of one.
ListOf = Annotated[list[Item], BeforeValidator(_as_list)]
OneOrMore = Annotated[list[Item], Field(min_length=1), BeforeValidator(_as_list)]
Distinct = Annotated[OneOrMore[Item], AfterValidator(_without_repeats)]
