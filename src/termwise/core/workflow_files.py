"""Where the workflow's own files are, and which paths it can read."""

from pathlib import Path

from termwise.core.errors import InputError


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "packaged"
    return packaged if packaged.is_dir() else package.parent.parent


def check_readable_by_snakemake(path: Path, as_typed: str) -> None:
    """Snakemake would take a brace for the start of a wildcard."""
    if "{" in str(path):
        raise InputError(f"{as_typed}: Snakemake cannot read a path that holds '{{'; rename it")
