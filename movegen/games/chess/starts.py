"""Checking many starting positions in one call."""

from movegen.games.chess.board import BLACK, PAWN, WHITE, Board, pieces
from movegen.games.chess.fen import has_shuffled_rights, read_fen, write_fen
from movegen.games.chess.legality import count_moves
from movegen.games.chess.letters import Text, write_letter
from movegen.jit import Bytes, address_of, inline, kernel
from movegen.jit.intrinsics import popcount

_LINE_END = ord("\n")
_PAWNS = 8


@inline
def _is_ordinary(board: Board, chess960: bool) -> bool:
    pawns = max(popcount(pieces(board, PAWN, WHITE)), popcount(pieces(board, PAWN, BLACK)))
    if pawns > _PAWNS or board.drawn or (has_shuffled_rights(board) and not chess960):
        return False
    return count_moves(board) > 0


@kernel
def rewrite_starts(board: Board, lines: Text, count: int, written: Text, chess960: bool) -> int:
    """For each of `count` ended lines, write its FEN in full if it is an ordinary position from
    which a game can go on, and otherwise an empty line. Returns the length that was written."""
    text, out, start, at = Bytes(address_of(lines)), Bytes(address_of(written)), 0, 0
    for _ in range(count):
        end = start
        while text[end] != _LINE_END:
            end += 1
        if not read_fen(board, text, start, end, True) and _is_ordinary(board, chess960):
            at = write_fen(board, out, at, chess960)
        at, start = write_letter(out, at, _LINE_END), end + 1
    return at
