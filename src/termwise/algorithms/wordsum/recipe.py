"""The choices behind a wordsum model that no data makes."""

from dataclasses import dataclass, field

from termwise.algorithms.wordsum.features import Reading

# Past this many pairs or pieces, the rarest go, which keeps a model of long texts small.
MOST_FEATURES = 200_000


@dataclass(frozen=True)
class Recipe:
    """The fixed settings of wordsum's features and training."""

    reading: Reading = field(default=Reading(shortest_piece=2, longest_piece=5, edges=True))
    # This share of the training texts is shorter than the model's `least_length`.
    short_share: float = 0.25
    most_pairs: int = MOST_FEATURES
    # Past this many in all texts, pieces have four characters. If they are still too many, the
    # commonest words go without: they are known well enough.
    most_running_pieces: float = 12e6
    # A handful of weights is learned well from this many rows, so large data needs fewer folds.
    mixing_rows: int = 2000
    # An SVM's passes over its rows. More bring it nearer to its minimum, and gain no accuracy.
    passes: int = 4
