"""How a position looks, and how its moves are made by pointing at it.

A game returns a `Scene` from `Rules.scene`; the interface and the `d` command draw it and know
nothing else about the game. A scene is a set of cells on a lattice, x to the right and y down. It
says what things are, and the interface chooses how large to draw them. Most games need only `grid`:

    cells = grid(8, 8, lambda file, rank: discs.get((file, rank)), Ground.FELT)
    return Scene(cells, {move: Gesture(move) for move in moves}, **coordinates(8, 8))

To fit an 80x24 terminal, keep within 24 columns and 16 rows. A larger board scrolls.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate
from string import ascii_lowercase
from typing import Any

# Colours for `Scene.colours`.
BLACK = "#14161a"
WHITE = "#ffffff"
RED = "#f0524f"
YELLOW = "#ffd54a"
BLUE = "#5cb3ff"
ORANGE = "#ffa657"


class Ground(Enum):
    """What a cell looks like when it is empty."""

    LIGHT = auto()
    DARK = auto()
    """The squares of a chessboard."""
    FELT = auto()
    """Green cloth, as in reversi."""
    TILE = auto()
    """A plain square, as in tic-tac-toe."""
    POINT = auto()
    """Where two lines cross on wood, as in gomoku."""
    HOLE = auto()
    """A round opening in a blue frame, as in Connect 4."""
    PIT = auto()
    """A bowl that shows `Cell.count` stones. A store is a pit that spans several rows."""
    DOT = auto()
    """A corner in dots and boxes, where a thin row meets a thin column."""
    EDGE = auto()
    """A place for a line, in a thin row or column. A piece on it is a drawn line."""
    NODE = auto()
    """A place that `Scene.links` joins to others."""
    BARE = auto()
    """Nothing but its piece: a box to be won, a match on the table."""
    HEXAGON = auto()
    """Two columns wide, with a corner at the top. It touches the cells at `HEXAGON_SIDES`."""
    POCKET = auto()
    """A place above or below the board for one kind of piece, of which it holds `Cell.stock`."""


HEXAGON_SIDES = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
"""The steps in x and y to a hexagon's neighbours, clockwise from the right."""
SQUARE_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Shape(Enum):
    """What a piece is drawn as where a cell has room for more than its glyph."""

    GLYPH = auto()
    DISC = auto()
    CROWNED_DISC = auto()
    """A disc that bears its glyph."""
    CROSS = auto()
    RING = auto()
    STICK = auto()
    SLAB = auto()
    """Fills its cell: a won box, or half of a domino (see `Cell.joined`)."""


@dataclass(frozen=True)
class Piece:
    owner: int | None
    """0 for player 1, 1 for player 2, None if it belongs to neither."""
    letter: str
    """One ASCII character, for `Scene.as_text`."""
    glyph: str = "●"
    """One character, one column wide, so no emoji."""
    shape: Shape = Shape.DISC
    sprites: tuple[tuple[str, ...], ...] = ()
    """Optional pictures for large cells, smallest first: rows of square pixels, `#` for ink."""
    name: str = "piece"
    """What a screen reader calls it, beside its owner's name."""
    picture: str | Callable[[], str] = ""
    """An optional square SVG document, which the web page draws in place of the shape; or a
    function that gives one, if that is slow to load."""
    worth: int = 0
    """In pawns or the like. The interfaces show who is ahead in pieces that have a worth."""

    @property
    def svg(self) -> str:
        return self.picture if isinstance(self.picture, str) else self.picture()


DISCS = (Piece(0, "X"), Piece(1, "O"))
"""For black against white."""
MARKED_DISCS = (Piece(0, "X"), Piece(1, "O", "◉", Shape.CROWNED_DISC))
"""For two bright colours, which not everybody can tell apart."""
CROWNED_DISCS = (
    Piece(0, "K", "♛", Shape.CROWNED_DISC, name="king"),
    Piece(1, "Q", "♛", Shape.CROWNED_DISC, name="king"),
)
CROSS_AND_RING = (
    Piece(0, "X", "X", Shape.CROSS, name="cross"),
    Piece(1, "O", "O", Shape.RING, name="ring"),
)
MATCHSTICK = Piece(None, "|", "┃", Shape.STICK, name="match")


