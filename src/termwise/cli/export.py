"""`termwise export`."""

import os
import shlex
from argparse import Namespace

from termwise.cli.terminal import tell
from termwise.models.export import export_package


def execute(given: Namespace) -> int:
    export_package(given.model, given.out, given.name)
    # Without a slash, pip would look for a package of that name in its index.
    install = shlex.join(["pip", "install", os.path.join(".", given.out)])
    tell(f"saved {given.out}: run `{install}`, then call {given.name}.predict(texts)")
    return 0
