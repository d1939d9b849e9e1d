"""Set up Zermelo for Windows under wine, in build/wine, and run its tests there.

It needs Debian's wine and wine64, and `./engine.sh setup wine`. The set-up leaves two scripts in
build/wine, `python` and `zermelo`, which start the Windows programs from Linux.
"""

import argparse
import os
import sys
from pathlib import Path

from bench.bundle.pythons import Python, run
from bench.support.environment import NOT_COMPILING
from uci_engine.system.streams import run_command

ROOT = Path(__file__).resolve().parent.parent
CHECKS = ROOT.parent / "shared" / "checks"

SHORT_TESTS = [
    "tests/uci_engine/protocols/test_conversation.py",
    "tests/uci_engine/system/test_streams.py",
]
"""These need only chess to be compiled."""
FULL_TESTS = [
    "tests/uci_engine/test_api.py",
    "tests/uci_engine/catalogue/test_installing.py",
    *(f"tests/uci_engine/{room}" for room in ("client", "engine", "games/chess", "protocols")),
    "tests/uci_engine/system",
    "tests/movegen/jit/test_jit.py",
    "tests/eval/games/chess/test_syzygy.py",
    "tests/bench/test_match.py",
    "tests/uci_engine/tournament",
    "tests/uci_engine/tui",
]

_REPORT_HANGS = "-o", "faulthandler_timeout=300"

# Dask spins until it has read the same time five times running. The clock of Windows ticks 64 times
# a second, but wine's is too fine for that.
_COARSE_CLOCK = """\
import time

time.time = lambda *, fine=time.time: fine() * 64 // 1 / 64
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--short", action="store_true", help="only conversations in chess")
    extent.add_argument("--set-up", action="store_true", help="run no tests")
    arguments = parser.parse_args()
    os.chdir(ROOT)
    os.environ.update(NOT_COMPILING)
    python = Python(ROOT / "build" / "wine", wine=True)
    zermelo = set_up(python)
    if arguments.set_up:
        return 0
    run(zermelo, "warmup", *(["chess"] if arguments.short else []))
    python.run(
        "-m", "pytest", "-q", *_REPORT_HANGS, *(SHORT_TESTS if arguments.short else FULL_TESTS)
    )
    if not arguments.short and CHECKS.is_dir():
        for check in ("uci_conformance.py", "ugi_conformance.py"):
            run(sys.executable, "-B", CHECKS / check, zermelo)
    return 0


def set_up(python: Python) -> Path:
    """From the virtual environment on, these are the steps that the manual gives a programmer."""
    python.set_up()
    (python.packages / "sitecustomize.py").write_text(_COARSE_CLOCK)
    stamp, project = python.home / "installed", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != project:
        wanted = "--editable", ".[cluster]", "pytest", "pytest-asyncio"
        python.run("-m", "pip", "install", "--quiet", "--no-compile", *wanted)
        stamp.write_bytes(project)
    python.launcher("python", python.venv / "Scripts" / "python.exe")
    return python.launcher("zermelo", python.venv / "Scripts" / "zermelo.exe")


if __name__ == "__main__":
    sys.exit(run_command("wine.py", main))
