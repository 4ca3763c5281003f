"""The outline.yaml in a study's folder, which names its tables and figures by address."""

from pydantic import JsonValue

from termwise.experiments.config.fields import ListOf, StudyEntry


class NamedOutput(StudyEntry):
    """`draw` is the address of a function that takes the `Summary`, then the `arguments`."""

    draw: str
    arguments: dict[str, JsonValue] = {}
    reads: list[dict[str, ListOf[float | str]]] = [{}]
    whole: bool = False


class NamedSection(StudyEntry):
    """An address may stand for the tables or figures: its function makes them from the `Study`."""

    title: str
    introduction: str = ""
    headline: str | None = None
    tables: dict[str, NamedOutput] | str = {}
    figures: dict[str, NamedOutput] | str = {}


class Outline(StudyEntry):
    """An outline.yaml."""

    opening: str | None = None  # the address of the report's first screen
    sections: list[NamedSection] = []
    replaces: list[str] = []  # usual sections
