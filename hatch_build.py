"""Ship the workflow in the wheel, as termwise/packaged/. An editable install uses the checkout."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

REQUIRED = ("Snakefile", "config.yaml", "workflow", "scripts", "envs", "profiles")
OPTIONAL = ("results/reference",)


class PackageWorkflow(BuildHookInterface):
    def initialize(self, version, build_data):
        if version != "editable":
            present = [name for name in OPTIONAL if Path(self.root, name).exists()]
            for name in (*REQUIRED, *present):
                build_data["force_include"][name] = f"termwise/packaged/{name}"
