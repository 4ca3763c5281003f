"""Find the label in the records that labelling tools and spaCy export."""

from collections import Counter, defaultdict
from typing import Any

Record = dict[str, Any]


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
            case {"label": _}:
                return record
            case {"cats": dict(scores)}:
                return record | {"label": _spacy(scores)}
            case {"cats": list(scores), "raw": text}:  # spaCy 2
                return {"text": text, "label": _spacy({s["label"]: s["value"] for s in scores})}
            case {"cats": list(labels)}:  # doccano
                return record | {"label": labels}
            case {"fields": dict(), "responses": dict(questions)}:  # Argilla
                votes = {name: [a["value"] for a in given] for name, given in questions.items()}
                agreed = {name: _agreed(answers) for name, answers in votes.items()}
                return {"id": record.get("id"), "fields": record["fields"], **agreed}
            case {"annotation": label, "annotation_agent": _}:  # Argilla 1
                return record | {"label": label}
    except (AttributeError, KeyError, TypeError, ValueError):
        pass  # the keys were alike by chance
    return record


def _label_studio(annotations: list[Record]) -> Record:
    """A column for each question. An annotation that is marked as the truth overrules the rest."""
    kept = [done for done in annotations if not done.get("was_cancelled")]
    votes = defaultdict(list)
    for done in [done for done in kept if done.get("ground_truth")] or kept:
        for result in done["result"]:
            value = result.get("value", {})
            paths = ["/".join(path) for path in value.get("taxonomy", [])]
            if answer := value.get("choices") or paths or value.get("rating"):
                votes[result.get("from_name", "label")].append(answer)
    return {question: _agreed(answers) for question, answers in votes.items()}


def _agreed(answers: list[Any]) -> str | None:
    """The commonest answer, or None for a tie."""
    votes = Counter(", ".join(sorted(a)) if isinstance(a, list) else str(a) for a in answers)
    (best, most), (_, second), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    return best if most > second else None


def _prodigy(record: Record) -> Record:
    """A label that was rejected or passed over is none."""
    answer = record["answer"]
    label = sorted(map(str, record["accept"])) if record.get("accept") else record.get("label")
    if label is None and "accept" not in record:
        return record
    return record | {
        "label": label if answer == "accept" else None,
        "answer": None if answer == "ignore" else answer,
    }


def _spacy(scores: Record) -> list[str]:
    chosen = sorted(label for label, score in scores.items() if float(score or 0) >= 0.5)
    # A single category is a question with two answers.
    return [f"not {label}" for label in scores] if len(scores) == 1 and not chosen else chosen
