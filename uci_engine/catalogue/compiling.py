"""Compiling ahead of need, and what each game needs compiled.

The compiler holds Python's global lock for seconds on end, so it gets a process of its own.
"""

import math
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired

from eval.hints import hints_for
from eval.many import score_all
from movegen.errors import InputError, excerpt
from movegen.jit import Kernel, cache
from movegen.many import read_all
from movegen.perft import count_leaves
from search.alphabeta.batch import search_all
from search.alphabeta.deepening import advance
from search.alphabeta.hunting import take_turn
from search.alphabeta.root import search_root
from search.alphabeta.specialised import root_search
from search.solver import solver
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.system.detached import start_detached

OWN_ARGUMENTS = ("-P", "-m", "uci_engine")
"""With these, this Python is Zermelo."""

_POLL_SECONDS = 0.1


def kernels(game: Game, *, optional: bool = False, coached: bool = False) -> list[Kernel]:
    """One kernel from each module that playing the game needs; `coached` adds the solver where
    it is never used unasked, and `optional` adds MCTS, batches and endgame tables as well."""
    rules, knowledge = game.rules, game.knowledge
    needed = [rules.play, rules.legal_moves, rules.outcome, count_leaves]
    needed += [search_root, advance, take_turn]
    needed += [*knowledge.reached_kernels(), *knowledge.casual().reached_kernels()]
    needed.append(root_search(knowledge))
    if optional or coached or hints_for(rules).has_small_positions:
        needed += solver.kernels(rules)
    if optional:
        from search.mcts import KERNELS

        needed += [*KERNELS, read_all, score_all, search_all, *filter(None, [knowledge.probe])]
    return list({kernel.module: kernel for kernel in needed}.values())


class Loader(threading.Thread):
    """Gets a game ready in the background.

    What the cache lacks is compiled by a separate process, which finishes even if the engine is
    told to quit: a client that restarts the engine for each game still gets a warm one in the end.
    """

    def __init__(self, game: Game, *, optional: bool = False) -> None:
        super().__init__(daemon=True)
        self._kernels = kernels(game, optional=optional)
        self._compiler: Popen[bytes] | None = None
        self.busy_until = -math.inf
        """When the compiler stopped keeping the game waiting, by `perf_counter`."""
        if self._is_compiled():
            self._load()
            return
        self.busy_until = math.inf
        # Not on the new thread, which an engine that quits would cut off: on Windows, that leaves
        # a half-started process suspended for ever.
        if cache.is_writable():
            with suppress(OSError):
                self._compiler = start_detached("uci_engine", "warmup", game.rules.spec)
        self.start()

    def run(self) -> None:
        # It goes on to compile what play does not need.
        while self._compiler and self._compiler.poll() is None and not self._is_compiled():
            time.sleep(_POLL_SECONDS)
        with suppress(InputError):  # The first command to need a faulty game will say why.
            self._load()
        self.busy_until = time.perf_counter()

    def _is_compiled(self) -> bool:
        return all(kernel.is_compiled for kernel in self._kernels)

    def _load(self) -> None:
        """Compiles, for this process alone, whatever the cache still lacks."""
        for kernel in self._kernels:
            _ = kernel.address


def is_ready(game: Game) -> bool:
    """Whether the engine and the coach can both start with no wait for the compiler."""
    return all(kernel.is_compiled for kernel in kernels(game, coached=True))


def prepare(game: Game, stop: threading.Event | None = None) -> None:
    """Raises `InputError` if the compiler fails or is stopped."""
    if not is_ready(game):
        run_python(*OWN_ARGUMENTS, "warmup", game.rules.spec, stop=stop)
    for kernel in kernels(game, coached=True):
        _ = kernel.address


def can_be_listed(game: Game) -> bool:
    """Whether it can be drawn, and asked if it is small enough to solve, with no wait."""
    return game.rules.legal_moves.is_compiled


def prepare_listing(games: Iterable[Game], stop: threading.Event) -> None:
    """Compile only what `can_be_listed` asks for. A faulty game is left to fail where it is used,
    which says why."""
    if names := [game.rules.name for game in games if not can_be_listed(game)]:
        with suppress(InputError):
            run_python("-P", "-m", __name__, *names, stop=stop)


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


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with suppress(Exception):
            start = load_game(name).position()
            start.rules.scene(start.state)
            solver.is_small(start)
