"""The last safe moves, which decide a game: the search proposes, and the solver tries to refute.

Refuting a move takes one reply, and proving it takes them all, so the solver can do the first about
a ply before it can do the second.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from eval.games.dots.hints import strings
from eval.games.dots.knowledge import quiet_moves
from movegen.contract import MoveList
from search.limits import Limits
from search.report import Info
from search.scores import WON
from search.verdicts import info_from_solution
from uci_engine.engine.early_proof import plays_its_best, prove_early, solve_within
from uci_engine.engine.oracles import Query, Ranking

_REFUTED_STRINGS = 34
"""About the most at which a move can be refuted in a second."""
_WORK_PER_STRING = 1.75
"""Each one more takes this many times as long."""
_EASY_STRINGS = 7
"""With this many fewer, the whole position is soon solved."""
_SEARCH_SHARE, _SOLVER_SHARE = 0.35, 0.95
"""Of the move's time: when the first proposal is due, and the last verdict."""
_LATER_REDUCTION = 2
"""Plies, which make each later proposal nearly free."""


class Outlook:
    def __init__(self, options: Mapping[str, Any], notice: Callable[[str], None]) -> None:
        """It has no options."""

    def consult(self, query: Query) -> Info | Ranking | None:
        if not plays_its_best(query) or (seconds := query.seconds(1)) <= 0:
            return None
        spare = _REFUTED_STRINGS + math.log(seconds, _WORK_PER_STRING) - strings(query.position)
        if spare >= _EASY_STRINGS:
            return prove_early(query, 1 - _SEARCH_SHARE)
        return _first_unrefuted(query) if spare >= 0 else None


def _first_unrefuted(query: Query) -> Info:
    moves = _worth_trying(query)
    favourite = line = _search(query, moves, _SEARCH_SHARE)
    drawn: Info | None = None
    while verdict := solve_within(query, _SOLVER_SHARE, line.pv[:1], value_only=True):
        if verdict.value == "unknown":
            break
        if verdict.value == "win":
            return info_from_solution(verdict) or line
        drawn = drawn or (info_from_solution(verdict) if verdict.value == "draw" else None)
        moves.remove(line.pv[0])
        if not moves:
            return drawn or replace(favourite, score=-WON, bound="exact")
        line = _search(query, moves, 1, max(1, favourite.depth - _LATER_REDUCTION))
    return drawn or line


def _worth_trying(query: Query) -> list[str]:
    listed = MoveList.new()
    codes = listed.moves[: quiet_moves(query.position.state, listed)].tolist()
    return list(map(query.position.move_text, query.codes if query.limits.moves else codes))


def _search(query: Query, moves: list[str], share: float, depth: int | None = None) -> Info:
    """It ends once that share of the move's time has gone, whatever has used it."""
    movetime = min(query.budget.soft, query.budget.hard) * share + query.settings.overhead
    limits = Limits(movetime=movetime, depth=depth, moves=tuple(moves))
    return query.searcher.search(
        query.knowledge, query.position, limits, query.settings, query.control, lambda line: None
    )
