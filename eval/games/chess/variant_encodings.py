"""The variants that need more actions or planes than chess does. Theirs come after chess's."""

from eval.encoding import see_number
from eval.games.chess.encoding import (
    PLANES,
    WAYS,
    ChessEncoding,
    action,
    observe,
    origin_and_way,
    see_squares,
)
from movegen.games.chess.board import KING, Board, origin_of, piece_of, target_of
from movegen.games.chess.play import FIFTY_MOVES
from movegen.games.chess.variants.crazyhouse import PocketBoard
from movegen.games.chess.variants.threecheck import CheckBoard
from movegen.jit import Bytes, kernel

_WAYS_WITH_KINGS = WAYS + 3


@kernel
def action_with_kings(board: Board, move: int) -> int:
    origin, way = origin_and_way(board, move)
    return _WAYS_WITH_KINGS * origin + way


@kernel
def action_with_drops(board: Board, move: int) -> int:
    if origin_of(move) != target_of(move):
        return action(board, move)
    return 64 * (WAYS + (piece_of(move) >> 1)) + (target_of(move) ^ 56 * board.mover)


@kernel
def observe_pockets(board: PocketBoard, out: Bytes, player: int) -> None:
    observe(board, out, player)
    see_number(out, PLANES - 1, min(board.halfmove_clock, FIFTY_MOVES))
    for side in range(2):
        for kind in range(KING):
            see_number(out, PLANES + KING * side + kind, board.pockets[player ^ side, kind])
    see_squares(out, PLANES + 2 * KING, board.promoted, player)


@kernel
def observe_checks(board: CheckBoard, out: Bytes, player: int) -> None:
    observe(board, out, player)
    for side in range(2):
        see_number(out, PLANES + side, board.checks_left[player ^ side])


class AntichessEncoding(ChessEncoding):
    """Each origin has three more ways, to become a king."""

    action, actions = action_with_kings, 64 * _WAYS_WITH_KINGS


class CrazyhouseEncoding(ChessEncoding):
    """A drop is a kind and a square. The planes are each side's pocket, and the promoted pieces."""

    action, observe = action_with_drops, observe_pockets
    actions, shape = 64 * (WAYS + KING), (PLANES + 2 * KING + 1, 8, 8)


class ThreeCheckEncoding(ChessEncoding):
    """The planes are the checks that each side has yet to give."""

    observe, shape = observe_checks, (PLANES + 2, 8, 8)
