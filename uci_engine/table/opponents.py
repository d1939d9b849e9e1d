"""An engine's turn. Zermelo plays in this process, with pooled engines; only an outside engine
has a process."""

import sys
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager

from movegen.errors import InputError, excerpt
from search.limits import Limits
from search.report import Info, Report
from uci_engine.catalogue.compiling import OWN_ARGUMENTS
from uci_engine.catalogue.registry import Game
from uci_engine.client import (
    Allowance,
    Clock,
    EngineClient,
    EngineFailure,
    EngineSpec,
    Interrupted,
    Termination,
)
from uci_engine.engine.engine import Engine
from uci_engine.library.scoresheet import fresh_seed
from uci_engine.library.seats import Seat
from uci_engine.library.settings import Settings
from uci_engine.system.workers import Job, Lane, Workers
from uci_engine.table.lines import line_of
from uci_engine.table.snapshot import Line
from uci_engine.table.state import State

LineListener = Callable[[str, bool], None]
"""Hears each line to or from an engine, and whether it was sent."""

# All in seconds.
_POLL_TIME = 0.02
_PATIENCE = 15.0
"""For an answer to the greeting, and for a move that is overdue."""
_LONGEST_QUICK_MOVE = 1.0
_CLOCK_MARGIN = 0.1
"""What a move may spend waiting for a thread and being stored."""

_SPARE_SHARE = 0.02
"""Of its clock, what an engine can spend on any move: waiting to be followed, for one."""
_QUICK_MEGABYTES, _LONG_MEGABYTES = 2, 64
_OTHER_MEGABYTES = 8
"""What an engine takes beside its table."""


def takes_outside_engines(game: Game) -> bool:
    """The listed engines speak UCI."""
    return game.manifest.protocol == "uci"


def engine_spec(
    seat: Seat, game: Game, commands: Mapping[str, str], limits: Allowance
) -> EngineSpec:
    """The seat as a program."""
    if seat.kind != "engine":
        options = {**seat.options, "Seed": str(fresh_seed())}
        arguments = (*OWN_ARGUMENTS, "--game", game.rules.spec)
        return EngineSpec(seat.title, sys.executable, limits, options, arguments)
    if seat.name not in commands or not takes_outside_engines(game):
        raise InputError(f"there is no engine {excerpt(seat.name)!r} for this game")
    return EngineSpec(seat.name, commands[seat.name], limits)


def introduce(command: str) -> str:
    """What a UCI engine calls itself. Raises `InputError` if the command is not one."""
    spec = EngineSpec("The program", command, Allowance(timeout=_PATIENCE), warmup=0)
    with EngineClient(spec) as client:
        return "Engine" if client.identity == spec.name else client.identity


def borrow_engine(workers: Workers, game: Game, *, large: bool) -> AbstractContextManager[Engine]:
    """Whoever borrows one sets all the options that matter to it."""
    megabytes = _LONG_MEGABYTES if large else _QUICK_MEGABYTES

    def make() -> Engine:
        engine = Engine(game)
        engine.set_option("Hash", megabytes)
        return engine

    return workers.tools.borrow(
        ("engine", game.rules.spec, large), make, megabytes + _OTHER_MEGABYTES
    )


