"""How the pieces move, whatever the rules say about kings. There may be none, or several.

The rules of legality come in as masks: where a piece may land, and which pieces are `pinned` to a
line through the square `anchor`. `mode` is a constant at each call, so the compiler keeps only the
parts that the mode needs.
"""

import numpy as np

from movegen.contract import NOISY, MoveList
from movegen.games.chess.attacks import forward
from movegen.games.chess.board import (
    CASTLING,
    CIRCUMSTANCE_SHIFT,
    EMPTY,
    EN_PASSANT,
    KNIGHT,
    PAWN,
    PROMOTION,
    PROMOTION_SHIFT,
    QUEEN,
    Board,
    castling_squares,
    encode,
    occupied,
    origin_of,
    piece_attacks,
    piece_of,
    pieces,
    promotion_of,
    target_of,
)
from movegen.games.chess.geometry import (
    BETWEEN,
    FALLING_DIAGONAL,
    FILE_A,
    FILE_H,
    FILES,
    LINE,
    NOWHERE,
    PAWN_ATTACKS,
    RANKS,
    RISING_DIAGONAL,
)
from movegen.jit import U64, inline
from movegen.jit.intrinsics import bit, lowest, popcount, rotate, without_lowest

NOISY_MOVES, QUIET_MOVES, COUNT_ONLY = range(3)
"""Noisy moves are captures and promotions to a queen. `COUNT_ONLY` counts both sorts."""

PIECE_VALUES = np.array([100, 310, 320, 500, 950, 0, 0], np.int32)
"""Centipawns by kind, for ordering and exchanges."""
_ESCAPE_SCORES = np.array([0, 7000, 7000, 10000, 14000, 0], np.int32)
"""For leaving a square that a cheaper piece attacks; entering one costs as much."""

LAST_RANKS = RANKS[0] | RANKS[7]


@inline
def attacks_of(board: Board, kind: int, colour: int, blockers: U64) -> U64:
    attacked, rest = NOWHERE, pieces(board, kind, colour)
    while rest:
        attacked |= piece_attacks(kind, lowest(rest), blockers)
        rest = without_lowest(rest)
    return attacked


@inline
def targets_of(board: Board, kind: int, origin: int) -> U64:
    """Where any piece but a pawn can go, whatever stands there."""
    return piece_attacks(kind, origin, occupied(board))


@inline
def exposure(move: int, danger: U64) -> int:
    """A quiet move's circumstances: whether it leaves an attacked square, and enters one."""
    leaves, enters = danger >> origin_of(move) & 1, danger >> target_of(move) & 1
    return (leaves | enters << 1) << CIRCUMSTANCE_SHIFT


@inline
def put_move(board: Board, out: MoveList, count: int, mode: int, move: int, danger: U64) -> int:
    """Add a move, marked with its victim or with which of its squares are attacked."""
    if mode == NOISY_MOVES:
        victim = PAWN if move & EN_PASSANT else board.squares[target_of(move)] >> 1
        gain = PIECE_VALUES[victim] - (piece_of(move) >> 1)
        if move & PROMOTION:
            gain += PIECE_VALUES[promotion_of(move)] - PIECE_VALUES[PAWN]
        out.moves[count] = move | victim << CIRCUMSTANCE_SHIFT | NOISY
        out.scores[count] = gain
    elif mode == QUIET_MOVES:
        out.moves[count] = move | exposure(move, danger)
        out.scores[count] = 0
    return count + 1


@inline
def put_piece_moves(
    board: Board,
    out: MoveList,
    count: int,
    mode: int,
    kind: int,
    allowed: U64,
    danger: U64,
    unsafe: U64,
    pinned: U64,
    anchor: int,
) -> int:
    us = board.mover
    rest = pieces(board, kind, us)
    while rest:
        origin = lowest(rest)
        rest = without_lowest(rest)
        targets = targets_of(board, kind, origin) & allowed
        if pinned >> origin & 1:
            targets &= LINE[anchor, origin]
        if mode == COUNT_ONLY:
            count += popcount(targets)
            continue
        while targets:
            target = lowest(targets)
            targets = without_lowest(targets)
            count = put_move(board, out, count, mode, encode(origin, target, 2 * kind + us), danger)
            if mode == QUIET_MOVES:
                escape = (unsafe >> origin & 1) - (unsafe >> target & 1)
                out.scores[count - 1] = escape * _ESCAPE_SCORES[kind]
    return count


