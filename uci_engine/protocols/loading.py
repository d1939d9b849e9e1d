"""The engine behind a protocol, which may still be compiling when the first commands come."""

import math
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import replace

from search.limits import Control, Limits
from uci_engine.catalogue.compiling import Loader
from uci_engine.engine.engine import Engine
from uci_engine.options import Value
from uci_engine.protocols.session import Session

POLL_SECONDS = 0.005


class LoadingEngine:
    def __init__(self, session: Session, game: str, on_notice: Callable[[str], None]) -> None:
        """`game` is played unless the command line has chosen one."""
        self._session = session
        self.engine = Engine(str(session.options.get("Game", game)), on_notice)
        """For what needs no compiled code, such as the options."""
        for name, value in session.options.items():
            if name != "Game":
                self.engine.set_option(name, value)
        self._load()

    @property
    def is_compiling(self) -> bool:
        return self._loader.is_alive()

    def ready(self) -> Engine:
        """The engine, once it is compiled. Quitting ends the wait, unless work is still wanted."""
        while self.is_compiling:
            if self._session.is_abandoned:
                raise CancelledError
            self._loader.join(POLL_SECONDS)
        return self.engine

    def wait(self, control: Control, patience: float = math.inf) -> None:
        """For the compiler or the end of input, until a command is `patience` seconds old."""
        while self.is_compiling and control.clock_used < patience:
            if self._session.is_ending.wait(POLL_SECONDS):
                return

    def begin(self, limits: Limits, control: Control) -> Limits:
        """Start a search's time, and return its limits less any wait for the compiler.

        A limit that the wait has overrun is kept whole: a client that is still listening wants a
        good move, and a hurried one would be no less late.
        """
        if control.started > self._loader.busy_until:
            control.begin()
            return limits
        waited = control.clock_used
        control.restart()

        def left(seconds: float | None) -> float | None:
            return seconds - waited if seconds and seconds > waited else seconds

        return replace(limits, clock=left(limits.clock), movetime=left(limits.movetime))

    def set_option(self, name: str, value: Value) -> None:
        game = self.engine.game
        self.engine.set_option(name, value)
        if self.engine.game is not game or name.lower() == "search":
            self._load()

    def _load(self) -> None:
        self._loader = Loader(self.engine.game, optional=self.engine.option("Search") == "MCTS")
