"""Where a scene's cells go on the canvas, at the largest size that fits."""

from dataclasses import replace
from itertools import accumulate

from textual.geometry import Region, Size

from movegen.scene import Cell, Ground, Scene, Shape

# Cell sizes in pixels, smallest first. An odd width gives a glyph a middle column.
_SQUARES = [(3, 2), (5, 4), (7, 6), (9, 8), (11, 10), (13, 12), (15, 14)]
_STICKS = [(3, 2), (3, 4), (3, 6), (3, 8), (5, 8), (7, 12), (9, 16)]
_PITS = [(4, 8), (5, 12), (6, 12), (7, 14), (9, 16), (11, 18), (13, 20)]
_HALF_HEXAGONS = [(2, 2), (3, 4), (4, 6), (5, 8), (6, 10)]
"""They are laid like bricks, which touch the same neighbours."""
_THIN = Size(1, 2)
_POCKET_COLUMNS = 2
_PIT_MARGIN = Size(1, 2)
"""Columns and rows round a board of pits, for its rim, the pits' labels and the owners' names."""


def turned(scene: Scene) -> Scene:
    """The scene as the player opposite sees it."""
    right, bottom = scene.width - 1, scene.height - 1
    return replace(
        scene,
        cells=[
            replace(c, x=right - c.x - c.width + 1, y=bottom - c.y - c.height + 1)
            for c in scene.cells
        ],
        column_labels={right - x: text for x, text in scene.column_labels.items()},
        column_titles={right - x: text for x, text in scene.column_titles.items()},
        row_labels={bottom - y: text for y, text in scene.row_labels.items()},
        row_notes={bottom - y: text for y, text in scene.row_notes.items()},
        borders=[replace(it, side=(-it.side[0], -it.side[1])) for it in scene.borders],
        figure=[(right - x, bottom - y) for x, y in scene.figure],
        thin_columns={right - x for x in scene.thin_columns},
        thin_rows={bottom - y for y in scene.thin_rows},
    )


def with_pockets_beside(scene: Scene) -> Scene:
    """A terminal is short of rows, so the pockets go to the right of the board, each player's at
    that player's end."""
    pockets = sorted((c for c in scene.cells if c.ground is Ground.POCKET), key=lambda c: c.x)
    if not pockets:
        return scene
    board = [cell for cell in scene.cells if cell.ground is not Ground.POCKET]
    top, right = min(cell.y for cell in board), max(cell.x for cell in board) + 1
    cells = [replace(cell, y=cell.y - top) for cell in board]
    bottom = max(cell.y for cell in cells)
    for is_far in (True, False):
        for place, cell in enumerate(cell for cell in pockets if (cell.y < top) == is_far):
            row, column = divmod(place, _POCKET_COLUMNS)
            cells.append(replace(cell, x=right + column, y=row if is_far else bottom - row))
    return replace(scene, cells=cells, row_labels={y - top: t for y, t in scene.row_labels.items()})


class Layout:
    """Areas are in pixels; `size` is in characters."""

    def __init__(self, scene: Scene, cell: Size, *, glyphs: bool = False) -> None:
        self.scene = scene
        # Notes beside labelled cells are a key to them, which only plain text needs.
        self.row_notes = {} if any(each.label for each in scene.cells) else scene.row_notes
        self.has_pits = _has_pits(scene)
        if self.has_pits:
            left = right = _PIT_MARGIN.width
            above = below = _PIT_MARGIN.height
        else:
            left = max((len(text) + 1 for text in scene.row_labels.values()), default=0)
            right = max((len(text) + 2 for text in self.row_notes.values()), default=0)
            above, below = int(bool(scene.column_titles)), int(bool(scene.column_labels))
        rim = int(bool(scene.borders))
        left, right, above = left + rim, right + rim, above + rim
        # A cell two rows high has a middle row for a glyph only if it starts half a row down.
        shift = int(glyphs and cell.height == 4)
        columns = max([scene.width, *(x + 1 for x in scene.column_labels)])
        rows = max([scene.height, *(y + 1 for y in scene.row_labels)])
        widths = (_THIN.width if x in scene.thin_columns else cell.width for x in range(columns))
        heights = (_THIN.height if y in scene.thin_rows else cell.height for y in range(rows))
        self.xs = list(accumulate(widths, initial=left))
        self.ys = list(accumulate(heights, initial=2 * above + shift))
        self.board = Region.from_corners(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])
        self.row_below = (self.board.bottom + 1) // 2 + rim
        self.size = Size(self.board.right + right, self.row_below + below)

    @classmethod
    def fitted(cls, scene: Scene, room: Size, start: Scene | None = None) -> "Layout":
        """`start` is the game's first scene: the size must not jump as pieces leave the board."""
        model = start or scene
        shapes = {cell.piece.shape for cell in model.cells if cell.piece}
        sticks, glyphs = Shape.STICK in shapes, shapes == {Shape.GLYPH}
        sizes = _PITS if _has_pits(model) else _STICKS if sticks else _SQUARES
        sizes = _HALF_HEXAGONS if any(cell.width > 1 for cell in model.cells) else sizes
        for size in reversed(sizes):
            needs = [cls(each, Size(*size), glyphs=glyphs).size for each in (model, scene)]
            if all(need.width <= room.width and need.height <= room.height for need in needs):
                break
        return cls(scene, Size(*size), glyphs=glyphs)

    def indent(self, columns: int) -> None:
        self.xs = [x + columns for x in self.xs]
        self.board = self.board.translate((columns, 0))

    def area(self, cell: Cell) -> Region:
        xs, ys = self.xs, self.ys
        return Region.from_corners(
            xs[cell.x], ys[cell.y], xs[cell.x + cell.width], ys[cell.y + cell.height]
        )

    def middle(self, cell: Cell) -> tuple[int, int]:
        """The column and row of the character at a cell's centre."""
        return self.column_of(cell.x, cell.width), self.row_of(cell.y, cell.height)

    def column_of(self, x: int, width: int = 1) -> int:
        return (self.xs[x] + self.xs[x + width] - 1) // 2

    def row_of(self, y: int, height: int = 1) -> int:
        return (self.ys[y] + self.ys[y + height] - 1) // 4

    def cells_at(self, column: int, row: int) -> list[Cell]:
        """What a click may mean, likeliest first.

        A character can straddle two cells, and a click near a thin line is meant for that line.
        """
        spot = Region(column, 2 * row, 1, 2)
        hit = [cell for cell in self.scene.cells if self.area(cell).overlaps(spot)]
        if len(hit) == 1 and hit[0].ground is Ground.BARE:
            box = hit[0]
            edges = [
                cell
                for cell in self.scene.cells
                if cell.ground is Ground.EDGE and abs(cell.x - box.x) + abs(cell.y - box.y) == 1
            ]

            def distance(edge: Cell) -> int:
                x, line = self.middle(edge)
                return abs(x - column) if edge.y == box.y else 2 * abs(line - row)

            return sorted(edges, key=distance)[:1] or hit
        return hit


def _has_pits(scene: Scene) -> bool:
    return any(cell.ground is Ground.PIT for cell in scene.cells)
