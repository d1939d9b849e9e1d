"""Where each ending's result is kept, and looking it up.

A side's *army* is its one to three pieces, seen from its own end of the board. Each is one of 60
things, a king on one of 32 squares or a man on one of 28, so the combinatorial number system
numbers the armies of each size. A position is the mover's army and the other one, whatever their
colours, and has two bits: its result if the count towards the 40-move rule stands at 0.
"""

from itertools import accumulate, product
from math import comb

import numpy as np

from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW, TABLE_LOSS, TABLE_WIN
from movegen.games.checkers import Board
from movegen.jit import Array, Bytes, Record, address_of, aligned_zeros, constant, inline, kernel
from movegen.jit.intrinsics import highest, lowest, popcount

MOST_PIECES = 5
LARGEST_ARMY = 3
"""Four pieces against one need no table."""

_SQUARES, _MAN_SQUARES, _BITS = 32, 28, 35
_SIZES = range(LARGEST_ARMY + 1)
_RESULTS = (TABLE_DRAW, TABLE_WIN, TABLE_LOSS, TABLE_DRAW)
"""By their two bits."""


def army_sizes(most_pieces: int) -> list[tuple[int, int]]:
    """The mover's and the other side's, fewest pieces first."""
    pairs = product(_SIZES[1:], _SIZES[1:])
    return sorted((pair for pair in pairs if sum(pair) <= most_pieces), key=sum)


def _term(side: int, is_man: int, place: int, bit: int) -> int:
    square = bit - bit // 9
    # Kings count lowest, so that positions with the same men lie near each other.
    return comb(_SQUARES * is_man + (_SQUARES - 1 - square if side else square), place + 1)


_TERMS = constant(np.vectorize(_term)(*np.indices((2, 2, LARGEST_ARMY, _BITS))), np.int32)
_ARMIES = tuple(comb(_SQUARES + _MAN_SQUARES, size) for size in _SIZES)


def _lengths(most_pieces: int) -> list[int]:
    return [_ARMIES[own] * _ARMIES[other] for own, other in army_sizes(most_pieces)]


def _starts() -> Array:
    starts = np.zeros((len(_SIZES), len(_SIZES)), np.int64)
    for sizes, start in zip(
        army_sizes(MOST_PIECES), accumulate(_lengths(MOST_PIECES), initial=0), strict=False
    ):
        starts[sizes] = start
    return constant(starts)


_STARTS = _starts()


class Tables(Record):
    results: int
    most_pieces: int


def new_tables(most_pieces: int) -> tuple[Tables, Array]:
    """Tables in which everything is drawn, and the memory that they keep alive."""
    tables = Tables.new()
    memory = vars(tables)["memory"] = aligned_zeros(sum(_lengths(most_pieces)) // 4 + 1, np.uint8)
    tables.results, tables.most_pieces = address_of(memory), most_pieces
    return tables, memory


@inline
def number_of(pieces: int, side: int, is_man: int, place: int) -> int:
    """What a side's kings or men add to its army's number, with `place` pieces before them."""
    number = 0
    while pieces:
        bit = highest(pieces) if side else lowest(pieces)
        number += _TERMS[side, is_man, place, bit]
        pieces ^= 1 << bit
        place += 1
    return number


@inline
def _army(pieces: int, kings: int, side: int) -> int:
    crowned = pieces & kings
    return number_of(crowned, side, 0, 0) + number_of(pieces ^ crowned, side, 1, popcount(crowned))


@inline
def _index(own: int, other: int, kings: int, mover: int) -> int:
    row = _army(own, kings, mover) * _ARMIES[popcount(other)]
    return _STARTS[popcount(own), popcount(other)] + row + _army(other, kings, 1 - mover)


@inline
def look_up(tables: Tables, own: int, other: int, kings: int, mover: int) -> int:
    if not own:
        return TABLE_LOSS
    index = _index(own, other, kings, mover)
    return _RESULTS[Bytes(tables.results)[index >> 2] >> 2 * (index & 3) & 3]


@inline
def record(tables: Tables, own: int, other: int, kings: int, mover: int, is_win: bool) -> None:
    index = _index(own, other, kings, mover)
    Bytes(tables.results)[index >> 2] |= (1 if is_win else 2) << 2 * (index & 3)


@kernel
def result_of(board: Board, tables: Tables) -> int:
    """For the mover, were the count at 0."""
    own, other = board.pieces[board.mover], board.pieces[1 - board.mover]
    if popcount(own | other) > tables.most_pieces:
        return NOT_IN_TABLES
    if max(popcount(own), popcount(other)) > LARGEST_ARMY:
        return NOT_IN_TABLES
    return look_up(tables, own, other, board.kings, board.mover)


@kernel
def probe(board: Board, tables: Tables) -> int:
    result = result_of(board, tables)
    # Once the count has begun a draw is still a draw, but a win may come too late.
    return result if result == TABLE_DRAW or not board.reversible_plies else NOT_IN_TABLES
