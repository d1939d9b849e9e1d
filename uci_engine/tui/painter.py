"""Draws a scene with its highlights."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import product

from textual.geometry import Region

from movegen.scene import Border, Cell, Ground, Piece, Shape
from uci_engine.tui import palette
from uci_engine.tui.canvas import Canvas
from uci_engine.tui.layout import Layout
from uci_engine.tui.palette import blend
from uci_engine.tui.shapes import blocks, sprite_pixels

_TINT = 0.45
_FAINT_TINT = 0.2
_CAMP_TINT = 0.3
_ALTERNATE_TINT = 0.07
_BOX_TINT = 0.4
_GOAL_TINT = 0.5
_SMALLEST_LABELLED_CELL = 4
"""Pixels high."""
_OFF_CORNER = 0.01
"""Keeps a level line from passing exactly through a polygon's corner."""
_NODE_RADIUS = 0.36
_TARGET_RADIUS = 0.16
"""In cell heights."""


class Mark(Enum):
    """A highlight: its colour, and its signs for a cell's sides, corners and empty centre.

    Where a cell has several, the last one here wins.
    """

    LAST = ("#e9d94c", "()", "╭╮╰╯", "")
    ROUTE = ("#e9d94c", "··", "····", "∘")
    WINNING = ("#4fe07a", "==", "====", "")
    DRAWN = ("#4f9be0", "{}", "{}{}", "")
    CHANCE = ("#4f9be0", "++", "++++", "")
    THREAT = ("#ff6a2d", "××", "××××", "")
    BLAST = ("#ff6a2d", "**", "\\//\\", "✶")
    ALERT = ("#ff2d2d", "!!", "!!!!", "")
    TARGET = ("#57d977", "><", "><><", "•")
    PREVIEW = ("#57d9d0", "··", "····", "∘")
    HINT = ("#c78bff", "**", "****", "")
    SELECTED = ("#57d977", "»«", "╔╗╚╝", "")
    CURSOR = (palette.ACCENT, "[]", "┏┓┗┛", "")

    def __init__(self, colour: str, sides: str, corners: str, centre: str) -> None:
        self.colour, self.sides, self.corners, self.centre = colour, sides, corners, centre


Marks = dict[Mark, Collection[str]]
"""The names of the cells that bear each mark."""


