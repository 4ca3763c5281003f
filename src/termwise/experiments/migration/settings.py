"""The settings that a slice of version 1 recorded."""

from typing import Any


def update_settings(config: dict[str, Any]) -> None:
    """Turn each `contest` into a comparison with `folds`, in place."""
    contests = config.pop("contest", [])
    if not contests:
        return
    notes = ["The methods read the datasets' own tokens, and not the raw texts as `fit` does."]
    developed_on = [task for contest in contests for task in contest.pop("development", [])]
    if developed_on:
        notes.append(f"A method was developed on {', '.join(dict.fromkeys(developed_on))}.")
    config["comparison"] = contests
    config["notes"] = [*config.get("notes", []), *notes]
