"""termwise's own branches for Windows, taken on this system. No test has run on Windows itself."""

import ast
import sys
from types import SimpleNamespace

import duckdb
import pytest

from termwise.cli import run
from termwise.core import run_lock
from termwise.core.workflow_files import workflow_root
from termwise.datasets.user_files import parquet
from termwise.datasets.user_files.dataset import read_dataset
from termwise.datasets.user_files.options import ReadOptions
from termwise.experiments import usage

POSIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    for module in (usage, parquet, run, run_lock):
        faked = SimpleNamespace(platform="win32", executable=sys.executable)
        monkeypatch.setattr(module, "sys", faked)


def test_no_module_starts_by_importing_what_windows_lacks():
    for path in (*workflow_root().glob("src/**/*.py"), *workflow_root().glob("scripts/*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = {getattr(node, "module", None), *(own.name for own in node.names)}
                assert not names & POSIX_ONLY, path


def test_peak_memory_comes_from_psutil(monkeypatch):
    monkeypatch.setattr("psutil.Process.memory_info", lambda _: SimpleNamespace(peak_wset=2**21))
    assert usage.peak_memory_mb() == 2


def test_without_flock_snakemakes_own_locks_stay(tmp_path):
    (locks := tmp_path / ".snakemake" / "locks").mkdir(parents=True)
    with run_lock.claimed(tmp_path):
        assert locks.exists()


def test_run_waits_for_snakemake_and_passes_on_its_status():
    assert run.execute(SimpleNamespace(arguments=["--no-such-flag"])) == 2


def test_a_parquet_files_name_is_no_pattern(tmp_path):
    for name, text in (("a[1].parquet", "the right one"), ("a1.parquet", "another one")):
        rows = f"SELECT '{text}' AS text, 'c' || (range % 2) AS label FROM range(6)"
        duckdb.sql(rows).write_parquet(str(tmp_path / name))
    read = read_dataset([tmp_path / "a[1].parquet"], ReadOptions())
    assert set(read.documents.texts) == {"the right one"}
