"""What the library keeps of a tournament."""

from typing import Literal

import msgspec


class Standing(msgspec.Struct, frozen=True):
    """One engine's results against all of the others."""

    name: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    pentanomial: tuple[int, ...] = (0, 0, 0, 0, 0)
    rating: str = ""
    """The Elo difference with its 95% interval, or after a sweep its one bound. Not stored."""


class Finished(msgspec.Struct, frozen=True):
    id: int
    """In the library."""
    number: int
    players: tuple[str, str]
    result: str
    reason: str


class TournamentEntry(msgspec.Struct, frozen=True, kw_only=True):
    """What the library keeps of a tournament, beside its games."""

    id: int = 0
    game: str
    names: tuple[str, ...]
    pairs: int
    clock: str
    date: str
    total: int
    games: int = 0
    state: Literal["running", "over", "stopped", "failed"] = "stopped"
    """Never stored as running, since the process may end at any time."""
    failure: str = ""
    latest: tuple[Finished, ...] = ()
    forfeits: tuple[tuple[int, str, int], ...] = ()
    """Each one's game, its cause, and the side at fault."""
    standings: tuple[Standing, ...] = ()
    """In the order of `names`."""
    report: str = ""
    """The match's figures, or the crosstable, for a fixed-width font."""
