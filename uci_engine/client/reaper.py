"""Ending an engine and all that it started, even when the director is killed first.

A healthy engine leaves when its input closes, but a hung one would run for ever. So the director
reports each engine to this file, run as a small process of its own, which outlives it just long
enough to kill whichever are left. It imports nothing of the package, so that it starts quickly.
Windows has `job.py` in its place.
"""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
from typing import Any

import psutil

# Ctrl-C goes to the terminal's whole process group. Engines have to be outside it, or the games
# in progress would be scored as crashes.
START_OPTIONS: dict[str, Any] = {"process_group": 0}

_lock = threading.Lock()
_reaper: subprocess.Popen[bytes] | None = None


class Family:
    """A process that was started with `START_OPTIONS`, and its descendants."""

    def __init__(self, leader: subprocess.Popen[bytes]) -> None:
        self._leader, self._process = leader, psutil.Process(leader.pid)
        _tell(f"+{leader.pid}\n")

    def end(self) -> None:
        """An engine that left by itself keeps what it detached, such as Zermelo's compiler."""
        leader = self._leader
        _kill(leader.pid, _members(self._process) if leader.poll() is None else [])
        leader.wait()
        _tell(f"-{leader.pid}\n")


def _members(process: psutil.Process) -> list[psutil.Process]:
    """A process and its descendants, or nothing if it has ended."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _kill(leader: int, members: list[psutil.Process]) -> None:
    """Kill `members`, and any orphan that is still in the process group of `leader`."""
    for member in members:
        with contextlib.suppress(psutil.Error):
            member.kill()
    with contextlib.suppress(OSError):
        os.killpg(leader, signal.SIGKILL)


def _tell(message: str) -> None:
    global _reaper
    # The reaper is a safety net: a match can go on without it.
    with _lock, contextlib.suppress(OSError, ValueError):
        if _reaper is None:
            _reaper = subprocess.Popen(
                [sys.executable, "-P", __file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                **START_OPTIONS,
            )
            atexit.register(_dismiss, _reaper)
        assert _reaper.stdin
        _reaper.stdin.write(message.encode())


def _dismiss(reaper: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        reaper.communicate(timeout=5)


def _reap_at_end_of_input() -> None:
    # A psutil.Process knows when it was created, so a reused number is not mistaken for it.
    engines: dict[int, psutil.Process] = {}
    for line in sys.stdin:
        pid = int(line[1:])
        if line[0] == "-":
            engines.pop(pid, None)
        else:
            with contextlib.suppress(psutil.Error):
                engines[pid] = psutil.Process(pid)
    for pid, engine in engines.items():
        if engine.is_running() or not psutil.pid_exists(pid):
            _kill(pid, _members(engine))


if __name__ == "__main__":
    _reap_at_end_of_input()
