"""A scene as a set of SVG stamps. Two positions share most of them, so a page stores differences.

A cell is 100 units wide, and each stamp is drawn round its own origin.
"""

import base64
import math
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from html import escape
from itertools import accumulate
from typing import NamedTuple

from movegen.scene import Cell, Gesture, Ground, Piece, Scene, Shape

_CELL, _THIN, _MARGIN = 100, 24, 45
_LETTER_WIDTH = 18
_NEUTRAL = "#e8c07a"
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_MOST_STONES = 16

_TILE = '<rect x="-47" y="-47" width="94" height="94" rx="8" class="tile"/>'
_SHAPES = {
    Shape.DISC: '<circle r="40" class="piece"/>',
    Shape.CROWNED_DISC: '<circle r="40" class="piece"/>',
    Shape.CROSS: '<path d="M-26-26 26 26M26-26-26 26" class="stroke"/>',
    Shape.RING: '<circle r="28" class="stroke"/>',
    Shape.STICK: '<path d="M0 38V-24" class="stroke"/><circle cy="-30" r="12" fill="#d9483b"/>',
}


class Layer(IntEnum):
    """From the bottom up. When the board is turned round, pieces and words stay upright."""

    GROUND = 0
    HIGHLIGHT = auto()
    UPRIGHT = auto()
    ADVICE = auto()


class Stamp(NamedTuple):
    layer: Layer
    svg: str
    place: tuple[int, int]
    turned_place: tuple[int, int]


class Drawing:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._cells = {cell.name: cell for cell in scene.cells}
        self._columns, self._rows = (
            list(accumulate((_THIN if at in thin else _CELL for at in range(size)), initial=0))
            for size, thin in ((scene.width, scene.thin_columns), (scene.height, scene.thin_rows))
        )
        self._width, self._height = self._columns[-1], self._rows[-1]
        self._has_margins = not any(cell.label for cell in scene.cells)

    @property
    def view_box(self) -> str:
        notes = max(map(len, self.scene.row_notes.values()), default=0) * _LETTER_WIDTH
        notes *= self._has_margins
        width, height = self._width + 2 * _MARGIN + notes, self._height + 2 * _MARGIN
        return f"{-_MARGIN} {-_MARGIN} {width} {height}"

    @cached_property
    def stamps(self) -> frozenset[Stamp]:
        scene = self.scene
        contents = (stamp for cell in scene.cells for stamp in self._contents(cell))
        alerts = (self._cover(name, "alert") for name in scene.alerts)
        wins = (self._stamp(Layer.ADVICE, _ring("winning"), self._at(it)) for it in scene.winning)
        margins = self._margins() if self._has_margins else ()
        return frozenset((*self._lines(), *contents, *alerts, *wins, *margins))

    def trace(self, gesture: Gesture) -> set[Stamp]:
        """Where a move was just made."""
        return {self._cover(name, "moved") for name in (gesture.origin, gesture.target) if name}

    def advice(self, gesture: Gesture) -> set[Stamp]:
        """An arrow for a better move, or a ring if it has no origin."""
        if not gesture.target:
            return set()
        to_x, to_y = target = self._at(gesture.target)
        x, y = self._at(gesture.origin or gesture.target)
        if not (length := round(math.dist((x, y), target))):
            return {self._stamp(Layer.ADVICE, _ring("better"), target)}
        angle, neck = math.degrees(math.atan2(to_y - y, to_x - x)), length - 40
        outline = f"M10-9H{neck}V-26L{length} 0 {neck} 26V9H10Z"
        arrow = f'<path d="{outline}" transform="rotate({angle:.0f})" class="arrow"/>'
        return {self._stamp(Layer.ADVICE, arrow, (x, y))}

    def _contents(self, cell: Cell) -> Iterator[Stamp]:
        place, (width, height) = self._at(cell.name), self._size(cell)
        home = "" if cell.home is None else self.scene.colours[cell.home]
        if ground := _ground(cell.ground, width, height, home):
            yield self._stamp(Layer.GROUND, ground, place)
        if cell.label:
            corner = f'x="{5 - width // 2}" y="{14 - height // 2}" class="label"'
            yield self._stamp(Layer.UPRIGHT, _text(cell.label, corner), place)
        if cell.count is not None:
            yield self._stamp(Layer.UPRIGHT, _stones(cell.count), place)
        if not (piece := cell.piece):
            return
        colour = _NEUTRAL if piece.owner is None else self.scene.colours[piece.owner]
        if cell.joined:  # Each half draws the whole domino, and the set keeps one.
            (x, y), (other_x, other_y) = place, self._at(cell.joined)
            width, height = width + abs(other_x - x), height + abs(other_y - y)
            place = (x + other_x) // 2, (y + other_y) // 2
        is_slab = piece.shape is Shape.SLAB or cell.ground is Ground.EDGE
        body = _box(width - 12, height - 12, 'rx="6" class="piece"') if is_slab else _piece(piece)
        yield self._stamp(Layer.UPRIGHT, f'<g color="{escape(colour)}">{body}</g>', place)

    def _lines(self) -> Iterator[Stamp]:
        corners = " ".join(
            f"{(x + 0.5) * _CELL:g},{(y + 0.5) * _CELL:g}" for x, y in self.scene.figure
        )
        links = "".join(
            "M{} {} {} {}".format(*self._at(one), *self._at(other))
            for one, other in self.scene.links
        )
        if corners or links:
            svg = f'<polygon points="{corners}" class="figure"/><path d="{links}" class="link"/>'
            yield self._stamp(Layer.GROUND, svg, (0, 0))

    def _margins(self) -> Iterator[Stamp]:
        scene, width, height, half = self.scene, self._width, self._height, _MARGIN // 2
        for column, label in scene.column_labels.items():
            x = _middle(self._columns, column)
            yield Stamp(Layer.UPRIGHT, _text(label), (x, height + half), (width - x, height + half))
        for column, title in scene.column_titles.items():
            place = self._columns[column], -half
            yield Stamp(Layer.UPRIGHT, _text(title, 'class="aside"'), place, place)
        beside = ((scene.row_labels, -half, ""), (scene.row_notes, width + half, 'class="aside"'))
        for texts, x, style in beside:
            for row, text in texts.items():
                y = _middle(self._rows, row)
                yield Stamp(Layer.UPRIGHT, _text(text, style), (x, y), (x, height - y))

    def _cover(self, name: str, style: str) -> Stamp:
        box = _box(*self._size(self._cells[name]), f'class="{style}"')
        return self._stamp(Layer.HIGHLIGHT, box, self._at(name))

    def _stamp(self, layer: Layer, svg: str, place: tuple[int, int]) -> Stamp:
        return Stamp(layer, svg, place, (self._width - place[0], self._height - place[1]))

    def _at(self, name: str) -> tuple[int, int]:
        cell = self._cells[name]
        return _middle(self._columns, cell.x), _middle(self._rows, cell.y, cell.height)

    def _size(self, cell: Cell) -> tuple[int, int]:
        columns, rows = self._columns, self._rows
        return columns[cell.x + 1] - columns[cell.x], rows[cell.y + cell.height] - rows[cell.y]


