"""python-chess's boards and moves, as text."""

from itertools import takewhile

import chess

from movegen.errors import PositionError
from movegen.position import REMEMBERED_PLIES
from movegen.rules import wrong_type

_OUR_NAMES = {"3check": "threecheck"}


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
    # A null move is false, and nothing before it can recur.
    past = (
        list(takewhile(bool, board.move_stack[: -REMEMBERED_PLIES - 1 : -1])) if with_past else []
    )
    if past := past[: board.halfmove_clock][::-1]:
        board = board.copy(stack=len(past)).root()
    return board.fen(shredder=board.chess960), [move.uci() for move in past]
