"""Polyglot's key in compiled code, for making a book of many games."""

import numpy as np

from movegen.games.chess.board import WHITE, Board, king_square, occupied
from movegen.games.chess.geometry import NOWHERE
from movegen.jit import U64, constant, kernel
from movegen.jit.intrinsics import lowest, without_lowest
from uci_engine.games.chess.polyglot import CASTLING, EN_PASSANT, WHITE_TO_MOVE, random_numbers

_RANDOMS = constant(random_numbers(), np.uint64)


@kernel
def polyglot_key(board: Board) -> U64:
    key, rest = _RANDOMS[WHITE_TO_MOVE] if board.mover == WHITE else NOWHERE, occupied(board)
    while rest:
        square, rest = lowest(rest), without_lowest(rest)
        piece = board.squares[square]
        key ^= _RANDOMS[64 * (piece ^ 1) + square]
        if board.castling_rooks >> square & 1:
            key ^= _RANDOMS[CASTLING + 2 * (piece & 1) + (square < king_square(board, piece & 1))]
    return key ^ _RANDOMS[EN_PASSANT + board.passed_square % 8] if board.passed_square else key
