"""Dots and boxes.

Bitboards have rows of eight bits, from the bottom left. A box shares its bit with the dot at its
bottom left corner, and so with the horizontal edge below it and the vertical edge to its left.
"""

from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase
from typing import Annotated

import numpy as np

from movegen.contract import Header, MoveList
from movegen.diagram import EMPTY, SIDES, read_grid, write_grid
from movegen.errors import PositionError, quoted
from movegen.jit import U64, inline, kernel, u64
from movegen.jit.intrinsics import bit, lowest, popcount, scramble, without_lowest
from movegen.rules import Parameter, Rules
from movegen.scene import BLUE, ORANGE, Cell, Gesture, Ground, Piece, Scene, Shape, cell_name

STRIDE = 8
UP = u64(STRIDE)
RIGHT = u64(1)
VERTICAL = 64
"""An edge's number is its bit, plus this if it is vertical."""

_EDGE_MASK = 2 * VERTICAL - 1
_KEY_STEP = u64(0x3C6EF372FE94F82B)
_LINE = Piece(None, "-", "━", name="line")
_BOXES = (Piece(0, "X", "X", Shape.SLAB, name="box"), Piece(1, "O", "O", Shape.SLAB, name="box"))


class Board(Header):
    lead: Annotated[int, np.int8]
    """The mover's boxes less the opponent's."""
    horizontal: U64
    vertical: U64
    """The edges that are still to be drawn."""
    boxes: U64
    """All of them, won or not."""
    second_boxes: U64
    """Those that player 2 has won. Only for show."""


@inline
def bordered(horizontal: U64, vertical: U64) -> U64:
    """The boxes, and the places just off the board, on either side of some edges."""
    return horizontal | horizontal >> UP | vertical | vertical >> RIGHT


@inline
def by_open_sides(boxes: U64, horizontal: U64, vertical: U64) -> tuple[U64, U64]:
    """The boxes that have exactly one open side, and those that have exactly two."""
    top, right = horizontal >> UP, vertical >> RIGHT
    one_flat, one_upright = horizontal ^ top, vertical ^ right
    odd = one_flat ^ one_upright
    pair = horizontal & top ^ vertical & right ^ one_flat & one_upright
    return boxes & odd & ~pair, boxes & pair & ~odd


@inline
def move_to(board: Board, edge: int) -> int:
    """The move that draws an edge: 128 or 256 for the player, plus the edge's number."""
    return (board.mover + 1) << 7 | edge


@inline
def edge_of(move: int) -> int:
    return move & _EDGE_MASK


@inline
def add_moves(board: Board, edges: U64, offset: int, moves: MoveList, count: int) -> int:
    """Append the moves for a bitboard of edges, with `offset` 0 or `VERTICAL`; return the count."""
    while edges:
        moves.moves[count] = move_to(board, offset + lowest(edges))
        edges = without_lowest(edges)
        count += 1
    return count


@kernel
def complete_header(board: Board) -> None:
    """Work out the rest of a position from its mover, lead and bitboards."""
    turn = u64(2 * board.lead + board.mover + 1) * _KEY_STEP
    board.key = scramble(scramble(board.horizontal + turn) ^ board.vertical)
    board.structure_keys[0] = board.structure_keys[1] = board.structure_keys[2] = 0
    board.reversible_plies = board.drawn = 0
    board.over = board.horizontal | board.vertical == 0
    board.threatened = by_open_sides(board.boxes, board.horizontal, board.vertical)[0] != 0


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    count = add_moves(board, board.horizontal, 0, moves, 0)
    return add_moves(board, board.vertical, VERTICAL, moves, count)


@kernel
def count_moves(board: Board) -> int:
    return popcount(board.horizontal) + popcount(board.vertical)


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    edge = bit(move & VERTICAL - 1)
    flat, upright = (u64(0), edge) if move & VERTICAL else (edge, u64(0))
    child.horizontal = parent.horizontal ^ flat
    child.vertical = parent.vertical ^ upright
    child.boxes = parent.boxes
    won = parent.boxes & bordered(flat, upright) & ~bordered(child.horizontal, child.vertical)
    child.second_boxes = parent.second_boxes | (won if parent.mover else u64(0))
    child.mover = parent.mover if won else 1 - parent.mover
    child.lead = parent.lead + popcount(won) if won else -parent.lead
    complete_header(child)


