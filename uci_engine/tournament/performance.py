"""One player's rating, from games against opponents of known strengths."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from uci_engine.tournament.statistics import Z_95, expected_score

# Elo. No number of games that anyone will play could place a rating further from its opponents.
_REACH = 3000


class Sample(NamedTuple):
    opponent_rating: float
    points: float
    games: int


@dataclass(frozen=True)
class Rating:
    """The likeliest rating and its 95% interval. A score of 0% or 100% leaves only one bound."""

    value: float | None
    low: float | None
    high: float | None
    points: float
    games: int

    def __str__(self) -> str:
        if self.value is not None:
            return f"{self.value:.0f} (95% interval {self.low:.0f} to {self.high:.0f})"
        if self.low is not None:
            return f"above {self.low:.0f} (95% confidence; it won every game)"
        if self.high is not None:
            return f"below {self.high:.0f} (95% confidence; it lost every game)"
        return "unknown (no games)"


def fit_rating(samples: Sequence[Sample]) -> Rating:
    """Maximum likelihood under the logistic model, with a likelihood-ratio interval.

    A draw counts as half a win and half a loss. That overstates the variance, so the interval errs
    on the wide side; the pentanomial variance is no use with a pair or two for each opponent.
    """
    points, games = sum(each.points for each in samples), sum(each.games for each in samples)
    if not games:
        return Rating(None, None, None, 0, 0)
    floor = min(each.opponent_rating for each in samples) - _REACH
    ceiling = max(each.opponent_rating for each in samples) + _REACH

    def log_likelihood(rating: float) -> float:
        return sum(
            scored * math.log(expected_score(rating - opponent))
            + (played - scored) * math.log(expected_score(opponent - rating))
            for opponent, scored, played in samples
        )

    def expected_points(rating: float) -> float:
        return sum(played * expected_score(rating - opponent) for opponent, _, played in samples)

    def plausible_from(start: float, end: float, threshold: float) -> float:
        return _boundary(lambda rating: log_likelihood(rating) > threshold, start, end)

    # Beyond these bounds a clean sweep would happen less than once in twenty runs.
    if points == games:
        return Rating(None, plausible_from(ceiling, floor, math.log(0.05)), None, points, games)
    if points == 0:
        return Rating(None, None, plausible_from(floor, ceiling, math.log(0.05)), points, games)
    best = _boundary(lambda rating: expected_points(rating) < points, floor, ceiling)
    threshold = log_likelihood(best) - Z_95**2 / 2
    low, high = plausible_from(best, floor, threshold), plausible_from(best, ceiling, threshold)
    return Rating(best, low, high, points, games)


def _boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The point between `inside` and `outside` at which `holds` stops being true."""
    while abs(outside - inside) > 0.01:
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
