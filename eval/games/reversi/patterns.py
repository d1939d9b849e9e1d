"""The terms of reversi's evaluation.

A position is described by `TERMS` small numbers, each of which picks one weight from a table:
the contents of 46 lines and corners, in base 3, and then counts of mobility, stability and parity.
Copies of a pattern under the board's symmetries share a table, and each stage has its own tables.
"""

from functools import cache
from itertools import accumulate, product

import numpy as np

from eval.nnue.features import Sight
from movegen.games.reversi import surroundings
from movegen.jit import U64, Array, inline, u64
from movegen.jit.intrinsics import popcount

STAGES = 8

EMPTIES_PER_STAGE = 7
_SHAPES = (
    "b2 a1 b1 c1 d1 e1 f1 g1 h1 g2",
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    *(" ".join(file + rank for file in "abcdefgh") for rank in "234"),
    *(
        " ".join(f"{file}{n + 1}" for n, file in enumerate("abcdefgh"[first:]))
        for first in range(5)
    ),
)
_COUNTS = 8
_LARGEST_COUNT = 64


def _images(shape: str) -> list[list[int]]:
    """A shape's squares under each of the board's eight symmetries, itself first."""
    files = np.array([ord(name[0]) - ord("a") for name in shape.split()])
    ranks = np.array([int(name[1]) - 1 for name in shape.split()])
    return [
        (8 * (y ^ flip_y) + (x ^ flip_x)).tolist()
        for (x, y), flip_x, flip_y in product(((files, ranks), (ranks, files)), (0, 7), (0, 7))
    ]


_IMAGES = [_images(shape) for shape in _SHAPES]
_PATTERNS = [
    (table, squares)
    for table, images in enumerate(_IMAGES)
    for squares in {frozenset(image): image for image in images}.values()
]
_TABLE_SIZES = [3 ** len(images[0]) for images in _IMAGES] + [_LARGEST_COUNT + 1] * _COUNTS
*_TABLE_STARTS, WEIGHTS_PER_STAGE = accumulate(_TABLE_SIZES, initial=0)

_PATTERN_COUNT = len(_PATTERNS)
TERMS = _PATTERN_COUNT + _COUNTS
_LANES = 48
"""The patterns, rounded up to whole vectors."""
_TERM_STARTS = np.array(
    [_TABLE_STARTS[t] for t, _ in _PATTERNS] + _TABLE_STARTS[-_COUNTS:], np.uint32
)


def _rank_codes() -> Array:
    """By rank and by its discs as a byte: what they add to each pattern, as digits of 1."""
    digits = np.zeros((64, _LANES), np.uint16)
    for lane, (_, squares) in enumerate(_PATTERNS):
        digits[squares[::-1], lane] = 3 ** np.arange(len(squares))
    bits = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(np.uint16)
    return np.ascontiguousarray(bits @ digits.reshape(8, 8, _LANES))


_RANK_CODES = _rank_codes()

_LINES = ((1, 0), (0, 1), (-1, 1), (1, 1))
_LINE_STEPS = np.array([8 * down + across for across, down in _LINES], np.uint64)


def _leaving(across: int, down: int) -> int:
    """The squares from which a step goes off the board."""
    inside = range(8)
    return sum(
        1 << 8 * rank + file
        for file, rank in product(inside, inside)
        if file + across not in inside or rank + down not in inside
    )


_LEAVING = np.array(
    [[[_leaving(x * n, y * n), _leaving(-x * n, -y * n)] for n in (1, 2, 4)] for x, y in _LINES],
    np.uint64,
)
"""By line, doubling of the step, and way along the line."""
CORNERS = u64(0x8100000000000081)
_QUADRANTS = np.array([0x0F0F0F0F << shift for shift in (0, 4, 32, 36)], np.uint64)


@inline
def _closed(discs: U64, line: int) -> U64:
    """The squares that cannot be turned along a line: it is full, or they are at its end."""
    onward = backward = discs
    for doubling in range(3):
        step = _LINE_STEPS[line] << u64(doubling)
        onward &= _LEAVING[line, doubling, 0] | onward >> step
        backward &= _LEAVING[line, doubling, 1] | backward << step
    return onward & backward | _LEAVING[line, 0, 0] | _LEAVING[line, 0, 1]


@inline
def stable_discs(own: U64, other: U64) -> U64:
    """Discs that can never be turned: on each of their lines they are closed, or next to a stable
    disc of their colour. This misses a few, and is never wrong."""
    discs, stable = own | other, u64(0)
    if not discs & CORNERS:
        return stable
    closed = _closed(discs, 0), _closed(discs, 1), _closed(discs, 2), _closed(discs, 3)
    while True:
        wider = discs
        for line in range(4):
            step = _LINE_STEPS[line]
            like_last, like_next = ~(own ^ own << step), ~(own ^ own >> step)
            wider &= closed[line] | stable << step & like_last | stable >> step & like_next
        if wider == stable:
            return stable
        stable = wider


@inline
def odd_quadrants(empty: U64) -> U64:
    """Whoever moves first in one of these can expect its last move too."""
    odd = u64(0)
    for index in range(4):
        if popcount(empty & _QUADRANTS[index]) & 1:
            odd |= _QUADRANTS[index]
    return odd


@inline
def _quadrants_met(squares: U64) -> int:
    met = 0
    for index in range(4):
        met += squares & _QUADRANTS[index] != 0
    return met


@inline
def list_terms(sight: Sight, own: U64, other: U64, moves: U64, replies: U64, stable: U64) -> None:
    """`moves` are the mover's, and `replies` the opponent's."""
    terms = sight.terms
    for lane in range(_LANES):
        code = 0
        for rank in range(8):
            code += _RANK_CODES[rank, own >> u64(8 * rank) & u64(255), lane]
            code += _RANK_CODES[rank, other >> u64(8 * rank) & u64(255), lane] * 2
        terms[lane] = _TERM_STARTS[lane] + np.uint16(code)

    empty = ~(own | other)
    odd = odd_quadrants(empty)
    counts = (
        popcount(moves),
        popcount(replies),
        popcount(surroundings(other) & empty),
        popcount(surroundings(own) & empty),
        popcount(own & stable),
        popcount(other & stable),
        5 * _quadrants_met(moves & odd) + _quadrants_met(replies & odd),
        popcount(empty),
    )
    for index in range(_COUNTS):
        terms[_PATTERN_COUNT + index] = _TERM_STARTS[_PATTERN_COUNT + index] + counts[index]
    sight.stage = min(popcount(empty) // EMPTIES_PER_STAGE, STAGES - 1)


@cache
def twins() -> Array:
    """For each of a stage's weights, the lower of it and that of its pattern's mirror image."""
    twin = np.arange(WEIGHTS_PER_STAGE, dtype=np.int32)
    for (squares, *images), start in zip(_IMAGES, _TABLE_STARTS, strict=False):
        for image in images:
            if image != squares and set(image) == set(squares):
                table = twin[start : start + 3 ** len(squares)]
                order = [squares.index(square) for square in image]
                table[:] = table.reshape([3] * len(squares)).transpose(order).flatten()
                break
    return np.minimum(twin, np.arange(WEIGHTS_PER_STAGE, dtype=np.int32))
