"""How a player fares when short of time, in games that have clocks."""

import re
from collections.abc import Sequence

from msgspec import Struct

from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.results import ERRORS, MoveReview
from uci_engine.formats.record import NULL_MOVE

_SHORT_SHARE = 0.1
"""Of the time that a player began with."""
_FLAG_FALL = re.compile(r"(?i)time ?(forfeit|out)|on time|out of time")


class TimeUse(Struct, frozen=True):
    """Of the moves that have clocks."""

    games: int = 0
    moves: int = 0
    errors: int = 0
    """The mistakes and blunders."""

    def plus(self, moves: Sequence[MoveReview]) -> "TimeUse":
        errors = sum(move.grade in ERRORS[1:] for move in moves)
        return TimeUse(self.games + bool(moves), self.moves + len(moves), self.errors + errors)


class TimeTrouble(Struct, frozen=True):
    """One player's moves, by whether they left under a tenth of the starting time."""

    short: TimeUse = TimeUse()
    ample: TimeUse = TimeUse()
    lost_on_time: int = 0

    def plus(self, game: ReviewedGame, side: int) -> "TimeTrouble":
        record = game.record
        clocks = (move.clock for move in record.moves if move.move != NULL_MOVE)
        timed = [
            (clock, move)
            for clock, move in zip(clocks, game.review.moves, strict=True)
            if clock is not None and move.mover == side
        ]
        if not timed:
            return self
        least = _SHORT_SHARE * timed[0][0]
        ending = " ".join(record.tags.get(tag, "") for tag in ("Termination", "TerminationDetails"))
        is_lost = bool(record.result and record.result.winner == 1 - side)
        return TimeTrouble(
            self.short.plus([move for clock, move in timed if clock < least]),
            self.ample.plus([move for clock, move in timed if clock >= least]),
            self.lost_on_time + (is_lost and bool(_FLAG_FALL.search(ending))),
        )