@inline
def put_pawn_steps(
    board: Board, out: MoveList, count: int, mode: int, targets: U64, step: int, danger: U64
) -> int:
    if mode == COUNT_ONLY:
        return count + popcount(targets) + 3 * popcount(targets & LAST_RANKS)
    while targets:
        target = lowest(targets)
        targets = without_lowest(targets)
        move = encode(target - step, target, 2 * PAWN + board.mover)
        if not LAST_RANKS >> target & 1:
            count = put_move(board, out, count, mode, move, danger)
            continue
        is_capture = board.squares[target] != EMPTY
        for kind in range(QUEEN, PAWN, -1):
            if (is_capture or kind == QUEEN) == (mode == NOISY_MOVES):
                promotion = move | PROMOTION | kind << PROMOTION_SHIFT
                count = put_move(board, out, count, mode, promotion, danger)
    return count


@inline
def put_pawn_moves(
    board: Board,
    out: MoveList,
    count: int,
    mode: int,
    allowed: U64,
    danger: U64,
    pinned: U64,
    anchor: int,
) -> int:
    """All but captures en passant."""
    us = board.mover
    ahead, empty = forward(us), ~occupied(board)
    pawns, free = pieces(board, PAWN, us), ~pinned

    pushes = rotate(pawns & (free | FILES[anchor & 7]), ahead) & empty
    wanted = allowed & LAST_RANKS if mode == NOISY_MOVES else allowed
    count = put_pawn_steps(board, out, count, mode, pushes & wanted, ahead, danger)
    if mode != NOISY_MOVES:
        doubles = rotate(pushes & RANKS[2 + 3 * us], ahead) & empty & allowed
        count = put_pawn_steps(board, out, count, mode, doubles, 2 * ahead, danger)
    if mode == QUIET_MOVES:
        return count

    # A pinned pawn may capture only along the diagonal that it shares with the anchor.
    prey = board.sides[us ^ 1] & allowed
    rising, falling = RISING_DIAGONAL[anchor], FALLING_DIAGONAL[anchor]
    west = rotate(pawns & ~FILE_A & (free | (rising if us else falling)), ahead - 1) & prey
    east = rotate(pawns & ~FILE_H & (free | (falling if us else rising)), ahead + 1) & prey
    count = put_pawn_steps(board, out, count, mode, west, ahead - 1, danger)
    return put_pawn_steps(board, out, count, mode, east, ahead + 1, danger)


@inline
def put_en_passant(board: Board, out: MoveList, count: int, mode: int, capturers: U64) -> int:
    while capturers:
        move = encode(lowest(capturers), board.en_passant, 2 * PAWN + board.mover) | EN_PASSANT
        count = put_move(board, out, count, mode, move, NOWHERE)
        capturers = without_lowest(capturers)
    return count


@inline
def castling_path(king: int, rook: int) -> U64:
    """The squares that the king crosses and lands on."""
    king_end = castling_squares(king, rook)[0]
    return BETWEEN[king, king_end] | bit(king_end)


@inline
def has_room_to_castle(board: Board, king: int, rook: int) -> bool:
    rook_end = castling_squares(king, rook)[1]
    both_paths = castling_path(king, rook) | BETWEEN[rook, rook_end] | bit(rook_end)
    return not both_paths & (occupied(board) ^ bit(king) ^ bit(rook))


@inline
def can_reach(board: Board, origin: int, target: int) -> bool:
    """Whether the mover's piece moves that way, leaving aside castling and en passant."""
    us, kind = board.mover, board.squares[origin] >> 1
    if board.sides[us] >> target & 1:
        return False
    if kind != PAWN:
        return bool(targets_of(board, kind, origin) >> target & 1)
    if board.squares[target] != EMPTY:
        return bool(PAWN_ATTACKS[us, origin] >> target & 1)
    passed = origin + forward(us)
    is_double = origin >> 3 == 1 + 5 * us and target == passed + forward(us)
    return target == passed or (is_double and board.squares[passed] == EMPTY)


@inline
def is_ordinary_move(board: Board, move: int) -> bool:
    """As `can_reach`, and it promotes exactly if it must."""
    target = target_of(move)
    promotes = piece_of(move) >> 1 == PAWN and bool(LAST_RANKS >> target & 1)
    if move & (CASTLING | EN_PASSANT | PROMOTION) != (PROMOTION if promotes else 0):
        return False
    if promotes and not KNIGHT <= promotion_of(move) <= QUEEN:
        return False
    return can_reach(board, origin_of(move), target)
