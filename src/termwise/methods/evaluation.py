"""How good a model is on labelled texts. docs/your-data.md describes the result."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from termwise.core.arrays import Sparse
from termwise.core.errors import InputError
from termwise.methods.answer_scores import Answers, excerpt, no_scores, scores_of
from termwise.methods.changes import LabelLists, changes
from termwise.models.text_model import TextModel, each_text
from termwise.text.wordings import Wordings, read_wordings

if TYPE_CHECKING:
    from termwise.methods.text_classifier import TextClassifier

_MOST_NAMED = 10


def evaluate(
    model: "TextModel | TextClassifier",
    texts: Iterable[str],
    labels: Iterable[object] | Sparse,
    against: "TextModel | TextClassifier | None" = None,
) -> dict[str, Any]:
    """Return what `termwise evaluate --json` prints: the scores on the texts new to the model.

    A model is a fitted `TextClassifier`, or one from `load_model`. Several labels a text are lists
    of labels, or a matrix of 0 and 1. With `against`, an older model, the key of that name holds
    the differences.
    """
    model = _text_model(model)
    texts = list(each_text(texts))
    label_lists = _label_lists(labels, model)
    if len(texts) != len(label_lists) or not texts:
        raise InputError(f"there are {len(texts)} texts and {len(label_lists)} labels")
    wordings = read_wordings(texts)
    is_seen = _are_seen(model, wordings)
    new_texts = list(compress(texts, ~is_seen))
    evaluation: dict[str, Any] = {
        "format": "evaluation",
        "version": 2,
        "method": model.method,
        "rows": len(new_texts),
    }
    if new_texts:
        evaluation |= scores_of(model, new_texts, list(compress(label_lists, ~is_seen)))
    else:
        evaluation |= no_scores(model)
    evaluation["seen"] = None
    if model._training_texts is not None:
        seen_texts = list(compress(texts, is_seen))
        evaluation["seen"] = _seen_score(model, seen_texts, list(compress(label_lists, is_seen)))
    if against is not None:
        old = _text_model(against)
        new_to_both = np.flatnonzero(~is_seen & ~_are_seen(old, wordings)).tolist()
        evaluation["against"] = _against(model, old, texts, label_lists, new_to_both)
    return evaluation


def rarely_found_note(classes: dict[str, list[int]]) -> str:
    """Return the sentences that name these classes, each given with its found and total rows."""
    listed = [f"{name[:60]!r} ({hits} of {rows:,})" for name, (hits, rows) in classes.items()]
    names = ", ".join(listed[:_MOST_NAMED])
    if len(listed) > _MOST_NAMED:
        names += f" and {len(listed) - _MOST_NAMED} more"
    return f"It almost never finds {names}. More examples may help."


def _text_model(model: object) -> TextModel:
    """Return a loaded model itself, or the one inside a fitted `TextClassifier`."""
    fitted = getattr(model, "model_", model)
    if not isinstance(fitted, TextModel):
        raise InputError(f"expected a fitted TextClassifier or a loaded model, not {model!r:.60}")
    return fitted


def _label_lists(labels: Iterable[object] | Sparse, model: TextModel) -> list[list[str]]:
    """Return the names of each text's labels, from any form that `evaluate` takes."""
    names = list(map(str, getattr(labels, "columns", model.classes_)))
    if isinstance(labels, sparse.sparray | sparse.spmatrix):
        labels = labels.toarray()
    rows: list[Any] = np.asarray(labels).tolist() if hasattr(labels, "shape") else list(labels)
    several = model.thresholds_ is not None
    for number, row in enumerate(rows):
        if row is None or (not isinstance(row, str) and str(row) in ("nan", "<NA>")):
            raise InputError(f"label {number} is missing")
        if isinstance(row, list | tuple | set | np.ndarray) != several:
            wanted = "a list of labels" if several else "one label"
            raise InputError(f"the model gives a text {wanted}, but label {number} is {row!r:.60}")
    if not several:
        return [[str(label)] for label in rows]
    is_matrix = all(len(row) == len(names) and set(row) <= {0, 1} for row in rows)
    if is_matrix:
        return [list(compress(names, row)) for row in rows]
    return [list(map(str, row)) for row in rows]


def _are_seen(model: TextModel, wordings: Wordings) -> np.ndarray:
    """Return for each text whether the model is known to have been fitted on it."""
    if model._training_texts is None:
        return np.zeros(len(wordings.raw), bool)
    return np.isin(wordings.hashes(model._tokenizer.shared), model._training_texts)


def _accuracy_key(model: TextModel) -> str:
    """Return the key of the share of texts that get exactly their labels."""
    return "accuracy" if model.thresholds_ is None else "exact_match"


def _seen_score(
    model: TextModel, texts: Sequence[str], labels: LabelLists
) -> dict[str, float | None]:
    """Return the number of these training texts, and the share that the model gets right."""
    pairs = zip(Answers.of(model, texts).labels, labels, strict=True)
    right = sum(set(predicted) == set(true) for predicted, true in pairs)
    return {"rows": len(texts), _accuracy_key(model): right / len(texts) if texts else None}


def _against(
    model: TextModel, old: TextModel, texts: Sequence[str], labels: LabelLists, rows: list[int]
) -> dict[str, Any]:
    """Return how the two models differ on these `rows`, which neither was fitted on."""
    several = model.thresholds_ is not None
    if several != (old.thresholds_ is not None):
        raise InputError("--against: one model gives a text several labels, and the other one")
    about = {
        "method": old.method,
        "rows": len(rows),
        "knows_its_texts": old._training_texts is not None,
    }
    if not rows:
        return about
    texts = [texts[row] for row in rows]
    labels = [labels[row] for row in rows]
    old_labels = Answers.of(old, texts).labels
    new_labels = Answers.of(model, texts).labels

    def changed_row(i: int) -> dict[str, object]:
        lists = {"label": labels[i], "old": old_labels[i], "new": new_labels[i]}
        cells = {key: list(names) if several else names[0] for key, names in lists.items()}
        return {"index": rows[i], **cells, "text": excerpt(texts[i])}

    differences = changes(labels, old_labels, new_labels, model.classes_.tolist())
    for kind in ("mended", "broken"):
        differences[kind] = list(map(changed_row, differences[kind]))
    accuracy = differences.pop("accuracy")
    return about | {_accuracy_key(model): accuracy} | differences
