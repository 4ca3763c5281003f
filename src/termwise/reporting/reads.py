"""Which results a table, a figure or a claim reads. Asking for it runs only their jobs."""

from collections.abc import Collection, Mapping

Value = str | float


class Reads:
    """A choice of results by their `experiment`, `method`, `task` or other column of the scores.

    A column that is left out may have any value, so `Reads()` is the whole study. `a | b` is what
    either reads. The statistics of a task's data come with any of its results.

        Reads(experiment="tuned", method=["elsa", "lsa"]) | Reads(experiment="scaled", task="CR")
    """

    def __init__(self, **columns: Value | Collection[Value]) -> None:
        self.choices = [{name: _as_set(values) for name, values in columns.items()}]

    def __or__(self, other: "Reads") -> "Reads":
        either = Reads()
        either.choices = self.choices + [new for new in other.choices if new not in self.choices]
        return either

    def __repr__(self) -> str:
        return f"Reads({self.choices})"

    def includes(self, columns: Mapping[str, object]) -> bool:
        """Return whether a result with these column values is read."""
        return any(
            all(columns.get(name) in values for name, values in choice.items())
            for choice in self.choices
        )


def _as_set(values: Value | Collection[Value]) -> frozenset[Value]:
    return frozenset([values] if isinstance(values, str | float | int) else values)
