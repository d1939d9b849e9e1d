"""NBoard's protocol, version 2, for reversi. Evaluations are in discs."""

import math
from collections.abc import Iterable
from functools import cached_property

from movegen.errors import InputError, MoveError, quoted
from movegen.position import Position
from search.limits import Control, Limits
from search.report import Info
from search.scores import MAX_PLY, WON
from search.solver import Solver, is_small
from uci_engine.engine.engine import Engine
from uci_engine.formats import ggf
from uci_engine.protocols.lines import InputLine, whole_number
from uci_engine.protocols.loading import LoadingEngine
from uci_engine.protocols.session import Command, Protocol, Session

GAME = "reversi"

_DEFAULT_DEPTH = 12
_EMPTIES_PER_DEPTH = 2
"""An ending is solved at this many empty squares for each ply of the depth that was set."""
_SQUARES = 64
_NO_HURRY = 1e6
"""Seconds."""


class NBoard(Protocol):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._depth = _DEFAULT_DEPTH
        self._record = ggf.Record()
        self._positions: list[Position] = []
        """One before each of the record's turns, and one after the last."""
        self._is_game_refused = False

    def receive(self, line: InputLine) -> None:
        words = line.text.split()
        length = 2 if words[0] == "set" else 1
        name, arguments = " ".join(words[:length]), " ".join(words[length:])
        if name == "quit":
            self.session.quit()
            return
        if name == "nboard":
            self.session.say("set myname Zermelo")
        if name == "ping":
            self.session.stop()
        is_long = name in ("go", "hint", "analyze")
        self.session.enqueue(Command(name, arguments, line.refusal, is_long=is_long))

    def obey(self, command: Command) -> Iterable[str]:
        text = command.arguments
        match command.name:
            case "nboard":
                self._set_game(ggf.Record())
                return ["status"]
            case "set depth":
                self._depth = max(1, min(whole_number("the depth", text), MAX_PLY))
            case "set game":
                self._set_game(ggf.read_record(text))
            case "move":
                self._play(self._record, self._positions, ggf.read_turn(text))
            case "ping":
                return [f"pong {text}"]
            case "learn":
                return ["learned"]
            case "go" | "hint" | "analyze" if self._is_game_refused:
                raise InputError("there is nothing to search, since the game was refused")
            case "go":
                return self._go(command.control)
            case "hint":
                return self._hint(whole_number("hint", text or "1"), command.control)
            case "analyze":
                return self._analyze(command.control)
        return []  # The protocol has unknown commands ignored.

    def refuse(self, command: Command, cause: str) -> Iterable[str]:
        self._is_game_refused |= command.name in ("nboard", "set game", "move")
        # A move clears the status, so it goes first.
        return [*(["=== PA"] if command.name == "go" else []), f"status error: {cause}"]

    @cached_property
    def _loading(self) -> LoadingEngine:
        loading = LoadingEngine(self.session, GAME, lambda text: self.session.say(f"status {text}"))
        if (name := loading.engine.game.rules.name) != GAME:
            raise InputError(f"NBoard plays {GAME}, not {name}")
        if loading.is_compiling:
            self.session.say("status Compiling, as it must once on each machine")
        return loading

    @property
    def _engine(self) -> Engine:
        return self._loading.ready()

    @cached_property
    def _solver(self) -> Solver:
        return Solver(int(self._engine.option("Hash")))

    def _set_game(self, given: ggf.Record) -> None:
        record = ggf.Record(given.start, [], given.clocks, given.increments)
        positions = [self._engine.game.position(given.start)]
        for turn in given.turns:
            self._play(record, positions, turn)
        self._record, self._positions, self._is_game_refused = record, positions, False

    @staticmethod
    def _play(record: ggf.Record, positions: list[Position], turn: ggf.Turn) -> None:
        """Some records leave forced passes out."""
        if not positions:
            raise InputError("no game has been set")
        if turn.move != "pass" and positions[-1].moves == ["pass"]:
            NBoard._play(record, positions, ggf.Turn("pass"))
        mover = positions[-1].mover
        if turn.player not in (None, mover):
            raise MoveError(f"{quoted(turn.move)} is played out of turn")
        positions.append(positions[-1].play(turn.move))
        record.turns.append(ggf.Turn(turn.move, turn.seconds, mover))

    def _go(self, control: Control) -> list[str]:
        position, record = self._positions[-1], self._record
        clock, increment = record.clocks[position.mover], record.increments[position.mover]
        own = [turn for turn in record.turns if turn.player == position.mover]
        left = max(0.0, clock + sum(increment - turn.seconds for turn in own))
        limits = Limits(depth=self._depth, clock=left if clock else _NO_HURRY, increment=increment)
        if is_small(position) and not self._may_solve(position):
            # On a clock the engine would solve it, and a low depth is asked for to be beaten.
            limits = Limits(depth=self._depth)
        self.session.say("status Thinking")
        best = self._search(position, limits, control, lines=1)
        move = ggf.write_moves([best.move or "pass"])
        return [_node_line(best), f"=== {move}/{self._discs(best):.2f}/{control.clock_used:.3f}"]

    def _hint(self, count: int, control: Control) -> list[str]:
        position = self._positions[-1]
        self.session.say("status Analysing")
        best = self._search(position, Limits(depth=self._depth), control, lines=max(1, count))
        self.session.say(_node_line(best))
        if self._may_solve(position):
            exact = self._solver.solve(position, stop=control.stopped, every_move=count > 1)
            for value in (exact.moves or [exact])[: max(1, count)]:
                if value.move and value.margin is not None:
                    move = ggf.write_moves([value.move])
                    self.session.say(f"search {move} {value.margin:.2f} 0 100%")
        return ["status"]

    def _analyze(self, control: Control) -> list[str]:
        """From the end backwards, so that what follows a position is in the table. NBoard draws
        these values for Black."""
        for made, position in reversed(list(enumerate(self._positions))):
            self.session.say(f"status Analysing move {made}")
            margin: float | None = None
            if self._may_solve(position):
                margin = self._solver.solve(position, stop=control.stopped).margin
            if margin is None:
                limits = Limits(depth=self._depth)
                margin = self._discs(self._search(position, limits, control, lines=0))
            if control.stopped.is_set():
                break
            self.session.say(f"analysis {made} {-margin if position.mover else margin:z.2f}")
        return ["status"]

    def _search(self, position: Position, limits: Limits, control: Control, lines: int) -> Info:
        """Report so many of the best lines, at each depth."""

        def report(info: Info) -> None:
            if lines and info.pv and info.bound == "exact":
                line, discs = ggf.write_moves(info.pv), self._discs(info)
                self.session.say(f"search {line} {discs:.2f} 0 {info.depth}")

        engine = self._engine
        engine.position = position
        engine.set_option("MultiPV", max(1, min(lines, _SQUARES)))
        return engine.search(self._loading.begin(limits, control), report, control)

    def _may_solve(self, position: Position) -> bool:
        return is_small(position) and _empties(position) <= _EMPTIES_PER_DEPTH * self._depth

    def _discs(self, info: Info) -> float:
        if abs(info.score) >= WON:
            # The solver may have had time to prove a win, but not its margin.
            return math.copysign(max(1, abs(info.score) - WON), info.score)
        return max(-_SQUARES, min(_SQUARES, info.score / self._engine.game.knowledge.point))


def _empties(position: Position) -> int:
    return _SQUARES - sum(position.rules.scene(position.state).tallies or ())


def _node_line(info: Info) -> str:
    return f"nodestats {info.nodes} {info.seconds:.3f}"
