"""The one place that knows which version of a slice needs which steps."""

from typing import Any

from termwise.experiments.migration.names import update_names
from termwise.experiments.migration.predictions import update_predictions
from termwise.experiments.migration.settings import update_settings
from termwise.experiments.results import Row


def migrate(provenance: dict[str, Any], tables: dict[str, list[Row]]) -> None:
    """Bring a slice's provenance, and those of its tables that were read, up to date in place."""
    if provenance["version"] == 1:
        update_predictions(tables)
        update_names(provenance["config"], tables)
        # The settings come last, as the other steps ask which key an experiment stood under.
        update_settings(provenance["config"])
        provenance["version"] = 2
