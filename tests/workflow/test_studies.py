import csv
import re

import pytest
import yaml

from termwise.core.workflow_files import workflow_root
from termwise.experiments.config import load_config, portable_settings
from termwise.experiments.provenance import load_provenance
from termwise.experiments.slices import find_slices

STUDIES = workflow_root() / "workflow" / "studies"
REFERENCE = workflow_root() / "results" / "reference"
KEPT = sorted(path.name for path in REFERENCE.iterdir() if path.is_dir())
CLAIMS = {"thesis": ("E", 19), "soft-cosine": ("S", 10), "beyond": ("B", 3)}


def test_the_default_study_walks_every_stage(empty):
    stages = {"download", "split", "bow", "lsa", "elsa", "train_embedding", "knn"}
    assert stages | {"wmd_block", "report"} <= set(empty.pending(study=None))


def test_fetch_makes_every_download_that_a_study_needs(empty):
    study = STUDIES / "soft-cosine-small.yaml"
    fetched = empty.pending("fetch", study=study)
    assert set(fetched) == {"download", "fetch", "total"}
    assert fetched["download"] == empty.pending(study=study)["download"]


@pytest.mark.parametrize("study", KEPT)
def test_the_reference_slices_have_their_study_files_settings(study):
    config = load_config(yaml.safe_load((STUDIES / f"{study}.yaml").read_bytes()))
    for folder in find_slices(REFERENCE / study):
        stored = {"metric": "accuracy"} | load_provenance(folder)["config"]
        assert stored == portable_settings(config)


def test_the_reference_results_redraw_without_data(redrawn):
    for study in KEPT:
        letter, count = CLAIMS[study]
        folder = redrawn / study
        with (folder / "claims.csv").open(encoding="utf-8") as file:
            claims = list(csv.DictReader(file))
        assert [claim["id"] for claim in claims] == [f"{letter}{n + 1}" for n in range(count)]
        assert all(claim["fair"] for claim in claims)
        report = (folder / "report.html").read_text(encoding="utf-8")
        assert "no results" not in report
        assert set(re.findall(r'href="#([^"]+)"', report)) <= set(
            re.findall(r'id="([^"]+)"', report)
        )
        assert not re.search(r'(src|href)="(?!#|data:)', report)
    numbers = [f"4.{n + 1}" for n in range(25)] + [f"B.{n + 1}" for n in range(18)]
    assert all((folder.parent / "thesis" / "tables" / f"{n}.tex").exists() for n in numbers)
