"""The standard streams, which a caller may have closed, filled or stopped reading."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from movegen.errors import InputError

INTERRUPTED_STATUS = 130


def run_command(name: str, command: Callable[[], int]) -> int:
    """Run `command`, turning what the user can mend into one line and an exit status."""
    for stream, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, stream) is None:
            # This also takes the closed descriptor, which would otherwise go to some file of ours.
            setattr(sys, stream, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    try:
        try:
            return command()
        finally:
            sys.stdout.flush()
    except (InputError, OSError) as error:
        if is_broken_pipe(error):
            return 1  # The reader, `head` perhaps, has all that it wants.
        complain(f"{name}: error: {error}")
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
    finally:
        _flush_or_discard(sys.stdout)
        _flush_or_discard(sys.stderr)


def is_broken_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and not error.filename:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def complain(text: str) -> None:
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


def take_input() -> io.BufferedReader:
    """Standard input, moved to a descriptor that no library knows of.

    On Windows, whatever touches a pipe waits for the thread that is reading it, and numpy's
    OpenBLAS inspects descriptor 0 as it loads.
    """
    descriptor = os.dup(0)
    _point_at_nothing(0, os.O_RDONLY)
    return open(descriptor, "rb")


def _flush_or_discard(stream: TextIO) -> None:
    """Python would try again as it exits, and print the failure."""
    try:
        stream.flush()
    except OSError:
        _point_at_nothing(stream.fileno(), os.O_WRONLY)


def _point_at_nothing(descriptor: int, mode: int) -> None:
    null = os.open(os.devnull, mode)
    os.dup2(null, descriptor)
    os.close(null)