@dataclass(frozen=True)
class Cell:
    name: str
    """Unique in its scene. Gestures use it, and the interface shows it for the cursor's cell."""
    x: int
    y: int
    ground: Ground = Ground.TILE
    piece: Piece | None = None
    count: int | None = None
    """The stones in a pit."""
    label: str = ""
    """A few characters, shown if there is room: the number of a pit, a node or a dark square.
    The web page always has room, so it leaves out the margins of a scene whose cells have these."""
    home: int | None = None
    """The player whose camp, pit or store this is."""
    height: int = 1
    """How many rows it spans."""
    joined: str | None = None
    """The neighbour that holds the other half of this cell's piece."""
    stands_for: str | None = None
    """Pointing here means pointing at that cell, as a column means its lowest free hole."""
    stock: int = 0
    """How many of its piece a pocket holds. An empty pocket still names the piece."""

    @property
    def width(self) -> int:
        """How many columns it spans."""
        return 2 if self.ground is Ground.HEXAGON else 1

    @property
    def sides(self) -> tuple[tuple[int, int], ...]:
        return HEXAGON_SIDES if self.ground is Ground.HEXAGON else SQUARE_SIDES


@dataclass(frozen=True)
class Border:
    """One side of a cell, marked in a player's colour: an edge to be reached, or a wall."""

    cell: str
    side: tuple[int, int]
    """One of the cell's `sides`: the step to the neighbour that is, or would be, across it."""
    owner: int


@dataclass(frozen=True)
class Gesture:
    """How one move is made: by pointing at `origin`, if it has one, and then at `target`."""

    target: str | None = None
    """None for a move that has no place on the board, such as a pass."""
    origin: str | None = None
    route: tuple[str, ...] = ()
    """Other cells to mark: a hop's landings in order, the pits sown, the matches taken."""
    label: str = ""
    """Tells this move from others with the same origin and target: "Queen"."""
    either_way: bool = False
    """Origin and target may be given in either order, like the halves of a domino."""
    shortcuts: tuple[tuple[str, str], ...] = ()
    """Other origins and targets that make this move: a king and its rook, a line's two dots."""
    piece: Piece | None = None
    """Shown beside the label: what a pawn becomes."""
    blast: tuple[str, ...] = ()
    """The cells whose pieces the move blows up."""


@dataclass(frozen=True)
class Right:
    """A part of the position that its pieces do not show, such as a right to castle."""

    name: str
    label: str = ""
    held: bool = True


Effect = tuple[str, ...] | int
"""The moves that are meant, of which the player must choose one; or the next step's index."""


@dataclass
class Step:
    """What pointing at each cell does, at one moment in making a move. A cell that is not named
    puts the piece down, and may pick up another by the first step's `taps`."""

    targets: dict[str, Effect] = field(default_factory=dict)
    """For a tap, or for a piece that is dropped there."""
    taps: dict[str, Effect] = field(default_factory=dict)
    """For a tap alone, which looks here first."""
    marked: tuple[str, ...] = ()
    """The cells to show as possible."""
    stop: str | None = None
    """The move that ends where the piece is, if it could also hop on."""


