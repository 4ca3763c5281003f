"""Find the label in the records that labelling tools and spaCy export."""

from collections import Counter, defaultdict
from typing import Any

Record = dict[str, Any]

# Label Studio's short exports have this column, which is empty for a task that nobody has done.
ANNOTATION_ID = "annotation_id"
_RESPONSES = ".responses"
# Argilla's statuses other than `submitted`, and the numbers that a dataset on the hub gives them.
_NOT_SUBMITTED = ("draft", "discarded", "0", "2")


def with_label(record: Record) -> Record:
    """The record with its labels as plain values. One of no known kind stays as it is."""
    try:
        match record:
            case {"data": dict(), "annotations": list(done)} | {
                "data": dict(),
                "completions": list(done),
            }:
                return {"id": record.get("id"), "data": record["data"], **_label_studio(done)}
            case {"answer": "accept" | "reject" | "ignore"}:
                return _prodigy(record)
            case {"status": _} if any(key.endswith(_RESPONSES) for key in record):
                return _flat_argilla(record)
            case {"label": _}:
                return record
            case {"cats": dict(scores)}:
                return record | {"label": _spacy(scores)}
            case {"cats": list(scores), "raw": text}:  # spaCy 2
                return {"text": text, "label": _spacy({s["label"]: s["value"] for s in scores})}
            case {"cats": list(labels)}:  # doccano
                return record | {"label": labels}
            case {"fields": dict(), "responses": dict(questions)}:  # Argilla
                agreed = {name: _argilla(responses) for name, responses in questions.items()}
                return {"id": record.get("id"), "fields": record["fields"], **agreed}
            case {"annotation": label, "annotation_agent": _}:  # Argilla 1
                return record | {"label": label}
    except (AttributeError, KeyError, TypeError, ValueError):
        pass  # the keys were alike by chance
    return record


def chosen_labels(value: Any) -> list[str] | None:
    """Return the labels in one of Label Studio's answers, or None for any other value."""
    match value:
        case [dict() as only]:
            return chosen_labels(only)
        case {"choices": list(choices)} if all(isinstance(name, str) for name in choices):
            return choices
        case {"taxonomy": list(paths)} if all(isinstance(path, list) for path in paths):
            return ["/".join(map(str, path)) for path in paths]
        case {"rating": int() | str() as rating}:
            return [str(rating)]
    return None


def _label_studio(annotations: list[Record]) -> Record:
    """Return a column for each question. An annotation marked as the truth overrules the rest."""
    kept = [done for done in annotations if not (done.get("was_cancelled") or done.get("skipped"))]
    votes = defaultdict(list)
    for done in [done for done in kept if done.get("ground_truth")] or kept:
        for result in done["result"]:
            if labels := chosen_labels(result.get("value")):
                votes[result.get("from_name", "label")].append(labels)
    answers = {question: _agreed(given) for question, given in votes.items()}
    is_settled = kept and None not in answers.values()
    return answers | {ANNOTATION_ID: kept[0].get("id", "1") if is_settled else None}


def _argilla(responses: list[Record]) -> list[str] | None:
    """Return the commonest of the answers that were submitted."""
    return _agreed([one["value"] for one in responses if one.get("status") not in _NOT_SUBMITTED])


def _flat_argilla(record: Record) -> Record:
    """Return the record with one answer to each question. Its lists have an item for each user."""
    agreed = {}
    for key in (key for key in record if key.endswith(_RESPONSES)):
        values = record[key] or []
        statuses = record.get(f"{key}.status") or [None] * len(values)
        pairs = zip(values, statuses, strict=True)
        agreed[key] = _argilla([{"value": value, "status": status} for value, status in pairs])
    return {key: value for key, value in record.items() if f"{_RESPONSES}." not in key} | agreed


def _agreed(answers: list[Any]) -> list[str] | None:
    """Return the labels of the commonest answer, or None for a tie."""
    lists = (one if isinstance(one, list) else [one] for one in answers if one is not None)
    votes = Counter(tuple(sorted(map(str, labels))) for labels in lists)
    (best, most), (_, second), *_ = [*votes.most_common(2), ((), 0), ((), 0)]
    return list(best) if most > second else None


def _prodigy(record: Record) -> Record:
    """Return the record with its label. One that was rejected or passed over is none."""
    answer, label = record["answer"], record.get("label")
    if label is None and "accept" not in record:
        return record
    # An empty list that was accepted says that none of the options applies.
    if record.get("accept") or (label is None and record["accept"] == []):
        label = sorted(map(str, record["accept"]))
    return record | {
        "label": label if answer == "accept" else None,
        "answer": None if answer == "ignore" else answer,
    }


def _spacy(scores: Record) -> list[str]:
    chosen = sorted(label for label, score in scores.items() if float(score or 0) >= 0.5)
    # A single category is a question with two answers.
    return [f"not {label}" for label in scores] if len(scores) == 1 and not chosen else chosen
