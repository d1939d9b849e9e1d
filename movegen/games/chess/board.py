"""The position, the layout of a move, and the questions that every other module asks of them."""

from typing import Annotated

import numpy as np

from movegen.contract import NOISY, Header
from movegen.games.chess.attacks import bishop_attacks, rook_attacks
from movegen.games.chess.geometry import KING_ATTACKS, KNIGHT_ATTACKS, NOWHERE, PAWN_ATTACKS
from movegen.jit import U64, Array, inline
from movegen.jit.intrinsics import lowest

WHITE, BLACK = range(2)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_KIND = range(7)
EMPTY = 2 * NO_KIND
"""A piece is twice its kind plus its colour."""


class Board(Header):
    """`reversible_plies` is the fifty-move count; the structure keys are those of the pawns, of
    White's other pieces and of Black's."""

    en_passant: Annotated[int, np.int8]
    """The target square if such a capture is legal, else 0."""
    passed_square: Annotated[int, np.int8]
    """The same, even if the capture would leave the king in check. Opening books go by this."""
    plies_played: int
    castling_rooks: U64
    checkers: U64
    pinned: U64
    """The mover's pieces that shield its king."""
    kinds: Annotated[Array, np.uint64, 6]
    sides: Annotated[Array, np.uint64, 2]
    squares: Annotated[Array, np.int8, 64]


BOARD_BYTES = Board.dtype.itemsize
LETTERS = "PpNnBbRrQqKk"
"""By piece, as FEN has them."""

# A move holds, from bit 0: target (6 bits), piece (4), origin (6), circumstances (3), one of the
# flags below (3), and the kind promoted to (3). Castling is the king taking its own rook.
PIECE_SHIFT, ORIGIN_SHIFT, CIRCUMSTANCE_SHIFT, PROMOTION_SHIFT = 6, 10, 16, 22
CASTLING, EN_PASSANT, PROMOTION = 1 << 19, 1 << 20, 1 << 21
IDENTITY = ~(7 << CIRCUMSTANCE_SHIFT | NOISY)
"""The bits that say which move it is. No other is needed to play it."""


@inline
def encode(origin: int, target: int, piece: int) -> int:
    return target | piece << PIECE_SHIFT | origin << ORIGIN_SHIFT


@inline
def target_of(move: int) -> int:
    return move & 63


@inline
def piece_of(move: int) -> int:
    return move >> PIECE_SHIFT & 15


@inline
def origin_of(move: int) -> int:
    return move >> ORIGIN_SHIFT & 63


@inline
def promotion_of(move: int) -> int:
    return move >> PROMOTION_SHIFT & 7


@inline
def castling_squares(king: int, rook: int) -> tuple[int, int]:
    """Where the king and the rook end."""
    corner = king & 56
    return (corner + 6, corner + 5) if rook > king else (corner + 2, corner + 3)


@inline
def occupied(board: Board) -> U64:
    return board.sides[WHITE] | board.sides[BLACK]


@inline
def pieces(board: Board, kind: int, colour: int) -> U64:
    return board.kinds[kind] & board.sides[colour]


@inline
def king_square(board: Board, colour: int) -> int:
    return lowest(pieces(board, KING, colour))


@inline
def diagonal_sliders(board: Board) -> U64:
    return board.kinds[BISHOP] | board.kinds[QUEEN]


@inline
def straight_sliders(board: Board) -> U64:
    return board.kinds[ROOK] | board.kinds[QUEEN]


@inline
def piece_attacks(kind: int, square: int, blockers: U64) -> U64:
    """For any kind but a pawn."""
    if kind == KNIGHT:
        return KNIGHT_ATTACKS[square]
    if kind == KING:
        return KING_ATTACKS[square]
    diagonal = NOWHERE if kind == ROOK else bishop_attacks(square, blockers)
    return diagonal if kind == BISHOP else diagonal | rook_attacks(square, blockers)


@inline
def attackers(board: Board, square: int, blockers: U64) -> U64:
    """The pieces of both colours that attack a square, were only `blockers` in the way."""
    return (
        PAWN_ATTACKS[BLACK, square] & pieces(board, PAWN, WHITE)
        | PAWN_ATTACKS[WHITE, square] & pieces(board, PAWN, BLACK)
        | KNIGHT_ATTACKS[square] & board.kinds[KNIGHT]
        | KING_ATTACKS[square] & board.kinds[KING]
        | bishop_attacks(square, blockers) & diagonal_sliders(board)
        | rook_attacks(square, blockers) & straight_sliders(board)
    )
