import fcntl
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from termwise.cli.main import main

NOTES = str(Path(__file__).parents[1] / "models" / "fixtures" / "notes.csv")
WAITS = """
import pathlib, time
from termwise.methods.constant import Constant

class Waits(Constant):
    def prepare(self, train, context):
        pathlib.Path("fitting").touch()
        while not pathlib.Path("go on").exists():
            time.sleep(0.1)
        return super().prepare(train, context)
"""


def test_a_live_run_holds_its_folder_and_a_killed_one_does_not(tmp_path, capsys):
    (tmp_path / "waits.py").write_text(WAITS)
    out = tmp_path / "out"
    command = ["compare", NOTES, "--methods", f"{tmp_path}/waits.py:Waits", "--out", str(out)]
    first = subprocess.Popen([sys.executable, "-m", "termwise", *command], start_new_session=True)
    try:
        while not (out / "fitting").exists():
            assert first.poll() is None
            time.sleep(0.1)
        study = (out / "study.yaml").read_text()
        assert main([*command, "--seed", "7"]) == 2
        # The workflow outlives the command that started it.
        first.kill()
        first.wait()
        assert main([*command, "--seed", "7"]) == 2
        assert capsys.readouterr().err.count(f"{out}: another run is at work there") == 2
        assert (out / "study.yaml").read_text() == study
    finally:
        os.killpg(first.pid, signal.SIGKILL)
    with (out / ".snakemake" / "running").open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Dying takes a moment.
    assert any((out / ".snakemake" / "locks").iterdir())
    (out / "go on").touch()
    assert main(command) == 0
    assert (out / "report.html").exists()
