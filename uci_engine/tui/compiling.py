"""Getting a game's compiled code ready without holding up the screen."""

import asyncio
import sys
import time
from subprocess import DEVNULL, PIPE, STDOUT, Popen

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import ProgressBar, Static

from movegen.jit import Kernel
from search import solver
from uci_engine import warmup
from uci_engine.registry import Game
from uci_engine.tournament.errors import excerpt
from uci_engine.tui.dialogs import Dialog
from uci_engine.tui.opponent import OWN_ARGUMENTS


def is_ready(game: Game) -> bool:
    """Whether the engine and the coach can both start with no wait for the compiler."""
    return all(kernel.is_compiled for kernel in _kernels(game))


def load_kernels(game: Game) -> None:
    """Left to the first grade, this would make the screen stutter in the middle of play."""
    for kernel in _kernels(game):
        _ = kernel.address


def _kernels(game: Game) -> list[Kernel]:
    return [*warmup.kernels(game), *solver.kernels(game.rules)]


async def run_python(*arguments: str) -> str:
    """Run Python to its end, or until cancelled. Returns why it failed, or nothing."""
    # asyncio's own subprocesses cannot be tidied away once the app's loop is closing.
    process = Popen([sys.executable, *arguments], stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
    try:
        output, _ = await asyncio.to_thread(process.communicate)
    finally:
        process.kill()
    if process.returncode == 0:
        return ""
    lines = output.decode(errors="replace").strip().splitlines()
    return excerpt(lines[-1], 200) if lines else f"it exited with status {process.returncode}"


class Compiling(Dialog[bool]):
    """The compiler holds Python's global lock for seconds on end, so it gets its own process."""

    def __init__(self, title: str, spec: str) -> None:
        super().__init__(f"Getting {title} ready")
        self._spec = spec
        self._began = time.monotonic()

    def body(self) -> ComposeResult:
        yield Static("The engine is being compiled for this computer. This happens only once.")
        yield ProgressBar(show_percentage=False, show_eta=False)
        yield Static(id="elapsed")

    def on_mount(self) -> None:
        self._ticker = self.set_interval(1, self._tick)
        self.run_worker(self._compile())

    def _tick(self) -> None:
        seconds = time.monotonic() - self._began
        self.query_one("#elapsed", Static).update(Text(f"{seconds:.0f} s"))

    async def _compile(self) -> None:
        cause = await run_python(*OWN_ARGUMENTS, "warmup", self._spec)
        if not cause:
            self.finish(True)
            return
        self._ticker.stop()
        self.query_one(ProgressBar).display = False
        self.complain(f"The compiler failed: {cause}")
