"""What each command of UCI and UGI does, one at a time and in order."""

import math
import threading
from dataclasses import replace
from typing import Protocol

from movegen.errors import InputError, MoveError, quoted
from movegen.perft import MAX_DEPTH
from movegen.position import Position
from search.clock import Budget
from search.limits import Control, Limits
from search.report import Info
from search.solver import is_small
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.engine.benchmark import run_benchmark
from uci_engine.engine.engine import Engine
from uci_engine.options import find_option
from uci_engine.protocols.console import Console
from uci_engine.protocols.loading import POLL_SECONDS, LoadingEngine
from uci_engine.protocols.session import Command, Session
from uci_engine.protocols.words import (
    Go,
    error_line,
    greeting,
    info_line,
    notice_line,
    parse_position,
    parse_setoption,
    parse_solve,
    root_move_line,
)

_READY_PATIENCE = 8.0
"""Seconds that each `isready` of UCI waits for the compiler. No clock runs then, and the least
patient client, python-chess, allows 10. UGI's has no limit."""
_KEPT_SHARE, _KEPT_SECONDS = 0.25, 1.0
"""The least of its clock that a player keeps for the game while waiting for the compiler."""
_STANDBY_SECONDS = 0.5
"""What the standby search needs of a fixed time for the move."""
_START = None, list[str]()
_COMPILING = "still compiling, as it must once on each machine"
_STOCKFISH_MAXIMA = {"UCI_Elo": 3190, "MultiPV": 500}
"""Its clients send up to these without looking, and would not notice a refusal."""

_HELP = """\
Zermelo speaks UCI and UGI. Some things to type:
  position startpos moves e2e4    or: position fen FEN
  go depth 12                     or: go movetime 1000, go infinite and stop, go perft 5
  d, eval, solve, bench           the board, its evaluation, its exact value, the speed
  setoption name Game value nim   `uci` lists the options, and `zermelo games` the games
  quit
To play on a board, run `zermelo play`."""


class Standby(Protocol):
    """A position in plain Python, and a search of it, for a clock that cannot wait."""

    @property
    def mover(self) -> int: ...

    def parse_move(self, text: str) -> object:
        """Raises `MoveError` unless the move is legal."""

    def search(self, limits: Limits, seconds: float, control: Control) -> Info: ...


