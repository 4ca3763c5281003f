"""Where the workflow's own files are."""

from pathlib import Path


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parent
    packaged = package / "packaged"
    return packaged if packaged.is_dir() else package.parent.parent
