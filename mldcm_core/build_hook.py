"""Stops `pip install` with a plain reason where JAX cannot be installed. Not in the wheel."""

import runpy
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MachineCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if problem := runpy.run_path(str(Path(self.root) / "start.py"))["machine_problem"]():
            sys.exit(problem)
