"""Work that goes on after the engine has quit, so that it is done by the next start."""

import os
import subprocess
import sys
from pathlib import Path


def start_detached(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Run one of Zermelo's modules unseen, and out of reach of a client that ends the engine."""
    home = str(Path(__file__).resolve().parents[2])
    search_path = os.pathsep.join(filter(None, (home, os.environ.get("PYTHONPATH"))))

    def start(flags: int = 0) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": search_path},
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform != "win32":
        return start()
    # With DETACHED_PROCESS, a virtual environment's launcher would open a console for its child.
    try:
        return start(subprocess.CREATE_NO_WINDOW | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # The client keeps its engines in a job that nothing may leave.
        return start(subprocess.CREATE_NO_WINDOW)
