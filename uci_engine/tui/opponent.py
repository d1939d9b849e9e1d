"""An engine at the table. It has its own process, so it cannot freeze or crash the screen."""

import random
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from uci_engine.tournament import (
    EngineClient,
    EngineFailure,
    EngineSpec,
    Info,
    Interrupted,
    Limits,
    Termination,
    TournamentError,
)
from uci_engine.tournament.errors import excerpt
from uci_engine.tui.notation import Notation
from uci_engine.tui.record import Seat

OWN_ARGUMENTS = ("-P", "-m", "uci_engine")
"""With these, this Python is Zermelo."""

# All in seconds.
_POLL_TIME = 0.02
_PATIENCE = 15.0
"""For an answer to the greeting, and for a move that is overdue."""

_SEEDS = 1_000_000


def engine_spec(
    seat: Seat, notation: Notation, commands: Mapping[str, str], limits: Limits
) -> EngineSpec:
    if seat.kind == "level":
        options = {"Level": seat.name, "Seed": str(random.randrange(1, _SEEDS))}
        arguments = (*OWN_ARGUMENTS, "--game", notation.engine_game)
        return EngineSpec(seat.title, sys.executable, limits, options, arguments)
    if seat.name not in commands or not notation.takes_outside_engines:
        raise TournamentError(f"there is no engine {excerpt(seat.name)!r} for this game")
    return EngineSpec(seat.name, commands[seat.name], limits)


def introduce(command: str) -> str:
    """What a UCI engine calls itself. Raises `TournamentError` if the command is not one."""
    spec = EngineSpec("The program", command, Limits(timeout=_PATIENCE), warmup=0)
    with EngineClient(spec) as client:
        return "Engine" if client.identity == spec.name else client.identity


@dataclass(eq=False)
class Turn:
    """A request for one move. The engine's thread fills in the answer."""

    start: str | None
    moves: tuple[str, ...]
    mover: int
    seconds: float
    pace: float
    cancelled: threading.Event = field(default_factory=threading.Event)
    hurried: threading.Event = field(default_factory=threading.Event)
    began: float = field(default_factory=time.monotonic)
    info: Info | None = None
    move: str = ""
    failure: str = ""


class Opponent:
    """The process starts at the first turn, and again at the turn after a failure."""

    def __init__(
        self,
        seat: Seat,
        notation: Notation,
        commands: Mapping[str, str],
        on_line: Callable[[str, bool], None],
    ) -> None:
        self._seat, self._notation, self._commands = seat, notation, commands
        self._on_line = on_line
        self._thread = ThreadPoolExecutor(1, "opponent")
        self._client: EngineClient | None = None
        self._closing = False

    def think(self, turn: Turn, on_done: Callable[[Turn], object]) -> None:
        """`on_done` is called on another thread, unless the turn is cancelled."""

        def work() -> None:
            try:
                self._search(turn)
            except Interrupted:
                return
            except (EngineFailure, TournamentError) as error:
                subject = f"{self._seat.title} " if isinstance(error, EngineFailure) else ""
                turn.failure = f"{subject}{error}"
                self._dismiss()
            if not turn.cancelled.is_set():
                on_done(turn)

        self._thread.submit(work)

    def close(self) -> None:
        self._closing = True
        if client := self._client:
            client.interrupt()
        self._thread.submit(self._dismiss)
        self._thread.shutdown(wait=False)

    def _dismiss(self) -> None:
        if client := self._client:
            self._client = None
            with suppress(EngineFailure):
                client.close()

    def _started_client(self) -> EngineClient:
        if self._client is None:
            notation = self._notation
            spec = engine_spec(self._seat, notation, self._commands, Limits(timeout=_PATIENCE))
            self._client = EngineClient(spec, notation.engine_game, on_line=self._on_line)
            if self._closing:
                raise Interrupted
            self._client.start()
            self._client.new_game(notation.chess960)
        return self._client

    def _search(self, turn: Turn) -> None:
        if turn.cancelled.is_set():
            return
        client = self._started_client()
        client.on_info = lambda info: setattr(turn, "info", info)
        client.go(turn.start, turn.moves, Limits(move_time=turn.seconds), mover=turn.mover)
        deadline, stopped = time.monotonic() + turn.seconds + _PATIENCE, False
        while (reply := client.wait_for_move(_POLL_TIME)) is None:
            if turn.cancelled.is_set():
                client.abandon_search()
                return
            if turn.hurried.is_set() and not stopped:
                client.stop()
                stopped = True
            if time.monotonic() > deadline:
                raise EngineFailure(Termination.HANG, "has stopped answering")
        turn.move = reply.move
        while time.monotonic() < turn.began + turn.pace and not turn.hurried.is_set():
            if turn.cancelled.wait(_POLL_TIME):
                return
