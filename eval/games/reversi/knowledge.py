"""Reversi's knowledge: the order of moves, and a quick evaluation from the network's terms."""

from typing import Any

import numpy as np

from eval.games.reversi.endings import Ending, probe
from eval.games.reversi.features import ReversiFeatures
from eval.games.reversi.margins import CASUAL_MARGINS, DISC
from eval.games.reversi.patterns import (
    CORNERS,
    TERMS,
    WEIGHTS_PER_STAGE,
    list_terms,
    odd_quadrants,
    stable_discs,
)
from eval.knowledge import Knowledge
from eval.nnue.features import Sight
from eval.nnue.learned import total_of_terms
from eval.nnue.network import built_in_network
from movegen.contract import MoveList
from movegen.games.reversi import PASS, Board, encode, flipped, legal_moves, playable, square_of
from movegen.jit import Array, address_of, kernel, u64
from movegen.jit.intrinsics import bit, popcount
from movegen.position import Position
from movegen.rules import Rules

_REPLY_ORDER = -2500
"""For each move that the opponent is left with. A corner counts three times."""
_ODD_QUADRANT_ORDER = 2500
_PARITY_EMPTIES = 16
_CORNER_ORDER = 10000
_X_SQUARE_ORDER = -8000
_C_SQUARE_ORDER = -2500
"""The squares beside an empty corner, diagonally and along the edge."""


def _corner_tables() -> tuple[Array, Array]:
    """By square: its nearest corner, and what its place is worth while that is empty."""
    rank, file = np.divmod(np.arange(64), 8)
    corner = 56 * (rank > 3) + 7 * (file > 3)
    up, across = np.minimum(rank, 7 - rank), np.minimum(file, 7 - file)
    places = [up + across == 0, up + across == 1, (up == 1) & (across == 1)]
    return corner, np.select(places, [_CORNER_ORDER, _C_SQUARE_ORDER, _X_SQUARE_ORDER])


_NEAREST_CORNER, _PLACE_ORDER = _corner_tables()


class Workspace(Sight):
    weights: int


@kernel
def evaluate(board: Board, workspace: Workspace) -> int:
    own, other = board.own, board.other
    replies, stable = playable(other, own), stable_discs(own, other)
    list_terms(workspace, own, other, board.playable, replies, stable)
    return total_of_terms(workspace, TERMS, workspace.weights, WEIGHTS_PER_STAGE)


@kernel
def quiet_moves(board: Board, moves: MoveList) -> int:
    """Moves that leave few replies go first: they tend to be best, and their trees are small."""
    count = legal_moves(board, moves)
    if count < 2:
        moves.scores[0] = 0
        return count
    own, other = board.own, board.other
    empty = ~(own | other)
    odd = odd_quadrants(empty) if popcount(empty) <= _PARITY_EMPTIES else u64(0)
    for index in range(count):
        square = square_of(moves.moves[index])
        turned = flipped(own, other, square)
        replies = playable(other ^ turned, own | turned | bit(square))
        choice = popcount(replies) + 2 * popcount(replies & CORNERS) - count
        score = _REPLY_ORDER * choice + _ODD_QUADRANT_ORDER * (odd & bit(square) != 0)
        if empty & bit(_NEAREST_CORNER[square]):
            score += _PLACE_ORDER[square]
        moves.scores[index] = score
    return count


@kernel
def is_legal(board: Board, move: int) -> bool:
    square = square_of(move)
    if move != encode(square, board.mover) or not 0 <= square <= PASS:
        return False
    return board.threatened != 0 if square == PASS else board.playable & bit(square) != 0


class CasualKnowledge(Knowledge):
    evaluate = evaluate
    quiet_moves = quiet_moves
    is_legal = is_legal

    point = DISC
    margins = CASUAL_MARGINS

    def workspace(self) -> Workspace:
        workspace = Workspace.new()
        workspace.weights = address_of(built_in_network(ReversiFeatures(self.rules)).terms)
        return workspace


class ReversiKnowledge(CasualKnowledge):
    probe = probe

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        self._casual = CasualKnowledge(rules)

    def prober(self, root: Position) -> Ending:
        return Ending.new()

    def casual(self) -> Knowledge:
        return self._casual
