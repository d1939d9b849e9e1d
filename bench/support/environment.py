"""A checkout's `.venv`: making it, and handing a command over to it.

This runs before anything is installed, so it may use only the standard library. `engine.sh` runs it
as a script.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
_PROJECT = _ROOT / "pyproject.toml"
_LONGEST_INSTALL = 3600
"""Seconds."""

NOT_COMPILING = {"HATCH_BUILD_NO_HOOKS": "true"}
"""In pip's environment, this skips `hatch_build.py` and the packages that it needs."""


def set_up(extras: Sequence[str] = (), games: Sequence[str] = ()) -> bool:
    """Install the project and some of its extras, and compile these games or all. False if that
    had been done."""
    stamps = [_VENV / "installed", *(_VENV / f"installed-{extra}" for extra in extras)]
    project = _PROJECT.read_bytes()

    def is_done() -> bool:
        return _PYTHON.exists() and all(s.exists() and s.read_bytes() == project for s in stamps)

    if is_done():
        return False
    with _alone():
        if is_done():
            return False
        print(f"Setting up {_VENV}; this takes a minute or two, once.", file=sys.stderr, flush=True)
        if not (_PYTHON.exists() and stamps[0].exists()):
            _run([sys.executable, "-m", "venv", str(_VENV)], "on Debian, install python3-venv")
        wanted = f"{_ROOT}[{','.join(extras)}]" if extras else str(_ROOT)
        pip = [str(_PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--editable"]
        _run([*pip, wanted], "is a package index within reach?")
        # Before the stamp, so that an engine that starts meanwhile waits for this too.
        _compile(games)
        for stamp in stamps:
            stamp.write_bytes(project)
    return True


def _compile(games: Sequence[str]) -> None:
    """A failure names its own cause, and leaves an engine that compiles as it starts."""
    warmup = [str(_PYTHON), "-P", "-m", "uci_engine", "warmup", "--quiet", *games]
    subprocess.call(warmup, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def hand_over_if_bare() -> None:
    """Run `python -m bench.X` again under `.venv`, if this Python lacks the dependencies."""
    if sys.argv[:1] != ["-m"] or not _PROJECT.exists() or Path(sys.prefix) == _VENV:
        return
    try:
        version("zermelo-engine")
    except PackageNotFoundError:
        set_up()
        command = [str(_PYTHON), *sys.orig_argv[1:]]
        if os.name != "nt":
            os.execv(_PYTHON, command)
        sys.exit(subprocess.call(command))


def _run(command: list[str], advice: str) -> None:
    variables = {**os.environ, **NOT_COMPILING}  # Compiling afterwards can show its progress.
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=variables):
        sys.exit(f"Set-up failed at `{' '.join(command)}`: {advice}")


@contextmanager
def _alone() -> Iterator[None]:
    """Match runners start several engines at once, and two installs would wreck each other.

    SQLite is the standard library's one portable lock that dies with its holder.
    """
    try:
        _VENV.mkdir(exist_ok=True)
        lock = sqlite3.connect(_VENV / "set-up.lock", timeout=_LONGEST_INSTALL)
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"Cannot set up {_VENV}: {error}")
    with closing(lock):
        yield


if __name__ == "__main__":
    parser = argparse.ArgumentParser("./engine.sh setup", description="Install and compile.")
    parser.add_argument("extras", nargs="*", metavar="EXTRA", help="from pyproject.toml")
    parser.add_argument("--game", action="append", default=[], help="compile only this")
    arguments = parser.parse_args()
    if not set_up(arguments.extras, arguments.game):
        _compile(arguments.game)  # The source may have changed since, or the cache been emptied.
