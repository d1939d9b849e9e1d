"""The shape of a board: its lines, and how a stone changes the prospects of the cells in them.

A *line* runs from edge to edge. A *window* is as many consecutive cells of a line as it takes to
win, and is *live* for a player while the opponent has no stone in it. The patterns have their
gomoku names whatever the winning length: a *four* is a live window that lacks one stone, a *three*
lacks two and a *two* lacks three. Where only an exact row wins, a window is not live either if the
player has a stone just beyond one of its ends.

An empty cell's *prospects* count the live windows through it, by what a stone there would make of
them. Each player has 16 bits, player 1 the lower: so many `MAKES_FOUR`, plus so many `MAKES_THREE`,
plus so many `MAKES_LESS`.

The two lower counts stop at 31, and with eight to win the middle of the largest board lies in 32
windows. One of those is then the *spare* window, which is counted only where it makes a four.
"""

from functools import cache
from itertools import product
from typing import Annotated

import numpy as np

from movegen.jit import Array, Record, kept

LONGEST_SIDE = 20
MAX_WORDS = 8
MAX_CELLS = 64 * MAX_WORDS
MAX_LINES = 102
"""On the largest board, with five in a row to win."""
_MAX_CROSSINGS = 7
"""At a corner of a cube."""

MAKES_LESS = 1
MAKES_THREE = 1 << 5
MAKES_FOUR = 1 << 10
PLAYER_BITS = 16

_NEAR = 2
"""How many steps along a line from a stone a cell counts as near it."""


class Geometry(Record):
    cell_count: int
    words: int
    """How many 64-bit words a set of cells takes."""
    goal: int
    """How many in a row win."""
    is_exact: int
    """A longer row does not win."""
    position_bytes: int
    line_lengths: Annotated[Array, np.uint8, MAX_LINES]
    line_cells: Annotated[Array, np.uint16, MAX_LINES, LONGEST_SIDE + 1]
    crossing_counts: Annotated[Array, np.uint8, MAX_CELLS]
    crossings: Annotated[Array, np.uint8, MAX_CELLS, _MAX_CROSSINGS, 2]
    """For each cell, every line through it and its place in that line."""
    neighbourhoods: Annotated[Array, np.uint64, MAX_CELLS, MAX_WORDS]
    changes: Annotated[Array, np.int32, 4, LONGEST_SIDE + 1, LONGEST_SIDE + 1]
    """What a new stone adds to the prospects of a window's other cells, by its player (plus 2 in
    the spare window) and by how many of that player's stones and of the opponent's it held."""
    spare_line: int
    """The line whose first window is the spare one, or -1."""
    worths: Annotated[Array, np.int32, LONGEST_SIDE + 1]
    """What a live window with so many stones adds to player 1's prospects."""
    first_prospects: Annotated[Array, np.uint32, MAX_CELLS]
    """On the empty board."""


@cache
def board_lines(side: int, dimensions: int, goal: int) -> tuple[tuple[int, ...], ...]:
    """The cells of each line that is long enough to win on."""
    origin = (0,) * dimensions
    directions = [step for step in product((-1, 0, 1), repeat=dimensions) if step > origin]
    numbers = {point: cell for cell, point in enumerate(product(range(side), repeat=dimensions))}

    def moved(point: tuple[int, ...], step: tuple[int, ...], times: int) -> tuple[int, ...]:
        return tuple(at + by * times for at, by in zip(point, step, strict=True))

    lines = (
        tuple(numbers[on] for times in range(side) if (on := moved(point, step, times)) in numbers)
        for step in directions
        for point in numbers
        if moved(point, step, -1) not in numbers
    )
    # A line of one cell has no direction, and is of use only to a board that has no other.
    return tuple(line for line in lines if len(line) >= max(goal, 2)) or ((0,),)


def board_windows(side: int, dimensions: int, goal: int) -> list[tuple[int, ...]]:
    lines = board_lines(side, dimensions, goal)
    return [line[start : start + goal] for line in lines for start in range(len(line) - goal + 1)]


def _prospect(own: int, theirs: int, goal: int, is_spare: bool = False) -> int:
    """What a window with so many stones is worth to each of its empty cells."""
    lacking = goal - own
    if theirs or lacking < 2 or (own == 0 and lacking > 4) or (is_spare and lacking > 2):
        return 0
    return {2: MAKES_FOUR, 3: MAKES_THREE}.get(lacking, MAKES_LESS)


@kept
def geometry(
    side: int, dimensions: int, goal: int, is_exact: bool, position_bytes: int
) -> Geometry:
    """Positions hold the address of the result, which the cache keeps alive."""
    shape = Geometry.new()
    shape.cell_count = side**dimensions
    shape.words = -(-shape.cell_count // 64)
    shape.goal, shape.is_exact = goal, is_exact
    shape.position_bytes = position_bytes

    counts, crossings = shape.crossing_counts, shape.crossings
    near = np.zeros((MAX_CELLS, MAX_CELLS), np.bool_)
    for index, line in enumerate(board_lines(side, dimensions, goal)):
        shape.line_lengths[index] = len(line)
        shape.line_cells[index, : len(line)] = line
        for place, cell in enumerate(line):
            crossings[cell, counts[cell]] = index, place
            counts[cell] += 1
            near[cell, line[max(0, place - _NEAR) : place + _NEAR + 1]] = True
    shape.neighbourhoods = np.packbits(near, axis=1, bitorder="little").view("<u8")

    for spare, own, theirs in product((False, True), range(goal), range(goal)):
        gain = _prospect(own + 1, theirs, goal, spare) - _prospect(own, theirs, goal, spare)
        loss = _prospect(theirs, own, goal, spare)
        shape.changes[2 * spare, own, theirs] = gain - (loss << PLAYER_BITS)
        shape.changes[2 * spare + 1, own, theirs] = (gain << PLAYER_BITS) - loss
    shape.worths[:goal] = [_prospect(own, 0, goal) for own in range(goal)]

    windows_through = np.bincount(np.ravel(board_windows(side, dimensions, goal)), None, MAX_CELLS)
    is_crowded = windows_through.max() * MAKES_LESS >= MAKES_THREE
    shape.spare_line = crossings[windows_through.argmax(), 0, 0] if is_crowded else -1
    shape.first_prospects = windows_through * _prospect(0, 0, goal) * (1 + (1 << PLAYER_BITS))
    return shape