@kernel
def outcome(board: Board) -> int:
    return board.lead


def _bits(width: int, height: int) -> list[int]:
    """A rectangle's bits, row by row."""
    return [1 << STRIDE * row + column for row, column in product(range(height), range(width))]


def _marked(cells: str, bits: list[int], letter: str) -> int:
    return sum(bit for bit, cell in zip(bits, cells, strict=True) if cell == letter)


def _unfinished(horizontal: int, vertical: int) -> int:
    return horizontal | horizontal >> STRIDE | vertical | vertical >> 1


def _ends(edge: int) -> tuple[str, str]:
    rank, file = divmod(edge % VERTICAL, STRIDE)
    other = (file, rank + 1) if edge >= VERTICAL else (file + 1, rank)
    return cell_name(file, rank), cell_name(*other)


class Dots(Rules[Board]):
    name = "dots"
    title = "Dots and boxes"
    players = ("X", "O")
    parameters = (
        Parameter("rows", 5, range(1, STRIDE), "boxes from top to bottom", "Boxes down"),
        Parameter("cols", 5, range(1, STRIDE), "boxes from side to side", "Boxes across"),
    )
    tagline = "Close the most boxes"
    how_to_play = (
        "Take turns to draw a line between two dots that are next to each other.\n"
        "Draw the fourth side of a box and it is yours. Then you must draw another line.\n"
        "When every line is drawn, whoever has more boxes wins.\n"
        "A tip: you need not take a box. Leave the last two of a long chain, and the other player "
        "has to open the next chain for you.\n"
        "A move is written as its two dots, such as a1b1 or a1a2."
    )
    example = (
        "a1b1 a1a2 b1b2 a2b2 b1c1 c1c2 b2c2 c4d4 d4d5 c5d5 c4c5 e1e2 a5b5 e5f5 b3c3 e2f2 d2d3 "
        "a4b4 d5d6 e3e4 b5b6 d3e3 c5c6 c6d6 f3f4"
    )
    solvability = (
        "Small boards are solved: the first player wins 2x2 boxes by two and loses 3x3 by three. "
        "Barker and Korf showed in 2012 that 4x5 is a tie. The usual 5x5 board has 2^60 sets of "
        "lines and is out of reach, though its endgames are not."
    )
    scored = True

    state = Board
    legal_moves = legal_moves
    count_moves = count_moves
    play = play
    outcome = outcome

    @property
    def rows(self) -> int:
        return int(self.settings["rows"])

    @property
    def cols(self) -> int:
        return int(self.settings["cols"])

    @property
    def favoured_side(self) -> int:
        return int((self.rows, self.cols) in ((1, 1), (3, 3)))

    def setting_text(self, parameter: Parameter) -> str:
        return f"{self.cols}x{self.rows}"

    def start(self) -> Board:
        horizontal, vertical, _ = (sum(_bits(*size)) for size in self._sizes())
        return self._board(horizontal, vertical, 0, 0)

    def parse(self, text: str) -> Board:
        *diagrams, side = text.lower().split() or [""]
        if len(diagrams) != 3 or side not in SIDES:
            raise PositionError(
                "a position is the horizontal lines, the vertical lines, the boxes, and x or o to "
                f"move, as in {self.format(self.start())!r}; not {quoted(text)}"
            )
        flat, upright, owners = (
            (read_grid(diagram, *size, letters), _bits(*size))
            for diagram, size, letters in zip(
                diagrams, self._sizes(), ("h", "v", SIDES), strict=True
            )
        )
        horizontal, vertical = _marked(*flat, EMPTY), _marked(*upright, EMPTY)
        first, second = (_marked(*owners, letter) for letter in SIDES)
        unfinished = sum(owners[1]) & _unfinished(horizontal, vertical)
        if wrong := unfinished ^ _marked(*owners, EMPTY):
            raise PositionError(
                f"the box above {''.join(_ends(wrong.bit_length() - 1))} must have an owner "
                "if all four of its sides are drawn, and otherwise none"
            )
        # Only a line that wins two boxes at once upsets the count of the turns.
        if not any(won & (won >> 1 | won >> STRIDE) for won in (first, second)):
            drawn = flat[0].count("h") + upright[0].count("v")
            mover = SIDES[(drawn - (first | second).bit_count()) % 2]
            if side != mover:
                raise PositionError(f"after these lines and boxes, {mover} is to move")
        return self._board(horizontal, vertical, second, SIDES.index(side))

    def format(self, state: Board) -> str:
        first, second = self._won(state)
        marks = (
            {"h": ~state.horizontal},
            {"v": ~state.vertical},
            {SIDES[0]: first, SIDES[1]: second},
        )

        def diagram(width: int, height: int, marked: dict[str, int]) -> str:
            cells = [
                next((letter for letter, bits in marked.items() if bits & bit), EMPTY)
                for bit in _bits(width, height)
            ]
            return write_grid(cells, width)

        diagrams = (diagram(*size, each) for size, each in zip(self._sizes(), marks, strict=True))
        return " ".join([*diagrams, SIDES[state.mover]])

    def move_text(self, state: Board, move: int) -> str:
        return "".join(_ends(move & _EDGE_MASK))

    def ending(self, state: Board) -> str:
        return "every box is taken"

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        if origin is None and any(target == "".join(_ends(edge)) for edge in range(2 * VERTICAL)):
            return "That line is already drawn."
        return "Join two dots that are next to each other and have no line yet."

    def arrange(self, scene: Scene, mover: int) -> str:
        def diagram(odd_x: bool, odd_y: bool, width: int, line: str = "") -> str:
            cells = [cell for cell in scene.cells if (cell.x % 2, cell.y % 2) == (odd_x, odd_y)]
            letters = [(line or cell.piece.letter) if cell.piece else EMPTY for cell in cells]
            return write_grid(letters, width)

        lines = f"{diagram(True, False, self.cols, 'h')} {diagram(False, True, self.cols + 1, 'v')}"
        return f"{lines} {diagram(True, True, self.cols)} {SIDES[mover]}"

    def scene(self, state: Board) -> Scene:
        first, second = self._won(state)
        lines = (_ends(move & _EDGE_MASK) for move in self.moves(state))
        columns, rows = range(0, 2 * self.cols + 1, 2), range(0, 2 * self.rows + 1, 2)
        return Scene(
            list(self._scene_cells(state)),
            {a + b: Gesture(a + b, shortcuts=((a, b), (b, a))) for a, b in lines},
            (BLUE, ORANGE),
            column_labels={x: ascii_lowercase[x // 2] for x in columns},
            row_labels={y: str(self.rows + 1 - y // 2) for y in rows},
            tallies=(first.bit_count(), second.bit_count()),
            thin_columns=columns,
            thin_rows=rows,
            kit=(_LINE, *_BOXES),
        )

    def _scene_cells(self, state: Board) -> Iterator[Cell]:
        undrawn = state.horizontal | state.vertical << VERTICAL
        owners = dict(zip(_BOXES, self._won(state), strict=True))
        for height, x in product(range(2 * self.rows + 1), range(2 * self.cols + 1)):
            y, index = 2 * self.rows - height, STRIDE * (height // 2) + x // 2
            dot = cell_name(x // 2, height // 2)
            if x % 2 and height % 2:
                owner = next((piece for piece, won in owners.items() if won >> index & 1), None)
                yield Cell(f"box {dot}", x, y, Ground.BARE, owner)
            elif x % 2 or height % 2:
                edge = index + VERTICAL * (height % 2)
                line = None if undrawn >> edge & 1 else _LINE
                yield Cell("".join(_ends(edge)), x, y, Ground.EDGE, line)
            else:
                yield Cell(dot, x, y, Ground.DOT)

    def _sizes(self) -> tuple[tuple[int, int], ...]:
        """The width and height of the horizontal edges, the vertical edges and the boxes."""
        return (self.cols, self.rows + 1), (self.cols + 1, self.rows), (self.cols, self.rows)

    def _won(self, state: Board) -> tuple[int, int]:
        finished = state.boxes & ~_unfinished(state.horizontal, state.vertical)
        return finished ^ state.second_boxes, state.second_boxes

    def _board(self, horizontal: int, vertical: int, second_boxes: int, mover: int) -> Board:
        board = Board.new()
        board.horizontal, board.vertical = horizontal, vertical
        board.boxes, board.second_boxes = sum(_bits(self.cols, self.rows)), second_boxes
        won = self._won(board)
        board.mover = mover
        board.lead = won[mover].bit_count() - won[1 - mover].bit_count()
        complete_header(board)
        return board
