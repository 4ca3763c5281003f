"""What a user should hear about the classes that a file's labels form."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from termwise.datasets.labels import trimmed
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.tally import counted

_LISTED = 10


def fault_of(sizes: Counter[str], several: bool, are_diverse: bool = False) -> str | None:
    """Return why no classifier can be fitted to classes of these sizes, or None if one can.

    `several` says that a row may have several labels. Rows that `are_diverse` were chosen to
    differ, so labels that occur only once are no fault there.
    """
    rows = sizes.total()
    unique = 0 if are_diverse else sum(size == 1 for size in sizes.values())
    are_most_unique = unique > max(rows / 2, _LISTED)
    if not rows:
        return "no row has both a text and a label"
    if len(sizes) == 1:
        return f"every row has the label {min(sizes)[:60]!r}, but a classifier needs two classes"
    if several and are_most_unique:
        return f"{unique:,} of {len(sizes):,} labels occur only once, so these are not classes"
    if not several and unique == rows <= _LISTED:
        return f"each of the {rows} rows has its own label, so a classifier needs more rows"
    if not several and (unique == rows or are_most_unique):
        return f"{unique:,} of {rows:,} rows have a label of their own, so these are not classes"
    if len(sizes) > limits.CLASSES:
        return f"{len(sizes):,} classes are more than the limit of {limits.CLASSES:,}"
    return None


def spelling_notes(class_of: Mapping[str, str]) -> list[str]:
    """Return a note for each class that is also spelt otherwise, by more than padding."""
    other_spellings = defaultdict(set)
    for label, name in class_of.items():
        if trimmed(label) != name:
            other_spellings[name].add(trimmed(label))
    notes = []
    for name, spellings in sorted(other_spellings.items()):
        listed = ", ".join(repr(spelling[:60]) for spelling in sorted(spellings))
        notes.append(f"the label {name[:60]!r} includes {listed}")
    if len(notes) > _LISTED + 1:
        notes[_LISTED:] = [f"{len(notes) - _LISTED:,} further labels include other spellings"]
    return notes


def rare_notes(sizes: Counter[str]) -> list[str]:
    """Return a note that lists the classes too small to be tested, or no note if there are none."""
    rare = sorted(label for label, size in sizes.items() if size < 3)
    if not rare:
        return []
    listed = ", ".join(repr(label[:60]) for label in rare[:_LISTED])
    if len(rare) > _LISTED:
        listed += " ..."
    return [
        f"{counted(len(rare), 'label')} with only one or two examples, learned but not "
        f"tested: {listed}"
    ]
