"""Domineering: one player lays dominoes upright and the other flat, until one has no room.

Each player has a bitboard of the empty cells, turned so that the player's dominoes lie along its
rows of eight bits. The two are mirror images in the long diagonal, and all code serves both sides.
"""

from dataclasses import replace
from itertools import product

from movegen.contract import Header, MoveList
from movegen.diagram import EMPTY, mover_by_count, read_grid, split_mover, write_grid
from movegen.errors import PositionError
from movegen.jit import U64, inline, kernel, u64
from movegen.jit.intrinsics import popcount, scramble
from movegen.placing import CELL_MASK, cell_of, list_moves_to
from movegen.rules import Parameter, Rules
from movegen.scene import (
    BLUE,
    ORANGE,
    Gesture,
    Ground,
    Piece,
    Scene,
    Shape,
    cell_name,
    coordinates,
    grid,
)

STRIDE = 8

_BEFORE_LAST_COLUMN = u64(0x7F7F7F7F7F7F7F7F)
_ALONG = u64(0b11)
_ACROSS = u64(1 | 1 << STRIDE)
_TURN_KEY = u64(0xBB67AE8584CAA73B)
_SIDES = ("v", "h")
_HALVES = (
    Piece(0, "V", "┃", Shape.SLAB, name="domino"),
    Piece(1, "H", "━", Shape.SLAB, name="domino"),
)

_Cell = tuple[int, int]
"""A file and a rank."""


class Board(Header):
    own: U64
    """The empty cells as the mover sees them."""
    theirs: U64
    """The same cells as the opponent sees them."""
    upright: U64
    """The cells under player 1's dominoes, as that player sees them. Only for show."""


@inline
def placements(empty: U64) -> U64:
    """The first cell of every place for a domino along the rows."""
    return empty & empty >> u64(1) & _BEFORE_LAST_COLUMN


@inline
def covered(own: U64, theirs: U64, cell: int) -> tuple[U64, U64]:
    """Both views of the empty cells once the owner of the first has played at `cell`."""
    mirrored = (cell & 7) << 3 | cell >> 3
    return own ^ _ALONG << u64(cell), theirs ^ _ACROSS << u64(mirrored)


@kernel
def set_up(board: Board, own: U64, theirs: U64, upright: U64, mover: int) -> None:
    """Write a whole position."""
    board.own = own
    board.theirs = theirs
    board.upright = upright
    board.mover = mover
    board.key = scramble(~own) ^ (u64(0) if mover else _TURN_KEY)
    board.structure_keys[0] = board.structure_keys[1] = board.structure_keys[2] = 0
    board.reversible_plies = board.drawn = board.threatened = 0
    board.over = placements(own) == 0


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    return list_moves_to(board, placements(board.own), moves)


@kernel
def count_moves(board: Board) -> int:
    return popcount(placements(board.own))


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    own, theirs = covered(parent.own, parent.theirs, cell_of(move))
    upright = parent.upright if parent.mover else parent.upright | own ^ parent.own
    set_up(child, theirs, own, upright, 1 - parent.mover)


@kernel
def outcome(board: Board) -> int:
    return -1


def _bit(player: int, file: int, rank: int) -> int:
    return 1 << (STRIDE * rank + file if player else STRIDE * file + rank)


def _halves(move: int) -> tuple[str, str]:
    row, column = divmod(move & CELL_MASK, STRIDE)
    if move >> 6 == 1:
        return cell_name(row, column), cell_name(row, column + 1)
    return cell_name(column, row), cell_name(column + 1, row)


def _pair_up(letters: dict[_Cell, str]) -> dict[_Cell, _Cell]:
    """The other half of each covered cell. The cells must come in order from a1."""
    partners: dict[_Cell, _Cell] = {}
    for (file, rank), letter in letters.items():
        if letter != EMPTY and (file, rank) not in partners:
            other = (file, rank + 1) if letter == _SIDES[0] else (file + 1, rank)
            if letters.get(other) != letter:
                raise PositionError(
                    f"the {letter} on {cell_name(file, rank)} is half a domino: "
                    "v cells pair up along a file, and h cells along a rank"
                )
            partners[file, rank], partners[other] = other, (file, rank)
    return partners


