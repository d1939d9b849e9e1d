"""Round things out of block characters, for cells that have room for more than a glyph."""

from collections.abc import Callable, Iterator
from functools import cache
from math import hypot
from typing import NamedTuple

from movegen.scene import Shape

_ACROSS, _DOWN = 8, 16
"""The points at which one character is sampled."""
_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_LOWER_EIGHTHS = "▁▂▃▄▅▆▇"
_LEFT_EIGHTHS = "▏▎▍▌▋▊▉"

RADIUS = 0.44
"""Of a piece, in cell heights."""
_SMALL_STRETCH = 1.2
_RING_HOLE = 0.52
_CROSS_STROKE = 0.3
"""These two are in radii."""

_INSIDE: dict[Shape, Callable[[float, float], bool]] = {
    Shape.DISC: lambda x, y: hypot(x, y) <= 1,
    Shape.CROWNED_DISC: lambda x, y: hypot(x, y) <= 1,
    Shape.RING: lambda x, y: _RING_HOLE <= hypot(x, y) <= 1,
    Shape.CROSS: lambda x, y: abs(abs(x) - abs(y)) <= _CROSS_STROKE and abs(x) + abs(y) <= 1.7,
}


class Block(NamedTuple):
    x: int
    row: int
    letter: str
    inverted: bool
    """The shape is what the letter leaves blank."""


@cache
def blocks(shape: Shape, width: int, height: int, radius: float = RADIUS) -> tuple[Block, ...]:
    """The characters that come closest to a shape in a cell of this many pixels, if it has room."""
    if height < 4 or shape not in _INSIDE:
        return ()

    # The smallest discs look square unless they reach into the columns at their sides.
    stretch = _SMALL_STRETCH if height == 4 and shape is not Shape.CROSS else 1

    def closest(column: int, row: int) -> tuple[str, bool]:
        wanted = _sampled(
            lambda x, y: _INSIDE[shape](
                (column + x - width / 2) / (radius * height * stretch),
                (2 * (row + y) - height / 2) / (radius * height),
            )
        )
        return min(_patterns().items(), key=lambda item: (item[0] ^ wanted).bit_count())[1]

    every = (Block(x, row, *closest(x, row)) for x in range(width) for row in range(height // 2))
    return tuple(block for block in every if block.inverted or block.letter != " ")


def sprite_pixels(
    sprites: tuple[tuple[str, ...], ...], width: int, height: int
) -> Iterator[tuple[int, int]]:
    """The ink of the largest sprite that fits a cell, centred in it."""
    fitting = [each for each in sprites if len(each[0]) < width and len(each) < height]
    for y, line in enumerate(fitting[-1] if fitting else ()):
        left, top = (width - len(line)) // 2, (height - len(fitting[-1])) // 2
        yield from ((left + x, top + y) for x, pixel in enumerate(line) if pixel == "#")


def _sampled(inked: Callable[[float, float], bool]) -> int:
    """One bit for each sample of a character, whose width and height both count as 1."""
    points = [
        ((x + 0.5) / _ACROSS, (y + 0.5) / _DOWN) for x in range(_ACROSS) for y in range(_DOWN)
    ]
    return sum(inked(*point) << bit for bit, point in enumerate(points))


@cache
def _patterns() -> dict[int, tuple[str, bool]]:
    def quadrants(mask: int) -> int:
        return _sampled(lambda x, y: bool(mask >> (x > 0.5) + 2 * (y > 0.5) & 1))

    def lower(eighths: int) -> int:
        return _sampled(lambda _, y: 8 * (1 - y) < eighths)

    def left(eighths: int) -> int:
        return _sampled(lambda x, _: 8 * x < eighths)

    plain = {quadrants(mask): letter for mask, letter in enumerate(_QUADRANTS)}
    plain |= {lower(eighths): letter for eighths, letter in enumerate(_LOWER_EIGHTHS, 1)}
    plain |= {left(eighths): letter for eighths, letter in enumerate(_LEFT_EIGHTHS, 1)}
    full = quadrants(0b1111)
    patterns = {bits: (letter, False) for bits, letter in plain.items()}
    patterns |= {full ^ bits: (plain[bits], True) for bits in plain if full ^ bits not in plain}
    # A background fills its whole character in every font, which a full block does not.
    return patterns | {full: (" ", True)}
