"""Whatever can answer before the search: the contract, and the oracles that every game has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from eval.knowledge import Knowledge
from movegen.position import Position
from search.clock import Budget
from search.levels import Level, chance_in
from search.limits import Control, Limits
from search.report import Info, Searcher, Settings
from search.solver import Solution, Solver, is_small
from search.verdicts import info_from_solution, info_from_win

_EXACT_SHARE = 0.5
"""Of the time that the move would usually take, for working out its exact value."""
_SOLVER_START_SECONDS = 0.001
"""What starting and stopping it costs, which a clock that is nearly out cannot spare."""
_RIVALS, _RIVAL_NODES = 4, 100_000
"""The moves that a level tries in place of the solver's, and the least work that each may take."""
_TABLE_STEP_SECONDS = 0.015
"""How far a game may overrun while it works out an ending."""
_PLANNING_SECONDS = 0.15
"""A plan cannot be cut short, so none is begun with less time than this."""


@dataclass(frozen=True, kw_only=True)
class Query:
    """A search that is about to begin, in a position that has moves."""

    position: Position
    knowledge: Knowledge
    """What the search will use."""
    limits: Limits
    """As the level has tightened them."""
    settings: Settings
    control: Control
    level: Level
    is_analysis: bool
    """The caller has said so, or has set no limit and will stop the search."""
    searcher: Searcher
    solver: Solver | None = None
    """The engine's own, with all that they remember. A kind of search that plays unaided has no
    solver."""

    @property
    def wants_one_move(self) -> bool:
        return self.settings.multipv == 1 and self.limits.mate is None

    @property
    def codes(self) -> list[int]:
        """The moves that may be played."""
        chosen = dict.fromkeys(map(self.position.parse_move, self.limits.moves))
        return list(chosen) or self.position.codes

    @property
    def budget(self) -> Budget:
        return Budget.of(self.limits, self.settings.overhead)

    def seconds(self, share: float) -> float:
        """What is left of this share of the time that the move would usually take."""
        return min(self.budget.soft, self.budget.hard) * share - self.control.clock_used


class Rank(NamedTuple):
    order: int
    """Higher is better. The search chooses among moves of one order."""
    score: int | None = None
    """Reported in place of the search's score, unless that is a mate."""


@dataclass(frozen=True)
class Ranking:
    ranks: Mapping[str, Rank]
    """For every move that may be played, by its text."""
    probes: int = 0

    def leading(self, count: int) -> list[str]:
        """The moves among which the best `count` must be, in order of rank."""
        moves = sorted(self.ranks, key=lambda move: -self.ranks[move].order)
        last = self.ranks[moves[:count][-1]].order
        return [move for move in moves if self.ranks[move].order >= last]


class Oracle(Protocol):
    def consult(self, query: Query) -> Info | Ranking | Knowledge | None:
        """The line to play, a ranking of the moves for the search to keep to, other knowledge for
        it to use, or nothing. With the default options, a search that has only a depth or a count
        of nodes must get nothing: `search_many` does not ask."""
        ...


def _wants_exact_move(query: Query) -> bool:
    """A search to a depth or a count of nodes must give the same answer on any machine."""
    is_playing = query.wants_one_move and query.limits.is_timed and not query.position.result
    return is_playing and query.level.is_serious


class Proof:
    """The solver's move, in a small position."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver

    def consult(self, query: Query) -> Info | None:
        if not (_wants_exact_move(query) and is_small(query.position)):
            return None
        seconds, stop = query.seconds(_EXACT_SHARE), query.control.stopped
        if seconds < _SOLVER_START_SECONDS:
            return None
        best = self._solver.solve(
            query.position, seconds=seconds, stop=stop, moves=query.limits.moves
        )
        is_varied = query.level.tolerance and best.strength in ("weak", "strong")
        return info_from_solution(self._any_as_good(best, query) if is_varied else best)

    def _any_as_good(self, best: Solution, query: Query) -> Solution:
        """A perfect player would otherwise play one game for ever."""
        position, moves = query.position, list(map(query.position.move_text, query.codes))
        chance_in(position, query.settings.seed, "choice").shuffle(moves)
        for move in moves[:_RIVALS]:
            if move == best.move or (seconds := query.seconds(_EXACT_SHARE)) <= 0:
                break
            nodes, stop = max(best.nodes, _RIVAL_NODES), query.control.stopped
            it = self._solver.solve(position, seconds=seconds, nodes=nodes, stop=stop, moves=[move])
            if (it.value, it.plies, it.margin) == (best.value, best.plies, best.margin):
                return it
        return best


class KnownWin:
    """An ending that the game can work out exactly."""

    def consult(self, query: Query) -> Info | None:
        if not _wants_exact_move(query) or query.limits.moves:
            return None
        seconds = query.seconds(_EXACT_SHARE) - _TABLE_STEP_SECONDS
        win = query.knowledge.known_win(query.position, seconds)
        return info_from_win(*win, query.control.elapsed) if win else None


class Plan:
    """A solitaire's way to the end."""

    def consult(self, query: Query) -> Info | None:
        position = query.position
        if not _wants_exact_move(query) or query.limits.moves or is_small(position):
            return None
        if query.seconds(1) < _PLANNING_SECONDS or not (plan := query.knowledge.plan(position)):
            return None
        score, seconds = query.knowledge.score(position), query.control.elapsed
        return Info(score=score, pv=tuple(plan), depth=len(plan), seconds=seconds)
