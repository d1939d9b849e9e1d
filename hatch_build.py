"""Compiles the games when a wheel is built, so that the first move is the real engine's."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Compile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # numba's variables would give code that an ordinary start does not look for.
        variables = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        # pip reaches the build's own packages through PYTHONPATH.
        search_path = filter(None, (self.root, variables.get("PYTHONPATH")))
        variables["PYTHONPATH"] = os.pathsep.join(search_path)
        python = sys.executable, "-P", "-m"
        if version == "editable":
            # Code that will be edited belongs in the user's cache, which need not be writable.
            subprocess.run([*python, "uci_engine", "warmup", "--quiet"], env=variables)
            return
        # Held until the build ends, when it is removed.
        self._scratch = TemporaryDirectory()
        compiled = Path(self._scratch.name, "compiled")
        variables.setdefault("ZERMELO_CACHE_DIR", str(compiled.with_name("cache")))
        subprocess.run(
            [*python, "uci_engine.catalogue.precompile", compiled], env=variables, check=True
        )
        build_data["force_include"][str(compiled)] = "movegen/jit/compiled"
