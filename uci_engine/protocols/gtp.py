"""The Go Text Protocol, version 2, for reversi or the game that the command line chooses."""

import math
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from movegen.errors import GameError, InputError, MoveError, quoted
from movegen.position import Position
from search.limits import Control, Limits
from uci_engine import __version__
from uci_engine.catalogue.registry import game_names
from uci_engine.protocols.lines import InputLine
from uci_engine.protocols.loading import LoadingEngine
from uci_engine.protocols.openers import GTP_COMMANDS
from uci_engine.protocols.points import board_side, gtp_colours, move_at, vertex_of
from uci_engine.protocols.session import Command, Protocol, Session
from uci_engine.system.streams import complain

GAME = "reversi"

_SECONDS_WITH_NO_CLOCK = 1.0
_OTHER_NAMES = {"othello": "reversi"}
"""As Quarry has them."""


@dataclass
class _Clock:
    """Canadian byo-yomi: once the main time is gone, `period` seconds for each `period_stones`."""

    left: float = math.inf
    period: float = 0.0
    period_stones: int = 0
    stones: int = 0
    """To be played in the time that is left; 0 during the main time."""

    def limits(self) -> Limits:
        if self.left == math.inf:
            return Limits(movetime=_SECONDS_WITH_NO_CLOCK)
        if self.stones:
            return Limits(movetime=self.left / self.stones)
        share = self.period / self.period_stones if self.period_stones else 0.0
        if not self.left:
            return Limits(movetime=share)
        return Limits(clock=self.left + share, increment=share)

    def charge(self, seconds: float) -> None:
        self.left -= seconds
        if self.left <= 0 and not self.stones and self.period_stones:
            self.left, self.stones = self.left + self.period, self.period_stones
        if self.stones == 1:
            self.left, self.stones = self.period, self.period_stones
        elif self.stones:
            self.stones -= 1
        self.left = max(0.0, self.left)


