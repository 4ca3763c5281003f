"""`termwise export`."""

import shlex
from argparse import Namespace
from pathlib import Path

from termwise.cli.terminal import tell
from termwise.models.export import export_package


def execute(given: Namespace) -> int:
    export_package(given.model, given.out, given.name)
    # pip would look a bare name up in its index.
    install = shlex.join(["pip", "install", str(Path(given.out).absolute())])
    tell(f"saved {given.out}: run `{install}`, then call {given.name}.predict(texts)")
    return 0
