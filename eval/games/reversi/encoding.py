"""An action is a square, or 64 to pass. The planes are the player's discs and the opponent's."""

from eval.encoding import Encoding, see_bitboard
from movegen.games.reversi import PASS, Board, square_of
from movegen.jit import Bytes, kernel


@kernel
def action(board: Board, move: int) -> int:
    return square_of(move)


@kernel
def observe(board: Board, out: Bytes, player: int) -> None:
    see_bitboard(out, player ^ board.mover, board.own)
    see_bitboard(out, player ^ board.mover ^ 1, board.other)


class ReversiEncoding(Encoding):
    action, observe = action, observe
    actions, shape = PASS + 1, (2, 8, 8)
    has_own_loop = True
