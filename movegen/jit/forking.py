"""Work that a fork must not cut in two.

A child has only the thread that forked. Whatever locks the others held, ours or numba's or LLVM's,
would stay locked in it for ever. So `os.fork` waits until no thread is in such work.
"""

# A fork runs the latest hook first. This module's must wait before logging's takes its lock, which
# numba needs.
import logging  # noqa: F401
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_changed = threading.Condition(threading.Lock())
_running = 0


@contextmanager
def delaying_forks() -> Iterator[None]:
    """The block must not fork, nor use `filelock`, which stands still while a fork waits."""
    _count(+1)
    try:
        yield
    finally:
        _count(-1)


def _count(change: int) -> None:
    global _running
    with _changed:
        _running += change
        _changed.notify_all()


def _wait_and_hold() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: not _running)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_wait_and_hold, after_in_parent=_changed.release, after_in_child=_changed.release
    )
