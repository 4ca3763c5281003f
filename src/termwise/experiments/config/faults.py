"""Say in plain words why pydantic refused a study file, or a file that one names."""

import ast
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from termwise.core.errors import InputError, unknown_choice

Parsed = TypeVar("Parsed")

_CAUSES = {
    "missing": "this key is required",
    "too_short": "list at least one",
    "model_type": "expected a mapping of keys to values, not {input!r:.60}",
    "greater_than_equal": "{input} is less than the minimum of {ge}",
    "less_than_equal": "{input} is more than the maximum of {le}",
    "value_error": "{error}",
}


def parsed(kind: type[Parsed], content: object, source: str) -> Parsed:
    """Return `content` as a `kind`, or raise an error that lists each fault with its place."""
    try:
        return TypeAdapter(kind).validate_python(content)
    except ValidationError as error:
        lines = [f"{source}: {_place(fault)}{_cause(fault)}" for fault in error.errors()]
        raise InputError("\n".join(lines)) from None


def _place(fault: ErrorDetails) -> str:
    """Return the start of a message, such as `linear[0].dims: `, or nothing at the top level."""
    steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]]
    place = "".join(steps).removeprefix(".").removesuffix(".[key]")
    return f"{place}: " if place else ""


def _cause(fault: ErrorDetails) -> str:
    """Return what is wrong, in our words where pydantic's would puzzle a user."""
    details = fault.get("ctx", {})
    if fault["type"] == "literal_error":
        # pydantic lists the choices as "'a', 'b' or 'c'".
        choices = ast.literal_eval(f"[{details['expected'].replace(' or ', ', ')}]")
        return unknown_choice("value", fault["input"], choices)
    if fault["type"] in _CAUSES:
        return _CAUSES[fault["type"]].format(input=fault["input"], **details)
    return f"{fault['msg'].removeprefix('Input ')}; got {fault['input']!r:.60}"
