"""All that can be asked of a table. In JSON a command's `type` is its name in snake case."""

import re
from typing import TypeAlias

import msgspec

from uci_engine.library.seats import Seat, Seats
from uci_engine.table.annotations import Shape

MOST_LINES = 8


def name_of(kind: type) -> str:
    return _snake_case(kind.__name__)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


class _Command(msgspec.Struct, frozen=True, tag=_snake_case):
    pass


class Play(_Command, frozen=True):
    move: str
    """As engines write it, or as people do."""
    at: int | None = None
    """The node that the player was looking at. If another is on the board by now, the move is
    refused, so that a double tap plays once."""


class PlayLine(_Command, frozen=True):
    """Add a line of play after a node, in a game that is not in progress, and go along it."""

    node: int
    moves: tuple[str, ...]
    plies: int | None = None
    """How far to go; by default to its end."""


class TakeBack(_Command, frozen=True):
    """Go back to where a person last had the move. A result is never taken back."""


class Redo(_Command, frozen=True):
    """Go on to where a person next has the move."""


class GoTo(_Command, frozen=True):
    node: int


class Step(_Command, frozen=True):
    plies: int
    """Negative to go back. It stops at either end of the line."""


class NextMistake(_Command, frozen=True):
    backwards: bool = False


class Promote(_Command, frozen=True):
    """Make the line through a node the main one."""

    node: int


class Raise(_Command, frozen=True):
    """Put the variation that a node is in before the one above it."""

    node: int


class Prune(_Command, frozen=True):
    """Delete a variation, or any line of an analysis, from this move on. No other command removes
    a move."""

    node: int


class Restore(_Command, frozen=True):
    """Bring back a variation that was deleted from this move on."""

    node: int


class Comment(_Command, frozen=True):
    node: int
    text: str
    """In place of the words. Commands such as `[%eval 0.3]` stay."""
    was: str | None = None
    """The comment that the writer saw. If it has changed since, both texts are kept."""


class Annotate(_Command, frozen=True):
    node: int
    nags: tuple[int, ...]
    """All of the move's marks, by their numbers in PGN."""


class Sketch(_Command, frozen=True):
    """Draw an arrow or a circle, or rub it out if it is there."""

    node: int
    shape: Shape | None = None
    """None rubs out all."""


class Retag(_Command, frozen=True):
    tags: dict[str, str]
    """Those that change, as a file names them. A blank one is removed."""


class Abort(_Command, frozen=True):
    """End the game with no result, before both sides have moved."""


class Resign(_Command, frozen=True):
    side: int | None = None
    """Needed only where the view commands two people."""


class OfferDraw(_Command, frozen=True):
    """Or accept the other side's offer. An engine answers at once."""


class Decline(_Command, frozen=True):
    pass


class Rematch(_Command, frozen=True):
    """Make a new game; the snapshot's `rematch` names it. A friend elsewhere must agree first."""

    swaps: bool = True
    """Whether the players change sides."""
    opponent: Seat | None = None
    """A level or a rating, in place of the engine that played."""


class Pause(_Command, frozen=True):
    on: bool = True


class Reseat(_Command, frozen=True):
    seats: Seats


class Hint(_Command, frozen=True):
    pass


class Try(_Command, frozen=True):
    """Grade a move at the cursor, and leave the game as it is."""

    move: str


class PlayBest(_Command, frozen=True):
    """Play the hint, or make a thinking engine move now."""


class ShowGrades(_Command, frozen=True):
    """Whether moves are graded as they come, whatever the settings say."""

    on: bool = True


class ShowValues(_Command, frozen=True):
    on: bool = True


class Analyse(_Command, frozen=True):
    lines: int = 1
    """Up to `MOST_LINES`; 0 ends the analysis."""
    is_deep: bool = True
    """If not, as for an evaluation bar, each search ends by itself."""


class Review(_Command, frozen=True):
    """Grade every move of the main line."""

    on: bool = True


Command: TypeAlias = (
    Play
    | PlayLine
    | TakeBack
    | Redo
    | GoTo
    | Step
    | NextMistake
    | Promote
    | Raise
    | Prune
    | Restore
    | Comment
    | Annotate
    | Sketch
    | Retag
    | Abort
    | Resign
    | OfferDraw
    | Decline
    | Rematch
    | Pause
    | Reseat
    | Hint
    | Try
    | PlayBest
    | ShowGrades
    | ShowValues
    | Analyse
    | Review
)
