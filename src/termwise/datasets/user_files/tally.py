"""Count the rows that were left out or mended, so that none goes unreported."""

from collections import Counter


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Tally:
    def __init__(self, unit: str = "line") -> None:
        self._unit = unit
        self._counts: Counter[str] = Counter()
        self._first: dict[str, object] = {}

    def add(self, event: str, place: object) -> None:
        """`event` completes the words "3 rows"."""
        self._counts[event] += 1
        self._first.setdefault(event, place)

    def notes(self) -> list[str]:
        return [
            f"{counted(count, 'row')} {event} (first: {self._unit} {self._first[event]})"
            for event, count in self._counts.items()
        ]
