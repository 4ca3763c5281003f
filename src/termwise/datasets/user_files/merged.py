"""Several labelled files as one, in which a text has the labels of the last file that holds it."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from termwise.datasets.user_files.labelled import Labelled, read_file
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.tally import counted
from termwise.text.documents import Documents


def text_key(text: str) -> str:
    """Return a key that ignores case, spacing, and the apostrophe that guards a cell of CSV."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).lstrip("' ")


def read_merged(
    paths: Sequence[str], options: ReadOptions, classes: Sequence[str] = (), has_pool: bool = False
) -> Labelled:
    """Return the rows of all files, with their labels spelt as any known `classes` are.

    `has_pool` says that the options may be meant for a file of unlabelled texts.
    """
    merged = read_file(paths[0], options, classes, among_others=len(paths) > 1 or has_pool)
    if len(paths) > 1:
        merged = _with_path(paths[0], merged)
    columns = ReadOptions(merged.text_column, merged.label_column)
    for path in paths[1:]:
        later = read_file(path, options, [*classes, *merged.sizes()], columns, among_others=True)
        merged = _overruled(merged, _with_path(path, later), path)
    return merged


def _with_path(path: str, data: Labelled) -> Labelled:
    """Return the rows with notes and places that name their file."""

    def in_full(place: object) -> object:
        return f"{path}, {data.unit} {place}"

    places = list(map(in_full, data.places))
    picked = set(map(in_full, data.picked))
    notes = [f"{path}: {note}" for note in data.notes]
    return replace(data, unit="place", places=places, picked=picked, notes=notes)


def _overruled(earlier: Labelled, later: Labelled, path: str) -> Labelled:
    """Return the earlier rows whose text the later file lacks, then all the later ones."""
    before, after = _labels_by_text(earlier), _labels_by_text(later)
    repeated = before.keys() & after.keys()
    changed = sum(before[text] != after[text] for text in repeated)
    notes = [
        f"{path}: changes the label of {counted(changed, 'text')}, confirms "
        f"{len(repeated) - changed:,} and adds {len(after) - len(repeated):,}"
    ]
    if new_classes := sorted(later.sizes().keys() - earlier.sizes().keys()):
        notes.append(
            f"{path}: no earlier row has the label {new_classes[0][:60]!r} "
            f"({len(new_classes)} such)"
        )
    # A correction does not make a picked text a random one.
    earlier_rows = zip(earlier.places, earlier.documents.texts, strict=True)
    were_picked = {text_key(text) for place, text in earlier_rows if place in earlier.picked}
    later_rows = zip(later.places, later.documents.texts, strict=True)
    still_picked = {place for place, text in later_rows if text_key(text) in were_picked}
    stays = [text_key(text) not in after for text in earlier.documents.texts]
    texts = [*compress(earlier.documents.texts, stays), *later.documents.texts]
    labels = [*compress(earlier.documents.labels, stays), *later.documents.labels]
    return replace(
        earlier,
        documents=Documents(texts, labels, [False] * len(texts)),
        description=f"{earlier.description}\n{later.description}",
        notes=[*earlier.notes, *later.notes, *notes],
        places=[*compress(earlier.places, stays), *later.places],
        picked=earlier.picked | later.picked | still_picked,
        weights=later.weights and [*compress(earlier.weights or (), stays), *later.weights],
    )


def _labels_by_text(data: Labelled) -> dict[str, set[object]]:
    """Return, by each text's key, the labels that the rows with that text have."""
    labels = defaultdict(set)
    for text, label in zip(data.documents.texts, data.documents.labels, strict=True):
        labels[text_key(text)].add(label)
    return labels
