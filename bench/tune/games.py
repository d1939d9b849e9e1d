"""Games between two sets of margins, inside this process. This part also runs on Dask's workers."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, count, islice
from typing import Any

import msgspec

from movegen.position import Position
from search.alphabeta import AlphaBeta
from search.clock import Budget
from search.limits import Control, Limits
from search.report import Info, Settings
from uci_engine import Engine, Game
from uci_engine.client import Allowance, Clock, TimeControl
from uci_engine.tournament import DrawRule, ResignRule
from uci_engine.tournament.records import Opening

Values = Mapping[str, Any]
"""Numbers by name: margins, which are whole, or an engine's options, which need not be."""

_AMPLE_SECONDS = 3600.0
"""A search that has a time limit does not spend time on reporting its first depths."""
_SETTINGS = Settings(overhead=0.001)
_SAMPLED_PLIES = range(0, 48, 6)

_players = threading.local()


class Conditions(msgspec.Struct, frozen=True):
    game: str
    options: tuple[tuple[str, str], ...] = ()
    nodes: int | None = None
    tc: TimeControl | None = None
    hash: int = 16
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    speed: int | None = None
    """If given, a clock counts this many nodes as a second."""


class Abandoned(Exception):
    """The run that wanted this game has ended."""


@cache
def game_for(conditions: Conditions) -> Game:
    engine = Engine(conditions.game)
    for name, value in conditions.options:
        engine.set_option(name, value)
    engine.search(Limits(depth=1))  # Loading compiled code must not be on anyone's clock.
    return engine.game


class _NodeClock(Control):
    """Time as the work that a search has done, which other programs cannot disturb."""

    def __init__(self, searcher: AlphaBeta, speed: int) -> None:
        super().__init__()
        self._searcher, self._speed = searcher, speed

    @property
    def elapsed(self) -> float:
        return self._searcher.nodes / self._speed

    @property
    def clock_used(self) -> float:
        """The hard limit is left to a limit on nodes, since a timer would not stop exactly."""
        return 0.0


class _Player:
    """The search alone, since what a book or the solver answers says nothing about margins."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self._searcher = conditions, AlphaBeta(conditions.hash)

    def begin_game(self, values: Values) -> None:
        self._knowledge = copy(game_for(self.conditions).knowledge)
        self._knowledge.margins = replace(self._knowledge.margins, **values)
        self._clock = Clock(self.conditions.tc) if self.conditions.tc else None
        self._searcher.clear()
        self.scores: list[int] = []

    def search(self, position: Position, limits: Limits) -> Info:
        control = Control()
        if (speed := self.conditions.speed) and limits.clock is not None:
            control = _NodeClock(self._searcher, speed)
            most = int(Budget.of(limits, _SETTINGS.overhead).hard * speed) + 1
            limits = replace(limits, nodes=min(most, limits.nodes or most))
        return self._searcher.search(
            self._knowledge, position, limits, _SETTINGS, control, lambda _: None
        )

    def move(self, position: Position) -> Info | None:
        """None if it has lost on time."""
        limits, clock = Limits(nodes=self.conditions.nodes, movetime=_AMPLE_SECONDS), self._clock
        best = self.search(position, clock.applied_to(limits) if clock else limits)
        if clock:
            if best.seconds > clock.remaining + Allowance.margin:
                return None
            clock.charge(best.seconds)
        self.scores.append(best.score)
        return best

    def has_scored(self, moves: int, lowest: float, highest: float) -> bool:
        latest = self.scores[-moves:]
        return len(latest) == moves and all(lowest <= score <= highest for score in latest)


def play_pair(
    conditions: Conditions,
    opening: Opening,
    first: Values,
    second: Values,
    abandon: threading.Event | None = None,
) -> tuple[int, int]:
    """The half points that `first` wins as player 1, and as player 2."""
    one, other = _this_threads_players(conditions)
    start, outcomes = _position_after(conditions, opening), []
    for players in ((one, other), (other, one)):
        one.begin_game(first)
        other.begin_game(second)
        winner = _play(players, start, len(opening.moves), abandon)
        outcomes.append(1 if winner is None else 2 * (players[winner] is one))
    return outcomes[0], outcomes[1]


def _this_threads_players(conditions: Conditions) -> tuple[_Player, _Player]:
    if not hasattr(_players, "pair") or _players.pair[0].conditions != conditions:
        _players.pair = _Player(conditions), _Player(conditions)
    return _players.pair[0], _players.pair[1]


def _position_after(conditions: Conditions, opening: Opening) -> Position:
    return game_for(conditions).position(opening.start).play(*opening.moves)


def _play(
    players: Sequence[_Player], position: Position, plies: int, abandon: threading.Event | None
) -> int | None:
    """The winner."""
    draw, resign = players[0].conditions.draw, players[0].conditions.resign
    endless = float("inf")
    for ply in count(plies + 1):
        if position.result:
            break
        if abandon and abandon.is_set():
            raise Abandoned
        side = position.mover
        mover, opponent = players[side], players[1 - side]
        if not (best := mover.move(position)):
            return 1 - side
        position = position.play(best.pv[0])
        if resign and mover.has_scored(resign.movecount, -endless, -resign.score):
            is_agreed = opponent.has_scored(resign.movecount, resign.score, endless)
            if is_agreed or not resign.twosided:
                return 1 - side
        if draw and ply // 2 >= draw.movenumber and not position.result:
            level = draw.movecount, -draw.score, draw.score
            if mover.has_scored(*level) and opponent.has_scored(*level):
                return None
    assert position.result
    return position.result.winner


class Samples:
    """A few searches as long as a move's, by which to tell whether a margin does anything."""

    def __init__(self, conditions: Conditions, openings: Sequence[Opening], values: Values) -> None:
        self._player, self._values = _Player(conditions), values
        self._starts = (_position_after(conditions, opening) for opening in openings)

    @cached_property
    def _searches(self) -> list[tuple[Position, int]]:
        searches = chain.from_iterable(map(self._searches_in, self._starts))
        return list(islice(searches, len(_SAMPLED_PLIES)))

    @cached_property
    def _usual(self) -> list[int]:
        return list(self._node_counts(self._values))

    def are_changed_by(self, changes: Values) -> bool:
        counts = self._node_counts({**self._values, **changes})
        return any(count != usual for count, usual in zip(counts, self._usual, strict=True))

    def _searches_in(self, position: Position) -> Iterator[tuple[Position, int]]:
        self._player.begin_game(self._values)
        for ply in range(_SAMPLED_PLIES.stop):
            if position.result or not (best := self._player.move(position)):
                return
            if ply in _SAMPLED_PLIES:
                yield position, max(1, best.depth)
            position = position.play(best.pv[0])

    def _node_counts(self, values: Values) -> Iterator[int]:
        for position, depth in self._searches:
            self._player.begin_game(values)
            yield self._player.search(position, Limits(depth=depth, movetime=_AMPLE_SECONDS)).nodes
