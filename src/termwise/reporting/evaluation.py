"""An evaluation in plain words and tables, which the terminal and the page share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from termwise.datasets.user_files.tally import counted
from termwise.methods.evaluation import rarely_found_note
from termwise.reporting.evaluation_changes import verdict_of
from termwise.reporting.section import Table

# What `termwise.evaluate` returns, which docs/your-data.md describes.
Evaluation = Mapping[str, Any]

_MOST_NAMED_LABELS = 10


def summary_of(evaluation: Evaluation) -> list[str]:
    """Return the sentences that say how good the model is."""
    if not evaluation["rows"]:
        return [
            "No row is new to the model, so this file cannot show how good it is. That takes "
            "labelled rows that it was not fitted on.",
            *_about_seen(evaluation["seen"]),
        ]
    sentences = [
        _overall(evaluation),
        f"Macro F1, which counts rare classes as much as common ones, is "
        f"{_share(evaluation, 'macro_f1')}.",
    ]
    sentences += _about_seen(evaluation["seen"])
    if "accuracy" in evaluation:
        sentences.append(_confidence(evaluation))
    if evaluation["unknown_labels"]:
        sentences.append(
            f"The model never learned {_names(evaluation['unknown_labels'])}; "
            "such rows count as wrong."
        )
    if evaluation["rarely_found"]:
        sentences.append(rarely_found_note(evaluation["rarely_found"]))
    for answered in evaluation["coverage"]:
        if answered["threshold"] == evaluation["threshold"]:
            sentences.append(
                f"At its threshold of {answered['threshold']:.4g} it answers "
                f"{answered['coverage']:.1%} of the rows, "
                f"and is right on {_share(answered, 'accuracy')} of those."
            )
    if "against" in evaluation:
        sentences += verdict_of(evaluation["against"])
    return sentences


def _about_seen(seen: Mapping[str, Any] | None) -> list[str]:
    """Return a sentence on the rows that the model was fitted on, unless there are none."""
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


def _overall(evaluation: Evaluation) -> str:
    """Return the sentences on the share of all rows that the model gets right."""
    rows = evaluation["rows"]
    if "accuracy" not in evaluation:
        return (
            f"The model gives exactly the right labels to {_share(evaluation, 'exact_match')} of "
            f"the {rows:,} rows. Micro F1, which is high only if it finds most labels and "
            f"gives few wrong ones, is {_share(evaluation, 'micro_f1')}."
        )
    return (
        f"The model is right on {_share(evaluation, 'accuracy')} of the {rows:,} rows. Always "
        f"giving their commonest label would be right on {evaluation['majority_accuracy']:.1%}."
    )


def _confidence(evaluation: Evaluation) -> str:
    """Return the sentence that sets the model's mean probability beside its accuracy."""
    confidence = evaluation["calibration"]["confidence"]
    low, high = evaluation["accuracy_interval"]
    if confidence > high:
        side = "above"
    elif confidence < low:
        side = "below"
    else:
        side = "in line with"
    return f"On average it is {confidence:.1%} sure of its answer, which is {side} its accuracy."


def _names(labels: list[str]) -> str:
    """Return the first few labels in quotes, with dots if there are more."""
    names = ", ".join(repr(label[:60]) for label in labels[:_MOST_NAMED_LABELS])
    return f"{names} ..." if len(labels) > _MOST_NAMED_LABELS else names


def _share(row: Mapping[str, Any], name: str) -> str:
    """Return the row's share of this name in percent, with its interval if it has one."""
    if row[name] is None:
        return "–"
    if row[f"{name}_interval"] is None:
        return f"{row[name]:.1%}"
    low, high = row[f"{name}_interval"]
    return f"{row[name]:.1%} ({low:.1%} to {high:.1%})"


def tables_of(evaluation: Evaluation) -> dict[str, Table]:
    """Return the tables `classes`, `calibration` and `coverage`, but for those without rows."""
    classes = [
        {
            "class": name,
            "rows": f"{scores['rows']:,}",
            "found (recall)": _share(scores, "recall"),
            "right when given (precision)": _share(scores, "precision"),
            "F1": f"{scores['f1']:.1%}",
        }
        for name, scores in sorted(evaluation["classes"].items(), key=lambda item: item[1]["f1"])
    ]
    calibrated = evaluation["calibration"] or {"bins": [], "error": 0}
    count_heading = "rows" if "accuracy" in evaluation else "labels given"
    calibration = [
        {
            "how sure it is": f"{band['confidence']:.1%}",
            count_heading: f"{band['rows']:,}",
            "how often it is right": _share(band, "accuracy"),
        }
        for band in calibrated["bins"]
    ]
    coverage = [
        {
            "--threshold": f"{answered['threshold']:.4g}",
            "rows answered": f"{answered['coverage']:.1%}",
            "right among those": _share(answered, "accuracy"),
        }
        for answered in evaluation["coverage"]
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
