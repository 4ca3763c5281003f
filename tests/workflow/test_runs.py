import csv
import html
import io
import json
import os
import re
import shlex
import shutil
import signal
from contextlib import contextmanager

import pytest

from termwise.experiments.results import load_results

REPORTING = {"slice", "scores", "report", "all", "total"}


def experiments(pending):
    return {rule: count for rule, count in pending.items() if rule not in REPORTING}


@contextmanager
def edited(path):
    content = path.read_bytes()
    path.write_bytes(content + b"\nEDITED = True\n")
    try:
        yield
    finally:
        path.write_bytes(content)


def test_a_run_ends_with_its_table_and_leaves_every_output(finished):
    assert "Test accuracy" in finished.output
    assert re.search(r"(\d+) of \1 jobs done", finished.output) and "jobid" not in finished.output
    assert "jobid" in min(finished.folder.glob(".snakemake/log/*")).read_text(encoding="utf-8")
    assert f"Report: {finished.folder}/results/tiny/report.html" in finished.output
    scores = list(csv.DictReader(io.StringIO(finished.read("scores.csv"))))
    assert {row["method"] for row in scores} == {"constant", "bow", "lsa", "elsa"}
    assert {
        row["value"]
        for row in scores
        if row["method"] == "constant" and row["metric"] == "accuracy"
    } == {"0.5"}
    assert "eLSA minus LSA" in finished.read("tables/elsa_minus_lsa.tex")
    assert "word" in finished.read("tables/reweighted_words.md")
    assert finished.read("report.html").count("data:image/svg+xml") >= 2
    assert "The critical path takes" in finished.read("report.html")
    provenance = finished.read("provenance.json")
    assert json.loads(provenance)["cpu_seconds"] > 0
    assert str(finished.folder) not in provenance


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run()


def test_a_new_scheme_runs_only_its_jobs(project):
    project.write_study(schemes=["tfidf", "tfrf"])
    assert experiments(project.pending()) == {"weight": 1, "bow": 1, "lsa": 1, "elsa": 1}


def test_a_changed_parameter_runs_only_the_method_that_has_it(project):
    project.write_study(learning_rates=[0.5])
    assert experiments(project.pending()) == {"elsa": 1}


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("algorithms/elsa/training.py", {"elsa"}),
        ("algorithms/elsa/subspace.py", {"lsa", "elsa"}),
        ("reporting/linear/figures.py", set()),
    ],
)
def test_changed_code_reruns_the_jobs_that_use_it(project, module, rules):
    with edited(project.root / "src" / "termwise" / module):
        pending = project.pending()
    assert set(experiments(pending)) == rules
    assert "report" in pending


def test_a_misspelling_stops_the_run_before_any_job(project):
    project.write_study(schemes=["tfdif"])
    output = project.run(fails=True)
    assert "study.yaml: linear[0].schemes[0]: unknown scheme 'tfdif'" in output
    assert "Traceback" not in output and "jobid" not in output


def test_killed_runs_end_with_the_scores_of_an_unbroken_one(project, finished):
    shutil.rmtree(project.folder / "results")
    target = "results/tiny/scores.csv"
    for moment in ("rule split", "rule elsa", "rule slice"):
        process = project.start(target, "--printshellcmds")
        assert any(moment in line for line in process.stdout)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        project.run("--unlock")
    project.run(target)
    assert project.read("scores.csv") == finished.read("scores.csv")


def test_a_damaged_cache_file_is_named_and_deleting_it_mends_the_run(project, finished):
    weighted = next(project.folder.glob("results/cache/weighted/*/*.npz"))
    result = next(project.folder.glob("results/cache/bow/*/bow-*.json.gz"))
    weighted.write_bytes(weighted.read_bytes()[:500])
    scores = load_results(result)["scores"]
    target = str(result.relative_to(project.folder))
    output = project.run(target, fails=True)
    assert f"{weighted.relative_to(project.folder)}: damaged" in output
    assert "Delete it" in output and "Traceback" not in output
    weighted.unlink()
    project.run(target)
    assert load_results(result)["scores"] == scores


def test_a_diverging_setting_is_reported_and_stops_nothing(project):
    project.write_study(learning_rates=[0.1, 1e30])
    project.run()
    scores = csv.DictReader(io.StringIO(project.read("scores.csv")))
    failed = {(row["learning_rate"], row["value"]) for row in scores if row["status"] == "failed"}
    assert failed == {("1e+30", "")}
    assert "1e+30 | failed" in project.read("tables/elsa_minus_lsa.md")
    assert "2 fits failed" in project.read("report.html")


def test_slices_redraw_without_the_data(finished, empty):
    shutil.copytree(finished.folder / "results/tiny/slices", empty.folder / "kept" / "tiny")
    empty.run("redraw", "--config", "reference=kept", study=None)
    redrawn = empty.folder / "results/redrawn/tiny/report.html"
    pages = redrawn.read_text(encoding="utf-8"), finished.read("report.html")
    assert len({re.sub("To regenerate: .*", "", page) for page in pages}) == 1
    assert not (empty.folder / "results/cache").exists()


def test_the_command_beside_a_table_regenerates_it(project):
    before = project.read("tables/accuracy.csv")
    (command,) = re.findall(r"<code>(.*tables/accuracy.csv.*)</code>", project.read("report.html"))
    (project.folder / "results/tiny/tables/accuracy.csv").unlink()
    words = shlex.split(html.unescape(command))
    assert words[:2] == ["termwise", "run"]
    project.run(*words[2:], study=None)
    assert project.read("tables/accuracy.csv") == before
