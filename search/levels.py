"""Playing below full strength, in any game: the named levels and the scale of ratings."""

import random
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from search.cores import usable_cores
from search.limits import Limits

if TYPE_CHECKING:
    from movegen.position import Position

_Number = TypeVar("_Number", int, float)


class Eyesight(NamedTuple):
    """How a person's look at the board falls short. Each is a chance from 0 to 1."""

    attention: float
    """That a short, quiet move forwards comes to mind. Longer and backward ones do so less."""
    alertness: float
    """The same for a capture, a check, a win, or the answer to a threat."""
    haste: float
    """That the move which looks best is played with no thought for the reply."""


@dataclass(frozen=True, kw_only=True)
class Level:
    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    ignored_share: float = 0.0
    """How many of its moves it overlooks, chosen at random."""
    eyesight: Eyesight | None = None
    """Set if it overlooks what people do."""
    tolerance: int = 0
    """It chooses at random among moves whose scores lie this near the best."""
    casual_share: float = 0.0
    """How many of its moves are made with the game's simpler evaluation."""
    is_serious: bool = False
    """May use several threads, the solver and endgame tables."""
    uses_all_cores: bool = False

    def is_casual(self, position: "Position", seed: int) -> bool:
        return chance_in(position, seed, "evaluation").random() < self.casual_share

    def threads(self, chosen: int) -> int:
        if self.uses_all_cores:
            return max(chosen, usable_cores())
        return chosen if self.is_serious else 1

    def restrict(self, limits: Limits, position: "Position", seed: int) -> Limits:
        """The tighter of this level's limits and the caller's. The same seed overlooks the same
        moves in the same position."""
        moves = limits.moves
        if self.ignored_share:
            chance = chance_in(position, seed, "oversights")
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
    "Pawn": Level(depth=1, ignored_share=0.5, tolerance=10, casual_share=1),
    "Knight": Level(depth=2, ignored_share=0.25, tolerance=10, casual_share=1),
    "Bishop": Level(depth=3, tolerance=10, casual_share=1),
    "Rook": Level(depth=5, seconds=1.0, tolerance=10, casual_share=1),
    "Queen": Level(depth=20, seconds=5.0, tolerance=5, is_serious=True, uses_all_cores=True),
    "Max": Level(is_serious=True),
}

# docs/levels.md says how far games bear these out. Most rest on the hand-written evaluation, which
# a new network leaves as it is.
_ANCHORS = (
    # rating, nodes a move, attention, alertness, haste, share of casual moves
    (400, 20, 0.25, 0.6, 0.6, 1.0),
    (850, 40, 0.35, 0.85, 0.25, 1.0),
    (1350, 100, 0.5, 1.0, 0.02, 1.0),
    (1600, 300, 0.7, 1.0, 0.0, 1.0),
    (1850, 1100, 0.83, 1.0, 0.0, 1.0),
    (2100, 10000, 0.96, 1.0, 0.0, 1.0),
    (2350, 32000, 0.985, 1.0, 0.0, 0.4),
    (2600, 40000, 0.99, 1.0, 0.0, 0.2),
    (2850, 46000, 0.994, 1.0, 0.0, 0.12),
    (3000, 100000, 1.0, 1.0, 0.0, 0.0),
)
LOWEST_ELO, HIGHEST_ELO = _ANCHORS[0][0], _ANCHORS[-1][0]
RATINGS = tuple(range(LOWEST_ELO, HIGHEST_ELO + 1, 100))
"""The steps that an interface offers."""

_FIRST_STRIDE, _LAST_STRIDE = 250, 40
"""What a win adds to a rating that follows its player: at first, and once it has settled."""
_STRIDE_DECAY = 0.85


def level_for_elo(elo: int) -> Level:
    """Between anchors, nodes grow by equal factors and the rest by equal steps."""
    elo = _on_scale(elo)
    below, above = next(pair for pair in pairwise(_ANCHORS) if elo <= pair[1][0])
    way = (elo - below[0]) / (above[0] - below[0])
    nodes = round(below[1] * (above[1] / below[1]) ** way)
    *sight, casual = (a + way * (b - a) for a, b in zip(below[2:], above[2:], strict=True))
    return Level(nodes=nodes, eyesight=Eyesight(*sight), casual_share=casual)


@dataclass(frozen=True)
class FollowingRating:
    """A setting that moves towards the rating at which its player scores half the points."""

    rating: int = 800
    games: int = 0

    def after(self, score: float) -> "FollowingRating":
        """`score` is the person's: 1, 0.5 or 0."""
        stride = _LAST_STRIDE + (_FIRST_STRIDE - _LAST_STRIDE) * _STRIDE_DECAY**self.games
        rating = self.rating + int(round((2 * score - 1) * stride, -1))
        return FollowingRating(_on_scale(rating), self.games + 1)


def chance_in(position: "Position", seed: int, purpose: str) -> random.Random:
    """The same for the same seed and position, whatever was played or searched before."""
    return random.Random(f"{seed} {position.state.key} {purpose}")


def _on_scale(elo: int) -> int:
    return max(LOWEST_ELO, min(HIGHEST_ELO, elo))


def _tighter(first: _Number | None, second: _Number | None) -> _Number | None:
    return min((limit for limit in (first, second) if limit is not None), default=None)
