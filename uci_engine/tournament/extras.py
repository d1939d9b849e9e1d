"""Telling the user how to get one of the optional dependencies in `pyproject.toml`."""

import shlex
import sys
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]


def install_command(extra: str) -> str:
    """The shell command that adds `extra` to the environment that is running.

    A checkout's `.venv` is seldom activated, so a plain `pip` would belong to another Python.
    """
    if Path(sys.prefix).resolve() == (_ROOT / ".venv").resolve():
        return shlex.join([str(_ROOT / "engine.sh"), "setup", extra])
    return shlex.join([sys.executable, "-m", "pip", "install", f"zermelo-engine[{extra}]"])
