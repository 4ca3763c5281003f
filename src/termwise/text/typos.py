"""The words that one slip of the fingers turns into a given word."""

# Shorter words have too many such neighbours.
SHORTEST_WITH_TYPO, LONGEST_WITH_TYPO = 5, 30


def one_edit_away(word: str, alphabet: str) -> list[str]:
    """Return the word with one letter dropped, added or changed, or with two swapped."""
    edits = []
    for at in range(len(word) + 1):
        start, rest, after = word[:at], word[at:], word[at + 1 :]
        dropped = start + after
        swapped = start + after[:1] + rest[:1] + after[1:]
        edits += [dropped, swapped]
        # A letter is added before the `rest`, or replaces its first.
        edits += [f"{start}{letter}{end}" for end in (rest, after) for letter in alphabet]
    return edits
