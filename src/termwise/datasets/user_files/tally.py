"""Count the rows that were left out or mended, so that none goes unreported."""

from collections import Counter


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, such as "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Tally:
    """How many rows met each fate, and where the first was, counted in `unit`s such as lines."""

    def __init__(self, unit: str = "line") -> None:
        self._unit = unit
        self._counts: Counter[str] = Counter()
        self._first: dict[str, object] = {}

    def add(self, event: str, place: object) -> None:
        """Count the row at `place`. `event` follows "3 rows", as "without text, left out" does."""
        self._counts[event] += 1
        self._first.setdefault(event, place)

    def notes(self) -> list[str]:
        """Return a line for each event, such as "3 rows without text, left out (first: line 7)"."""
        return [
            f"{counted(count, 'row')} {event} (first: {self._unit} {self._first[event]})"
            for event, count in self._counts.items()
        ]
