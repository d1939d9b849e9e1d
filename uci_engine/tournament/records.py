"""Openings and games as plain values, which can be stored or sent to another machine.

Side 0 is White, or player 1 of another game; side 1 is Black, or player 2.
"""

from dataclasses import dataclass
from typing import NamedTuple

from search.report import Report
from uci_engine.client.errors import Termination
from uci_engine.formats.record import Outcome


class Verdict(NamedTuple):
    result: Outcome
    reason: str
    termination: Termination = Termination.NORMAL
    culprit: int | None = None
    """The side whose engine forfeited."""


class Opening(NamedTuple):
    start: str | None = None
    """A FEN, or another game's position; None is the game's usual start."""
    moves: tuple[str, ...] = ()
    game: str | None = None
    """The spec of the kind of game that it is from, where that may differ from the match's."""

    @property
    def stored(self) -> tuple[str | None, tuple[str, ...], bool]:
        """As journals hold it. The match's own openings say which game is meant."""
        return self.start, self.moves, bool(self.game)


class PlayedMove(NamedTuple):
    side: int
    move: str
    """As the protocol writes it."""
    notation: str
    """As people write it: SAN in chess."""
    info: Report | None = None
    """The engine's last report; None for a move of the opening."""
    seconds: float = 0.0
    time_left: float | None = None
    """On its clock as the move came, before any increment. Below 0, it has used its margin."""
    illegal_pv: str = ""
    """A variation that the engine reported, up to its illegal move."""


@dataclass(frozen=True)
class GameRecord:
    number: int
    """From 1. Games 1 and 2 are the first pair."""
    players: tuple[int, int]
    """For each side, an index into the tournament's engines."""
    opening: Opening
    moves: tuple[PlayedMove, ...]
    """The opening's moves included."""
    verdict: Verdict
    started: str
    """In ISO 8601."""

    @property
    def pair(self) -> int:
        """From 1."""
        return (self.number + 1) // 2
