"""The error that users see as a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause."""


def unknown_choice(kind: str, name: object, choices: Iterable[object]) -> str:
    """Return the message that `name` is no valid `kind`, with the nearest and all valid choices."""
    valid = [str(choice) for choice in choices]
    by_lower_case = {choice.lower(): choice for choice in valid}
    near = get_close_matches(str(name).lower(), by_lower_case, n=1)
    hint = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    return f"unknown {kind} {name!r}.{hint} Valid choices: {', '.join(valid)}."
