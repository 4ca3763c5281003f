"""The names of methods in a slice of version 1, where a name's meaning depended on its place."""

from typing import Any

from termwise.experiments.results import Row
from termwise.methods.former_names import ANYWHERE, DELETED, REPLACEMENTS

_KINDS = ("linear", "knn", "contest", "comparison", "search")
_FIRST_RECIPE = {"wordsum": "wordsum_first", "wordsum_vectors": "wordsum_first_vectors"}
_IN_A_CONTEST = {"bow": "bow_tfidf", "lsa": "lsa_tfidf", "elsa": "elsa_tfidf"}
# Under `linear` these tuned themselves, unlike `bow`, `lsa` and `elsa`, so they stay apart.
_SELF_TUNED = {
    "fit_bow": "BOW, with its own grid",
    "fit_lsa": "LSA, with its own grid",
    "fit_elsa": "eLSA, with its own grid",
}
_LABELS = _SELF_TUNED | {name: label for name, (label, _) in DELETED.items()}


def update_names(config: dict[str, Any], tables: dict[str, list[Row]]) -> None:
    """Give every method today's name, in place. One that is gone gets a label of its own."""
    # The one study is gone, and the other has new datasets, so they get any study's tables.
    if config.get("reproduces") in ("beyond", "classifier"):
        config["reproduces"] = "nothing"
    renamed: dict[tuple[str, str, str], str | None] = {}
    for kind in _KINDS:
        for experiment in config.get(kind, []):
            names = _rename_experiment(kind, experiment)
            if labels := {name: _LABELS[name] for name in names.values() if name in _LABELS}:
                config["labels"] = config.get("labels", {}) | labels
            for task in experiment["tasks"]:
                for old, new in names.items():
                    renamed[experiment["name"], task, old] = new
    for rows in tables.values():
        _rename_rows(rows, renamed)


def _rename_experiment(kind: str, experiment: dict[str, Any]) -> dict[str, str | None]:
    """Rename the experiment's methods in place, and return the new name for each old one.

    The new name is None where two old ones have become the same method, for all but the first.
    """
    names: dict[str, str | None] = {}
    for old in dict.fromkeys(experiment["methods"]):
        new = _todays_name(old, kind)
        names[old] = None if new in names.values() else new
    for key in ("methods", "retrained"):
        if key in experiment:
            experiment[key] = [names[old] for old in experiment[key] if names[old]]
    return names


def _todays_name(name: str, kind: str) -> str:
    """Return today's name for what `name` meant in an experiment of this kind."""
    if kind == "linear" and name in _SELF_TUNED:
        return name
    if kind in ("linear", "contest") and name in _FIRST_RECIPE:
        return _FIRST_RECIPE[name]
    if kind == "contest" and name in _IN_A_CONTEST:
        return _IN_A_CONTEST[name]
    return (REPLACEMENTS[ANYWHERE] | REPLACEMENTS.get(kind, {})).get(name, name)


def _rename_rows(rows: list[Row], renamed: dict[tuple[str, str, str], str | None]) -> None:
    """Rename methods in place by (experiment, task, old name), and drop those renamed to None."""
    for row in rows:
        # A row with a scheme comes from `linear`, even if a `knn` experiment has the same name.
        if row.get("method") and not row.get("scheme"):
            key = row.get("experiment", ""), row.get("task", ""), row["method"]
            row["method"] = renamed.get(key, row["method"])
    rows[:] = [row for row in rows if row.get("method", "") is not None]
