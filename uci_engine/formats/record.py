"""A game as plain data: a tree of moves with their comments, which msgspec can store."""

from collections.abc import Iterable
from enum import StrEnum

import msgspec

NULL_MOVE = "0000"
"""An annotator's way to hand over the turn, or to set the board up anew. No game's rules allow it,
and only `Entry.transcript` gives it."""


class Outcome(StrEnum):
    """Who won, as records write it. Side 0 is player 1, whatever its colour."""

    FIRST_WINS = "1-0"
    DRAW = "1/2-1/2"
    SECOND_WINS = "0-1"

    @classmethod
    def win_for(cls, side: int | None) -> "Outcome":
        """A win for nobody is a draw."""
        return cls.DRAW if side is None else cls.SECOND_WINS if side else cls.FIRST_WINS

    @property
    def winner(self) -> int | None:
        return None if self is Outcome.DRAW else int(self is Outcome.SECOND_WINS)

    def half_points(self, side: int) -> int:
        """2 if `side` won, 1 for a draw and 0 if it lost."""
        return 1 if self is Outcome.DRAW else 2 * (self.winner == side)


class Move(msgspec.Struct, omit_defaults=True):
    move: str
    """As the protocol writes it."""
    comment: str = ""
    nags: list[int] = []
    """Numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on."""
    clock: float | None = None
    """The mover's seconds left after the move."""
    variations: "list[list[Move]]" = []
    """Lines played instead of this move. So the tree is as deep as its variations are nested, and
    not as the game is long."""
    preface: str = ""
    """A comment before the move: at the start of a variation, or after the last move's."""
    afterword: str = ""
    """In a transcript, a comment that follows the variations of a line's last move."""
    setup: str = ""
    """For a null move, the position that it sets up, if it does not just hand over the turn."""


class Record(msgspec.Struct, omit_defaults=True):
    game: str
    """With its parameters, as `load_game` takes it."""
    start: str | None = None
    """None is the game's usual start."""
    moves: list[Move] = []
    """The main line."""
    result: Outcome | None = None
    """None while the game is unfinished."""
    tags: dict[str, str] = {}
    """In the file's order, less those such as `FEN` that the writer makes of the other fields."""
    comment: str = ""
    """Before the first move."""

    @property
    def main_line(self) -> list[str]:
        return [move.move for move in self.moves]


def line_of(moves: Iterable[str]) -> list[Move]:
    return [Move(move) for move in moves]
