"""The three games' parameters, notation and looks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import ClassVar

import numpy as np

from movegen.diagram import EMPTY, SIDES, mover_by_count, read_grid, split_mover, write_grid
from movegen.errors import GameError, PositionError
from movegen.games.lines import board as kernels
from movegen.games.lines.board import (
    MEDIUM_BOARD_CELLS,
    SMALL_BOARD_CELLS,
    Board,
    MediumBoard,
    SmallBoard,
)
from movegen.games.lines.geometry import (
    LONGEST_SIDE,
    MAX_CELLS,
    board_lines,
    board_windows,
    geometry,
)
from movegen.jit import kept_property
from movegen.rules import Parameter, Rules
from movegen.scene import (
    BLACK,
    BLUE,
    CROSS_AND_RING,
    DISCS,
    ORANGE,
    WHITE,
    Cell,
    Gesture,
    Ground,
    Scene,
    cell_name,
    coordinates,
    grid,
)

_LONGEST_DEFAULT_LINE = 5
_TICTACTOE_SIDES = range(1, 16)
_NUMBER_WORDS = {2: "two", 3: "three", 4: "four", 5: "five"}


def _as_words(cells: Sequence[int]) -> np.ndarray:
    flags = np.zeros(MAX_CELLS, np.bool_)
    flags[list(cells)] = True
    return np.packbits(flags, bitorder="little").view("<u8")


class Lines(Rules[Board]):
    """A square or a cube of cells, numbered along files, then ranks, then layers."""

    side: int
    goal: int
    """How many in a row win."""
    is_exact = False
    """A longer row does not win."""
    dimensions: ClassVar[int] = 2
    _ground: ClassVar[Ground] = Ground.TILE
    _pieces = CROSS_AND_RING
    _colours = (BLUE, ORANGE)

    players = ("X", "O")
    state = Board
    legal_moves = kernels.legal_moves
    count_moves = kernels.count_moves
    play = kernels.play
    outcome = kernels.outcome

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__(settings)
        self._measure()
        self.cell_count: int = self.side**self.dimensions
        if self.cell_count <= SMALL_BOARD_CELLS:
            self.state = SmallBoard  # type: ignore[misc, assignment]
        elif self.cell_count <= MEDIUM_BOARD_CELLS:
            self.state = MediumBoard  # type: ignore[misc, assignment]

    def _measure(self) -> None:
        """Set `side`, `goal` and `is_exact`, if they depend on the parameters."""

    def start(self) -> Board:
        return self._board(EMPTY * self.cell_count, 0)

    def parse(self, text: str) -> Board:
        diagram, named = split_mover(text, self._empty_text)
        layers, expected = diagram.split("|"), self.cell_count // self.side**2
        if len(layers) != expected:
            raise PositionError(
                f"expected {expected} layers separated by '|', not {len(layers)}"
                if expected > 1
                else "this board is flat, so it takes no '|' between layers"
            )
        cells = "".join(read_grid(layer, self.side, self.side) for layer in layers)
        mover = mover_by_count(cells.count(SIDES[0]), cells.count(SIDES[1]), named)
        if self._rows(cells, mover):
            raise PositionError(f"{SIDES[mover]} has {self._row_name}, so cannot be to move")
        rows = self._rows(cells, 1 - mover)
        if rows and not set.intersection(*rows):
            raise PositionError(f"{SIDES[1 - mover]} has more rows than one move could complete")
        return self._board(cells, mover)

    def format(self, state: Board) -> str:
        return self._text(self._cells(state), state.mover)

    def move_text(self, state: Board, move: int) -> str:
        return self._names[(move - 1) % MAX_CELLS]

    def parse_move(self, state: Board, text: str) -> int:
        # Naming every legal move first would make a long game's `position` line slow.
        cell = self._numbers.get(text.lower())
        if cell is not None and not state.over and int(state.empty[cell // 64]) >> cell % 64 & 1:
            return state.mover * MAX_CELLS + 1 + cell
        return super().parse_move(state, text)

    def ending(self, state: Board) -> str:
        return self._row_name if state.won else "the board is full"

    def arrange(self, scene: Scene, mover: int) -> str:
        return self._text(scene.letters(EMPTY), mover)

    def scene(self, state: Board) -> Scene:
        cells = self._cells(state)
        rows = self._rows(cells, 1 - state.mover) if state.won else []
        moves = (self.move_text(state, move) for move in self.moves(state))
        return Scene(
            [
                cell
                for layer in range(self.cell_count // self.side**2)
                for cell in self._layer(cells, layer)
            ],
            {move: Gesture(move) for move in moves},
            self._colours,
            winning={self._names[cell] for row in rows for cell in row},
            kit=self._pieces,
            **coordinates(self.side, self.side),
        )

    def _layer(self, cells: Sequence[str], layer: int) -> list[Cell]:
        """One layer's part of the scene. Layers stand side by side, a column apart."""
        side, pieces = self.side, dict(zip(SIDES, self._pieces, strict=True))

        def number(file: int, rank: int) -> int:
            return (layer * side + rank) * side + file

        return grid(
            side,
            side,
            lambda file, rank: pieces.get(cells[number(file, rank)]),
            self._ground,
            name=lambda file, rank: self._names[number(file, rank)],
            left=layer * (side + 1),
        )

    @kept_property
    def _names(self) -> list[str]:
        flat = [cell_name(file, rank) for rank in range(self.side) for file in range(self.side)]
        if self.dimensions == 2:
            return flat
        return [f"{layer + 1}{name}" for layer in range(self.side) for name in flat]

    @kept_property
    def _numbers(self) -> dict[str, int]:
        return {name: cell for cell, name in enumerate(self._names)}

    @kept_property
    def _windows(self) -> np.ndarray:
        """Column by column in memory, which makes testing them all several times quicker."""
        return np.array(board_windows(self.side, self.dimensions, self.goal), order="F")

    @property
    def _row_name(self) -> str:
        return f"{_NUMBER_WORDS.get(self.goal, self.goal)} in a row"

    @kept_property
    def _empty_text(self) -> str:
        return self._text(EMPTY * self.cell_count, 0)

    @kept_property
    def _everywhere(self) -> np.ndarray:
        return _as_words(range(self.cell_count))

    def _rows(self, cells: Sequence[str], player: int) -> list[set[int]]:
        """The windows that the player has filled."""
        stones = np.frombuffer("".join(cells).encode(), np.uint8) == ord(SIDES[player])
        rows = self._windows[stones[self._windows.T].all(axis=0)].tolist()
        if self.is_exact:
            # In a longer row, each window shares all but one of its cells with the next.
            heads, tails = {tuple(row[:-1]) for row in rows}, {tuple(row[1:]) for row in rows}
            rows = [r for r in rows if tuple(r[1:]) not in heads and tuple(r[:-1]) not in tails]
        return [set(row) for row in rows]

    def _text(self, cells: Sequence[str], mover: int) -> str:
        area = self.side**2
        layers = (cells[start : start + area] for start in range(0, len(cells), area))
        return f"{'|'.join(write_grid(layer, self.side) for layer in layers)} {SIDES[mover]}"

    def _cells(self, state: Board) -> list[str]:
        cells = [EMPTY] * self.cell_count
        lines = board_lines(self.side, self.dimensions, self.goal)
        for line, stones in zip(lines, state.lines.tolist(), strict=False):
            for letter, bits in zip(SIDES, stones, strict=True):
                for place in range(bits.bit_length()):
                    if bits >> place & 1:
                        cells[line[place]] = letter
        return cells

    def _board(self, cells: Sequence[str], mover: int) -> Board:
        board: Board = self.state.new()
        size = self.state.dtype.itemsize
        shape = geometry(self.side, self.dimensions, self.goal, self.is_exact, size)
        everywhere = self._everywhere
        board.key = (self.is_exact << 16 | self.side << 8 | self.goal) * 0x9E3779B97F4A7C15 % 2**64
        board.geometry = shape.address
        board.vacancies = self.cell_count
        board.empty = everywhere
        board.prospects = shape.first_prospects[: len(board.prospects)]
        centre = _as_words([self.side // 2 * (self.side + 1)])
        board.near = everywhere if self.cell_count <= SMALL_BOARD_CELLS else centre
        if self.goal == 1:
            board.wins = np.tile(everywhere, 2)
        for cell, letter in enumerate(cells):
            if letter != EMPTY:
                kernels.add_stone(board, SIDES.index(letter), cell)
        if self.is_exact and board.won:  # Perhaps only on the way to a longer row.
            board.won = bool(self._rows(cells, 1 - mover))
        kernels.give_turn(board, mover)
        return board


class Gomoku(Lines):
    name = "gomoku"
    title = "Gomoku"
    players = ("Black", "White")
    parameters = (
        Parameter("size", 15, range(5, LONGEST_SIDE + 1), "points along each side", "Board size"),
        Parameter(
            "exact",
            "false",
            ("false", "true"),
            "whether only exactly five in a row win",
            "Six or more in a row",
            ("Win", "Do not win"),
        ),
    )
    tagline = "Get five stones in a row"
    example = "h8 i9 i7 g9 h9 h7 j6 k5 j8 g8 i8 g10 g11 f7 k8 l8 e6 f9 j7"
    solvability = (
        "Victor Allis proved in 1993 that Black wins, by a search that follows only sequences of "
        "threats. A plain search cannot finish from the start, with over 200 moves at each turn, "
        "but it proves most positions in which an attack has begun."
    )
    side = 15
    goal = 5
    _ground = Ground.POINT
    _pieces = DISCS
    _colours = (BLACK, WHITE)

    def _measure(self) -> None:
        self.side, self.is_exact = self.settings["size"], self.settings["exact"] == "true"
        if self.is_exact:
            self.tagline = "Get exactly five stones in a row"
        self.how_to_play = (
            "Take turns to put a stone on any empty point where two lines cross.\n"
            f"The first to get {'exactly five' if self.is_exact else 'five or more'} in a row "
            "wins: across, down or slantwise. If the board fills up, it is a draw.\n"
            "A tip: block four in a row at once, and three in a row if both its ends are open. To "
            "win, make two such threats with one stone.\n"
            "A move is written as the point's name, such as d4."
        )

    def setting_text(self, parameter: Parameter) -> str:
        return "exactly five" if parameter.name == "exact" else f"{self.side}x{self.side}"


class TicTacToe(Lines):
    name = "tictactoe"
    title = "Tic-tac-toe"
    parameters = (
        Parameter("size", 3, _TICTACTOE_SIDES, "cells along each side", "Board size"),
        Parameter(
            "line",
            None,
            _TICTACTOE_SIDES,
            f"how many in a row win; by default the smaller of size and {_LONGEST_DEFAULT_LINE}",
            "How many in a row win",
        ),
    )
    example = "b2 a3 c3 a1 a2"
    solvability = (
        "The usual game has 5,478 positions and is a draw. O can never force a win on any board, "
        "since X could then use O's strategy a move earlier. X wins three in a row from 4x4 "
        "upwards; four in a row is a draw on 4x4 and 5x5."
    )

    def _measure(self) -> None:
        self.side = self.settings["size"]
        self.goal = self.settings["line"] or min(self.side, _LONGEST_DEFAULT_LINE)
        if self.goal > self.side:
            raise GameError(f"line must be 1 to the size, {self.side}, not {self.goal}")
        self.tagline = f"{self._row_name.capitalize()} wins"
        self.how_to_play = (
            "Take turns to put your mark in an empty square.\n"
            f"The first to get {self._row_name} wins: across, down or slantwise. If the board "
            "fills up, it is a draw.\n"
            "A move is written as the square's name, such as b2."
        )

    def setting_text(self, parameter: Parameter) -> str:
        return self._row_name if parameter.name == "line" else f"{self.side}x{self.side}"


class Oxo3d(Lines):
    name = "oxo3d"
    title = "3D tic-tac-toe"
    tagline = "Four in a row, through a cube"
    how_to_play = (
        "Imagine the four layers stacked on top of each other to make a cube. Take turns to put "
        "your mark in an empty square.\n"
        "The first to get four in a straight line wins. The line can lie in one layer, go "
        "straight down through all four, or slant through them.\n"
        "If the cube fills up, it is a draw.\n"
        "A move is written as the layer and then the square, such as 3b2."
    )
    example = "1a4 2c2 2b3 4d1 1d4 3b3 4a1 1b4 3c2 4c3"
    solvability = (
        "Oren Patashnik proved in 1980 that X wins, choosing the quiet moves himself and leaving "
        "the forced sequences to a computer. The empty cube is beyond a plain search, but a "
        "position with a dozen marks is often decided by a run of forced moves."
    )
    side = 4
    goal = 4
    dimensions = 3

    def scene(self, state: Board) -> Scene:
        lefts = [layer * (self.side + 1) for layer in range(self.side)]
        files = ascii_lowercase[: self.side]
        return replace(
            super().scene(state),
            column_labels={x: file for left in lefts for x, file in enumerate(files, left)},
            column_titles={left: f"Layer {layer}" for layer, left in enumerate(lefts, 1)},
            thin_columns=[left - 1 for left in lefts[1:]],
        )
