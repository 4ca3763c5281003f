"""Several labelled files as one, in which a text has the labels of the last file that holds it."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from termwise.datasets.user_files.labelled import Labelled, check_classes, read_file, read_labelled
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.tally import counted
from termwise.text.documents import Documents


def text_key(text: str) -> str:
    """Return a key that ignores case, spacing, and the apostrophe that guards a cell of CSV."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).lstrip("' ")


def read_merged(paths: Sequence[str], options: ReadOptions) -> Labelled:
    """Return the rows of all files. Only together need they form classes."""
    if len(paths) == 1:
        return read_labelled(paths[0], options)
    merged = _with_path(paths[0], read_file(paths[0], options, among_others=True))
    columns = ReadOptions(merged.text_column, merged.label_column)
    for path in paths[1:]:
        later = read_file(path, options, list(merged.sizes()), columns, among_others=True)
        merged = _overruled(merged, _with_path(path, later), path)
    check_classes(merged, options)
    return merged


def _with_path(path: str, data: Labelled) -> Labelled:
    """Return the rows with notes and places that name their file."""
    places: list[object] = [f"{path}, {data.unit} {place}" for place in data.places]
    notes = [f"{path}: {note}" for note in data.notes]
    return replace(data, unit="place", places=places, notes=notes)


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
    stays = [text_key(text) not in after for text in earlier.documents.texts]
    texts = [*compress(earlier.documents.texts, stays), *later.documents.texts]
    labels = [*compress(earlier.documents.labels, stays), *later.documents.labels]
    return replace(
        earlier,
        documents=Documents(texts, labels, [False] * len(texts)),
        description=f"{earlier.description}\n{later.description}",
        notes=[*earlier.notes, *later.notes, *notes],
        places=[*compress(earlier.places, stays), *later.places],
        weights=later.weights and [*compress(earlier.weights or (), stays), *later.weights],
    )


def _labels_by_text(data: Labelled) -> dict[str, set[object]]:
    labels = defaultdict(set)
    for text, label in zip(data.documents.texts, data.documents.labels, strict=True):
        labels[text_key(text)].add(label)
    return labels
