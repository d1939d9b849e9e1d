"""Ratings for a whole field at once: those under which everybody's expected points are their real
ones. That is the maximum-likelihood fit of the logistic model, with a draw as half a win.

The margins come from the curvature of the likelihood, scaled by the results' own spread, so draws
narrow them. Games that were played in pairs but are given singly count as independent, which makes
the margins a little too wide.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from movegen.errors import InputError
from movegen.jit import Array
from uci_engine.tournament.performance import Sample, fit_rating
from uci_engine.tournament.statistics import Z_95

MOST_PLAYERS = 5000
"""The fit takes time as the cube of their number."""

_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_STEPS, _LONGEST_STEP, _LAST_STEP = 100, 2.0, 1e-6
"""Of Newton's method, in logits."""
_IMAGINED_GAMES = 2
"""Of the widest spread, so that a few draws in a row do not pass for certainty."""
_SIGNS = np.array([1, -1, 1])


class Encounter(NamedTuple):
    """The results of one player against another, as independent samples of a game or of a pair."""

    first: int
    second: int
    counts: Sequence[int]
    """How many samples gave the first player 0, 1, 2... half points."""

    @property
    def games(self) -> int:
        return sum(self.counts) * (len(self.counts) // 2)

    @property
    def points(self) -> float:
        return sum(halves * count for halves, count in enumerate(self.counts)) / 2


class Rated(NamedTuple):
    """With the ends of a 95% interval. One who won or lost every game against the rated players
    has only one end, and one who has not met them has nothing."""

    rating: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Ratings:
    players: list[Rated]
    advantage: Rated
    """Of being an encounter's first player."""
    _places: dict[int, int]
    _covariance: Array
    _heights: dict[int, float]

    def ranking(self) -> list[int]:
        """One who won or lost every game stands as if one more game had been drawn."""
        return sorted(
            range(len(self.players)), key=lambda each: -self._heights.get(each, -math.inf)
        )

    def superiority(self, one: int, other: int) -> float | None:
        """The likelihood that `one` is the stronger."""
        first, second = self.players[one].rating, self.players[other].rating
        if first is None or second is None:
            return None
        both = [self._places[one], self._places[other]]
        (a, b), (_, d) = self._covariance[np.ix_(both, both)]
        variance = a - 2 * b + d
        return NormalDist().cdf((first - second) / math.sqrt(variance)) if variance > 0 else None


def fit_ratings(
    players: int,
    encounters: Sequence[Encounter],
    anchors: Mapping[int, float] | None = None,
    average: float = 0.0,
    advantage: float | None = 0.0,
) -> Ratings:
    """`anchors` have fixed ratings; without any, the ratings have this `average`. An `advantage`
    of None is fitted too."""
    anchors = anchors or {}
    encounters = [each for each in encounters if each.games]
    group = sorted(_comparable(players, encounters, anchors))
    if len(group) > MOST_PLAYERS:
        raise InputError(f"at most {MOST_PLAYERS} players can be rated together, not {len(group)}")
    places = {player: place for place, player in enumerate(group)}
    fixed = anchors or {group[0]: 0.0}
    middle = sum(fixed.values()) / len(fixed)
    start = np.array([*(fixed.get(player, middle) for player in group), advantage or 0.0])
    is_free = np.array([*(player not in fixed for player in group), advantage is None])
    within = [
        Encounter(places[first], places[second], counts)
        for first, second, counts in encounters
        if first in places and second in places
    ]
    values, covariance = _Model(within).fit(start / _ELO_PER_LOGIT, is_free)
    values, covariance = values * _ELO_PER_LOGIT, covariance * _ELO_PER_LOGIT**2
    variances = covariance.diagonal().copy()
    if not anchors:
        values[:-1] += average - values[:-1].mean()
        with_mean = covariance[:-1, :-1].mean(axis=1)
        variances[:-1] += with_mean.mean() - 2 * with_mean
    margins = Z_95 * np.sqrt(variances.clip(0))
    *fitted, edge = map(Rated, *np.array([values, values - margins, values + margins]).tolist())

    samples = defaultdict[int, list[Sample]](list)
    for each in encounters:
        if each.second in places and each.first not in places:
            opponent = values[places[each.second]] - values[-1]
            samples[each.first].append(Sample(opponent, each.points, each.games))
        elif each.first in places and each.second not in places:
            opponent = values[places[each.first]] + values[-1]
            samples[each.second].append(Sample(opponent, each.games - each.points, each.games))
    rated = dict(zip(group, fitted, strict=True))
    heights = dict(zip(group, values.tolist(), strict=False))
    for player, found in samples.items():
        bound = fit_rating(found)
        rated[player] = Rated(None, bound.low, bound.high)
        drawn = Sample(fmean(each.opponent_rating for each in found), 0.5, 1)
        heights[player] = fit_rating([*found, drawn]).value or 0.0
    everybody = [rated.get(player, Rated()) for player in range(players)]
    return Ratings(everybody, edge, places, covariance, heights)


def _comparable(
    players: int, encounters: Sequence[Encounter], anchors: Mapping[int, float]
) -> set[int]:
    """The anchors' group, or else the largest. Two players have a finite difference only if each
    has scored against somebody who has scored against... the other."""
    scored: list[set[int]] = [set() for _ in range(players)]
    conceded: list[set[int]] = [set() for _ in range(players)]
    for each in encounters:
        if each.points:
            scored[each.first].add(each.second)
            conceded[each.second].add(each.first)
        if each.points < each.games:
            scored[each.second].add(each.first)
            conceded[each.first].add(each.second)

    def reach(seeds: set[int], links: list[set[int]], among: set[int]) -> set[int]:
        found, newest = set(seeds), seeds
        while newest := {to for at in newest for to in links[at] if to in among} - found:
            found |= newest
        return found

    rest, largest = set(range(players)), set[int]()
    if anchors:
        return reach(set(anchors), conceded, reach(set(anchors), scored, rest))
    for player in sorted(rest, key=lambda each: -min(len(scored[each]), len(conceded[each]))):
        if player in rest and len(rest) > len(largest):
            group = reach({player}, conceded, reach({player}, scored, rest))
            rest -= group
            largest = max(largest, group, key=len)
    return largest


class _Model:
    """Its values are in logits: one for each player, and then the advantage."""

    def __init__(self, encounters: Sequence[Encounter]) -> None:
        self._encounters = encounters
        rows = [(each.first, each.second, -1) for each in encounters]
        self._terms = np.array(rows, int).reshape(-1, 3)
        """The values that make up each encounter's lead, with `_SIGNS`."""
        self._games = np.array([each.games for each in encounters], float)
        self._points = np.array([each.points for each in encounters], float)

    def fit(self, values: Array, is_free: Array) -> tuple[Array, Array]:
        """The values and their covariance."""
        size, free = len(values), np.ix_(is_free, is_free)
        for _ in range(_MOST_STEPS):
            expected = (1 + np.tanh(values[self._terms] @ _SIGNS / 2)) / 2
            weights = self._games * expected * (1 - expected)
            gradient, information = np.zeros(size), np.zeros((size, size))
            surplus = self._points - self._games * expected
            np.add.at(gradient, self._terms, np.outer(surplus, _SIGNS))
            cells = self._terms[:, :, None], self._terms[:, None, :]
            np.add.at(information, cells, np.multiply.outer(weights, np.outer(_SIGNS, _SIGNS)))
            try:
                step = np.linalg.solve(information[free], gradient[is_free])
            except np.linalg.LinAlgError:
                break
            length = np.abs(step).max(initial=0)
            values[is_free] += step / max(1, length / _LONGEST_STEP)
            if length < _LAST_STEP:
                covariance = np.zeros((size, size))
                dispersion = self._dispersion(expected, weights.sum(), len(step))
                covariance[free] = dispersion * np.linalg.inv(information[free])
                if is_free[-1] and not 0 < covariance[-1, -1] < 1e6:
                    break
                return values, covariance
        cause = "the first player's advantage" if is_free[-1] else "ratings that fit the anchors"
        raise InputError(f"these games do not determine {cause}")

    def _dispersion(self, expected: Array, widest: float, fitted: int) -> float:
        """The results' variance, as a share of what it would be with no draws and no pairs. Each
        fitted value has hidden a little of it."""
        squares = sum(
            count * (halves / 2 - chance * (len(each.counts) // 2)) ** 2
            for each, chance in zip(self._encounters, expected.tolist(), strict=True)
            for halves, count in enumerate(each.counts)
        )
        seen = squares + (fitted + _IMAGINED_GAMES) / 4
        return float(min(1, seen / (widest + _IMAGINED_GAMES / 4)))
