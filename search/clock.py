"""Time management: how much of the clock one move may take."""

import math
from dataclasses import dataclass

from search.limits import Limits

_EXPECTED_MOVES = 24
"""How many more moves a clock with no `moves_to_go` is spread over."""
_RESERVED_MOVES = 80
"""How many moves' overhead is put by, where no increment covers it."""
_INCREMENT_SHARE = 0.9
_LEAST_SHARE = 0.2
_SOFT_SHARE = 0.72
"""An iteration that starts runs well past its start, so aim below the even share."""
_HARD_FACTOR = 4.0
_MOST_OF_CLOCK = 0.7
_MOVETIME_RESERVE = 0.01
"""Seconds. A fixed time for the move is otherwise used whole, but Cute Chess allows no overrun."""

_STABILITY_FACTORS = (1.9, 1.3, 1.1, 1.0, 0.9, 0.85, 0.8)
"""By the number of iterations for which the best move has stood."""
_NODE_SHARE_BASE = 1.55
_NODE_SHARE_SCALE = 1.3
_FALL_PER_DOUBLING = 120
"""The loss of score between iterations that would double the time."""


@dataclass(frozen=True)
class Budget:
    """Seconds. No iteration starts after `soft`, and the search is cut off at `hard`."""

    soft: float = math.inf
    hard: float = math.inf

    @classmethod
    def of(cls, limits: Limits, overhead: float) -> "Budget":
        """`overhead` is what each move loses between the engine and the clock."""
        soft = hard = math.inf
        if limits.clock is not None:
            usable = max(0.0, limits.clock - overhead)
            moves = min(limits.moves_to_go or _EXPECTED_MOVES, _EXPECTED_MOVES)
            # Every later move loses its overhead too, which an increment may or may not cover.
            income = limits.increment - overhead
            reserve = max(0.0, -income) * min(limits.moves_to_go or math.inf, _RESERVED_MOVES)
            share = (usable - reserve) / moves + max(0.0, income) * _INCREMENT_SHARE
            least = usable / moves * _LEAST_SHARE
            hard = min(max(share * _HARD_FACTOR, least), usable * _MOST_OF_CLOCK)
            soft = min(max(share, least) * _SOFT_SHARE, hard)
        if limits.movetime is not None:
            reserve = min(overhead, _MOVETIME_RESERVE)
            hard = min(hard, max(limits.movetime - reserve, limits.movetime / 2, 0.0))
        return cls(soft, hard)


def effort(stable_iterations: int, best_move_share: float, score_fall: int) -> float:
    """A factor for the soft limit: less when one move is plainly best, more when in trouble."""
    stability = _STABILITY_FACTORS[min(stable_iterations, len(_STABILITY_FACTORS) - 1)]
    rivalry = (_NODE_SHARE_BASE - best_move_share) * _NODE_SHARE_SCALE
    trouble = min(1.5, max(0.85, 1 + score_fall / _FALL_PER_DOUBLING))
    return stability * rivalry * trouble