@dataclass(frozen=True)
class Scene:
    cells: Sequence[Cell]
    gestures: Mapping[str, Gesture] = field(default_factory=dict)
    """One for every legal move, by the move's text."""
    colours: tuple[str, str] = (BLACK, WHITE)
    """Of each player's pieces. Black shows only on LIGHT, DARK, FELT, POINT and NODE."""
    column_labels: Mapping[int, str] = field(default_factory=dict)
    """Written below the board, by x."""
    row_labels: Mapping[int, str] = field(default_factory=dict)
    """Written to its left, by y."""
    column_titles: Mapping[int, str] = field(default_factory=dict)
    """Written above it, starting at x: "Layer 1"."""
    row_notes: Mapping[int, str] = field(default_factory=dict)
    """Written to its right, by y: a pile's size in binary."""
    notes: Sequence[str] = ()
    """A line or two of ASCII, up to 44 characters each, below everything."""
    tallies: tuple[int, int] | None = None
    """Each player's points so far: discs, boxes, stones in store."""
    thin_columns: Collection[int] = ()
    thin_rows: Collection[int] = ()
    """These stay narrow at any size: the lines between boxes, the gaps between layers."""
    links: Sequence[tuple[str, str]] = ()
    """Straight lines between cells. Leave a free column or row between the two for each."""
    borders: Sequence[Border] = ()
    """Plain text cannot show them, so say in `notes` what they mean."""
    figure: Sequence[tuple[float, float]] = ()
    """The corners of a shape that is shaded behind the links; (x, y) is that cell's centre."""
    alerts: Collection[str] = ()
    """Cells in danger: a king in check."""
    winning: Collection[str] = ()
    """The cells that won the game: the four in a row."""
    goals: Collection[str] = ()
    """The cells that a piece is trying to reach: a hill, a finish line."""
    near_player: int | None = None
    """Who sits at the bottom, if the board can be turned round for the other player."""
    kit: Sequence[Piece] = ()
    """Every piece that the game has, for an editor. A move with no origin is first drawn with the
    mover's first piece."""
    rights: Sequence[Right] = ()
    """Those that the pieces, as they stand, could have. An editor has a switch for each."""
    hops: Mapping[str, Collection[str]] = field(default_factory=dict)
    """If a piece may stop after any hop of a chain: where one hop leads from each cell. Pointing at
    a landing from which it can hop on does not end the move; pointing there again does."""

    @cached_property
    def steps(self) -> Sequence[Step]:
        """The rule that turns pointing into moves, worked out from `gestures` and `hops`. Every
        interface follows it. The first step is the one at which nothing has been picked up."""
        return _Steps(self).steps

    @property
    def width(self) -> int:
        return max((cell.x + cell.width for cell in self.cells), default=0)

    @property
    def height(self) -> int:
        return max((cell.y + cell.height for cell in self.cells), default=0)

    def letters(self, empty: str) -> str:
        """Each cell's piece, in the order of `cells`, for `Rules.arrange`."""
        return "".join(cell.piece.letter if cell.piece else empty for cell in self.cells)

    def as_text(self) -> str:
        """The board in plain ASCII."""
        texts = {cell.name: self._cell_text(cell) for cell in self.cells}
        widest = max(map(len, [*texts.values(), *self.column_labels.values()]), default=1)
        span = max((cell.width for cell in self.cells), default=1)
        pitch = 3 if self.thin_rows else (widest + span) // span
        widths = [1 if x in self.thin_columns else pitch for x in range(self.width)]
        margin = max((len(label) + 1 for label in self.row_labels.values()), default=0)
        starts = list(accumulate(widths, initial=margin))
        rows = [[" "] * starts[-1] for _ in range(self.height + 2)]

        def write(column: int, y: int, text: str) -> None:
            row = rows[y + 1]
            row += " " * (column - len(row))
            row[column : column + len(text)] = text

        def middle(x: int) -> int:
            return starts[x] + (widths[x] - 1) // 2

        named = {cell.name: cell for cell in self.cells}
        for one, other in ((named[a], named[b]) for a, b in self.links):
            across, down = middle(other.x) - middle(one.x), other.y - one.y
            level, slant = abs(across) > 4 * abs(down), "\\" if across * down > 0 else "/"
            stroke = "-" if level else slant if across else "|"
            steps = abs(across if level else down)
            for step in range(1, steps):
                column = middle(one.x) + round(across * step / steps)
                write(column, one.y + round(down * step / steps), stroke)
        for cell in self.cells:
            text = texts[cell.name]
            if text == "-":
                text *= widths[cell.x]
            write(middle(cell.x) - (len(text) - 1) // 2, cell.y + (cell.height - 1) // 2, text)
        for x, title in self.column_titles.items():
            write(starts[x], -1, title)
        for x, label in self.column_labels.items():
            write(middle(x), self.height, label)
        for y, label in self.row_labels.items():
            write(0, y, label.rjust(margin - 1))
        for y, note in self.row_notes.items():
            write(starts[-1] + 1, y, note)
        board = "\n".join("".join(row).rstrip() for row in rows).strip("\n")
        return "\n".join([board, *self.notes])

    def _cell_text(self, cell: Cell) -> str:
        if cell.count is not None:
            return f"({cell.count:2})"
        if cell.ground is Ground.DOT:
            return "+"
        if cell.ground is Ground.EDGE:
            return " " if cell.piece is None else "-" if cell.y in self.thin_rows else "|"
        if cell.piece and cell.ground is Ground.POCKET:
            return f"{cell.stock}{cell.piece.letter}" if cell.stock else " "
        if cell.piece:
            return cell.piece.letter
        if cell.name in self.goals:
            return "*"
        return " " if cell.ground is Ground.BARE else "."


class _Steps:
    def __init__(self, scene: Scene) -> None:
        self.steps: list[Step] = []
        self._scene = scene
        self._hop_steps: dict[tuple[str, str, str], int] = {}
        ways = [(move, way) for move, it in scene.gestures.items() for way in self._ways(it)]
        self._single = {move: way[0] for move, way in ways if len(way) == 1}
        self._add((), ways)

    def _ways(self, gesture: Gesture) -> Iterator[tuple[str, ...]]:
        """The cells to point at, in order. In a chain of hops the player chooses the landings."""
        origin, target = gesture.origin, gesture.target
        if target:
            landings = () if self._scene.hops else gesture.route
            yield (origin, *landings, target) if origin else (target,)
            yield from gesture.shortcuts
            if origin and gesture.either_way:
                yield target, origin

    def _add(self, path: tuple[str, ...], ways: list[tuple[str, tuple[str, ...]]]) -> int:
        """The step after `path`, from what is left of each way that began with it."""
        index, step = len(self.steps), Step()
        self.steps.append(step)
        onward: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
        for move, way in ways:
            onward.setdefault(way[0], []).append((move, way[1:]))
        for name, rests in onward.items():
            if ending := tuple(dict.fromkeys(move for move, rest in rests if not rest)):
                step.targets[name] = ending
            else:
                (step.targets if path else step.taps)[name] = self._add((*path, name), rests)
        if not path:
            step.marked = self._telling(step.targets)
            return index
        # Landings may be left out.
        for end in dict.fromkeys(way[-1] for _, way in ways if way[-1] not in onward):
            step.targets[end] = tuple(dict.fromkeys(move for move, way in ways if way[-1] == end))
        step.marked = tuple(step.targets)
        # With one dot in hand, a tap on a line draws it only if it starts at that dot.
        step.taps = {self._single[move]: (move,) for move, _ in ways if move in self._single}
        step.taps |= self._hops_on(step, path[0], path[0], path[0])
        return index

    def _hops_on(self, held: Step, origin: str, previous: str, here: str) -> dict[str, Effect]:
        """The landings from which the piece could hop on, so that a tap does not end its move."""

        def onward(previous: str, here: str) -> tuple[str, ...]:
            return tuple(to for to in hops.get(here, ()) if to != previous and to in held.targets)

        hops, taps = self._scene.hops, dict[str, Effect]()
        for landing in onward(previous, here):
            moves, further = held.targets[landing], onward(here, landing)
            if isinstance(moves, int) or not further:
                continue
            if (key := (origin, here, landing)) not in self._hop_steps:
                self._hop_steps[key] = len(self.steps)
                self.steps.append(step := Step(held.targets, marked=further, stop=moves[0]))
                step.taps = self._hops_on(held, origin, here, landing)
            taps[landing] = self._hop_steps[key]
        return taps

    def _telling(self, targets: Collection[str]) -> tuple[str, ...]:
        """The targets, unless they are simply every cell of their kind."""
        kinds = {cell.name: (cell.ground, cell.piece is None) for cell in self._scene.cells}
        wanted = {kinds[name] for name in targets}
        return tuple(targets) if len(targets) < sum(it in wanted for it in kinds.values()) else ()


def cell_name(file: int, rank: int) -> str:
    """`a1` for (0, 0)."""
    return f"{ascii_lowercase[file]}{rank + 1}"


def chequered(file: int, rank: int) -> Ground:
    """A chessboard's squares, with a1 dark."""
    return Ground.LIGHT if (file + rank) % 2 else Ground.DARK


def grid(
    files: int,
    ranks: int,
    piece_at: Callable[[int, int], Piece | None],
    ground: Ground | Callable[[int, int], Ground] = chequered,
    *,
    name: Callable[[int, int], str] = cell_name,
    top_down: bool = False,
    left: int = 0,
) -> list[Cell]:
    """The cells of a plain board, in the order of `files * rank + file`.

    The functions take a file and a rank, counted from 0. Rank 0 is at the bottom unless
    `top_down`, and file 0 is at x = `left`. Add anything else with `dataclasses.replace`.
    """
    return [
        Cell(
            name(file, rank),
            left + file,
            rank if top_down else ranks - 1 - rank,
            ground if isinstance(ground, Ground) else ground(file, rank),
            piece_at(file, rank),
        )
        for rank in range(ranks)
        for file in range(files)
    ]


def rhombus(files: int, ranks: int, piece_at: Callable[[int, int], Piece | None]) -> dict[str, Any]:
    """A board of hexagons and its labels, as keyword arguments for `Scene`. The cells are in the
    order of `grid`. Rank 0 is at the top, and each lies half a cell to the right of the last."""
    return {
        "cells": [
            Cell(cell_name(file, rank), 2 * file + rank, rank, Ground.HEXAGON, piece_at(file, rank))
            for rank in range(ranks)
            for file in range(files)
        ],
        "column_labels": {2 * file + ranks: ascii_lowercase[file] for file in range(files)},
        "row_labels": {rank: str(rank + 1) for rank in range(ranks)},
    }


def rim(cells: Sequence[Cell]) -> list[tuple[Cell, tuple[int, int]]]:
    """Each side of a cell that has no other cell across it."""
    places = {(cell.x, cell.y) for cell in cells}
    return [(c, (x, y)) for c in cells for x, y in c.sides if (c.x + x, c.y + y) not in places]


def coordinates(files: int, ranks: int, *, top_down: bool = False) -> dict[str, Any]:
    """The file letters and rank numbers of a `grid`, as keyword arguments for `Scene`."""
    return {
        "column_labels": dict(enumerate(ascii_lowercase[:files])),
        "row_labels": {y: str(y + 1 if top_down else ranks - y) for y in range(ranks)},
    }
