"""For a game whose solver sees further than its search: trying it before the position is small."""

from collections.abc import Sequence

from search.report import Info
from search.solver import Solution
from search.verdicts import info_from_solution
from uci_engine.engine.oracles import Query, Rank, Ranking

_REFINING_SHARE = 0.5
_START_SECONDS = 0.001


def plays_its_best(query: Query) -> bool:
    """A level that varies its moves does not, nor a search that is held to a depth or to nodes."""
    limits = query.limits
    is_by_time = limits.is_timed and limits.depth is None and limits.nodes is None
    is_playing = query.wants_one_move and is_by_time and not query.position.result
    is_strongest = query.level.is_serious and not query.level.tolerance
    return is_playing and is_strongest and query.solver is not None


def prove_early(query: Query, share: float) -> Info | Ranking | None:
    """A move that is proved best; or else a ranking that puts the refuted moves last.

    The value may take this `share` of the time. The distance or the margin gets less.
    """
    if not (solution := solve_within(query, share, query.limits.moves, value_only=True)):
        return None
    if solution.is_proved:
        finer = solve_within(query, _REFINING_SHARE, query.limits.moves, value_only=False)
        return info_from_solution(finer if finer and finer.is_proved else solution)
    moves = map(query.position.move_text, query.codes)
    return Ranking({move: Rank(move in solution.candidates) for move in moves})


def solve_within(
    query: Query, share: float, moves: Sequence[str], *, value_only: bool
) -> Solution | None:
    if not query.solver or (seconds := query.seconds(share)) < _START_SECONDS:
        return None
    stop = query.control.stopped
    return query.solver.solve(
        query.position, seconds=seconds, stop=stop, moves=moves, value_only=value_only
    )
