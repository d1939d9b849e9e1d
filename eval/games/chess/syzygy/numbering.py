"""From a position to its index in a table.

The pieces come in groups. The board is turned to put the first group in a standard place; every
later group is of like pieces, and is numbered as a choice among the squares still free. Those
numbers are the digits of the index.
"""

from math import comb

import numpy as np

from eval.games.chess.syzygy.parts import MOST_PIECES, Part
from movegen.games.chess.board import KING, PAWN, Board, pieces
from movegen.games.chess.geometry import DISTANCE, NOWHERE, RANKS
from movegen.jit import U64, Array, Shorts, inline, kept, routine, u64
from movegen.jit.intrinsics import bit, lowest, popcount, without_lowest

PAWN_SQUARES = 48
COUNTS = MOST_PIECES - 1
"""A side has from none to five pieces of a kind."""

_MIRROR_FILES, _MIRROR_RANKS = 7, 56
_NOT_STANDARD = -1
_CHOICES = np.array([[comb(n, k) for n in range(64)] for k in range(MOST_PIECES)])
"""The ways to choose some squares (first index) from a number of them (second)."""


def _pawn_precedence() -> Array:
    """The leading pawn is the one nearest a side edge, then the least advanced, then the left one.
    A square's precedence is the number of squares that this leaves for its fellows."""
    squares = [8 * rank + file for file in range(4) for rank in range(1, 7)]
    in_order = [square ^ mirror for square in squares for mirror in (0, _MIRROR_FILES)]
    precedence = np.zeros(64, np.int64)
    precedence[in_order] = range(PAWN_SQUARES)[::-1]
    return precedence


_PRECEDENCE = _pawn_precedence()
_FELLOW_PLACINGS = _CHOICES[:, _PRECEDENCE].reshape(MOST_PIECES, 8, 8)[:, 1:7]
_PAWNS_BEHIND = np.ascontiguousarray(_FELLOW_PLACINGS.cumsum(axis=1) - _FELLOW_PLACINGS)
"""By the leading pawn's fellows, its rank from the second, and its file: how many placings have it
further back."""


def pawn_placings(count: int, file: int) -> int:
    """The ways to place so many pawns of one colour, with the leading one on that file."""
    return int(_FELLOW_PLACINGS[count - 1, :, file].sum())


@kept
def leader_numbers(count: int) -> Array:
    """The numbers of the standard placings of two kings, or of three unlike pieces.

    It is indexed by the first's square, which is in the quarter a1-d4, and then by the others'. In
    a standard placing, the first piece that is off the long diagonal is below it.
    """
    squares = np.indices((32,) + (64,) * (count - 1), np.int8)
    heights = squares // 8 - squares % 8
    on_diagonal = np.logical_and.accumulate(heights == 0).sum(axis=0)
    first_off = np.take_along_axis(heights, on_diagonal.clip(max=count - 1)[None], axis=0)[0]
    is_standard = (squares[0] % 8 < 4) & (first_off <= 0)
    if count == 2:
        is_standard &= DISTANCE[squares[0], squares[1]] > 1
    else:
        is_standard &= (squares != np.roll(squares, 1, axis=0)).all(axis=0)
    # Placings are numbered in the order of their squares, but those on the diagonal come last.
    standard = np.flatnonzero(is_standard)
    in_order = standard[np.argsort(on_diagonal.ravel()[standard], kind="stable")]
    numbers = np.full(is_standard.size, _NOT_STANDARD, np.int16)
    numbers[in_order] = np.arange(len(in_order))
    return numbers


@inline
def material(board: Board, colour: int) -> int:
    """A side's pieces as digits in base `COUNTS`, pawns first."""
    number = 0
    for kind in range(PAWN, KING):
        number = number * COUNTS + popcount(pieces(board, kind, colour))
    return number


@inline
def _squares_of(board: Board, piece: int, swap: int) -> U64:
    return pieces(board, piece >> 1, piece & 1 ^ swap)


@inline
def _turned(square: int, mirror: int, is_transposed: bool) -> int:
    square ^= mirror
    return (square >> 3 | square << 3) & 63 if is_transposed else square


@inline
def _leading_pawn(pawns: U64, mirror: int) -> int:
    leader = lowest(pawns) ^ mirror
    while pawns := without_lowest(pawns):
        if _PRECEDENCE[lowest(pawns) ^ mirror] > _PRECEDENCE[leader]:
            leader = lowest(pawns) ^ mirror
    return leader


@inline
def leading_file(part: Part, board: Board, swap: int) -> int:
    """Which quarter of a table holds the position. Any of its parts will do to ask."""
    if not board.kinds[PAWN]:
        return 0
    file = _leading_pawn(_squares_of(board, part.pieces[0], swap), swap * _MIRROR_RANKS) & 7
    return min(file, 7 - file)


@inline
def _number_of_choice(chosen: U64, unavailable: U64) -> int:
    number, count = 0, 0
    while chosen:
        square, count = lowest(chosen), count + 1
        number += _CHOICES[count, square - popcount(unavailable & bit(square) - u64(1))]
        chosen = without_lowest(chosen)
    return number


@inline
def _number_pawns(pawns: U64, mirror: int) -> tuple[int, int]:
    """The leading pawns' number, and the mirroring that makes them standard."""
    leader = _leading_pawn(pawns, mirror)
    fellows = pawns ^ bit(leader ^ mirror)
    if leader & 4:
        leader, mirror = leader ^ _MIRROR_FILES, mirror ^ _MIRROR_FILES
    precedences = NOWHERE
    while fellows:
        precedences |= bit(_PRECEDENCE[lowest(fellows) ^ mirror])
        fellows = without_lowest(fellows)
    behind = _PAWNS_BEHIND[popcount(precedences), (leader >> 3) - 1, leader & 7]
    return behind + _number_of_choice(precedences, NOWHERE), mirror


@inline
def _number_leaders(part: Part, board: Board, swap: int, mirror: int, is_transposed: bool) -> int:
    placing = 0
    for member in range(part.group_sizes[0]):
        square = lowest(_squares_of(board, part.pieces[member], swap))
        placing = placing << 6 | _turned(square, mirror, is_transposed)
    return Shorts(part.leader_numbers)[placing]


@routine
def index_of(part: Part, board: Board, swap: int) -> int:
    """`swap` is 1 if the table's White is the board's Black."""
    first = _squares_of(board, part.pieces[0], swap)
    is_transposed = False
    if board.kinds[PAWN]:
        number, mirror = _number_pawns(first, swap * _MIRROR_RANKS)
    else:
        mirror = (lowest(first) >> 2 & 1) * _MIRROR_FILES | (lowest(first) >> 5) * _MIRROR_RANKS
        number = _number_leaders(part, board, swap, mirror, False)
        if is_transposed := number == _NOT_STANDARD:
            number = _number_leaders(part, board, swap, mirror, True)

    index, taken, listed = number * part.group_weights[0], NOWHERE, 0
    for group in range(part.group_count):
        members, placed = NOWHERE, NOWHERE
        for _ in range(part.group_sizes[group]):
            members |= _squares_of(board, part.pieces[listed], swap)
            listed += 1
        out_of_reach = RANKS[0] if members & board.kinds[PAWN] else NOWHERE
        while members:
            placed |= bit(_turned(lowest(members), mirror, is_transposed))
            members = without_lowest(members)
        if group:
            index += _number_of_choice(placed, taken | out_of_reach) * part.group_weights[group]
        taken |= placed
    return index
