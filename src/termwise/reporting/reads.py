"""Which results a table, a figure or a claim reads. Asking for it runs only their jobs."""

from collections.abc import Collection, Iterable, Mapping

Value = str | float


class Reads:
    """A choice of results by their `experiment`, `method`, `task` or other column of the scores.

    A column that is left out may have any value, so `Reads()` is the whole study. `a | b` is what
    either reads. `job` picks by the folder in results/cache/, for results without a method. The
    statistics of a task's data come with any of its results, and alone as the job `splits`.

        Reads(experiment="tuned", method=["elsa", "lsa"]) | Reads(job="splits", task="CR")
    """

    def __init__(self, **columns: Value | Collection[Value]) -> None:
        self.choices = [{name: _as_set(values) for name, values in columns.items()}]

    def __or__(self, other: "Reads") -> "Reads":
        return union([self, other])

    def __repr__(self) -> str:
        return f"Reads({self.choices})"

    def includes(self, columns: Mapping[str, object]) -> bool:
        """Return whether a result with these column values is read."""
        return any(
            all(columns.get(name) in values for name, values in choice.items())
            for choice in self.choices
        )

    def touches(self, **columns: Value) -> bool:
        """Return whether an experiment's result with these values, and any others, is read."""
        return any(
            all(name not in choice or value in choice[name] for name, value in columns.items())
            for choice in self.choices
            # Statistics and the analyses of words belong to no experiment.
            if "experiment" in choice or "job" not in choice
        )


def union(parts: Iterable[Reads]) -> Reads:
    """Return what any of the parts reads."""
    combined = Reads()
    combined.choices = []
    for choice in (choice for part in parts for choice in part.choices):
        if choice not in combined.choices:
            combined.choices.append(choice)
    return combined


def reads_of(choices: Iterable[Mapping[str, Value | Collection[Value]]]) -> Reads:
    """Return what a list of mappings from columns to values declares, as YAML gives it."""
    return union(Reads(**choice) for choice in choices)


def _as_set(values: Value | Collection[Value]) -> frozenset[Value]:
    return frozenset([values] if isinstance(values, str | float | int) else values)
