"""An evaluation in plain words and tables, which the terminal and the page share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from termwise.datasets.user_files.tally import counted
from termwise.methods.evaluation import rarely_found_note
from termwise.reporting.evaluation_changes import verdict_of
from termwise.reporting.section import Table

Evaluation = Mapping[str, Any]

_NAMED = 10


def summary_of(found: Evaluation) -> list[str]:
    if not found["rows"]:
        return [
            "No row is new to the model, so this file cannot show how good it is. That takes "
            "labelled rows that it was not fitted on.",
            *_about_seen(found["seen"]),
        ]
    sentences = [
        _overall(found),
        f"Macro F1, which counts rare classes as much as common ones, is "
        f"{_share(found, 'macro_f1')}.",
    ]
    sentences += _about_seen(found["seen"])
    if "accuracy" in found:
        sentences.append(_confidence(found))
    if found["unknown_labels"]:
        sentences.append(
            f"The model never learned {_names(found['unknown_labels'])}; such rows count as wrong."
        )
    if found["rarely_found"]:
        sentences.append(rarely_found_note(found["rarely_found"]))
    for own in found["coverage"]:
        if own["threshold"] == found["threshold"]:
            sentences.append(
                f"At its threshold of {own['threshold']:.4g} it answers {own['coverage']:.1%} of "
                f"the rows, and is right on {_share(own, 'accuracy')} of those."
            )
    return sentences + (verdict_of(found["against"]) if "against" in found else [])


def _about_seen(seen: Mapping[str, Any] | None) -> list[str]:
    if seen is None:
        return [
            "This older model holds no record of its training texts. If these rows are among them, "
            "the scores are too high. Fit it again to have such rows scored apart."
        ]
    if not seen["rows"]:
        return []
    return [
        f"Scored apart: {counted(seen['rows'], 'row')} whose text the model was fitted on. It is "
        f"right on {seen.get('accuracy', seen.get('exact_match')):.1%} of them, which says nothing "
        "about new texts."
    ]


def _overall(found: Evaluation) -> str:
    if "accuracy" not in found:
        return (
            f"The model gives exactly the right labels to {_share(found, 'exact_match')} of the "
            f"{found['rows']:,} rows. Micro F1, which is high only if it finds most labels and "
            f"gives few wrong ones, is {_share(found, 'micro_f1')}."
        )
    return (
        f"The model is right on {_share(found, 'accuracy')} of the {found['rows']:,} rows. Always "
        f"giving their commonest label would be right on {found['majority_accuracy']:.1%}."
    )


def _confidence(found: Evaluation) -> str:
    confidence, (low, high) = found["calibration"]["confidence"], found["accuracy_interval"]
    mood = (
        "in line with" if low <= confidence <= high else "above" if confidence > high else "below"
    )
    return f"On average it is {confidence:.1%} sure of its answer, which is {mood} its accuracy."


def _names(labels: list[str]) -> str:
    return ", ".join(repr(label[:60]) for label in labels[:_NAMED]) + " ..." * (
        len(labels) > _NAMED
    )


def _share(row: Mapping[str, Any], name: str) -> str:
    if row[name] is None:
        return "–"
    if row[f"{name}_interval"] is None:
        return f"{row[name]:.1%}"
    low, high = row[f"{name}_interval"]
    return f"{row[name]:.1%} ({low:.1%} to {high:.1%})"


def tables_of(found: Evaluation) -> dict[str, Table]:
    classes = [
        {"class": name, "rows": f"{own['rows']:,}"}
        | {
            "found (recall)": _share(own, "recall"),
            "right when given (precision)": _share(own, "precision"),
        }
        | {"F1": f"{own['f1']:.1%}"}
        for name, own in sorted(found["classes"].items(), key=lambda item: item[1]["f1"])
    ]
    calibrated = found["calibration"] or {"bins": [], "error": 0}
    counted = "rows" if "accuracy" in found else "labels given"
    calibration = [
        {"how sure it is": f"{own['confidence']:.1%}", counted: f"{own['rows']:,}"}
        | {"how often it is right": _share(own, "accuracy")}
        for own in calibrated["bins"]
    ]
    coverage = [
        {"--threshold": f"{own['threshold']:.4g}", "rows answered": f"{own['coverage']:.1%}"}
        | {"right among those": _share(own, "accuracy")}
        for own in found["coverage"]
    ]
    tables = {
        "classes": Table(
            "Each class, the weakest first",
            pd.DataFrame(classes),
            "Found: of the rows with this label, the share that got it. Right when given: of the "
            "rows that got it, the share that have it. F1 is high only if both are.",
        ),
        "calibration": Table(
            "Can its probabilities be trusted?",
            pd.DataFrame(calibration),
            "They can if it is about as often right as it is sure. Here the two are "
            f"{100 * calibrated['error']:.1f} points apart on average.",
        ),
        "coverage": Table(
            "Handing the unsure rows to a person",
            pd.DataFrame(coverage),
            "With --threshold, predict leaves a row unlabelled if its probability is lower. A "
            "threshold that you pick from this table will do a little worse on new rows.",
        ),
    }
    return {name: table for name, table in tables.items() if len(table.cells)}
