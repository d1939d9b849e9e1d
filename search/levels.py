"""Playing below full strength, in any game: the named levels and the Elo scale."""

import os
import random
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

from search.limits import Limits

if TYPE_CHECKING:
    from movegen.position import Position

_Number = TypeVar("_Number", int, float)


@dataclass(frozen=True, kw_only=True)
class Level:
    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    ignored_share: float = 0.0
    """How many of its moves it overlooks, chosen at random."""
    is_casual: bool = False
    """Plays with the game's simpler evaluation."""
    is_serious: bool = False
    """May use several threads, the solver and endgame tables."""
    uses_all_cores: bool = False

    def threads(self, chosen: int) -> int:
        if self.uses_all_cores:
            return max(chosen, os.cpu_count() or 1)
        return chosen if self.is_serious else 1

    def restrict(self, limits: Limits, position: "Position", seed: int) -> Limits:
        """The tighter of this level's limits and the caller's. The same seed overlooks the same
        moves in the same position."""
        moves = limits.moves
        if self.ignored_share:
            chance = random.Random(f"{seed} {position.state.key}")
            choices = list(moves) or position.moves
            # Rounding at random keeps the share right when there are few moves.
            kept = int(len(choices) * (1 - self.ignored_share) + chance.random())
            moves = tuple(chance.sample(choices, max(1, kept)))
        return replace(
            limits,
            depth=_tighter(limits.depth, self.depth),
            nodes=_tighter(limits.nodes, self.nodes),
            movetime=_tighter(limits.movetime, self.seconds),
            moves=moves,
        )


LEVELS = {
    "Pawn": Level(depth=1, ignored_share=0.5, is_casual=True),
    "Knight": Level(depth=2, ignored_share=0.25, is_casual=True),
    "Bishop": Level(depth=3, is_casual=True),
    "Rook": Level(depth=5, seconds=1.0, is_casual=True),
    "Queen": Level(depth=20, seconds=5.0, is_serious=True, uses_all_cores=True),
    "Max": Level(is_serious=True),
}

# Rating, nodes a move, and share of moves overlooked. docs/figures.md says how far games against
# Stockfish bear these out; the ends lie outside its range.
_ELO_ANCHORS = (
    (800, 60, 0.7),
    (1500, 100, 0.31),
    (2000, 600, 0.0),
    (2500, 17000, 0.0),
    (3000, 100000, 0.0),
)
LOWEST_ELO, HIGHEST_ELO = _ELO_ANCHORS[0][0], _ELO_ANCHORS[-1][0]


def level_for_elo(elo: int) -> Level:
    """Between anchors, nodes grow by equal factors and oversights fall by equal steps."""
    elo = max(LOWEST_ELO, min(HIGHEST_ELO, elo))
    below, above = next(pair for pair in pairwise(_ELO_ANCHORS) if elo <= pair[1][0])
    way = (elo - below[0]) / (above[0] - below[0])
    nodes = round(below[1] * (above[1] / below[1]) ** way)
    return Level(nodes=nodes, ignored_share=below[2] + way * (above[2] - below[2]))


def _tighter(first: _Number | None, second: _Number | None) -> _Number | None:
    return min((limit for limit in (first, second) if limit is not None), default=None)
