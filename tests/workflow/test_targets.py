import base64
import csv
import gzip
import re
import shutil

import pytest

from termwise.core.workflow_files import workflow_root

STUDIES = workflow_root() / "workflow" / "studies"
GAIN, CURVE = "tables/elsa_minus_lsa.csv", "figures/learning_curve.svg"


@pytest.fixture
def unrun(project):
    """The project before any run, with its finished twin's slices as the reference `kept`."""
    shutil.copytree(project.folder / "results/tiny/slices", project.folder / "kept/tiny")
    for name in ("results", ".snakemake"):
        shutil.rmtree(project.folder / name)
    return project


def test_a_table_of_the_thesis_plans_and_prices_only_what_it_reads(empty):
    study = STUDIES / "thesis.yaml"
    output = empty.run("results/thesis/tables/4.3.csv", "-n", "--quiet", "rules", study=study)
    jobs = dict(re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE))
    assert set(jobs) == {"download", "tokenize_dataset", "split", "weight", "bow", "table", "total"}
    assert jobs["bow"] == jobs["tokenize_dataset"] == "4"
    assert re.findall(r"expect about (\d+ \w+)", output) == ["1 minute"]
    statistics = empty.pending("results/thesis/tables/4.1.tex", study=study)
    assert set(statistics) == {"download", "tokenize_dataset", "split", "table", "total"}


def test_outputs_come_alone_as_in_the_whole_and_verify_confirms_what_ran(unrun, finished):
    kept = ("--config", "reference=kept")
    output = unrun.run("verify", *kept, fails=True)
    assert "nothing was compared" in output and not (unrun.folder / "results/cache").exists()

    targets = [f"results/tiny/{name}" for name in (GAIN, CURVE)]
    output = unrun.run("verify", *targets, *kept)
    assert "4 equal, 0 within tolerance, 0 beyond it" in output
    assert not (unrun.folder / "results/cache/bow").exists()
    for name in (GAIN, CURVE, "tables/elsa_minus_lsa.tex"):
        assert unrun.read(name) == finished.read(name)
    assert "Nothing to be done" in unrun.run(*targets)

    assert not {"split", "lsa", "elsa", "table"} & set(unrun.pending("all", *targets))
    assert "8 equal" in unrun.run(*kept)
    page = unrun.read("report.html")
    assert page.index("This run repeats the reference run") < page.index("<table")
    assert re.search(r"They took about \d+ seconds? of CPU time", page)


def test_after_the_whole_study_no_output_is_left_to_do(project):
    shutil.rmtree(project.folder / "results/cache")
    assert "Nothing to be done" in project.run(f"results/tiny/{GAIN}", "claims")


def test_verify_fails_beyond_the_tolerance_and_keeps_its_file(project):
    stored = shutil.copytree(project.folder / "results", project.folder / "old")
    scores = stored / "tiny/slices/own/scores.csv.gz"
    rows = list(csv.DictReader(gzip.decompress(scores.read_bytes()).decode().splitlines()))
    with gzip.open(scores, "wt", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"value": 0.01} if row["method"] == "bow" else row for row in rows)
    output = project.run("verify", "--config", "reference=old", fails=True)
    assert "6 equal, 0 within tolerance, 2 beyond it" in output
    outcomes = csv.DictReader(project.read("verification.csv").splitlines())
    assert {row["method"] for row in outcomes if row["outcome"] != "equal"} == {"bow"}
    assert "holds no run of the study tiny" in project.run("verify", fails=True)


def test_snakemakes_report_holds_the_tables_and_figures_with_their_captions(project):
    project.run("--report", "snakemake.html")
    page = (project.folder / "snakemake.html").read_text(encoding="utf-8")
    assert "Validation data chose C" in page and "Epoch 0 is LSA. k = 4" in page
    for name in (GAIN, CURVE):
        assert base64.b64encode(project.read(name).encode()).decode() in page
