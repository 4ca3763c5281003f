"""`termwise run`."""

import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Sequence

from termwise.core.workflow_files import workflow_root

_SETS_CORES = (
    "-c",
    "--cores",
    "-j",
    "--jobs",
    "-e",
    "--executor",
    "--profile",
    "--workflow-profile",
)


def execute(args: Namespace) -> int:
    """Run Snakemake with the arguments. Only on Windows does this return, with its exit status."""
    command = snakemake_command(args.arguments)
    if sys.platform == "win32":  # whose execv returns to the shell at once
        return subprocess.call(command)
    # Snakemake takes over the process, and with it the signals and the exit status.
    os.execv(sys.executable, command)


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """Return the command that runs the packaged workflow, on all cores unless told otherwise."""
    if not any(argument.startswith(_SETS_CORES) for argument in arguments):
        arguments = ["--cores=all", *arguments]
    # -P keeps the user's own .py files from shadowing modules.
    snakefile = workflow_root() / "Snakefile"
    return [sys.executable, "-P", "-m", "snakemake", f"--snakefile={snakefile}", *arguments]
