"""A job takes many fits. What it fits anew, and what it asks of a cluster, must follow them."""

import re

import pandas as pd
import pytest
import yaml

from termwise.experiments.planning import plan_study
from termwise.experiments.sizes import fits_in, megabytes

SCHEME = """
from termwise.algorithms.weighting.schemes import scheme_of
mine = scheme_of({!r})
"""


def stored(project):
    """Each stored fit, with the time at which it was made."""
    return {path: path.stat().st_mtime_ns for path in project.folder.glob("results/cache/*/fits/*")}


def fitted_by_a_run(project):
    before = stored(project)
    project.run("slices")
    new = [path.parts[-3] for path, _ in stored(project).items() - before.items()]
    return {rule: new.count(rule) for rule in new}


def test_a_new_scheme_seed_and_rate_fit_only_what_is_new(project):
    project.write_study(schemes=["tfrf", "tfidf"], splits=3, learning_rates=[0.1, 0.5])
    # Before, there were two splits of one scheme and one rate.
    assert fitted_by_a_run(project) == {"linear": 1, "bow": 4, "lsa": 4, "elsa": 10}


def test_forcing_a_rule_fits_that_rule_anew_and_keeps_all_other_fits(project):
    before = stored(project)
    project.run("slices", "--forcerun", "slice", "lsa")
    after = stored(project)
    assert after.keys() == before.keys()
    assert [path.parts[-3] for path in before if before[path] != after[path]] == ["lsa"] * 2


def test_an_edited_scheme_refits_its_own_alone(project):
    project.write_study(methods=["bow"], schemes=["tfidf", "own.py:mine"])
    for scheme in ("tfrf", "none"):
        (project.folder / "own.py").write_text(SCHEME.format(scheme))
        assert fitted_by_a_run(project) == {"bow": 2}


def test_experiments_share_a_job_and_report_their_own_splits(project):
    study = yaml.safe_load((project.folder / "study.yaml").read_text())
    first = study["linear"][0] | {"methods": ["bow"], "schemes": ["none", "tfrf"]}
    study["linear"] = [first | {"name": "few"}, first | {"name": "many", "splits": 3}]
    (project.folder / "study.yaml").write_text(yaml.safe_dump(study))
    assert project.run("results/tiny/scores.csv", "--printshellcmds").count("rule bow:") == 1
    scores = pd.read_csv(project.folder / "results/tiny/scores.csv")
    scores = scores.query("split == 'test' and metric == 'accuracy'")
    assert scores.groupby(["experiment", "scheme"])["seed"].agg(list).to_dict() == {
        (name, scheme): seeds
        for name, seeds in (("few", [0, 1]), ("many", [0, 1, 2]))
        for scheme in ("none", "tfrf")
    }


@pytest.mark.parametrize(("record", "jobs"), [([], 1), (["stability"], 2)])
def test_stability_is_measured_among_an_experiments_own_splits(record, jobs):
    first = {"tasks": ["CR"], "methods": ["elsa"], "record": record}
    plan = plan_study({"linear": [first | {"name": f"n{n}", "splits": n} for n in (2, 3)]})
    assert len({path for path, _ in plan.slices["CR"]}) == jobs


def test_the_parts_of_the_report_are_targets(project):
    (project.folder / "results/tiny/claims.csv").unlink()
    assert project.pending("tables", "figures", "claims")["report"] == 1


def test_fits_count_schemes_splits_settings_and_dimensions():
    experiment = {"tasks": ["CR"], "methods": ["lsa"], "schemes": ["none", "tfidf"], "splits": 3}
    plan = plan_study({"linear": [experiment | {"dims": [10, 400], "C": [1, 10]}]})
    splits, setting = plan.slices["CR"][0][0].removesuffix(".json.gz").split("/")[-2:]
    assert fits_in(plan, {"splits": splits, "setting": setting}) == 2 * 3 * (1 + 2) * 2


def test_a_folder_is_as_large_as_its_files(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "text").write_bytes(bytes(2**20))
    assert megabytes([str(tmp_path), str(tmp_path / "missing")]) == 1


def test_a_larger_corpus_asks_for_more(project):
    def request():
        planned = project.run("--dry-run", "--forcerun", "elsa").partition("rule elsa:")[2]
        return [int(re.search(rf"{name}=(\d+)", planned)[1]) for name in ("mem_mb", "runtime")]

    assert request() == pytest.approx([1700, 15], abs=5)
    # Two matrices of this size come from a corpus of about 100 MB.
    with next(project.folder.glob("results/cache/weighted/*/*.npz")).open("ab") as weighted:
        weighted.truncate(400 * 2**20)
    assert request() == [1700 + 400 + 150 * 100, 15 + 2 * 30]
