"""The methods of a model. No imports: `termwise --help` reads this file."""

# Simplest first, which is how ties are settled.
LINEAR_METHODS = ("bow", "lsa", "elsa")
NEIGHBOR_METHODS = ("scm", "wmd")
METHODS = (*LINEAR_METHODS, *NEIGHBOR_METHODS)
