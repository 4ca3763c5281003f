"""The pages' templates, in which users' text stays text."""

from pathlib import Path

import jinja2

from termwise.reporting.table_formats import text_columns


def rendered(template: str, **values: object) -> str:
    """Return the HTML of the template in this folder, filled with the escaped `values`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["text_columns"] = text_columns
    return environment.get_template(template).render(values)
