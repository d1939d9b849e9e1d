"""The engines and the games in progress on one machine."""

import contextlib
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.client.engine import EngineClient, EngineSpec
from uci_engine.client.errors import Interrupted
from uci_engine.client.programs import resolve_command
from uci_engine.formats.record import Outcome
from uci_engine.tournament.adjudication import Adjudication
from uci_engine.tournament.conventions import conventions_of
from uci_engine.tournament.events import Listener
from uci_engine.tournament.records import GameRecord
from uci_engine.tournament.referee import Assignment, Referee

# Engines stay running between games, but a large field must not fill the memory with hash tables.
_MOST_IDLE_ENGINES = 8

LineLogger = Callable[[str, str, bool], None]
"""Takes an engine's name, a line, and whether the line was sent to the engine."""


class Runner(Protocol):
    """Where a director's games are played."""

    def prepare(
        self,
        engines: Sequence[EngineSpec],
        game: str,
        kinds: Collection[str],
        adjudication: Adjudication,
    ) -> None:
        """Raise `InputError` for anything that would keep a game from being played. `kinds` are
        the other specs of the game that its openings call for."""

    def capacity(self) -> int:
        """How many games can run at once just now."""

    def submit(self, assignment: Assignment) -> Future[GameRecord]: ...

    def adjudicate(self, number: int, result: Outcome) -> bool:
        """End a game in progress; False if there is none of that number."""

    def interrupt(self) -> None:
        """From any thread: abandon what is in progress, and start nothing more."""

    def close(self) -> None:
        """Wait until no engine is left."""


class LocalRunner:
    """A `Runner` on this machine."""

    def __init__(
        self, concurrency: int = 1, listener: Listener | None = None, log: LineLogger | None = None
    ) -> None:
        self._concurrency = concurrency
        self._listener = listener
        self._log = log
        self._threads = ThreadPoolExecutor(concurrency, "game")
        self._changed = threading.Condition()
        self._idle: list[EngineClient] = []
        self._busy: set[EngineClient] = set()
        self._referees: dict[int, Referee] = {}
        self._interrupted = False

    def prepare(
        self,
        engines: Sequence[EngineSpec],
        game: str,
        kinds: Collection[str],
        adjudication: Adjudication,
    ) -> None:
        conventions = conventions_of(game)
        # Compiled now, the rules cost nobody time on the clock.
        conventions.notation.board().ending()
        adjudication.check(conventions)
        programs: dict[object, list[EngineSpec]] = {}
        for spec in engines:
            command = (*resolve_command(spec.command, spec.directory), *spec.arguments)
            programs.setdefault((command, spec.directory, spec.protocol), []).append(spec)
        # One program at a time, so that no game shares the processor with a compiler.
        for specs in programs.values():
            with self.lend(specs[0], game) as engine:
                for spec in specs[1:]:
                    engine.option_commands(spec)
                for kind in kinds:
                    engine.choose_game(kind)

    def capacity(self) -> int:
        return self._concurrency

    def submit(self, assignment: Assignment) -> Future[GameRecord]:
        return self._threads.submit(self.play, assignment)

    def play(self, assignment: Assignment) -> GameRecord:
        first, second = (self.lend(spec, assignment.game) for spec in assignment.engines)
        with first as first_engine, second as second_engine:
            referee = Referee(assignment, [first_engine, second_engine], self._listener)
            with self._changed:
                self._referees[assignment.number] = referee
            try:
                return referee.play()
            finally:
                with self._changed:
                    self._referees.pop(assignment.number, None)
                    first_engine.forget_interrupts()
                    second_engine.forget_interrupts()

    def adjudicate(self, number: int, result: Outcome) -> bool:
        with self._changed:
            referee = self._referees.get(number)
            if referee:
                referee.adjudicate(result)
        return referee is not None

    def interrupt(self) -> None:
        with self._changed:
            self._interrupted = True
            for engine in self._busy:
                engine.interrupt()

    def close(self) -> None:
        self.interrupt()
        self._threads.shutdown()
        with self._changed:
            self._changed.wait_for(lambda: not self._busy)
        self.dismiss_idle_engines()

    def dismiss_idle_engines(self, keep: int = 0) -> None:
        with self._changed:
            surplus, self._idle = self._idle[keep:], self._idle[:keep]
        for engine in surplus:
            engine.close()

    @contextlib.contextmanager
    def lend(self, spec: EngineSpec, game: str = DEFAULT_GAME) -> Iterator[EngineClient]:
        """A running engine: an idle one if there is one, and otherwise a new one."""
        with self._changed:
            if self._interrupted:
                raise Interrupted
            idle = next((each for each in self._idle if each.spec == spec and each.alive), None)
            if idle:
                self._idle.remove(idle)
            engine = idle or self._new_engine(spec, game)
            self._busy.add(engine)
        reusable = False
        try:
            if not idle:
                engine.start()
            yield engine
            reusable = engine.alive and not engine.searching
        finally:
            if not reusable:
                engine.close()
            with self._changed:
                self._busy.remove(engine)
                if reusable:
                    self._idle.insert(0, engine)
                self._changed.notify_all()
            self.dismiss_idle_engines(keep=_MOST_IDLE_ENGINES)

    def _new_engine(self, spec: EngineSpec, game: str) -> EngineClient:
        engine = EngineClient(spec, game)
        if log := self._log:
            engine.on_line = lambda line, sent: log(spec.name, line, sent)
        return engine
