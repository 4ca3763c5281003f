"""What a job of a comparison is told. docs/configuration.md explains the keys."""

from typing import Required, TypedDict


class SuggestSettings(TypedDict):
    """The key `suggest` of a comparison."""

    rounds: int
    teacher: str | None


class Settings(TypedDict, total=False):
    """The settings of the rules `comparison` and `suggest`."""

    metric: Required[str]
    cap: Required[float]  # on the work of a slow method, whose test part is then sampled
    widen: int
    per_class: int | None
    budget: int | None
    suggest: SuggestSettings | None
    class_names: bool
    descriptions: dict[str, str]
