"""The two studies' own numbers, for comparison only. workflow/published/ credits them."""

from functools import cache

import pandas as pd

from termwise.core.workflow_files import workflow_root


@cache
def published(name: str) -> pd.DataFrame:
    path = workflow_root() / "workflow" / "published" / f"{name}.csv"
    # Table 4.1 is not Table 4.10.
    as_text = {"table": str, "word": str}
    return pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=[""])
