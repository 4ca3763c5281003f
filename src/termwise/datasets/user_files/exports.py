"""Find the label in the records that labelling tools and spaCy export."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

Record = dict[str, Any]  # a JSON object, as the user's file has it

# Label Studio's short exports have this column, which is empty for a task that nobody has done.
ANNOTATION_ID = "annotation_id"
_RESPONSES = ".responses"
# Argilla's statuses other than `submitted`, and the numbers that a dataset on the hub gives them.
_NOT_SUBMITTED = ("draft", "discarded", "0", "2")


def with_label(record: Record) -> Record:
    """Return the record with its labels as plain values. One of no known tool stays as it is."""
    try:
        match record:
            case {"data": dict(), "annotations": list(annotations)}:
                return _label_studio(record, annotations)
            case {"data": dict(), "completions": list(annotations)}:  # its earlier versions
                return _label_studio(record, annotations)
            case {"answer": "accept" | "reject" | "ignore"}:
                return _prodigy(record)
            case {"status": _} if any(key.endswith(_RESPONSES) for key in record):
                return _flat_argilla(record)
            case {"label": _}:
                return record
            case {"cats": dict(scores)}:
                return record | {"label": _spacy(scores)}
            case {"cats": list(scores), "raw": text}:  # spaCy 2
                score_of = {score["label"]: score["value"] for score in scores}
                return {"text": text, "label": _spacy(score_of)}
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


def chosen_labels(value: object) -> list[str] | None:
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


def _label_studio(task: Record, annotations: list[Record]) -> Record:
    """Return the task's id and data, with the agreed answer to each question as a further key.

    An annotation that is marked as the truth overrules the rest.
    """
    finished = [
        annotation
        for annotation in annotations
        if not (annotation.get("was_cancelled") or annotation.get("skipped"))
    ]
    truths = [annotation for annotation in finished if annotation.get("ground_truth")]
    votes_by_question = defaultdict(list)
    for annotation in truths or finished:
        for result in annotation["result"]:
            if labels := chosen_labels(result.get("value")):
                votes_by_question[result.get("from_name", "label")].append(labels)
    answers = {question: _agreed(votes) for question, votes in votes_by_question.items()}
    is_settled = finished and None not in answers.values()
    annotation_id = finished[0].get("id", "1") if is_settled else None
    return {"id": task.get("id"), "data": task["data"], **answers, ANNOTATION_ID: annotation_id}


def _argilla(responses: list[Record]) -> list[str] | None:
    """Return the commonest of the answers that were submitted."""
    submitted = (response for response in responses if response.get("status") not in _NOT_SUBMITTED)
    return _agreed([response["value"] for response in submitted])


def _flat_argilla(record: Record) -> Record:
    """Return the record with one answer to each question. Its lists have an item for each user."""
    agreed = {}
    for key in (key for key in record if key.endswith(_RESPONSES)):
        values = record[key] or []
        statuses = record.get(f"{key}.status") or [None] * len(values)
        pairs = zip(values, statuses, strict=True)
        agreed[key] = _argilla([{"value": value, "status": status} for value, status in pairs])
    return {key: value for key, value in record.items() if f"{_RESPONSES}." not in key} | agreed


def _agreed(answers: Sequence[object]) -> list[str] | None:
    """Return the labels of the commonest answer, or None if there is a tie or no answer."""
    votes = Counter[tuple[str, ...]]()
    for answer in answers:
        if answer is not None:
            labels = answer if isinstance(answer, list) else [answer]
            votes[tuple(sorted(map(str, labels)))] += 1
    most_votes = max(votes.values(), default=0)
    winners = [labels for labels, count in votes.items() if count == most_votes]
    return list(winners[0]) if len(winners) == 1 else None


def _prodigy(record: Record) -> Record:
    """Return Prodigy's record with its label, which is None if it was rejected or passed over."""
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
    """Return the categories that score at least a half."""
    chosen = sorted(label for label, score in scores.items() if float(score or 0) >= 0.5)
    # A single category is a question with two answers.
    return [f"not {label}" for label in scores] if len(scores) == 1 and not chosen else chosen
