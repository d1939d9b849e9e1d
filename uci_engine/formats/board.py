"""A board on which a game's text is played through: by a reader, a writer or a referee."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from movegen.errors import MoveError, PositionError
from uci_engine.formats.record import NULL_MOVE, Move, Outcome

if TYPE_CHECKING:
    from movegen.position import Position


class Ply(NamedTuple):
    side: int
    move: str
    """As the protocol writes it."""
    text: str
    """As people write it."""


class Board(ABC):
    """Sides need not alternate. A move that is refused raises `MoveError` and changes nothing."""

    side_names = ("Player 1", "Player 2")

    @property
    @abstractmethod
    def mover(self) -> int:
        """The side to move."""

    @property
    @abstractmethod
    def number(self) -> int:
        """The move's number, which goes up whenever the turn comes back to player 1."""

    @property
    @abstractmethod
    def ply(self) -> int:
        """How many plies the game has lasted, as far as its start tells."""

    @abstractmethod
    def position(self) -> str:
        """The present position, as `position fen` reads it."""

    @abstractmethod
    def legal_moves(self) -> list[str]: ...

    @abstractmethod
    def play(self, move: str) -> Ply:
        """Make a move that an engine wrote."""

    def enter(self, text: str) -> str:
        """Make a move that a person wrote, and return it as an engine would write it."""
        return self.play(text).move

    def follow(self, move: Move) -> Ply:
        """Make a move of a record, where it may be a null move."""
        return self.jump(move.setup) if move.move == NULL_MOVE else self.play(move.move)

    def jump(self, setup: str = "") -> Ply:
        """Go to a position without a move; by default, to this one with the other side to move."""
        raise MoveError("this game has no null moves")

    @property
    def must_pass(self) -> bool:
        return self.legal_moves() == ["pass"]

    @abstractmethod
    def undo(self) -> None: ...

    @abstractmethod
    def ending(self) -> tuple[Outcome, str] | None:
        """The result and its reason, if the rules say that the game is over."""

    @property
    def made_progress(self) -> bool:
        """Whether the last move restarted the count of a rule such as that of fifty moves."""
        return False

    def can_win(self, side: int) -> bool:
        """Whether `side` gets the point when its opponent runs out of time."""
        return True


class RulesBoard(Board):
    """Any game, by the engine's own rules."""

    def __init__(self, start: "Position") -> None:
        self._history = [(start, 1)]

    @property
    def now(self) -> "Position":
        return self._history[-1][0]

    @property
    def mover(self) -> int:
        return self.now.mover

    @property
    def number(self) -> int:
        return self._history[-1][1]

    @property
    def ply(self) -> int:
        return len(self._history) - 1

    def position(self) -> str:
        return str(self.now)

    def legal_moves(self) -> list[str]:
        return self.now.moves

    def play(self, move: str) -> Ply:
        before = self.now
        code = before.parse_move(move)
        text = before.move_text(code)
        self._go_to(before.after(code))
        return Ply(before.mover, text, text)

    def jump(self, setup: str = "") -> Ply:
        before, rules = self.now, self.now.rules
        try:
            text = setup or rules.arrange(rules.scene(before.state), 1 - before.mover)
            self._go_to(before.parse(rules, text))
        except PositionError as error:
            raise MoveError(str(error)) from None
        return Ply(before.mover, NULL_MOVE, f'/FEN "{self.now}"/' if setup else "--")

    def _go_to(self, position: "Position") -> None:
        self._history.append((position, self.number + (self.mover > position.mover)))

    def undo(self) -> None:
        self._history.pop()

    def ending(self) -> tuple[Outcome, str] | None:
        result = self.now.result
        if result is None:
            return None
        if result.winner is None:
            return Outcome.DRAW, f"Draw: {result.reason}"
        margin = f" by {result.margin}" if result.margin else ""
        reason = f"{self.side_names[result.winner]} wins{margin}: {result.reason}"
        return Outcome.win_for(result.winner), reason