class Domineering(Rules[Board]):
    name = "domineering"
    title = "Domineering"
    players = ("Vertical", "Horizontal")
    parameters = (
        Parameter("size", 8, range(2, STRIDE + 1), "cells along each side", "Board size"),
    )
    tagline = "Be the last to fit a domino"
    how_to_play = (
        "Take turns to lay a domino on two empty squares.\n"
        "Vertical's dominoes stand upright. Horizontal's lie flat.\n"
        "If there is no room for your domino, you lose.\n"
        "A tip: fence off pairs of squares that only you can use, and keep them for the end.\n"
        "A move is written as its two squares, such as a1a2 or a1b1."
    )
    example = "b1b2 a7b7 g7g8 g2h2 d5d6 a4b4 e1e2 g5h5 d7d8 e3f3"
    solvability = (
        "Every square board up to 11x11 has been solved. The first player wins them all but 1x1 "
        "and 5x5. Breuker, Uiterwijk and van den Herik settled 8x8 in 2000; boards up to 6x6 are "
        "small enough to solve while you wait."
    )

    state = Board
    legal_moves = legal_moves
    count_moves = count_moves
    play = play
    outcome = outcome

    @property
    def size(self) -> int:
        return int(self.settings["size"])

    def setting_text(self, parameter: Parameter) -> str:
        return f"{self.size}x{self.size}"

    @property
    def favoured_side(self) -> int:
        return int(self.settings["size"] == 5)

    def start(self) -> Board:
        return self._board(dict.fromkeys(self._cells(), EMPTY), 0)

    def parse(self, text: str) -> Board:
        diagram, named = split_mover(text, self.format(self.start()), _SIDES)
        cells = read_grid(diagram, self.size, self.size, _SIDES)
        letters = dict(zip(self._cells(), cells, strict=True))
        _pair_up(letters)
        upright, flat = (cells.count(side) // 2 for side in _SIDES)
        return self._board(letters, mover_by_count(upright, flat, named, _SIDES))

    def format(self, state: Board) -> str:
        return f"{write_grid([*self._letters(state).values()], self.size)} {_SIDES[state.mover]}"

    def move_text(self, state: Board, move: int) -> str:
        return "".join(_halves(move))

    def ending(self, state: Board) -> str:
        return f"{self.players[state.mover]} has no room"

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        way = "side by side" if state.mover else "one above the other"
        return f"Your domino needs two empty squares, {way}."

    def arrange(self, scene: Scene, mover: int) -> str:
        return f"{write_grid(scene.letters(EMPTY), self.size)} {_SIDES[mover]}"

    def scene(self, state: Board) -> Scene:
        letters = self._letters(state)
        pieces = dict(zip(_SIDES, _HALVES, strict=True))
        joined = {cell_name(*one): cell_name(*other) for one, other in _pair_up(letters).items()}
        cells = grid(self.size, self.size, lambda *cell: pieces.get(letters[cell]), Ground.TILE)
        return Scene(
            [replace(cell, joined=joined.get(cell.name)) for cell in cells],
            {
                lower + upper: Gesture(upper, lower, either_way=True)
                for lower, upper in map(_halves, self.moves(state))
            },
            (BLUE, ORANGE),
            kit=_HALVES,
            **coordinates(self.size, self.size),
        )

    def _cells(self) -> list[_Cell]:
        return [(file, rank) for rank, file in product(range(self.size), repeat=2)]

    def _letters(self, state: Board) -> dict[_Cell, str]:
        empty, upright = state.theirs if state.mover else state.own, state.upright
        bits = {cell: _bit(0, *cell) for cell in self._cells()}
        return {
            cell: EMPTY if bit & empty else _SIDES[not bit & upright] for cell, bit in bits.items()
        }

    def _board(self, letters: dict[_Cell, str], mover: int) -> Board:
        def view(player: int, wanted: str) -> int:
            return sum(_bit(player, *cell) for cell, letter in letters.items() if letter == wanted)

        board = Board.new()
        set_up(board, view(mover, EMPTY), view(1 - mover, EMPTY), view(0, _SIDES[0]), mover)
        return board