@dataclass
class Painter:
    canvas: Canvas
    layout: Layout
    marks: Marks
    players: Sequence[str]
    sprites: bool = True

    def paint(self) -> None:
        scene = self.scene = self.layout.scene
        self.named = {cell.name: cell for cell in scene.cells}
        if self.layout.has_pits:
            self._pit_board()
        else:
            self._margins()
            if scene.borders:
                self.canvas.fill(self.layout.board.grow((2, 1, 2, 1)), palette.WOOD_SHADE)
            self._links()
        in_order = [(mark, self.marks[mark]) for mark in Mark if self.marks.get(mark)]
        marked = [(cell, [m for m, on in in_order if cell.name in on]) for cell in scene.cells]
        for cell, marks in marked:
            if cell.ground not in (Ground.PIT, Ground.EDGE):
                self._ground(cell, marks)
        for border in scene.borders:
            self._border(border)
        for cell, marks in marked:
            if cell.ground is Ground.PIT:
                self._pit(cell, marks)
            elif cell.ground is Ground.EDGE:
                self._edge(cell, marks)
            else:
                if cell.piece and (cell.stock or cell.ground is not Ground.POCKET):
                    self._piece(cell, cell.piece, self._paper(cell, marks))
                if marks:
                    self._signs(cell, marks)
                if cell.stock > 1:
                    self._stock(cell, self._paper(cell, marks))

    def _colour(self, piece: Piece) -> str:
        return palette.MATCH_WOOD if piece.owner is None else self.scene.colours[piece.owner]

    def _margins(self) -> None:
        layout, scene, write = self.layout, self.scene, self.canvas.write
        for x, text in scene.column_labels.items():
            write(layout.column_of(x) - (len(text) - 1) // 2, layout.row_below, text, palette.FAINT)
        for x, text in scene.column_titles.items():
            write(layout.xs[x], 0, text, palette.TEXT)
        for y, text in scene.row_labels.items():
            write(
                layout.board.x - 1 - bool(scene.borders) - len(text),
                layout.row_of(y),
                text,
                palette.FAINT,
            )
        for y, text in layout.row_notes.items():
            write(layout.board.right + 2, layout.row_of(y), text, palette.FAINT)

    def _border(self, border: Border) -> None:
        """A strip just outside the cell. A hexagon's slanting side is half of its brick's."""
        area, (across, down) = self.layout.area(self.named[border.cell]), border.side
        if down:
            width = area.width // 2 if across else area.width
            strip = Region(
                area.x + width * (across > 0), area.bottom if down > 0 else area.y - 1, width, 1
            )
        else:
            strip = Region(area.right if across > 0 else area.x - 1, area.y, 1, area.height)
        self.canvas.fill(strip, self.scene.colours[border.owner])

    def _links(self) -> None:
        if not self.scene.links:
            return
        self.canvas.fill(self.layout.board, palette.GROUNDS[Ground.NODE])
        self._figure()
        for names in self.scene.links:
            (x, y), (end_x, end_y) = (self.layout.area(self.named[name]).center for name in names)
            steps = int(max(abs(end_x - x), abs(end_y - y)))
            for step in range(steps + 1):
                share = step / steps
                spot = Region(int(x + (end_x - x) * share), int(y + (end_y - y) * share), 1, 1)
                self.canvas.fill(spot, palette.WOOD_LINE)

    def _figure(self) -> None:
        board = self.layout.board
        for y in range(board.height):
            # Each line of pixels enters and leaves the figure by turns.
            level = (y + 0.5) * self.scene.height / board.height - 0.5
            crossings = _crossings(self.scene.figure, level)
            xs = [round((x + 0.5) * board.width / self.scene.width) for x in crossings]
            for left, right in zip(xs[::2], xs[1::2], strict=True):
                self.canvas.fill(
                    Region(board.x + left, board.y + y, right - left, 1), palette.WOOD_SHADE
                )

    def _paper(self, cell: Cell, marks: list[Mark]) -> str:
        colour = palette.GROUNDS.get(cell.ground, palette.PANEL)
        if cell.ground in (Ground.FELT, Ground.TILE) and (cell.x + cell.y) % 2:
            colour = blend(colour, "#ffffff", _ALTERNATE_TINT)
        if cell.ground is Ground.HEXAGON:
            colour = blend(colour, "#ffffff", 2 * _ALTERNATE_TINT * (cell.x % 3))
        if sum(x > cell.x for x in _crossings(self.scene.figure, cell.y + _OFF_CORNER)) % 2:
            colour = palette.WOOD_SHADE
        if cell.home is not None:
            colour = blend(colour, self.scene.colours[cell.home], _CAMP_TINT)
        if cell.name in self.scene.goals:
            colour = blend(colour, palette.GOAL, _GOAL_TINT)
        if marks:
            faint = cell.ground is Ground.BARE or marks[-1].centre
            colour = blend(colour, marks[-1].colour, _FAINT_TINT if faint else _TINT)
        return colour

    def _ground(self, cell: Cell, marks: list[Mark]) -> None:
        canvas, area, ground = self.canvas, self.layout.area(cell), cell.ground
        paper, (x, row) = self._paper(cell, marks), self.layout.middle(cell)
        canvas.fill(area, paper)
        if ground is Ground.DOT:
            canvas.write(x, row, "●", palette.TEXT)
        elif ground is Ground.POINT:
            self._crossing(cell, area)
        elif ground is Ground.POCKET and not cell.stock:
            canvas.write(x, row, "·", palette.BORDER)
        elif cell.piece:
            return
        elif cell.name in self.scene.goals:
            if not any(mark.centre for mark in marks):
                canvas.write(x, row, "⚑", palette.WOOD)
        elif ground is Ground.HOLE:
            canvas.write(x, row, "●", palette.SLATE)
            canvas.stamp(area, blocks(Shape.DISC, *area.size), palette.SLATE, paper)
        elif ground is Ground.NODE:
            hollow = blocks(Shape.DISC, *area.size, _NODE_RADIUS)
            canvas.stamp(area, hollow, palette.WOOD_LINE, paper)
        elif cell.label and area.height >= _SMALLEST_LABELLED_CELL:
            if not any(mark.centre for mark in marks):
                faint = blend(paper, palette.ink_on(paper), 0.5)
                canvas.write(x - (len(cell.label) - 1) // 2, row, cell.label, faint)
        elif ground is Ground.TILE and area.height < 4:
            canvas.write(x, row, "·", palette.FAINT)
        elif ground is Ground.HEXAGON:
            canvas.write(x, row, "·", palette.WOOD_LINE)

    def _crossing(self, cell: Cell, area: Region) -> None:
        x, row = self.layout.middle(cell)
        across = 0 if cell.x == 0 else 2 if cell.x == self.scene.width - 1 else 1
        down = 0 if cell.y == 0 else 2 if cell.y == self.scene.height - 1 else 1
        first = row if down == 0 else area.y // 2
        last = row if down == 2 else (area.bottom - 1) // 2
        for line in range(first, last + 1):
            self.canvas.write(x, line, "│", palette.WOOD_LINE)
        # Where the middle falls between two rows, the line across is the upper one's underline.
        ruled = not _has_middle_row(area)
        crossing = (" " if down == 0 else "│") if ruled else ("┌┬┐", "├┼┤", "└┴┘")[down][across]
        arm = (" " if ruled else "─") * (area.width // 2)
        left, right = ("" if across == end else arm for end in (0, 2))
        self.canvas.write(
            x - len(left), row, left + crossing + right, palette.WOOD_LINE, ruled=ruled
        )

    def _piece(self, cell: Cell, piece: Piece, paper: str) -> None:
        canvas, area, colour = self.canvas, self.layout.area(cell), self._colour(piece)
        x, row = self.layout.middle(cell)
        if piece.shape is Shape.SLAB:
            self._slab(cell, piece)
        elif piece.shape is Shape.STICK and area.height >= 4:
            stick = Region(x, area.y, 1, area.height - 1 - area.height // 8)
            canvas.fill(stick, colour)
            canvas.fill(stick.crop_size((1, 1 + area.height // 12)), palette.MATCH_HEAD)
        elif self.sprites and (pixels := list(sprite_pixels(piece.sprites, *area.size))):
            for across, down in pixels:
                canvas.fill(Region(area.x + across, area.y + down, 1, 1), colour)
        elif shape := blocks(piece.shape, *area.size):
            canvas.stamp(area, shape, colour, paper)
            if piece.shape is Shape.CROWNED_DISC:
                canvas.fill(Region(x, 2 * row, 1, 2), colour)
                canvas.write(x, row, piece.glyph, bold=True)
        else:
            canvas.write(x, row, piece.glyph, colour, bold=True)

    def _stock(self, pocket: Cell, paper: str) -> None:
        area, text = self.layout.area(pocket), str(pocket.stock)
        x, row = area.right - len(text), (area.bottom - 2) // 2
        self.canvas.fill(Region(x, 2 * row, len(text), 2), paper)
        self.canvas.write(x, row, text, bold=True)

    def _slab(self, cell: Cell, piece: Piece) -> None:
        area, colour = self.layout.area(cell), self._colour(piece)
        if cell.joined:
            # A gap on two sides keeps neighbouring pieces apart.
            whole = area.union(self.layout.area(self.named[cell.joined]))
            inner = whole.shrink((0, 1, int(area.height >= 4), 0))
            self.canvas.fill(area.intersection(inner), colour)
            if area.height < 4:
                self.canvas.write(*self.layout.middle(cell), piece.glyph)
            else:
                self.canvas.write(*self.layout.middle(cell), "●", blend(colour, palette.INK, 0.6))
        else:
            self.canvas.fill(area, blend(palette.PANEL, colour, _BOX_TINT))
            self.canvas.write(*self.layout.middle(cell), piece.glyph, bold=True)

    def _signs(self, cell: Cell, marks: list[Mark]) -> None:
        canvas, area, (x, row) = self.canvas, self.layout.area(cell), self.layout.middle(cell)
        paper = self._paper(cell, marks)
        central = [mark for mark in marks if mark.centre and not cell.piece]
        if central and central[-1] is Mark.TARGET and area.height >= 4 and area.y % 2 == 0:
            under = {Ground.HOLE: palette.SLATE, Ground.NODE: palette.WOOD_LINE}.get(
                cell.ground, paper
            )
            dot = blocks(Shape.DISC, *area.size, _TARGET_RADIUS)
            # Never black or white, which would look like a piece.
            pale = cell.ground not in (Ground.LIGHT, Ground.DARK)
            canvas.stamp(area, dot, palette.PALE_TARGET if pale else palette.DEEP_TARGET, under)
        elif central:
            canvas.write(x, row, central[-1].centre, bold=True)
        if framing := [mark for mark in marks if mark not in central]:
            mark, ends = framing[-1], (area.x, area.right - 1)
            cornered = area.height >= 4 and area.y % 2 == 0
            rows = (area.y // 2, area.bottom // 2 - 1) if cornered else (row,)
            signs = mark.corners if cornered else mark.sides
            for (line, column), sign in zip(product(rows, ends), signs, strict=True):
                canvas.fill(Region(column, 2 * line, 1, 2), paper)
                canvas.write(column, line, sign, bold=True)

    def _edge(self, cell: Cell, marks: list[Mark]) -> None:
        """A drawn line is heavy, and the last one double; one that is pointed at is dashed."""
        area, level = self.layout.area(cell), cell.y in self.scene.thin_rows
        if cell.piece:
            strokes, colour = "║═" if Mark.LAST in marks else "┃━", self._colour(cell.piece)
        elif marks:
            strokes, colour = "┇┅", palette.TEXT
        else:
            strokes, colour = "┊┈", palette.RAISED
        if marks:
            self.canvas.fill(area, marks[-1].colour, _FAINT_TINT)
        for row in range(area.y // 2, area.bottom // 2):
            self.canvas.write(area.x, row, strokes[level] * area.width, colour)
        if marks and marks[-1] in (Mark.HINT, Mark.CURSOR):
            self.canvas.write(*self.layout.middle(cell), "*" if Mark.HINT in marks else "◆")

    def _pit_board(self) -> None:
        board, canvas = self.layout.board, self.canvas
        canvas.fill(board.grow((2, 1, 2, 1)), palette.WOOD)
        for cell in self.scene.cells:
            if cell.label:
                upper = cell.y < self.scene.height / 2
                row = board.y // 2 - 1 if upper else self.layout.row_below
                canvas.write(self.layout.column_of(cell.x), row, cell.label, palette.MATCH_WOOD)
                if cell.home is not None:
                    name, colour = self.players[cell.home], self.scene.colours[cell.home]
                    x = (canvas.width - len(name)) // 2
                    canvas.write(x, row - 1 if upper else row + 1, name, colour, bold=True)

    def _pit(self, cell: Cell, marks: list[Mark]) -> None:
        canvas, area = self.canvas, self.layout.area(cell)
        top, bottom, inner = area.y // 2, area.bottom // 2 - 1, area.width - 2
        strong = [mark for mark in marks if mark is not Mark.TARGET]
        rim = palette.STONE if cell.home is None else self.scene.colours[cell.home]
        if not marks:
            rim = blend(palette.WOOD, rim, 0.6)
        bowl = palette.GROUNDS[Ground.PIT]
        if strong and strong[-1] is not Mark.ROUTE:
            bowl = blend(bowl, strong[-1].colour, _FAINT_TINT if strong[-1].centre else _TINT)
        canvas.fill(area.shrink((2, 1, 2, 1)), bowl)
        frame = "┏━┓┃┗┛" if Mark.TARGET in marks else "╭─╮│╰╯"
        canvas.write(area.x, top, frame[0] + frame[1] * inner + frame[2], rim)
        canvas.write(area.x, bottom, frame[4] + frame[1] * inner + frame[5], rim)
        for row in range(top + 1, bottom):
            canvas.write(area.x, row, frame[3], rim)
            canvas.write(area.right - 1, row, frame[3], rim)

        count = cell.count or 0
        for row, line in enumerate(reversed(_heap(count, inner, bottom - top - 2))):
            canvas.write(area.x + 1, bottom - 2 - row, line.center(inner), palette.STONE)
        canvas.write(area.x + 1, bottom - 1, str(count).center(inner), bold=True)
        if strong and strong[-1].centre:
            canvas.write(
                area.x + area.width // 2, top, "+" if Mark.PREVIEW in marks else "∘", bold=True
            )
        elif strong:
            canvas.write(area.x, bottom - 1, strong[-1].sides[0], bold=True)
            canvas.write(area.right - 1, bottom - 1, strong[-1].sides[1], bold=True)


def _crossings(corners: Sequence[tuple[float, float]], y: float) -> list[float]:
    """Where a level line meets a polygon's sides, from left to right."""
    sides = zip(corners, [*corners[1:], *corners[:1]], strict=True)
    return sorted(
        x1 + (x2 - x1) * (y - y1) / (y2 - y1)
        for (x1, y1), (x2, y2) in sides
        if (y1 > y) != (y2 > y)
    )


def _has_middle_row(area: Region) -> bool:
    return (2 * area.y + area.height) % 4 == 2


def _heap(stones: int, width: int, rows: int) -> list[str]:
    """Rows of stones, top first, as loosely laid as there is room for."""
    gap = " " if width > 4 and stones <= (width + 1) // 2 * rows else ""
    widest = (width + 1) // 2 if gap else width
    across = next((n for n in range(1, widest) if n * min(n, rows) >= stones), widest)
    shown = min(stones, across * rows)
    lengths = [shown % across] * bool(shown % across) + [across] * (shown // across)
    return [gap.join("●" * length) for length in lengths]
