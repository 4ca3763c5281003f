"""The methods of a model. No imports: `termwise --help` reads this file."""

WORDSUM = "wordsum"
LINEAR_METHODS = ("bow", "lsa", "elsa")
NEIGHBOR_METHODS = ("scm", "wmd")
METHODS = (WORDSUM, *LINEAR_METHODS, *NEIGHBOR_METHODS)
