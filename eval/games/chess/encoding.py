"""Each player sees the board with the ranks counted from its own side.

An action is an origin and a way to leave it, as in AlphaZero: 8 directions of 7 lengths, 8 jumps of
a knight, and 3 directions for each of 3 promotions other than to a queen. Castling is the king's
move on to its rook.

The planes are the player's six kinds of piece, the opponent's, the rooks that may castle, the
square for en passant, whether the player is Black, and the count towards fifty moves.
"""

from itertools import product

import numpy as np

from eval.encoding import Encoding, see_bitboard, see_number
from movegen.games.chess.board import (
    KNIGHT,
    PROMOTION,
    QUEEN,
    Board,
    origin_of,
    pieces,
    promotion_of,
    target_of,
)
from movegen.games.chess.play import FIFTY_MOVES
from movegen.games.chess.rules import shuffled_start
from movegen.jit import U64, Bytes, constant, inline, kernel, u64
from movegen.jit.intrinsics import bit, swap_bytes

WAYS = 73
PLANES = 16

_LINES = (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)
_JUMPS = (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)
_STEPS = [*((x * length, y * length) for x, y in _LINES for length in range(1, 8)), *_JUMPS]
"""In files and ranks, clockwise from straight ahead."""
_WAY_OF = constant(
    [
        _STEPS.index(step) if (step := (to % 8 - at % 8, to // 8 - at // 8)) in _STEPS else 0
        for at, to in product(range(64), repeat=2)
    ],
    np.int8,
)


@inline
def origin_and_way(board: Board, move: int) -> tuple[int, int]:
    """A promotion to a king, which only a variant has, comes after the usual ways."""
    origin, target = origin_of(move) ^ 56 * board.mover, target_of(move) ^ 56 * board.mover
    if move & PROMOTION and promotion_of(move) != QUEEN:
        kind = min(promotion_of(move), QUEEN) - KNIGHT
        return origin, 64 + 3 * kind + target - origin - 7
    return origin, _WAY_OF[64 * origin + target]


@inline
def see_squares(out: Bytes, plane: int, squares: U64, player: int) -> None:
    see_bitboard(out, plane, swap_bytes(squares) if player else squares)


@kernel
def action(board: Board, move: int) -> int:
    origin, way = origin_and_way(board, move)
    return WAYS * origin + way


@kernel
def observe(board: Board, out: Bytes, player: int) -> None:
    for side in range(2):
        for kind in range(6):
            see_squares(out, 6 * side + kind, pieces(board, kind, player ^ side), player)
    see_squares(out, 12, board.castling_rooks, player)
    see_squares(out, 13, bit(board.en_passant) if board.en_passant else u64(0), player)
    see_number(out, 14, player)
    see_number(out, 15, min(board.reversible_plies, FIFTY_MOVES))


class ChessEncoding(Encoding):
    action, observe = action, observe
    actions, shape, largest = 64 * WAYS, (PLANES, 8, 8), FIFTY_MOVES

    def starts(self) -> list[str]:
        is_shuffled = self.rules.settings.get("chess960") == "true"
        return list(map(shuffled_start, range(960))) if is_shuffled else []
