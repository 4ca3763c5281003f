"""What a user should hear about the classes that a file's labels form."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from termwise.datasets.labels import trimmed
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.tally import counted

_LISTED = 10


def fault_of(sizes: Counter[str], several: bool, are_diverse: bool = False) -> str | None:
    """Return why no classifier can be fitted. Rows that `are_diverse` were chosen to differ."""
    rows, alone = sizes.total(), 0 if are_diverse else sum(size == 1 for size in sizes.values())
    if not rows:
        cause = "no row has both a text and a label"
    elif len(sizes) == 1:
        cause = f"every row has the label {min(sizes)[:60]!r}, but a classifier needs two classes"
    elif several and alone > max(rows / 2, _LISTED):
        cause = f"{alone:,} of {len(sizes):,} labels occur only once, so these are not classes"
    elif alone == rows <= _LISTED and not several:
        cause = f"each of the {rows} rows has its own label, so a classifier needs more rows"
    elif not several and (alone == rows or alone > max(rows / 2, _LISTED)):
        cause = f"{alone:,} of {rows:,} rows have a label of their own, so these are not classes"
    elif len(sizes) > limits.CLASSES:
        cause = f"{len(sizes):,} classes are more than the limit of {limits.CLASSES:,}"
    else:
        return None
    return cause


def spelling_notes(class_of: Mapping[str, str]) -> list[str]:
    """Return a note for each class that is also spelt otherwise, by more than padding."""
    others = defaultdict(set)
    for label, name in class_of.items():
        if trimmed(label) != name:
            others[name].add(trimmed(label))
    notes = [
        f"the label {name[:60]!r} includes {', '.join(repr(one[:60]) for one in sorted(spellings))}"
        for name, spellings in sorted(others.items())
    ]
    if len(notes) > _LISTED + 1:
        notes[_LISTED:] = [f"{len(notes) - _LISTED:,} further labels include other spellings"]
    return notes


def rare_notes(sizes: Counter[str]) -> list[str]:
    notes = []
    if rare := sorted(label for label, size in sizes.items() if size < 3):
        listed = ", ".join(repr(label[:60]) for label in rare[:_LISTED])
        notes.append(
            f"{counted(len(rare), 'label')} with only one or two examples, learned but not "
            f"tested: {listed}{' ...' * (len(rare) > _LISTED)}"
        )
    return notes
