"""python-chess's boards and moves, as text."""

from itertools import takewhile

import chess

from movegen.errors import PositionError, wrong_type
from movegen.position import REMEMBERED_PLIES

_OUR_NAMES = {"3check": "threecheck"}
_CORNERS = ("K", chess.BB_H1), ("Q", chess.BB_A1), ("k", chess.BB_H8), ("q", chess.BB_A8)
_LETTERS = str.maketrans("01234569abcde", "1pnbrqkPNBRQK")


def move_text(move: object) -> str:
    if not isinstance(move, chess.Move):
        raise wrong_type("a move is a text or a chess.Move", move)
    return move.uci()


def board_text(board: object, game: str, with_past: bool) -> tuple[str, list[str]]:
    """A FEN, and the moves since then in which a position could have stood that may recur."""
    if not isinstance(board, chess.Board):
        raise wrong_type(f"a position of {game} is a FEN, a Position or a chess.Board", board)
    if _OUR_NAMES.get(variant := str(board.uci_variant), variant) != game:
        raise PositionError(f"the game is {game}, but the board is one of {variant}")
    is_plain = type(board) is chess.Board and not board.chess960
    if is_plain and not with_past:
        return _fen(board), []
    # A null move is false, and nothing before it can recur.
    past = (
        list(takewhile(bool, board.move_stack[: -REMEMBERED_PLIES - 1 : -1])) if with_past else []
    )
    # With pockets, even a capture can be undone.
    if past := past[: None if hasattr(board, "pockets") else board.halfmove_clock][::-1]:
        board = board.copy(stack=len(past)).root()
    return _fen(board) if is_plain else board.fen(shredder=board.chess960), [*map(str, past)]


def _fen(board: chess.Board) -> str:
    """In a fraction of the time that `board.fen` takes, which asks each square for a `Piece`."""
    slanting, straight = board.bishops | board.queens, board.rooks | board.queens
    planes = (
        board.pawns | slanting,
        board.knights | board.bishops | board.kings,
        straight | board.kings,
        board.occupied_co[chess.WHITE],
    )
    # Binary that is read as hexadecimal has a digit for each square.
    digits = sum([int(f"{plane:b}", 16) << place for place, plane in enumerate(planes)])
    row = f"{digits:064x}"[::-1].translate(_LETTERS)
    pieces = "/".join([row[start : start + 8] for start in range(56, -1, -8)])
    for run in range(8, 1, -1):
        pieces = pieces.replace("1" * run, str(run))
    rights = "".join(letter for letter, corner in _CORNERS if board.castling_rights & corner)
    passed = "-" if board.ep_square is None else chess.SQUARE_NAMES[board.ep_square]
    counts = f"{board.halfmove_clock} {board.fullmove_number}"
    return f"{pieces} {'bw'[board.turn]} {rights or '-'} {passed} {counts}"