class Gtp(Protocol):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._history: list[tuple[Position, Position]] = []
        """The positions before and after each move that was played or generated."""
        self._time_settings = math.inf, 0.0, 0
        self._clocks = [_Clock(), _Clock()]

    def receive(self, line: InputLine) -> None:
        text = re.sub(r"[\x00-\x08\x0a-\x1f\x7f]|#.*", "", line.text)
        if not (words := text.split()):
            return
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        name = words.pop(0) if words else ""
        is_long = name in ("genmove", "reg_genmove")
        self.session.enqueue(Command(name, " ".join(words), line.refusal, number, is_long=is_long))
        if name == "quit":
            self.session.finish()

    def obey(self, command: Command) -> Iterable[str]:
        return [f"={command.number} {self._response(command)}".rstrip(), ""]

    def refuse(self, command: Command, cause: str) -> Iterable[str]:
        return [f"?{command.number} {' '.join(cause.split())}", ""]

    def _response(self, command: Command) -> str:
        match [command.name, *command.arguments.split()]:
            case ["protocol_version"]:
                return "2"
            case ["name"]:
                return "Zermelo"
            case ["version"]:
                return __version__
            case ["known_command", name]:
                return str(name in GTP_COMMANDS).lower()
            case ["list_commands"]:
                return "\n".join(GTP_COMMANDS)
            case ["list_games"]:
                return "\n".join([*map(str.title, _OTHER_NAMES), *game_names()])
            case ["set_game", name]:
                self._set_game(name)
            case ["boardsize", size]:
                self._set_size(int(_number(size)))
            case ["clear_board"]:
                self._clear()
            case ["komi", points]:
                _number(points)  # No game here has any, and the command may not fail.
            case ["play", colour, vertex]:
                self._play(self._player(colour), vertex)
            case ["genmove" | "reg_genmove" as name, colour]:
                return self._generate(self._player(colour), command.control, name == "genmove")
            case ["undo"]:
                if not self._history:
                    raise _failure("cannot undo", "no move has been played")
                self._history.pop()
            case ["time_settings", main, period, stones]:
                self._set_time(*(max(0.0, _number(word)) for word in (main, period, stones)))
            case ["time_left", colour, seconds, stones]:
                clock = self._clocks[self._player(colour)]
                clock.left, clock.stones = max(0.0, _number(seconds)), max(0, int(_number(stones)))
            case ["final_score"]:
                return self._final_score()
            case ["showboard"]:
                board = self._position.rules.scene(self._position.state).as_text()
                # A blank line would end the response.
                return "".join(f"\n{row}" for row in board.splitlines() if row.strip())
            case ["quit", *_]:
                pass
            case [name, *words] if name in GTP_COMMANDS:
                raise _failure("syntax error", f"{name} does not take {len(words)} arguments")
            case _:
                raise InputError("unknown command")
        return ""

    @cached_property
    def _loading(self) -> LoadingEngine:
        return LoadingEngine(self.session, GAME, complain)

    @property
    def _position(self) -> Position:
        return self._history[-1][1] if self._history else self._loading.ready().game.position()

    def _player(self, colour: str) -> int:
        for player, name in enumerate(gtp_colours(self._loading.engine.game.rules)):
            if colour.lower() in (name, name[0]):
                return player
        raise _failure("syntax error", f"a colour is black or white, not {quoted(colour)}")

    def _set_game(self, name: str) -> None:
        name = _OTHER_NAMES.get(name.lower(), name.lower())
        if name.partition(":")[0] not in game_names():
            raise _failure("unsupported game", f"the games are {', '.join(game_names())}")
        self._loading.set_option("Game", name)
        self._clear()

    def _set_size(self, size: int) -> None:
        rules = self._loading.ready().game.rules
        try:
            if "size" in rules.settings:
                chosen = {**rules.settings, "size": size}.items()
                listed = ",".join(f"{key}={value}" for key, value in chosen if value is not None)
                self._loading.set_option("Game", f"{rules.name}:{listed}")
            elif size != (side := board_side(rules)):
                raise GameError(f"the size of {rules.name} is {side}, not {size}")
        except GameError as error:
            raise _failure("unacceptable size", error) from None
        self._clear()

    def _clear(self) -> None:
        """No clock runs yet, so it is here that the compiler is waited for."""
        self._loading.ready().new_game()
        self._history = []
        self._clocks = [_Clock(*self._time_settings) for _ in self._clocks]

    def _set_time(self, main: float, period: float, stones: float) -> None:
        is_unlimited = not stones if period else not main
        self._time_settings = math.inf if is_unlimited else main, period, int(stones)
        self._clocks = [_Clock(*self._time_settings) for _ in self._clocks]

    def _turn_of(self, player: int) -> Position | None:
        """The position in which the player moves, or None if the player must pass.

        Controllers differ on whether a forced pass is sent. Those that strictly alternate also
        ask for a move from a player whose opponent has an extra turn.
        """
        position = self._position
        if position.mover != player and position.moves == ["pass"]:
            position = position.play("pass")
        if position.result:
            return None
        if position.mover == player:
            return position
        if self._history and self._history[-1][0].mover == position.mover:
            return None
        raise MoveError(f"it is {gtp_colours(position.rules)[position.mover]}'s turn")

    def _play(self, player: int, vertex: str) -> None:
        try:
            position, move = self._turn_of(player), move_at(vertex)
            if not position and move != "pass":
                raise MoveError("the only move is pass")
            self._record(position, move)
        except MoveError as error:
            raise _failure("illegal move", error) from None

    def _record(self, position: Position | None, move: str) -> None:
        before = position or self._position
        self._history.append((before, before.play(move) if position else before))

    def _generate(self, player: int, control: Control, is_played: bool) -> str:
        move, asked = "pass", control.started
        if position := self._turn_of(player):
            engine, moves = self._loading.ready(), position.moves
            engine.position = position
            limits = self._loading.begin(self._clocks[player].limits(), control)
            move = moves[0] if len(moves) == 1 else engine.search(limits, None, control).pv[0]
        if is_played:
            self._record(position, move)
            self._clocks[player].charge(time.perf_counter() - asked)
        return vertex_of(move)

    def _final_score(self) -> str:
        if not (result := self._position.result):
            raise _failure("cannot score", "the game is not over")
        if result.winner is None:
            return "0"
        winner = gtp_colours(self._position.rules)[result.winner]
        return f"{winner[0].upper()}+{result.margin or 1}"


def _number(word: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(word)):
            return number
    raise _failure("syntax error", f"expected a number, not {quoted(word)}")


def _failure(message: str, cause: object) -> InputError:
    """Controllers compare the standard messages whole, so the cause goes to the log."""
    complain(f"zermelo: {message}: {cause}")
    return InputError(message)
