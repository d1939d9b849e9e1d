"""Where games of self-play may begin, apart from the usual start. White is to move in all."""

import random
from collections.abc import Callable

import chess

_WORTHS = {chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
_OFFICERS = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.ROOK, chess.QUEEN)
_MOST_OFFICERS, _MOST_PAWNS, _LARGEST_LEAD = 2, 6, 2
_PAWN_RANKS = (1, 1, 1, 2, 2, 3, 3, 4, 5)
"""From its own side: most pawns have not gone far."""


def chess960(chance: random.Random) -> str:
    return chess.Board.from_chess960_pos(chance.randrange(960)).fen(shredder=True)


def ending(chance: random.Random) -> str:
    """A few pieces of about equal worth, anywhere. Games that are played out reach few of these."""
    while True:
        board, lead = chess.Board(None), 0
        for colour in chess.COLORS:
            officers = chance.choices(_OFFICERS, k=chance.randint(0, _MOST_OFFICERS))
            for kind in (*[chess.PAWN] * chance.randint(0, _MOST_PAWNS), *officers, chess.KING):
                rank = chance.choice(_PAWN_RANKS if kind == chess.PAWN else range(8))
                square = chess.square(chance.randrange(8), rank if colour else 7 - rank)
                board.set_piece_at(square, chess.Piece(kind, colour))
        for piece in board.piece_map().values():
            worth = _WORTHS.get(piece.piece_type, 1)
            lead += worth if piece.color else -worth
        if abs(lead) <= _LARGEST_LEAD and board.is_valid() and not board.is_game_over():
            return board.fen()


STARTS: dict[str, Callable[[random.Random], str]] = {"chess960": chess960, "endings": ending}
