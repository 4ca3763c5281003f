"""Check a config against its JSON Schema, and say in plain words what is wrong."""

import copy
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from termwise.core.errors import InputError, unknown_choice

Schema = dict[str, Any]


def load_schema(path: Path, choices: Mapping[str, Iterable[str]]) -> Schema:
    """Inline each `$ref` to a sibling file, and turn `choices: NAME` into that list of values."""

    def resolve(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        node = {key: resolve(value) for key, value in node.items()}
        if "$ref" in node:
            node = load_schema(path.with_name(node.pop("$ref")), choices) | node
        if isinstance(kind := node.get("choices"), str):
            node |= {"title": kind, "enum": list(choices[kind])}
        return node

    return resolve(yaml.load(path.read_bytes(), yaml.CSafeLoader))


def validated(config: Mapping[str, Any], schema: Schema, source: str) -> dict[str, Any]:
    """A copy of `config` with its defaults filled in, or an error that lists every fault."""
    complete = _completed(dict(config), schema)
    errors = Draft202012Validator(schema).iter_errors(complete)
    if faults := [f"{source}: {_place(error)}{_cause(error)}" for error in errors]:
        raise InputError("\n".join(faults))
    return complete


def _completed(value: Any, schema: Schema) -> Any:
    types = schema.get("type", [])
    if "object" in types and isinstance(value, Mapping):
        known = schema.get("properties", {})
        defaults = {key: rule["default"] for key, rule in known.items() if "default" in rule}
        given = copy.deepcopy(defaults) | {str(key): item for key, item in value.items()}
        return {key: _completed(item, known.get(key, {})) for key, item in given.items()}
    if "array" in types and isinstance(value, list | str | int | float):
        items = value if isinstance(value, list) else [value]
        return [_completed(item, schema.get("items", {})) for item in items]
    return _typed(value, types)


def _typed(value: Any, types: Any) -> Any:
    """Nested `--config` values arrive as strings, and YAML reads 1e-4 as one."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and "boolean" in types:
        return {"true": True, "false": False}.get(value.lower(), value)
    if "number" in types or "integer" in types:
        try:
            number = float(value)
        except (TypeError, ValueError):
            return value
        if not math.isfinite(number):
            return str(value)
        # 1 and 1.0 must name the same cached file.
        return int(number) if "integer" in types and number.is_integer() else number
    if "string" in types and isinstance(value, int):
        return str(value)
    return value


def _place(error: ValidationError) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    place = "".join(steps).lstrip(".")
    return f"{place}: " if place else ""


def _cause(error: ValidationError) -> str:
    schema: Any = error.schema
    if error.validator == "additionalProperties":
        unknown = [key for key in error.instance if key not in schema["properties"]]
        return " ".join(unknown_choice("key", key, schema["properties"]) for key in unknown)
    if error.validator == "enum":
        return unknown_choice(schema.get("title", "value"), error.instance, schema["enum"])
    if error.validator == "pattern":
        return f"{error.instance!r} is not a valid name: use letters, digits, _ and -"
    return error.message
