"""Telling the user how to get one of the optional dependencies in `pyproject.toml`."""

import sys
from pathlib import Path

from uci_engine.client.programs import join_command

_ROOT = Path(__file__).resolve().parents[2]


def install_command(extra: str) -> str:
    """The shell command that adds `extra` to the environment that is running.

    A checkout's `.venv` is seldom activated, so a plain `pip` would belong to another Python.
    """
    if getattr(sys, "frozen", False):
        return f"the download cannot have it; in a checkout, run ./engine.sh setup {extra}"
    if Path(sys.prefix).resolve() == (_ROOT / ".venv").resolve():
        return join_command([str(_ROOT / "engine.sh"), "setup", extra])
    return join_command([sys.executable, "-m", "pip", "install", f"zermelo-engine[{extra}]"])
