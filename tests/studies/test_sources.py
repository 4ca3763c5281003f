import pytest
import yaml

from termwise.core.workflow_files import workflow_root
from termwise.datasets.download import has_source
from termwise.experiments.planning import plan_study

# Nobody offers this file for download. Without a mirror, the study says so and goes on.
LEFT_OUT = {"search": {"SEMEVAL-2017"}}


@pytest.mark.parametrize(
    "study", sorted(workflow_root().glob("workflow/studies/*.yaml")), ids=lambda path: path.stem
)
def test_a_shipped_study_needs_no_file_without_a_source(study, tmp_path, monkeypatch):
    monkeypatch.delenv("TERMWISE_MIRROR", raising=False)
    monkeypatch.chdir(tmp_path)
    plan = plan_study(yaml.safe_load(study.read_bytes()), [study])
    files = [file for name in plan.used_datasets for file in plan.datasets[name]["files"]]
    assert files and not [file["name"] for file in files if not has_source(file)]
    assert set(plan.unavailable) <= LEFT_OUT.get(study.stem, set())
