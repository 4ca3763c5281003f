"""Names that a shell or Snakemake would take for syntax."""

import shutil
import site
import subprocess
import venv
from pathlib import Path

import pytest
import yaml

from termwise.core.workflow_files import readable_by_snakemake, workflow_root

AWKWARD = 'My <b> <results> {x} it\'s "$HOME"; (é) &*'
NOTES = Path(__file__).parents[1] / "models" / "fixtures" / "notes.csv"


def test_jobs_run_with_awkward_names_for_checkout_data_and_vectors(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    folder = tmp_path / AWKWARD
    venv.create(folder / ".venv", symlinks=True)
    for name in ("src", "scripts", "workflow", "envs", "profiles"):
        shutil.copytree(workflow_root() / name, folder / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(workflow_root() / name, folder)
    sources = [str(folder / "src"), *site.getsitepackages()]
    (next(folder.glob(".venv/lib/*/site-packages")) / "ours.pth").write_text("\n".join(sources))
    data, vectors = folder / f"{AWKWARD}.csv", folder / f"{AWKWARD}.txt"
    data.write_bytes(NOTES.read_bytes())
    vectors.write_text("snow 1 2\n")
    experiment = {"tasks": ["own"], "methods": ["wordsum_vectors"], "vectors": "words"}
    study = {
        "study": "own",
        "datasets": [{"name": "own", "path": str(data)}],
        "vectors": {"words": str(vectors)},
        "linear": [experiment],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    command = [folder / ".venv/bin/python", "-m", "termwise", "run", "--configfile", "study.yaml"]
    command += ["--until", "tokenize_table", "import_vectors"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    made = {path.parent.name for path in folder.glob("results/cache/**/*.npz")}
    assert made == {"own", "vectors"}


def test_names_that_differ_only_in_syntax_get_their_own_links(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("<a>.csv", "{a}.csv", "<a>.csv"):
        Path(name).write_text(name)
        link = Path(readable_by_snakemake(Path(name)))
        assert (link.name, link.read_text()) == ("_a_.csv", name)
    assert readable_by_snakemake(Path("my data.csv")) == "my data.csv"


@pytest.mark.parametrize(
    ("version", "cause"),
    [("3.9.18", "too old"), ("3.10.4", "too old"), ("3.14.0", "too new"), ("3.13.1", "-m venv")],
)
def test_make_names_an_unfit_python(tmp_path, version, cause):
    (python := tmp_path / "python").write_text(f'#!/bin/sh\necho Python {version} "$@"; exit 1')
    python.chmod(0o755)
    (tmp_path / "pyproject.toml").touch()
    command = ["make", "-sf", workflow_root() / "Makefile", "install", "PYTHON=./python", "PINS="]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and cause in done.stdout + done.stderr
