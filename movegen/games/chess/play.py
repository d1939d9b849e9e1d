"""Making moves, and keeping all that is derived from the pieces up to date.

`move_pieces` is a move's effect on the board, and assumes nothing about kings. `settle` then adds
what standard chess makes of the result: checks, pins, the right to take en passant, and draws.
"""

import hashlib

import numpy as np

from movegen.games.chess.attacks import forward
from movegen.games.chess.board import (
    BISHOP,
    BOARD_BYTES,
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    PAWN,
    PROMOTION,
    ROOK,
    Board,
    castling_squares,
    origin_of,
    piece_of,
    pieces,
    promotion_of,
    straight_sliders,
    target_of,
)
from movegen.games.chess.geometry import (
    LIGHT_SQUARES,
    NOWHERE,
    PAWN_ATTACKS,
    RANKS,
)
from movegen.games.chess.legality import count_moves, en_passant_capturers, find_checks_and_pins
from movegen.jit import U64, address_of, inline, u64
from movegen.jit.intrinsics import bit, copy_bytes, lowest, popcount, without_lowest

FIFTY_MOVES = 100
LONGEST_COUNT = 30000
"""The fifty-move count stops here, inside its 16 bits."""

_RANDOM = np.frombuffer(hashlib.shake_128(b"Zermelo").digest(16 * 64 * 8), "<u8").reshape(16, 64)
_PIECE_KEYS = np.vstack([_RANDOM[:EMPTY], np.zeros(64, np.uint64)])
_CASTLING_KEYS = _RANDOM[13]
_EN_PASSANT_KEYS = np.append(u64(0), _RANDOM[14, 1:])
_MOVER_KEY = _RANDOM[15, 0]


@inline
def _toggle(board: Board, piece: int, square: int) -> None:
    """Put a piece into the sets and keys, or take it out; `squares` is the caller's to write."""
    kind, colour, key = piece >> 1, piece & 1, _PIECE_KEYS[piece, square]
    board.kinds[kind] ^= bit(square)
    board.sides[colour] ^= bit(square)
    board.key ^= key
    board.structure_keys[0 if kind == PAWN else 1 + colour] ^= key


@inline
def add_piece(board: Board, piece: int, square: int) -> None:
    _toggle(board, piece, square)
    board.squares[square] = piece


@inline
def remove_piece(board: Board, piece: int, square: int) -> None:
    _toggle(board, piece, square)
    board.squares[square] = EMPTY


@inline
def _castling_key(rooks: U64) -> U64:
    key = u64(0)
    while rooks:
        key ^= _CASTLING_KEYS[lowest(rooks)]
        rooks = without_lowest(rooks)
    return key


@inline
def lose_rights(board: Board, rooks: U64) -> None:
    board.castling_rooks ^= rooks
    board.key ^= _castling_key(rooks)


@inline
def offer_en_passant(board: Board, target: int) -> None:
    """The square counts, for the key and so for repetition, only if the capture is legal."""
    beside = PAWN_ATTACKS[board.mover ^ 1, target] & pieces(board, PAWN, board.mover)
    if beside:
        board.passed_square = target
        if en_passant_capturers(board, target):
            board.en_passant = target
            board.key ^= _EN_PASSANT_KEYS[target]


@inline
def is_dead(board: Board) -> bool:
    """Whether no series of moves could end in mate, going by the material."""
    if board.kinds[PAWN] | straight_sliders(board):
        return False
    bishops = board.kinds[BISHOP]
    if board.kinds[KNIGHT]:
        return popcount(board.kinds[KNIGHT] | bishops) == 1
    return not (bishops & LIGHT_SQUARES and bishops & ~LIGHT_SQUARES)


@inline
def is_drawn(board: Board) -> bool:
    # Mate outranks the fifty-move rule.
    return is_dead(board) or (board.reversible_plies >= FIFTY_MOVES and count_moves(board) > 0)


@inline
def hand_over(parent: Board, child: Board) -> None:
    copy_bytes(address_of(child), address_of(parent), BOARD_BYTES)
    child.key = parent.key ^ _MOVER_KEY ^ _EN_PASSANT_KEYS[parent.en_passant]
    child.mover = parent.mover ^ 1
    child.en_passant = child.passed_square = 0
    child.plies_played = parent.plies_played + 1


@inline
def move_pieces(parent: Board, child: Board, move: int) -> int:
    """Returns the square that a pawn's double step passed, or 0."""
    us = parent.mover
    origin, target, piece = origin_of(move), target_of(move), piece_of(move)
    victim, is_pawn = parent.squares[target], piece >> 1 == PAWN
    reversible_plies = 0 if is_pawn else min(parent.reversible_plies + 1, LONGEST_COUNT)
    hand_over(parent, child)
    remove_piece(child, piece, origin)
    if move & CASTLING:
        king_end, rook_end = castling_squares(origin, target)
        remove_piece(child, 2 * ROOK + us, target)
        add_piece(child, 2 * ROOK + us, rook_end)
        add_piece(child, piece, king_end)
    else:
        if victim != EMPTY:
            _toggle(child, victim, target)
            reversible_plies = 0
        elif move & EN_PASSANT:
            remove_piece(child, piece ^ 1, target - forward(us))
        add_piece(child, 2 * promotion_of(move) + us if move & PROMOTION else piece, target)
    child.reversible_plies = reversible_plies

    touched = bit(origin) | bit(target) | (RANKS[7 * us] if piece >> 1 == KING else NOWHERE)
    if lost := parent.castling_rooks & touched:
        lose_rights(child, lost)
    return origin + forward(us) if is_pawn and origin ^ target == 16 else 0


@inline
def settle(board: Board, passed_square: int) -> None:
    find_checks_and_pins(board)
    if passed_square:
        offer_en_passant(board, passed_square)
    board.drawn = is_drawn(board)


@inline
def make_move(parent: Board, child: Board, move: int) -> None:
    settle(child, move_pieces(parent, child, move))


@inline
def make_null_move(parent: Board, child: Board) -> None:
    hand_over(parent, child)
    find_checks_and_pins(child)


@inline
def guess_key(board: Board, move: int) -> U64:
    """The child's key, unless the move is a special one or changes a right."""
    piece, target = piece_of(move), target_of(move)
    moved = _PIECE_KEYS[piece, origin_of(move)] ^ _PIECE_KEYS[piece, target]
    return board.key ^ _MOVER_KEY ^ moved ^ _PIECE_KEYS[board.squares[target], target]


@inline
def key_rights(board: Board) -> None:
    """Add the mover and the castling rights to a key that has only the pieces."""
    board.key ^= _castling_key(board.castling_rooks) ^ (_MOVER_KEY if board.mover else u64(0))


@inline
def derive(board: Board, en_passant: int) -> None:
    """Finish a new board that has only its squares, mover, rights and counts."""
    for square in range(64):
        if board.squares[square] != EMPTY:
            _toggle(board, board.squares[square], square)
    key_rights(board)
    settle(board, en_passant)
