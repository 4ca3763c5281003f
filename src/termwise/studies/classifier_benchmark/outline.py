"""The report's sections on a contest. A table appears if the config names its methods."""

from collections.abc import Mapping
from typing import Any

from termwise.methods.pending.names import FAMILY_OF, base_of, is_main, label
from termwise.reporting.contest import costs
from termwise.reporting.contest.standings import Standings, listed
from termwise.reporting.section import Section
from termwise.reporting.summary import NoResults, Summary
from termwise.studies.classifier_benchmark import tables
from termwise.studies.classifier_benchmark.goals import GOALS

_PEERS = {
    "nbsvm": "is an SVM on words and bigrams, scaled by and interpolated with naive Bayes",
    "tfidf_svm": "takes words, or words and bigrams, with logarithmic counts",
    "fasttext": "is the library's classifier, trained from scratch",
    "mean_vectors": "is logistic regression on a document's mean word vector",
    "nb_plus_vectors": "adds the margins of two logistic regressions, one on NBSVM's features and "
    "one on the mean word vector",
    "minilm": "is logistic regression on a frozen transformer, as a ceiling rather than a peer",
}


def contest_sections(config: Mapping[str, Any]) -> list[Section]:
    methods, is_study = listed(config, "methods"), config["reproduces"] == "beyond"
    families = {FAMILY_OF.get(method) for method in methods if is_main(method)}
    varied = {FAMILY_OF.get(method) for method in methods if base_of(method) in methods}
    has_relatives = any(FAMILY_OF.get(m) == "latent" and not is_main(m) for m in methods)
    wanted = {
        "contest_accuracy": (tables.accuracy, True),
        "against_peers": (
            tables.against_peers,
            is_study or ("ours" in families and families & {"peers", "encoder"}),
        ),
        "published_nbsvm": (tables.published_nbsvm, is_study),
        "ablations": (tables.ablations, "ours" in varied),
        "latent_accuracy": (tables.latent_accuracy, has_relatives),
        "latent_gains": (tables.latent_gains, "latent" in varied),
    }
    results = Section(
        "The contest",
        {name: build for name, (build, is_wanted) in wanted.items() if is_wanted},
        claims=GOALS if is_study else (),
        headline="contest_accuracy",
        introduction=" ".join(f"“{label(m)}” {how}." for m, how in _PEERS.items() if m in methods),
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


def contest_warnings(summary: Summary) -> list[str]:
    entries = [entry for entry in summary.config.get("contest", []) if entry["optional"]]
    if not entries:
        return []
    try:
        present = Standings(summary).methods
    except NoResults:
        present = []
    absent = [m for m in listed({"contest": entries}, "methods") if m not in present]
    return [f"{label(method)} is optional, and this run left it out." for method in absent]
