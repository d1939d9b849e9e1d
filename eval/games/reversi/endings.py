"""Who wins the last few squares, worked out inside the search.

A node here costs a twentieth of one there, so the search sees the end that much sooner.
"""

from typing import Annotated

import numpy as np

from eval.games.reversi.patterns import CORNERS, odd_quadrants
from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW, TABLE_LOSS, TABLE_WIN
from movegen.games.reversi import Board, final_margin, flipped, playable
from movegen.jit import U64, Array, Record, inline, kernel, routine
from movegen.jit.intrinsics import bit, lowest, popcount, without_lowest

_SQUARES = 64
_MOST_EMPTIES = 11
_BEYOND_DEPTH = 6
"""An ending is solved if it has at most this many squares more than the depth that is left."""
_SORTED_EMPTIES = 6


class Ending(Record):
    ranks: Annotated[Array, np.int32, _MOST_EMPTIES + 1, _MOST_EMPTIES]
    """By empty squares: each move's order, and below that its square."""


@inline
def last_square(own: U64, other: U64) -> int:
    """The mover's final lead when one square is empty."""
    square, lead = lowest(~(own | other)), 2 * popcount(own) - (_SQUARES - 1)
    turned, lost = popcount(flipped(own, other, square)), popcount(flipped(other, own, square))
    taker = 1 if turned else -1 if lost or lead < 0 else 1
    return lead + taker + 2 * (turned if turned else -lost)


@inline
def _reaches_by(
    ending: Ending, own: U64, other: U64, square: int, empties: int, target: int
) -> bool:
    turned = flipped(own, other, square)
    own, other = own | turned | bit(square), other ^ turned
    if empties == 2:
        return -last_square(other, own) >= target
    return not _reaches(ending, other, own, empties - 1, 1 - target)


@routine
def _reaches(ending: Ending, own: U64, other: U64, empties: int, target: int) -> bool:
    """Whether the mover can end at least so far ahead."""
    moves = playable(own, other)
    if not moves:
        if playable(other, own):
            return not _reaches(ending, other, own, empties, 1 - target)
        return final_margin(own, other) >= target
    odd = odd_quadrants(~(own | other))
    if empties < _SORTED_EMPTIES:
        for squares in (moves & odd, moves & ~odd):
            while squares:
                if _reaches_by(ending, own, other, lowest(squares), empties, target):
                    return True
                squares = without_lowest(squares)
        return False

    ranks, count = ending.ranks[empties], 0
    while moves:
        square, moves = lowest(moves), without_lowest(moves)
        turned = flipped(own, other, square)
        replies = playable(other ^ turned, own | turned | bit(square))
        order = 2 * popcount(replies) + 2 * popcount(replies & CORNERS) - (odd & bit(square) != 0)
        rank, place = order * _SQUARES + square, count
        while place and ranks[place - 1] > rank:
            ranks[place], place = ranks[place - 1], place - 1
        ranks[place], count = rank, count + 1
    for index in range(count):
        if _reaches_by(ending, own, other, ranks[index] & _SQUARES - 1, empties, target):
            return True
    return False


@kernel
def probe(board: Board, ending: Ending, depth: int) -> int:
    own, other = board.own, board.other
    empties = popcount(~(own | other))
    if not 1 < empties <= min(_MOST_EMPTIES, depth + _BEYOND_DEPTH):
        return NOT_IN_TABLES
    if _reaches(ending, own, other, empties, 1):
        return TABLE_WIN
    return TABLE_DRAW if _reaches(ending, own, other, empties, 0) else TABLE_LOSS
