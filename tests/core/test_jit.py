import os
import subprocess
import sys

import pytest

KERNELS = """
import errno, fcntl, os, sys, types
import numpy as np
from termwise.cli.main import main
from termwise.core.jit import kernel
from termwise.core.job_notice import show_first_notice

def missing(*arguments):
    raise OSError(errno.ENOSYS, "Function not implemented")

if "NO_FLOCK" in os.environ:
    fcntl.flock = missing

@kernel()
def add(x, y):
    return x + y

@kernel()
def double(x):
    return add(x, x)

def execute(given):
    assert double(np.dtype(sys.argv[1]).type(21)) == 42
    print(sum(double.stats.cache_misses.values()))

if "AS_JOB" in os.environ:
    os.chdir(os.environ["AS_JOB"])
    show_first_notice()

sys.modules["termwise.cli.run"] = types.SimpleNamespace(execute=execute)
main(["run"]) if "AS_COMMAND" in os.environ else execute(None)
"""


@pytest.fixture
def start(tmp_path):
    """Starts a process that calls a kernel and prints how often it compiled."""
    (tmp_path / "install").mkdir()
    (tmp_path / "install" / "kernels.py").write_text(KERNELS)

    def start(dtype="float64", **variables):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        command = [sys.executable, tmp_path / "install" / "kernels.py", dtype]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe, text=True)

    return start


def compilations(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return int(output)


def test_jobs_that_start_at_once_compile_each_signature_once(start, tmp_path):
    processes = [start(dtype) for dtype in ("float64", "int32") * 2]
    assert sum(map(compilations, processes)) == 2
    assert [path.name for path in (tmp_path / "install").iterdir()] == ["kernels.py"]


def test_another_processor_gets_its_own_cache(start, tmp_path):
    assert compilations(start()) == 1
    assert compilations(start(NUMBA_CPU_NAME="generic")) == 1
    assert len(list((tmp_path / "cache").iterdir())) == 2


def test_kernels_run_where_no_cache_can_be_written(start, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert compilations(start()) == 1
    assert [path.name for path in (tmp_path / "install").iterdir()] == ["kernels.py"]


def test_without_flock_a_killed_jobs_lock_blocks_nobody(start, tmp_path):
    compilations(start())
    folder = next((tmp_path / "cache").glob("*/*"))
    (folder / "lock").write_text("1\nanother-node\n")
    process = start(NO_FLOCK="1", AS_COMMAND="1")
    try:
        output, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    assert output == "1\n"
    assert "set NUMBA_CACHE_DIR" in errors


def test_a_command_explains_real_compiling_once_and_the_library_stays_quiet(start):
    first, second = (start(AS_COMMAND="1").communicate()[1] for _ in range(2))
    assert first.startswith("termwise: compiling") and "happens once" in first
    assert first.count("\n") == 1
    assert second == ""
    assert start("int32").communicate() == ("1\n", "")


def test_only_the_first_job_of_a_run_explains_compiling(start, tmp_path):
    (tmp_path / ".snakemake").mkdir()
    jobs = [start(dtype, AS_JOB=str(tmp_path)) for dtype in ("float64", "int32")]
    assert sorted(job.communicate()[1].count("compiling") for job in jobs) == [0, 1]


def test_a_damaged_cache_is_named(start, tmp_path):
    compilations(start())
    data = next((tmp_path / "cache").rglob("*double*.nbc"))
    data.write_bytes(data.read_bytes()[:50])
    assert f"{data.parent.parent}: damaged cache" in start().communicate()[1]


def test_a_cached_kernel_that_allocates_loads_without_the_compilers_modules(tmp_path):
    (tmp_path / "fresh.py").write_text(
        "import sys, numpy as np\n"
        "from termwise.core.jit import kernel\n"
        "ones = kernel()(lambda n: np.ones(n))\n"
        "print(ones(3).sum(), 'numba.np.linalg' in sys.modules)\n"
    )
    command = [sys.executable, tmp_path / "fresh.py"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    printed = [subprocess.check_output(command, env=environment, text=True) for _ in range(2)]
    assert printed == ["3.0 True\n", "3.0 False\n"]
