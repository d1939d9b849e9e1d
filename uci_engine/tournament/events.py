"""What a director tells its listener."""

from collections.abc import Callable
from dataclasses import dataclass

from uci_engine.tournament.records import GameRecord, Opening, PlayedMove
from uci_engine.tournament.standings import Standings

Clocks = tuple[float | None, float | None]
"""Seconds left for each side; None for a side that plays without a clock."""


@dataclass(frozen=True)
class TournamentStarted:
    """The engines have answered. After a resume, `standings` holds the earlier games."""

    standings: Standings


@dataclass(frozen=True)
class GameStarted:
    number: int
    players: tuple[int, int]
    opening: Opening
    position: str
    """After the opening's moves."""
    clocks: Clocks


@dataclass(frozen=True)
class MovePlayed:
    number: int
    move: PlayedMove
    position: str
    """After the move."""
    clocks: Clocks


@dataclass(frozen=True)
class GameEnded:
    """The game is on disk and counted in `standings`."""

    record: GameRecord
    standings: Standings


Event = TournamentStarted | GameStarted | MovePlayed | GameEnded
Listener = Callable[[Event], None]
