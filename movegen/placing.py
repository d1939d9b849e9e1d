"""Moves for games in which the mover puts a piece on one bit of a bitboard."""

from movegen.contract import Header, MoveList
from movegen.jit import U64, inline
from movegen.jit.intrinsics import lowest, without_lowest

CELL_MASK = 63


@inline
def move_to(board: Header, cell: int) -> int:
    """64 or 128 for the player, so that each has a history of its own, plus the bit."""
    return (board.mover + 1) << 6 | cell


@inline
def cell_of(move: int) -> int:
    return move & CELL_MASK


@inline
def list_moves_to(board: Header, cells: U64, moves: MoveList) -> int:
    count = 0
    while cells:
        moves.moves[count] = move_to(board, lowest(cells))
        cells = without_lowest(cells)
        count += 1
    return count
