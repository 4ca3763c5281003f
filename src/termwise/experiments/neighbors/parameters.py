"""The parameters that each measure tunes besides k, outermost first."""

# This order lets neighbouring settings share the most work.
MATRIX_PARAMETERS = ("limit", "idf", "symmetric", "dominant", "overflow", "threshold", "exponent")

GRIDS = {"bm25": ("k1",), "powered": ("threshold", "exponent"), "sparse": MATRIX_PARAMETERS}
