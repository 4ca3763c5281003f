"""The README's examples, word for word, in an empty folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from termwise.core.workflow_files import workflow_root

ROOT = workflow_root()
NOTES = Path(__file__).parent / "models" / "fixtures" / "notes.csv"
# These build the environment that the tests run in. `.ci/run` does them.
SETUP = {"make", "make test", "source .venv/bin/activate", "pip install ."}


def blocks(language):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", readme, re.DOTALL)


def commands():
    lines = [line for block in blocks("sh") for line in block.splitlines()]
    return [line.partition("#")[0].strip() for line in lines]


def test_ci_runs_the_make_commands():
    steps = (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()
    assert {command for command in commands() if command.startswith("make")} <= set(steps)


def test_the_other_examples_run(tmp_path, monkeypatch):
    shutil.copy(NOTES, tmp_path / "reviews.csv")
    shutil.copy(NOTES, tmp_path / "test.csv")
    (tmp_path / "new.csv").write_text("text\nsnow and wind\n")
    (tmp_path / "results").mkdir()
    for part in ("Snakefile", "workflow", "scripts", "envs", "profiles", "results/reference"):
        (tmp_path / part).symlink_to(ROOT / part)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    printed = ""
    for command in commands():
        if command not in SETUP:
            done = subprocess.run(command, shell=True, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed += done.stdout
    assert re.search(r"^weather,[\d.]+,(snow|wind) ", printed, re.MULTILINE)
    page = Path("comparison/report.html").read_text(encoding="utf-8")
    (winner,) = re.findall(r"<pre>(termwise fit reviews.csv .*)</pre>\s*</body>", page)
    subprocess.run(winner, shell=True, check=True, capture_output=True)
    assert len(list(Path("results/redrawn").glob("*/report.html"))) == 4

    names = {}
    exec("\n".join(blocks("python")), names)
    assert f"--method {names['model'].method} " in winner
