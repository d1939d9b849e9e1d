"""The controller's side of the Go Text Protocol."""

import math
import re
from contextlib import suppress
from functools import cached_property

from movegen.errors import InputError, MoveError, excerpt
from movegen.position import Position
from search.limits import Limits
from search.report import Report
from uci_engine.catalogue.registry import load_game
from uci_engine.client.dialect import Dialect, Question
from uci_engine.client.errors import EngineFailure, Termination
from uci_engine.protocols.points import board_side, gtp_colours, move_at, vertex_of

_RESPONSE = re.compile(r"([=?])[0-9]*\s*(.*)")


class Gtp(Dialect):
    name = "GTP"

    _position: Position
    """As the engine has it, after the moves `_told`."""
    _told: list[str]

    def check(self) -> None:
        self.refuse_limits("depth", "nodes")

    def set_up(self) -> None:
        self.identity = excerpt(self._ask("name"))
        patience = max(self.patience, self.warmup)
        if self._tell("known_command set_game").endswith("true"):
            # Quarry's extension. An engine that refuses may yet play the game by another name.
            self._tell(f"set_game {self.game}", patience)
        self._ask(f"boardsize {board_side(self._start.rules)}", patience)
        for command in self.option_commands(self.spec):
            self._ask(command)
        self.new_game()

    def option_command(self, name: str, value: str) -> str:
        return f"{name} {value}".strip()

    def set_option(self, name: str, value: str) -> None:
        self._ask(self.option_command(name, value))

    def synchronize(self) -> None:
        """Every command has been answered."""

    def new_game(self) -> None:
        self._ask("clear_board")
        self._position, self._told = self._start, []
        limits = self.spec.limits
        if not (control := limits.time_control):
            settings = f"0 {_seconds(limits.move_time)} 1" if limits.move_time else "0 1 0"
        elif control.moves:
            settings = f"0 {_seconds(control.seconds)} {control.moves}"
        else:
            settings = f"{_seconds(control.seconds or control.increment)} 0 0"
        self._tell(f"time_settings {settings}")

    def prepare(self, question: Question) -> list[str]:
        if question.start is not None:
            raise InputError(f"{self.spec.name}: in GTP an opening is moves, not a position")
        if list(question.moves[: len(self._told)]) != self._told:
            self.new_game()
        for move in question.moves[len(self._told) :]:
            # Some engines make a forced pass by themselves, and refuse to be told of it.
            say = self._tell if move == "pass" else self._ask
            say(f"play {self._colour} {vertex_of(move)}")
            self._note(move)
        if self._position.moves == ["pass"]:
            self.pipe.deliver("= pass")
            return []
        self._tell_time(question.limits)
        return [f"genmove {self._colour}"]

    def is_answer(self, text: str) -> bool:
        return bool(_RESPONSE.match(text))

    def read_answer(self, text: str) -> tuple[str, None, Report]:
        move = self._success("genmove", text)
        with suppress(MoveError):  # The referee will say so.
            move = move_at(move)
            if self._position.moves != ["pass"]:
                self._note(move)
        return move, None, Report()

    @cached_property
    def _start(self) -> Position:
        return load_game(self.game).position()

    @property
    def _colour(self) -> str:
        return gtp_colours(self._position.rules)[self._position.mover]

    def _note(self, move: str) -> None:
        self._position = self._position.play(move)
        self._told.append(move)

    def _tell_time(self, limits: Limits) -> None:
        if limits.clock is not None:
            stones = limits.moves_to_go or 0
            self._tell(f"time_left {self._colour} {_seconds(limits.clock)} {stones}")
        elif limits.movetime is not None:
            self._tell(f"time_left {self._colour} {_seconds(limits.movetime)} 1")

    def _tell(self, command: str, patience: float | None = None) -> str:
        """The first line of the response, which may be a failure."""
        self.pipe.send(command)
        return self.pipe.expect("=", patience or self.patience, _RESPONSE.match)

    def _ask(self, command: str, patience: float | None = None) -> str:
        return self._success(command, self._tell(command, patience))

    def _success(self, command: str, response: str) -> str:
        text = response.lstrip("=?0123456789").strip()
        if response.startswith("?"):
            refusal = f"refused `{command}`: {excerpt(text, 200)}"
            raise self.pipe.fail(EngineFailure(Termination.ILLEGAL_MOVE, refusal))
        return text


def _seconds(seconds: float) -> str:
    """The protocol has whole ones. Below one, a fraction is better than none: some take it."""
    return str(math.floor(seconds)) if seconds >= 1 else f"{seconds:.3f}"
