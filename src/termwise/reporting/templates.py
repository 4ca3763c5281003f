"""The pages' templates, in which users' text stays text."""

from pathlib import Path
from typing import Any

import jinja2

from termwise.reporting.table_formats import text_columns


def rendered(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["text_columns"] = text_columns
    return environment.get_template(template).render(values)
