"""Reversi for the solver: stable discs bound the score, and moves that leave few replies go first.

A node's keys are its whole position: the mover's discs and the opponent's.
"""

from eval.games.reversi.endings import last_square
from eval.games.reversi.knowledge import DISC, CasualKnowledge, Workspace, evaluate
from eval.games.reversi.patterns import CORNERS, odd_quadrants, stable_discs
from eval.hints.contract import ESTIMATE_UNIT, Hints, Method, Node, bound, settles
from movegen.games.reversi import Board, final_margin, flipped, playable, surroundings
from movegen.jit import U64, Record, inline, kernel, u64
from movegen.jit.intrinsics import bit, lowest, popcount, without_lowest
from movegen.position import Position

_SQUARES = 64
_SMALL_EMPTIES = 20
_STABILITY_SLACK = 8
"""Stable discs are counted only if the target is this far past the opponent's having no more."""
_FRONTIER_EMPTIES = 7
"""With fewer, the shape of the frontier is not worth working out."""
_EDGES = u64(0xFF818181818181FF)

# What makes a move worth trying early, fitted to the size of proofs, in `ESTIMATE_UNIT`ths.
_PER_REPLY = -64
_PER_CORNER_REPLY = -32
_PER_OWN_FRONTIER = -16
_PER_THEIR_FRONTIER = 8
_ODD_QUADRANT = 48
_CORNER = 64
_BESIDE_CORNER = -16
_INSIDE_CORNER = -64
_PER_TURNED = 6
_PER_EDGE_TURNED = 8


class Discs(Node):
    playable: U64


class Judge(Workspace):
    board: Board


_NODE_BYTES = Discs.dtype.itemsize


@inline
def _describe(node: Discs, own: U64, other: U64, empties: int) -> None:
    node.key, node.second_key = own, other
    node.size = empties
    node.gain = node.same_mover = 0
    if empties == 1:
        value = last_square(own, other)
        bound(node, value, value)
        return
    bound(node, -_SQUARES, _SQUARES)
    node.playable = moves = playable(own, other)
    priority = _PER_REPLY * popcount(moves) + _PER_CORNER_REPLY * popcount(moves & CORNERS)
    if empties >= _FRONTIER_EMPTIES:
        priority += _PER_OWN_FRONTIER * popcount(surroundings(other) & ~(own | other))
        priority += _PER_THEIR_FRONTIER * popcount(surroundings(own) & ~(own | other))
    node.priority = priority


@kernel
def enter(board: Board, node: Discs) -> None:
    _describe(node, board.own, board.other, _SQUARES - popcount(board.own | board.other))


@kernel
def expand(node: Discs, children: int) -> int:
    own, other, moves, empties = node.key, node.second_key, node.playable, node.size
    if _SQUARES - 2 * popcount(other) + _STABILITY_SLACK < node.target:
        node.upper = min(node.upper, _SQUARES - 2 * popcount(stable_discs(own, other) & other))
        if settles(node):
            return 0
    if not moves:
        _describe(Discs(children), other, own, empties)
        if Discs(children).playable:
            return 1
        bound(node, final_margin(own, other), final_margin(own, other))
        return 0
    odd, risky, count = odd_quadrants(~(own | other)), surroundings(CORNERS & ~(own | other)), 0
    while moves:
        square, turned = bit(lowest(moves)), flipped(own, other, lowest(moves))
        child = Discs(children + count * _NODE_BYTES)
        _describe(child, other ^ turned, own | turned | square, empties - 1)
        place = (
            _CORNER if square & CORNERS else _BESIDE_CORNER if square & _EDGES else _INSIDE_CORNER
        )
        child.priority += (
            place * (risky & square != 0)
            + _ODD_QUADRANT * (odd & square != 0)
            + _PER_TURNED * popcount(turned)
            + _PER_EDGE_TURNED * popcount((turned | square) & _EDGES)
        )
        moves = without_lowest(moves)
        count += 1
    return count


@kernel
def estimate(node: Discs, judge: Judge) -> int:
    board = judge.board
    board.own, board.other = node.key, node.second_key
    board.playable = playable(board.own, board.other)
    return evaluate(board, judge) * (ESTIMATE_UNIT // DISC)


class ReversiHints(Hints):
    node = Discs
    enter = enter
    expand = expand
    estimate = estimate
    stored_size = 9
    estimated_size = 12
    size_per_ply = 3

    solved = "endings of up to about 24 empty squares"
    ignored_rule = ""

    def method(self, position: Position) -> Method:
        return "alphabeta"

    def is_small(self, position: Position) -> bool:
        discs = (position.state.own | position.state.other).bit_count()
        return _SQUARES - discs <= _SMALL_EMPTIES

    def new_data(self) -> Record:
        judge = Judge.new()
        judge.weights = CasualKnowledge(self.rules).workspace().weights
        return judge
