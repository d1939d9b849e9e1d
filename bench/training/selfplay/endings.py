"""The exact values of a game's last positions: backwards from its end, while they come cheaply."""

from bench.training.selfplay.play import Played, position_at
from eval.hints import hints_for
from eval.hints.contract import Node
from movegen.jit import Record, address_of, aligned_zeros, inline, kernel
from movegen.jit.intrinsics import call
from movegen.position import Position
from search.scores import MATE, NO_SCORE, WON
from search.solver.alphabeta import ABANDONED, Prover, Search, prove
from search.solver.watch import Meter

_TABLE_BYTES = 1 << 20


class _Solving(Record):
    search: int
    enter: int
    node: int
    stack: int
    meter: Meter


@inline
def _exact_score(solving: _Solving, game: Played, ply: int) -> int:
    """On the search's scale, or `NO_SCORE` if the solver gave up."""
    search, node = Search(solving.search), Node(solving.node)
    call(solving.enter, address_of(position_at(game, ply)), solving.node, search.data)
    lower, upper, value = node.lower, node.upper, 0
    # Where no score is kept, who wins is enough.
    while lower < upper and (game.rules.scored or lower <= 0 <= upper):
        target = max(lower + 1, min(upper, value))
        if (value := prove(search, node, target, solving.stack, 0)) == ABANDONED:
            return NO_SCORE
        lower, upper = (value, upper) if value >= target else (lower, value)
    lead = node.gain + lower if game.rules.scored else int(lower > 0) - int(upper < 0)
    size = WON + abs(lead) if game.rules.scored else MATE
    return size * (int(lead > 0) - int(lead < 0))


@kernel
def _solve_back(solving: _Solving, game: Played, nodes: int) -> int:
    solving.meter.nodes, ply = 0, game.length
    while ply > 0 and solving.meter.nodes < nodes and game.scores[ply - 1] != NO_SCORE:
        # The solver gives up when its table wants to grow, which bounds one position's work.
        Search(solving.search).table.room = nodes
        if (score := _exact_score(solving, game, ply - 1)) == NO_SCORE:
            break
        ply -= 1
        game.scores[ply] = score
    return ply


class EndSolver:
    def __init__(self, start: Position) -> None:
        hints = hints_for(start.rules)
        self._prover = None if hints.is_open_ended(start) else Prover(hints, _TABLE_BYTES)
        if self._prover:
            self._solving = solving = _Solving.new()
            self._node = aligned_zeros(hints.node_bytes, "u1")
            solving.search, solving.stack = (
                self._prover.search.address,
                address_of(self._prover.stack),
            )
            solving.enter, solving.node = hints.enter.address, address_of(self._node)
            self._prover.search.meter = solving.meter.address

    def solve(self, game: Played, nodes: int) -> int:
        """Put exact scores in place of the search's, and return the first ply that has one. Where
        play can go on for ever, the search's own mates must serve."""
        return int(_solve_back(self._solving, game, nodes)) if self._prover else game.length
