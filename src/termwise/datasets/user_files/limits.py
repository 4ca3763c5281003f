"""Sizes far above real use. Past them a file is refused before it fills the memory or disk."""

from termwise.core.errors import InputError

FIELD_CHARACTERS = 10_000_000  # also of a line, and of a file in a class folder
COLUMNS = 20_000
CLASSES = 2_000
WHOLE_BYTES = 2**30  # of the formats that cannot be read in parts
UNPACKED_BYTES = 8 * 2**30
# Text packs about 3 to 1. Any ratio is allowed up to the first size.
SMALL_UNPACKED_BYTES = 256 * 2**20
PACKING_RATIO = 200


def check_unpacked(name: str, unpacked: int, packed: int) -> None:
    """Refuse a file of `packed` bytes that unpacks to far more than text would, or to too many."""
    limit = min(UNPACKED_BYTES, max(SMALL_UNPACKED_BYTES, PACKING_RATIO * packed))
    if unpacked > limit:
        raise InputError(
            f"{name}: unpacks to more than {limit // 2**20:,} MB, the limit for a file of its size"
        )


def check_whole(name: str, size: int) -> None:
    """Refuse a file of this many bytes if it is too large to be held in memory whole."""
    if size > WHOLE_BYTES:
        raise InputError(
            f"{name}: holds more than {WHOLE_BYTES // 2**20:,} MB, the limit for its format; "
            "save it as JSON Lines"
        )


def check_length(place: str, characters: int) -> None:
    """Refuse a field, a line or a document that has too many characters."""
    if characters > FIELD_CHARACTERS:
        raise InputError(f"{place}: longer than the limit of {FIELD_CHARACTERS:,} characters")


def check_columns(place: str, columns: int) -> None:
    """Refuse a row that has too many columns."""
    if columns > COLUMNS:
        raise InputError(f"{place}: more than the limit of {COLUMNS:,} columns")
