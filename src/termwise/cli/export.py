"""`termwise export`."""

import shlex
from argparse import Namespace
from pathlib import Path

from termwise.cli.terminal import tell
from termwise.models.export import export_package


def execute(args: Namespace) -> int:
    """Write the model as a package, and return the exit status."""
    export_package(args.model, args.out, args.name)
    # pip would look a bare name up in its index.
    install = shlex.join(["pip", "install", str(Path(args.out).absolute())])
    tell(f"saved {args.out}: run `{install}`, then call {args.name}.predict(texts)")
    return 0
