"""A scene as a still picture, for notebooks. Those that are shared or stored run no scripts, so
the web page's drawing cannot serve."""

import base64
import math
from collections.abc import Iterator
from html import escape
from itertools import accumulate

from movegen.scene import Border, Cell, Ground, Piece, Scene, Shape

_CELL, _THIN, _MARGIN, _LETTER = 100, 24, 60, 34
"""In the picture's own units."""
_PIXELS_PER_CELL, _WIDEST = 44, 560
_PAPER, _INK, _NEUTRAL = "#e8cf9f", "#3a2512", "#8d8577"
_GROUNDS = {
    Ground.LIGHT: "#efdcb9",
    Ground.DARK: "#b58a63",
    Ground.FELT: "#2d8556",
    Ground.TILE: "#354152",
    Ground.HOLE: "#2563c4",
    Ground.HEXAGON: "#f7ecd4",
}


def scene_svg(scene: Scene) -> str:
    return _Picture(scene).document()


def _tag(name: str, text: str = "", **attributes: object) -> str:
    shown = ((k, f"{v:.4g}" if isinstance(v, float) else str(v)) for k, v in attributes.items())
    listed = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in shown)
    return f"<{name}{listed}>{escape(text)}</{name}>"


def _text(x: float, y: float, words: str, size: int = _LETTER, **attributes: object) -> str:
    look = {"fill": _INK, "text_anchor": "middle", **attributes}
    return _tag("text", words, x=x, y=y, dy="0.35em", font_size=size, **look)


def _line(x1: float, y1: float, x2: float, y2: float, colour: str = _INK, width: int = 4) -> str:
    return _tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, stroke_width=width)


def _rectangle(x: float, y: float, width: float, height: float, fill: str, rx: int = 0) -> str:
    corner = {"x": x - width / 2, "y": y - height / 2}
    return _tag("rect", "", **corner, width=width, height=height, fill=fill, rx=rx)


