"""The files of claims and of published scores that a study names."""

from functools import cache
from pathlib import Path

import yaml

from termwise.core.errors import InputError
from termwise.core.files import reading
from termwise.core.workflow_files import shipped_folder
from termwise.datasets.user_files.options import ReadOptions
from termwise.datasets.user_files.source import open_source
from termwise.datasets.user_files.table import open_table
from termwise.experiments.config.claims import PublishedScore, StatedClaim
from termwise.experiments.config.faults import parsed

_REQUIRED_COLUMNS = ("task", "method", "metric", "value")


def read_claims(path: str | Path) -> list[StatedClaim]:
    """Return the claims that a YAML file lists."""
    with reading(path, "claims"), Path(path).open("rb") as file:
        try:
            content = yaml.load(file, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            raise InputError(f"{path}: not valid YAML: {error}") from error
    if not isinstance(content, list):
        raise InputError(f"{path}: expected a list of claims, each starting with `- id:`")
    return parsed(list[StatedClaim], content, str(path))


@cache
def stated_in_folder(study: str) -> list[StatedClaim]:
    """Return the claims in the folder of a shipped study, if it has any."""
    path = shipped_folder(study) / "claims.yaml"
    return read_claims(path) if path.exists() else []


def read_published(path: str | Path) -> list[PublishedScore]:
    """Return the rows of a table in any format that `fit` reads. Further columns are ignored."""
    with open_source(str(path)) as source:
        table = open_table(source, ReadOptions(), _REQUIRED_COLUMNS, labelled=True)
        rows = [row for row in table.rows() if not row.is_empty]
    names = [name.lower() for name in table.names]
    if missing := [name for name in _REQUIRED_COLUMNS if name not in names]:
        raise InputError(
            f"{path}: no column {missing[0]!r}. The first row must name the columns "
            f"{', '.join(_REQUIRED_COLUMNS)} and, if you like, source."
        )
    if not rows:
        raise InputError(f"{path}: holds no score")
    columns = {name: names.index(name) for name in PublishedScore.model_fields if name in names}
    scores = []
    for row in rows:
        cells = {name: row.cell(column).strip() for name, column in columns.items()}
        # Where semicolons separate the columns, a spreadsheet writes 0,798.
        cells["value"] = cells["value"].replace(",", ".")
        scores.append(parsed(PublishedScore, cells, table.grid.place(row.line)))
    return scores