class Handler:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._loading = LoadingEngine(session, DEFAULT_GAME, lambda t: session.say(notice_line(t)))
        self._engine = self._loading.engine
        self._is_ugi = False
        self._position: tuple[str | None, list[str]] = _START
        self._is_engine_behind = False
        """The position was set while the game was compiling, so only the standby has checked it."""
        self._fullest_clock = 0.0
        """Seconds, in this game while it was compiling."""

    def obey(self, command: Command) -> list[str]:
        """Return the command's last lines."""
        text = command.arguments
        match command.name:
            case "uci" | "ugi" | "adopt":
                self._is_ugi = "ugi" in (command.name, text)
                if command.name != "adopt":
                    return greeting(command.name, self._session.options)
            case "isready":
                self._loading.wait(command.control, math.inf if self._is_ugi else _READY_PATIENCE)
                return ["readyok"]
            case "setoption":
                self._set_option(*parse_setoption(text))
                if self.is_position_set_by(command):
                    self._position, self._is_engine_behind = _START, False
            case "ucinewgame" | "uginewgame":
                self._engine.new_game()
                self._fullest_clock = 0.0
                self._position, self._is_engine_behind = _START, False
            case "position":
                self._set_position(*parse_position(text))
            case "go":
                return self._go(command, Go.parse(text))
            case "perft":
                return self._perft(command, Go.parse(text))
            case "solve":
                return self._solve(command)
            case "bench":
                return self._bench(command)
            case "query":
                return [f"response {self._query(text)}"]
            case "d":
                return self._console.diagram(self._ready_engine().position)
            case "flip":
                self._set_position(self._console.flipped(self._ready_engine().position), [])
            case "eval":
                engine = self._ready_engine()
                return self._console.evaluation(engine.position, engine.game.knowledge)
            case "help":
                return [_HELP]
        return []

    @staticmethod
    def is_position_set_by(command: Command) -> bool:
        if command.name == "setoption":
            return parse_setoption(command.arguments)[0].lower() in ("game", "uci_variant")
        return command.name in ("position", "ucinewgame", "uginewgame")

    @property
    def _console(self) -> Console:
        console: Console = resolve(self._engine.game.manifest.console or Console)()
        return console

    def _set_option(self, name: str, value: str) -> None:
        option = find_option(name, self._engine.options)
        most = _STOCKFISH_MAXIMA.get(option.name, 0)
        if value in map(str, range((option.maximum or 0) + 1, most + 1)):
            value = str(option.maximum)
            self._session.say(notice_line(f"{option.name} is set to {value}, its highest"))
        self._loading.set_option(name, value)

    def _standby(self, text: str | None, moves: list[str]) -> Standby | None:
        """If the game has one, and only while it is compiling."""
        game = self._engine.game
        if not (self._loading.is_compiling and game.manifest.standby):
            return None
        standby: Standby = resolve(game.manifest.standby)(game.rules, text, moves)
        return standby

    def _ready_engine(self) -> Engine:
        """The engine, once it is compiled and knows the position."""
        engine = self._loading.ready()
        if self._is_engine_behind:
            engine.set_position(*self._position)
            self._is_engine_behind = False
        return engine

    def _set_position(self, text: str | None, moves: list[str]) -> None:
        is_on_standby = self._standby(text, moves) is not None
        if not is_on_standby:
            self._ready_engine().set_position(text, moves)
        self._position, self._is_engine_behind = (text, moves), is_on_standby

    def _go(self, command: Command, go: Go) -> list[str]:
        session, control = self._session, command.control
        for complaint in go.complaints:
            session.say(error_line(complaint))
        standby = self._standby_if_hurried(command, go)
        if standby:
            session.say(notice_line(f"{_COMPILING}; this move is a small standby search's"))
            limits = self._loading.begin(self._limits(go, standby), control)
            best = standby.search(limits, self._budget(limits), control)
            session.say(info_line(best))
        else:
            engine = self._ready_engine()
            limits = self._loading.begin(self._limits(go, engine.position), control)
            control.on_root_move = lambda *searched: session.say(root_move_line(*searched))
            best = engine.search(limits, lambda info: session.say(info_line(info)), control)
        if go.infinite or control.pondering:
            command.released.wait()
        ponder = f" ponder {best.pv[1]}" if len(best.pv) > 1 and not self._is_ugi else ""
        return [f"bestmove {best.move or '(none)'}{ponder}"]

    def _limits(self, go: Go, position: Position | Standby) -> Limits:
        """Illegal entries of `searchmoves` are reported and left out."""
        moves = []
        for move in go.moves:
            try:
                position.parse_move(move)
                moves.append(move)
            except MoveError as error:
                self._session.say(error_line(str(error)))
        return replace(go, moves=moves).limits(position.mover)

    def _standby_if_hurried(self, command: Command, go: Go) -> Standby | None:
        """Wait for the compiler as long as the command allows."""
        standby, control = self._standby(*self._position), command.control
        if not standby:
            return None
        patience = self._patience(go.limits(standby.mover))
        self._session.say(notice_line(f"{_COMPILING}; waiting for as long as the limits allow"))
        while self._loading.is_compiling:
            if control.clock_used >= patience or control.stopped.wait(POLL_SECONDS):
                return standby
        return None

    def _patience(self, limits: Limits) -> float:
        """Seconds. One weak move can lose the game, so the wait may take most of the clock."""
        patience = math.inf
        if limits.clock is not None:
            self._fullest_clock = max(self._fullest_clock, limits.clock)
            kept = max(_KEPT_SHARE * self._fullest_clock, _KEPT_SECONDS)
            patience = limits.clock - kept - self._overhead
        if limits.movetime is not None:
            patience = min(patience, limits.movetime - _STANDBY_SECONDS - self._overhead)
        return patience

    @property
    def _overhead(self) -> float:
        return int(self._engine.option("Move Overhead")) / 1000

    def _budget(self, limits: Limits) -> float:
        budget = Budget.of(limits, self._overhead)
        return min(budget.soft, budget.hard)

    def _stop_at_end_of_input(self, command: Command) -> None:
        def watch() -> None:
            command.released.wait()
            command.stop()

        threading.Thread(target=watch, daemon=True).start()

    def _perft(self, command: Command, go: Go) -> list[str]:
        if go.complaints:
            raise InputError(go.complaints[0])
        engine, counts = self._ready_engine(), []
        depth = max(1, min(go.numbers["perft"], MAX_DEPTH))
        for move, count in engine.perft(depth, command.control):
            counts.append(count)
            self._session.say(f"{move}: {count}")
        lines = ["", f"Nodes searched: {sum(counts)}", *self._console.after_perft]
        if len(counts) < len(engine.position.codes):
            lines.insert(0, notice_line("stopped: the total is of the moves above only"))
        return lines

    def _bench(self, command: Command) -> list[str]:
        position, say = self._ready_engine().position, self._session.say
        if not command.arguments:
            return [run_benchmark(say, control=command.control)]
        from uci_engine.protocols.benching import run_custom_benchmark

        return run_custom_benchmark(command.arguments, position, command.control, say)

    def _solve(self, command: Command) -> list[str]:
        seconds, engine = parse_solve(command.arguments), self._ready_engine()
        if seconds is None and not is_small(engine.position):
            self._stop_at_end_of_input(command)
        solution = engine.solve(seconds, command.control)
        line = f"solution value {solution.value}"
        for word in ("move", "plies", "margin"):
            if getattr(solution, word) is not None:
                line += f" {word} {getattr(solution, word)}"
        return [*map(notice_line, solution.notes), line]

    def _query(self, question: str) -> str:
        position = self._ready_engine().position
        match question:
            case "p1turn":
                return str(position.mover == 0).lower()
            case "gameover":
                return str(position.result is not None).lower()
            case "result" if position.result:
                return {0: "p1win", 1: "p2win", None: "draw"}[position.result.winner]
            case "result":
                return "none"
        raise InputError(f"query takes p1turn, gameover or result, not {quoted(question)}")
