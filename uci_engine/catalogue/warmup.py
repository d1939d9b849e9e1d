"""Compiling ahead of need, in this process or in one that outlives it."""

import math
import subprocess
import threading
import time
from contextlib import suppress
from typing import Protocol

from eval.hints import hints_for
from movegen.errors import InputError
from movegen.jit import Kernel, cache
from movegen.perft import count_leaves
from search import solver
from search.alphabeta.mates import hunt
from search.alphabeta.root import search_root
from search.alphabeta.specialised import root_search
from search.limits import Control, Limits
from search.report import Info
from uci_engine.catalogue.registry import Game
from uci_engine.system.detached import start_detached

_POLL_SECONDS = 0.2


class Standby(Protocol):
    """A position in plain Python, and a search of it, for a clock that cannot wait."""

    @property
    def mover(self) -> int: ...

    def parse_move(self, text: str) -> object:
        """Raises `MoveError` unless the move is legal."""

    def search(self, limits: Limits, seconds: float, control: Control) -> Info: ...


def kernels(game: Game, *, optional: bool = False) -> list[Kernel]:
    """One kernel from each module that playing the game needs; `optional` adds MCTS, endgame
    tables, and the solver where it is never used unasked."""
    rules, knowledge = game.rules, game.knowledge
    needed = [rules.play, rules.legal_moves, rules.outcome, count_leaves, search_root, hunt]
    needed += [*knowledge.reached_kernels(), *knowledge.casual().reached_kernels()]
    needed.append(root_search(knowledge))
    if optional or hints_for(rules).has_small_positions:
        needed += solver.kernels(rules)
    if optional:
        from search.mcts import KERNELS

        needed += [*KERNELS, *filter(None, [knowledge.probe])]
    return list({kernel.module: kernel for kernel in needed}.values())


class Loader(threading.Thread):
    """Gets a game ready in the background.

    What the cache lacks is compiled by a separate process, which finishes even if the engine is
    told to quit: a client that restarts the engine for each game still gets a warm one in the end.
    """

    def __init__(self, game: Game, *, optional: bool = False) -> None:
        super().__init__(daemon=True)
        self._kernels = kernels(game, optional=optional)
        self._compiler: subprocess.Popen[bytes] | None = None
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
