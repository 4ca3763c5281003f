"""`termwise export`."""

from argparse import Namespace

from termwise.cli.terminal import tell
from termwise.models.export import export_package


def execute(given: Namespace) -> int:
    export_package(given.model, given.out, given.name)
    tell(f"saved {given.out}: `pip install` it, then call {given.name}.predict(texts)")
    return 0
