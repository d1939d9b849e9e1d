"""From a score to the chances of a win, a draw and a loss.

The chance of a win is logistic in the score. Its midpoint and spread each run in a straight line
from two pieces on the board to thirty-two. `python -m bench.training.wdl` fits them to games.
"""

import numpy as np

from movegen.jit import Array

FITTED = (175.9, 58.5, 44.2, 56.0)
"""On the network's scale: the midpoint with 2 pieces and with 32, then the spread likewise."""
CLASSICAL_MIDPOINTS = (204.0, 59.0)
"""The same midpoints on the scale of the hand-written evaluation."""


def _between(bare: float, full: float, pieces: Array) -> Array:
    return bare + (full - bare) * (pieces - 2) / 30


def win_chance(score: Array, pieces: Array, model: Array = FITTED) -> Array:
    midpoint, spread = _between(model[0], model[1], pieces), _between(model[2], model[3], pieces)
    return (1 + np.tanh((score - midpoint) / (2 * spread))) / 2


def reported_unit(pieces: int, midpoints: tuple[float, float] = FITTED[:2]) -> float:
    """The search's score for each centipawn reported, so that +1.00 wins half of the time."""
    return float(_between(*midpoints, pieces)) / 100


def chances(score: int, pieces: int) -> tuple[int, int, int]:
    """In thousandths, from a score on the network's scale."""
    win, loss = (round(1000 * float(win_chance(lead, pieces))) for lead in (score, -score))
    return win, 1000 - win - loss, loss
