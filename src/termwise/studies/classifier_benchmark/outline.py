"""The report's sections on a contest. A table appears if the config names its methods."""

from collections.abc import Mapping
from typing import Any

from termwise.reporting.contest import costs, roles
from termwise.reporting.contest.standings import listed
from termwise.reporting.labels import declared, in_order
from termwise.reporting.section import Section
from termwise.studies.classifier_benchmark import tables

_CONTEST = "In a contest, each method tunes itself on validation data, and is tested once per fold."


def contest_sections(config: Mapping[str, Any]) -> list[Section]:
    methods = listed(config, "methods")
    peers = [declared(m).info for m in in_order({*methods}) if not roles.family(m)]
    has_relatives = any(roles.family(m) == "latent" and not roles.is_main(m) for m in methods)
    wanted = {
        "contest_accuracy": (tables.accuracy, True),
        "against_peers": (tables.against_peers, roles.against_peers(methods)),
        "latent_accuracy": (tables.latent_accuracy, has_relatives),
        "latent_gains": (tables.latent_gains, roles.with_bases(methods, "latent")),
    }
    results = Section(
        "The contest",
        {name: build for name, (build, is_wanted) in wanted.items() if is_wanted},
        headline="contest_accuracy",
        introduction=" ".join(
            [_CONTEST, *(f"“{own.label}”: {own.about}" for own in peers if own.about)]
        ),
    )
    cost = Section(
        "Time and settings",
        {
            "contest_seconds": costs.seconds,
            "prediction_speed": costs.prediction_speed,
            "chosen_settings": costs.chosen_settings,
        },
    )
    plot = Section(
        "Accuracy and time", figures={"accuracy_against_time": costs.accuracy_against_time}
    )
    return [plot, results, cost]
