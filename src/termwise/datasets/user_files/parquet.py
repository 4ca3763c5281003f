"""A Parquet file, read in batches."""

import glob
import sys
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.grid import Grid
from termwise.datasets.user_files.records import DECODER, Records, fields_of, records_grid
from termwise.datasets.user_files.source import Source

_BATCH_ROWS = 1000
# DuckDB needs no extension that would have to be fetched, and no file of its own.
_SETTINGS: dict[str, Any] = {
    "threads": 1,
    "autoinstall_known_extensions": False,
    "temp_directory": "",
}


def parquet_grid(source: Source) -> Grid:
    """Return the file's rows. They pass through JSON, so nested values are read alike."""
    import duckdb  # slow to import

    # Not by its name, which would be read as a pattern or an address.
    path = f"/dev/fd/{source.file.fileno()}"
    if sys.platform == "win32":
        path = glob.escape(str(Path(source.file.name).absolute()))

    def records() -> Records:
        number = unpacked = 0
        try:
            with duckdb.connect(config=dict(_SETTINGS)) as database:
                database.execute("SELECT to_json(_row_) FROM read_parquet(?) _row_", [path])
                while batch := database.fetchmany(_BATCH_ROWS):
                    unpacked += sum(len(row) for (row,) in batch)
                    # Repeated values pack to nothing, so only the total is limited.
                    limits.check_unpacked(source.name, unpacked, packed=unpacked)
                    for (row,) in batch:
                        number += 1
                        yield number, fields_of(DECODER.decode(row))
        except (duckdb.Error, UnicodeError) as error:
            cause = str(error).partition("\n")[0].replace(path, source.name)
            raise InputError(f"{source.name}: a damaged Parquet file ({cause})") from error

    return records_grid(source.name, "Parquet", records, "row")