class Turn:
    """The search for one move, at the head. It copies what it needs of the state, so that it
    holds no lock. `on_done` is called on another thread, with `move` or `failure` filled in."""

    def __init__(
        self,
        state: State,
        settings: Settings,
        longest_move: float,
        workers: Workers,
        owner: object,
        on_report: Callable[[], None],
        on_line: LineListener,
        on_done: Callable[["Turn"], None],
    ) -> None:
        sheet = state.sheet
        self.node, self.position = sheet.head, state.position(sheet.head)
        self.seat = sheet.seats[self.position.mover]
        self.move = self.failure = ""
        self.report: Line | None = None
        self._game, self._workers, self._owner = state.game, workers, owner
        self._start, self._seed, self._commands = sheet.start, sheet.seed, settings.engines
        self._moves = [sheet.nodes[node].move for node in sheet.path(sheet.head)]
        self._on_report, self._on_line, self._on_done = on_report, on_line, on_done
        self._began, pace = time.monotonic(), settings.pace
        self._seconds = longest_move if self.seat.thinks_long else _LONGEST_QUICK_MOVE
        self._clocks: list[Clock | None] = [None, None]
        if state.control and state.is_contested:
            for side in (0, 1):
                clock = self._clocks[side] = Clock(state.control)
                clock.remaining = state.remaining(side)
            pace = min(pace, _SPARE_SHARE * state.remaining(self.position.mover))
        elif self.seat.needs_move_time:
            self._seconds = min(self._seconds, settings.move_time)
        self._due = self._began + pace
        lane: Lane = "long" if self.seat.thinks_long else "quick"
        self.job = workers.submit("outside" if self.seat.kind == "engine" else lane, self._work)

    def _work(self, job: Job) -> None:
        try:
            self.move = (self._ask_outside if self.seat.kind == "engine" else self._search)(job)
        except Interrupted:
            return
        except Exception as error:  # Whatever went wrong, the game must hear of it.
            subject = f"{self.seat.title} " if isinstance(error, EngineFailure) else ""
            self.failure = f"{subject}{str(error) or type(error).__name__}"
        if job.hurried or (delay := self._due - time.monotonic()) <= 0:
            self._on_done(self)
        else:
            self._workers.later(delay, lambda: self._on_done(self))

    def _limits(self) -> Limits:
        limits = Limits(movetime=self._seconds)
        if clock := self._clocks[self.position.mover]:
            waited = time.monotonic() - self._began
            clock.remaining = max(0.001, clock.remaining - waited - _CLOCK_MARGIN)
            if self.seat.kind != "engine":
                return clock.applied_to(limits)
            # Given both, many other engines obey only the move time.
            if self._seconds > _SPARE_SHARE * clock.remaining:
                return clock.applied_to(Limits())
        return limits

    def _search(self, job: Job) -> str:
        def hear(info: Info) -> None:
            line = self._hear(info)
            self._on_line(f"depth {info.depth} {line.own_label} {' '.join(line.texts)}", False)

        is_long = self.seat.thinks_long
        with borrow_engine(self._workers, self._game, large=is_long) as engine:
            for name, value in {**self.seat.options, "Seed": self._seed, "MultiPV": 1}.items():
                engine.set_option(name, str(value))
            if len(self._moves) < 2:  # A level varies its openings in an engine's first moves.
                engine.new_game()
            engine.position = self.position
            best = engine.search(self._limits(), hear if is_long else None, job.control())
        if not is_long:
            hear(best)
        self._on_line(f"bestmove {best.move}", False)
        return best.move or ""

    def _hear(self, info: Report) -> Line:
        line = self.report = line_of(self._game, self.position, info)
        self._on_report()
        return line

    def _ask_outside(self, job: Job) -> str:
        spec = engine_spec(self.seat, self._game, self._commands, Allowance(timeout=_PATIENCE))

        def start() -> EngineClient:
            client = EngineClient(spec, self._game.rules.name, on_line=self._on_line)
            _tie(job, client)
            client.start()
            return client

        key = self._owner, self.position.mover, spec.command
        with self._workers.processes.borrow(key, start) as client:
            _tie(job, client)
            if client.on_info is None:
                client.new_game(self._game.rules.spec)
            client.on_info = self._hear
            limits = self._limits()
            clocks = self._clocks if limits.clock else (None, None)
            client.go(self._start, self._moves, limits, clocks, self.position.mover)
            deadline = time.monotonic() + (limits.clock or self._seconds) + _PATIENCE
            stopped = False
            while (reply := client.wait_for_move(_POLL_TIME)) is None:
                if job.hurried and not stopped:
                    client.stop()
                    stopped = True
                if time.monotonic() > deadline:
                    raise EngineFailure(Termination.HANG, "has stopped answering")
            job.on_cancel = lambda: None
        return reply.move


def _tie(job: Job, client: EngineClient) -> None:
    """From now on, cancelling the job ends any wait for the client."""
    client.forget_interrupts()
    job.on_cancel = client.interrupt
    if job.cancelled.is_set():
        raise Interrupted