class _Picture:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._cells = scene, {cell.name: cell for cell in scene.cells}
        self._span = max((cell.width for cell in scene.cells), default=1)
        across, down = _CELL / self._span, _CELL * (math.sqrt(3) / 2 if self._span > 1 else 1)
        columns = max([scene.width, *(x + self._span for x in scene.column_labels)])
        rows = max([scene.height, *(y + 1 for y in scene.row_labels)])
        widths = (_THIN if x in scene.thin_columns else across for x in range(columns))
        heights = (_THIN if y in scene.thin_rows else down for y in range(rows))
        self._xs = list(accumulate(widths, initial=float(_MARGIN)))
        self._ys = list(accumulate(heights, initial=float(_MARGIN)))

    def document(self) -> str:
        scene = self._scene
        longest_note = max(map(len, scene.row_notes.values()), default=0)
        width = self._xs[-1] + _MARGIN + 0.6 * _LETTER * longest_note
        width = max([width, *(0.6 * _LETTER * len(note) + _MARGIN for note in scene.notes)])
        height = self._ys[-1] + _MARGIN + 1.4 * _LETTER * len(scene.notes) + 10
        scale = min(_PIXELS_PER_CELL / _CELL, _WIDEST / width)
        parts = [
            _rectangle(width / 2, height / 2, width, height, _PAPER, 12),
            *(_line(*self._box(a)[:2], *self._box(b)[:2]) for a, b in scene.links),
            *(part for cell in scene.cells for part in self._ground(cell)),
            *map(self._border, scene.borders),
            *(part for c in scene.cells if c.piece for part in self._piece(c, c.piece)),
            *self._captions(),
        ]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
            f'width="{scale * width:.0f}" height="{scale * height:.0f}" role="img" '
            f'font-family="sans-serif" stroke-linecap="round">'
            f"{_tag('desc', scene.as_text())}{''.join(parts)}</svg>"
        )

    def _box(self, name: str) -> tuple[float, float, float, float]:
        """The centre, the width and the height."""
        cell = self._cells[name]
        left, right = self._xs[cell.x], self._xs[cell.x + cell.width]
        top, bottom = self._ys[cell.y], self._ys[cell.y + cell.height]
        return (left + right) / 2, (top + bottom) / 2, right - left, bottom - top

    def _corner(self, cell: Cell, side: int) -> tuple[float, float]:
        """Where a side begins, going clockwise."""
        (x, y, _, _), half = self._box(cell.name), math.pi / len(cell.sides)
        reach, angle = _CELL / 2 / math.cos(half), (2 * side - 1) * half
        return x + reach * math.cos(angle), y + reach * math.sin(angle)

    def _ground(self, cell: Cell) -> Iterator[str]:
        scene, (x, y, width, height) = self._scene, self._box(cell.name)
        match cell.ground:
            case Ground.HEXAGON:
                corners = (self._corner(cell, side) for side in range(6))
                points = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
                fill = _GROUNDS[cell.ground]
                yield _tag("polygon", points=points, fill=fill, stroke=_INK, stroke_width=2)
            case Ground.LIGHT | Ground.DARK:
                yield _rectangle(x, y, width, height, _GROUNDS[cell.ground])
            case Ground.FELT | Ground.TILE:
                yield _rectangle(x, y, width - 4, height - 4, _GROUNDS[cell.ground], 4)
            case Ground.HOLE:
                yield _rectangle(x, y, width + 2, height + 2, _GROUNDS[cell.ground])
                yield _tag("circle", cx=x, cy=y, r=41, fill="#e6ecf5")
            case Ground.POINT:
                yield _line(x - width / 2, y, x + width / 2, y, width=2)
                yield _line(x, y - height / 2, x, y + height / 2, width=2)
            case Ground.DOT | Ground.NODE:
                yield _tag("circle", cx=x, cy=y, r=12, fill=_INK)
            case Ground.PIT:
                yield _rectangle(x, y, width - 10, height - 10, "#6b4420", 45)
                yield _text(x, y, str(cell.count or 0), 48, fill="#fff")
        marks = (scene.alerts, "#f0220f"), (scene.winning, "#4fe07a"), (scene.goals, "#ffd54a")
        for colour in (colour for names, colour in marks if cell.name in names):
            yield _tag("circle", cx=x, cy=y, r=49, fill=colour, opacity=0.7)

    def _border(self, border: Border) -> str:
        cell = self._cells[border.cell]
        side, colour = cell.sides.index(border.side), self._scene.colours[border.owner]
        return _line(*self._corner(cell, side), *self._corner(cell, side + 1), colour, 12)

    def _piece(self, cell: Cell, piece: Piece) -> Iterator[str]:
        x, y, width, height = self._box(cell.name)
        colour = _NEUTRAL if piece.owner is None else self._scene.colours[piece.owner]
        if cell.ground is Ground.POCKET and not cell.stock:
            return
        if piece.svg:
            data = f"data:image/svg+xml;base64,{base64.b64encode(piece.svg.encode()).decode()}"
            yield _tag("image", href=data, x=x - 50, y=y - 50, width=100, height=100)
        elif cell.ground is Ground.EDGE:
            is_level = width > height
            yield _rectangle(x, y, width if is_level else 10, 10 if is_level else height, _INK)
        elif piece.shape is Shape.SLAB:
            far_x, far_y, _, _ = self._box(cell.joined or cell.name)
            size = abs(far_x - x) + width - 16, abs(far_y - y) + height - 16
            yield _rectangle((x + far_x) / 2, (y + far_y) / 2, *size, colour, 10)
        elif piece.shape is Shape.STICK:
            yield _line(x, y - 36, x, y + 36, _INK, 10)
        elif piece.shape in (Shape.DISC, Shape.CROWNED_DISC):
            yield _tag("circle", cx=x, cy=y, r=39, fill=colour, stroke=_INK, stroke_width=2)
            if piece.shape is Shape.CROWNED_DISC:
                yield _text(x, y, piece.glyph, 48, fill=_NEUTRAL)
        else:
            yield _text(x, y, piece.glyph, 76, fill=colour)
        if cell.stock:
            yield _text(x + 38, y + 34, str(cell.stock))

    def _captions(self) -> Iterator[str]:
        scene, xs, ys = self._scene, self._xs, self._ys
        for x, label in scene.column_labels.items():
            yield _text((xs[x] + xs[x + self._span]) / 2, ys[-1] + _MARGIN * 0.6, label)
        for x, title in scene.column_titles.items():
            yield _text(xs[x] + 40, _MARGIN / 2, title, text_anchor="start")
        for y, label in scene.row_labels.items():
            first = min(
                (cell.x for cell in scene.cells if cell.y == y and cell.width > 1), default=0
            )
            yield _text(xs[first] - _MARGIN / 2, (ys[y] + ys[y + 1]) / 2, label)
        for y, note in scene.row_notes.items():
            yield _text(xs[-1] + 16, (ys[y] + ys[y + 1]) / 2, note, text_anchor="start")
        for number, note in enumerate(scene.notes):
            below = _MARGIN + _LETTER * (0.7 + 1.4 * number)
            yield _text(_MARGIN / 2, ys[-1] + below, note, text_anchor="start")
        for cell in scene.cells:
            if cell.label and cell.ground is Ground.NODE:
                across, down, _, _ = self._box(cell.name)
                yield _text(across + 48, down - 48, cell.label)
