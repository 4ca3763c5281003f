"""The numbers that a shipped study's source gives. workflow/studies/README.md credits them."""

from functools import cache

import pandas as pd

from termwise.core.workflow_files import shipped_folder


@cache
def published(study: str, name: str) -> pd.DataFrame:
    """Return the table of this name from the study's folder `published`. Do not modify it."""
    path = shipped_folder(study) / "published" / f"{name}.csv"
    # Table 4.1 is not Table 4.10.
    as_text = {"table": str, "word": str}
    return pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=[""])