def _middle(edges: list[int], first: int, count: int = 1) -> int:
    return (edges[first] + edges[first + count]) // 2


@lru_cache(maxsize=256)
def _ground(ground: Ground, width: int, height: int, home: str) -> str:
    square = _box(width, height, f'class="{ground.name.lower()}"')
    outline = f'stroke="{escape(home)}" class="home"'
    match ground:
        case Ground.PIT:
            bowl = _box(width - 8, height - 8, 'rx="46" class="pit"')
            return bowl + _box(width - 8, height - 8, f'rx="46" {outline}') * bool(home)
        case Ground.POINT:
            return f'{square}<path d="M-50 0H50M0-50V50" class="grid"/>'
        case Ground.HOLE:
            return f'{square}<circle r="41" class="opening"/>'
        case Ground.DOT | Ground.NODE:
            return f'<circle r="{min(width // 2, 46)}" class="{ground.name.lower()}"/>'
        case Ground.EDGE | Ground.BARE:
            return ""
    plain = _TILE if ground is Ground.TILE else square
    return plain + _box(width - 8, height - 8, outline) * bool(home)


@lru_cache(maxsize=256)
def _piece(piece: Piece) -> str:
    if piece.svg:  # As an image, so that nothing in a game's picture can run.
        address = f"data:image/svg+xml;base64,{base64.b64encode(piece.svg.encode()).decode()}"
        return f'<image x="-48" y="-48" width="96" height="96" href="{address}"/>'
    if piece.shape is Shape.GLYPH:
        return _text(piece.glyph, 'class="glyph"')
    crown = _text(piece.glyph, 'class="crown"') if piece.shape is Shape.CROWNED_DISC else ""
    return _SHAPES[piece.shape] + crown


def _stones(count: int) -> str:
    """They lie as a sunflower's seeds do, so that adding one moves none."""
    spiral = ((7 * math.sqrt(n), n * _GOLDEN_ANGLE) for n in range(min(count, _MOST_STONES)))
    stones = "".join(
        f'<circle cx="{far * math.cos(angle):.0f}" cy="{far * math.sin(angle) - 10:.0f}" r="6"/>'
        for far, angle in spiral
    )
    return f'<g class="stones">{stones}</g>' + _text(str(count), 'y="28" class="count"')


def _ring(style: str) -> str:
    return f'<circle r="30" class="{style}"/>'


def _box(width: int, height: int, attributes: str) -> str:
    corner = f'x="{-width // 2}" y="{-height // 2}"'
    return f'<rect {corner} width="{width}" height="{height}" {attributes}/>'


def _text(text: str, attributes: str = "") -> str:
    return f"<text {attributes}>{escape(text)}</text>"
