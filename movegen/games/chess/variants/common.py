"""The compiled code that variants share: endings other than mate, and parts for their rules."""

from movegen.contract import MoveList
from movegen.games.chess import kernels
from movegen.games.chess.board import (
    BLACK,
    BOARD_BYTES,
    KING,
    PAWN,
    WHITE,
    Board,
    pieces,
)
from movegen.games.chess.generate import QUIET_MOVES
from movegen.games.chess.geometry import NOWHERE, PAWN_ATTACKS
from movegen.games.chess.kernels import noisy_moves, outcome, parse_san
from movegen.games.chess.legality import count_moves, generate
from movegen.games.chess.letters import Text, write_letter
from movegen.games.chess.play import hand_over, make_null_move, settle
from movegen.games.chess.san import ILLEGAL, write_san
from movegen.jit import U64, Bytes, address_of, inline, routine
from movegen.jit.intrinsics import bit, copy_bytes, lowest
from movegen.jit.memory import CACHE_LINE

_CHECK, _MATE = b"+#"


@inline
def has_won(board: Board, colour: int) -> bool:
    """By the variant's own aim, which it puts in place of this."""
    return False


@inline
def is_over(board: Board) -> bool:
    return has_won(board, WHITE) or has_won(board, BLACK)


@inline
def stuck_outcome(board: Board) -> int:
    """For a mover who has no move, though nobody has reached the variant's aim."""
    return -1 if board.checkers else 0


@inline
def _outcome(board: Board) -> int:
    if board.over:
        return int(has_won(board, board.mover)) - int(has_won(board, board.mover ^ 1))
    return stuck_outcome(board)


@inline
def _settle(board: Board, passed_square: int) -> None:
    board.over = is_over(board)
    settle(board, 0 if board.over else passed_square)
    if board.over:
        board.drawn = False


@inline
def _make_null_move(parent: Board, child: Board) -> None:
    make_null_move(parent, child)
    child.over = is_over(child)


@inline
def _count_moves(board: Board) -> int:
    return 0 if board.over else count_moves(board)


@routine
def _put_quiet_moves(board: Board, out: MoveList, count: int) -> int:
    return generate(board, out, count, QUIET_MOVES)


@routine
def _quiet_moves(board: Board, out: MoveList) -> int:
    return _put_quiet_moves(board, out, 0)


@routine
def _legal_moves(board: Board, out: MoveList) -> int:
    return 0 if board.over else _put_quiet_moves(board, out, noisy_moves(board, out))


@routine
def _parse_san(board: Board, text: Text, length: int, scratch: MoveList) -> int:
    return ILLEGAL if board.over else parse_san(board, text, length, scratch)


@routine
def _format_san(board: Board, child: Board, move: int, text: Text) -> int:
    """Any move that decides the game is marked as a mate."""
    out = Bytes(address_of(text))
    at = write_san(board, child, move, out, 0)
    if out[at - 1] == _CHECK or out[at - 1] == _MATE:
        at -= 1
    if not count_moves(child) and outcome(child):
        return write_letter(out, at, _MATE)
    return write_letter(out, at, _CHECK) if child.checkers else at


IN_EVERY_VARIANT = {
    kernels.legal_moves: _legal_moves,
    kernels.quiet_moves: _quiet_moves,
    kernels.format_san: _format_san,
    parse_san: _parse_san,
    outcome: _outcome,
    count_moves: _count_moves,
    settle: _settle,
    make_null_move: _make_null_move,
}


@inline
def hand_over_more(parent: Board, child: Board) -> None:
    """For a subclass of `Board`, whose own fields take one more cache line."""
    hand_over(parent, child)
    copy_bytes(address_of(child) + BOARD_BYTES, address_of(parent) + BOARD_BYTES, CACHE_LINE)


@inline
def never_dead(board: Board) -> bool:
    return False


@inline
def king_or_corner(board: Board, colour: int) -> int:
    """For `king_square`, where a side may have no king. Without checks or pins any square does."""
    return lowest(pieces(board, KING, colour) | bit(63))


@inline
def clear_checks(board: Board) -> None:
    board.checkers = board.pinned = NOWHERE
    board.threatened = False


@inline
def pawns_beside(board: Board, target: int) -> U64:
    """Those that could take en passant, with no king to think of."""
    return PAWN_ATTACKS[board.mover ^ 1, target] & pieces(board, PAWN, board.mover)
