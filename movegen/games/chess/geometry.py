"""Sets of squares that depend on the board's shape alone, as tables for compiled code."""

from collections.abc import Iterable, Sequence

import numpy as np

from movegen.jit import Array, u64

Step = tuple[int, int]

ROOK_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))
BISHOP_STEPS = ((1, 1), (-1, -1), (1, -1), (-1, 1))
_KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))

SQUARE_NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")

NOWHERE = u64(0)
FILE_A = u64(0x0101010101010101)
FILE_H = u64(0x8080808080808080)
LIGHT_SQUARES = u64(0x55AA55AA55AA55AA)
FILES = np.array([int(FILE_A) << file for file in range(8)], np.uint64)
RANKS = np.array([0xFF << 8 * rank for rank in range(8)], np.uint64)


def ray(square: int, step: Step) -> list[int]:
    """The squares from `square`, exclusive, to the edge."""
    squares = []
    file, rank = square % 8 + step[0], square // 8 + step[1]
    while 0 <= file < 8 and 0 <= rank < 8:
        squares.append(8 * rank + file)
        file, rank = file + step[0], rank + step[1]
    return squares


def bits(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


def _reach(steps: Sequence[Step], distance: int) -> Array:
    masks = [sum(bits(ray(square, step)[:distance]) for step in steps) for square in range(64)]
    return np.array(masks, np.uint64)


def _lines() -> tuple[Array, Array]:
    between, line = np.zeros((2, 64, 64), np.uint64)
    for square in range(64):
        for step in ROOK_STEPS + BISHOP_STEPS:
            ahead = ray(square, step)
            whole = bits([square, *ahead, *ray(square, (-step[0], -step[1]))])
            for distance, other in enumerate(ahead):
                between[square, other] = bits(ahead[:distance])
                line[square, other] = whole
    return between, line


KNIGHT_ATTACKS = _reach(_KNIGHT_STEPS, 1)
KING_ATTACKS = _reach(ROOK_STEPS + BISHOP_STEPS, 1)
PAWN_ATTACKS = np.array([_reach(((-1, ahead), (1, ahead)), 1) for ahead in (1, -1)])
"""By colour, then square."""
ROOK_RAYS = _reach(ROOK_STEPS, 7)
BISHOP_RAYS = _reach(BISHOP_STEPS, 7)
RISING_DIAGONAL = _reach(BISHOP_STEPS[:2], 7)
FALLING_DIAGONAL = _reach(BISHOP_STEPS[2:], 7)
BETWEEN, LINE = _lines()
"""For two squares in a row: those strictly between them, and the whole row. Otherwise empty."""
DISTANCE = np.array(
    [[max(abs(a % 8 - b % 8), abs(a // 8 - b // 8)) for b in range(64)] for a in range(64)], np.int8
)
"""In king moves."""


def slider_cases(square: int, steps: Sequence[Step]) -> tuple[int, Array, Array]:
    """The squares that can block a slider, every way to occupy them, and its attacks in each."""
    mask, occupancies, attacks = 0, np.zeros(1, np.uint64), np.zeros(1, np.uint64)
    for step in steps:
        squares = ray(square, step)
        # A piece on the edge blocks nothing, so the last square makes no new case.
        blockers, reach = [0], [bits(squares)]
        for distance in reversed(range(len(squares) - 1)):
            blockers += [others | 1 << squares[distance] for others in blockers]
            reach += [bits(squares[: distance + 1])] * len(reach)
        mask |= blockers[-1]
        occupancies = (occupancies[:, None] | np.array(blockers, np.uint64)).ravel()
        attacks = (attacks[:, None] | np.array(reach, np.uint64)).ravel()
    return mask, occupancies, attacks
