"""Getting a game's compiled code ready without holding up the rest of the process."""

import sys
import threading
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired

from movegen.errors import InputError, excerpt
from movegen.jit import Kernel
from search import solver
from uci_engine.catalogue import warmup
from uci_engine.catalogue.registry import Game

OWN_ARGUMENTS = ("-P", "-m", "uci_engine")
"""With these, this Python is Zermelo."""

_POLL_SECONDS = 0.1


def kernels(game: Game) -> list[Kernel]:
    """One from each module that the engine and the coach need."""
    return [*warmup.kernels(game), *solver.kernels(game.rules)]


def is_ready(game: Game) -> bool:
    """Whether the engine and the coach can both start with no wait for the compiler."""
    return all(kernel.is_compiled for kernel in kernels(game))


def prepare(game: Game, stop: threading.Event | None = None) -> None:
    """Raises `InputError` if the compiler fails or is stopped.

    It holds Python's global lock for seconds on end, so it gets a process of its own.
    """
    if not is_ready(game):
        run_python(*OWN_ARGUMENTS, "warmup", game.rules.spec, stop=stop)
    for kernel in kernels(game):
        _ = kernel.address


def run_python(*arguments: str, stop: threading.Event | None = None) -> None:
    """Raises `InputError` unless it runs to a good end."""
    command = [sys.executable, *arguments]
    with Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=_POLL_SECONDS)
                break
            except TimeoutExpired:
                if stop and stop.is_set():
                    process.kill()
                    raise InputError("The compiler was stopped.") from None
    if process.returncode:
        lines = output.decode(errors="replace").strip().splitlines()
        cause = excerpt(lines[-1], 200) if lines else f"it exited with status {process.returncode}"
        raise InputError(f"The compiler failed: {cause}")
