"""Hex for Zermelo. Try `zermelo play hex.py:size=7`; docs/new-game.md explains what it adds."""

from typing import Annotated

import numpy as np

from uci_engine.kit import (
    DISCS,
    EMPTY,
    SIDES,
    Array,
    Border,
    Bytes,
    Encoding,
    Gesture,
    Header,
    Knowledge,
    Manifest,
    MoveList,
    Parameter,
    PositionError,
    Record,
    Rules,
    Scene,
    address_of,
    cell_name,
    copy_bytes,
    inline,
    kernel,
    mover_by_count,
    read_grid,
    rhombus,
    rim,
    scramble,
    scratch,
    split_mover,
    u64,
    write_grid,
)

LARGEST = 19
NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
"""In files and ranks."""
LETTERS = (EMPTY, *SIDES)


class Board(Header):
    size: int
    cells: Annotated[Array, np.int8, LARGEST**2]
    """At `size * rank + file`: 0 if empty, or else the owner plus 1."""


BOARD_BYTES = Board.dtype.itemsize


class Flood(Record):
    seen: Annotated[Array, np.int8, LARGEST**2]
    stacks: Annotated[Array, np.int16, 2, LARGEST**2]
    """The cells to go on from, by whether it takes an odd number of stones to reach them."""
    heights: Annotated[Array, np.int64, 2]


@inline
def reach(board: Board, flood: Flood, player: int, cell: int, stones: int) -> None:
    if not flood.seen[cell] and board.cells[cell] != 2 - player:
        stack = stones + (board.cells[cell] == 0) & 1
        flood.seen[cell], flood.stacks[stack, flood.heights[stack]] = 1, cell
        flood.heights[stack] += 1


@kernel
def stones_needed(board: Board, player: int, most: int) -> int:
    """To join the player's two edges; `most + 1` if it would take more."""
    flood, size = scratch(Flood), board.size
    for place in range(size):
        reach(board, flood, player, size * place if player else place, 0)
    for stones in range(most + 1):
        while flood.heights[stones & 1]:
            flood.heights[stones & 1] -= 1
            cell = flood.stacks[stones & 1, flood.heights[stones & 1]]
            file, rank = cell % size, cell // size
            if (file if player else rank) == size - 1:
                return stones
            for across, down in NEIGHBOURS:
                if 0 <= file + across < size and 0 <= rank + down < size:
                    reach(board, flood, player, cell + size * down + across, stones)
    return most + 1


@kernel
def place_stone(board: Board, player: int, cell: int) -> None:
    board.cells[cell] = player + 1
    board.key ^= scramble(u64(2 * cell + player + 1))


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    """A move is its cell plus 1."""
    count = 0
    for cell in range(0 if board.over else board.size * board.size):
        moves.moves[count] = cell + 1
        count += board.cells[cell] == 0
    return count


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    copy_bytes(address_of(child), address_of(parent), BOARD_BYTES)
    place_stone(child, parent.mover, move - 1)
    child.mover = 1 - parent.mover
    child.over = stones_needed(child, parent.mover, 0) == 0


@kernel
def outcome(board: Board) -> int:
    return -1


class Hex(Rules[Board]):
    name = "hex"
    title = "Hex"
    players = ("Black", "White")
    parameters = (Parameter("size", 11, range(2, LARGEST + 1), "cells along each edge"),)
    tagline = "Join your two edges"
    how_to_play = (
        "Take turns to put a stone on any empty cell. Black wins with a chain of stones from the "
        "top to the bottom, and White with one from left to right."
    )
    solvability = "A full board always has a winner, and Black wins at every size."

    state = Board
    legal_moves = legal_moves
    play = play
    outcome = outcome

    @property
    def size(self) -> int:
        return self.settings["size"]

    def start(self) -> Board:
        return self._board("", 0)

    def parse(self, text: str) -> Board:
        diagram, named = split_mover(text, self.format(self.start()))
        letters = read_grid(diagram, self.size, self.size)
        mover = mover_by_count(letters.count(SIDES[0]), letters.count(SIDES[1]), named)
        board = self._board(letters, mover)
        if stones_needed(board, mover, 0) == 0:
            raise PositionError(f"{SIDES[mover]} has won, so cannot be to move")
        return board

    def _board(self, letters: str, mover: int) -> Board:
        board = Board.new()
        board.size, board.key, board.mover = self.size, self.size, mover
        for cell, letter in enumerate(letters):
            if letter != EMPTY:
                place_stone(board, SIDES.index(letter), cell)
        board.over = stones_needed(board, 1 - mover, 0) == 0
        return board

    def format(self, state: Board) -> str:
        letters = [LETTERS[stone] for stone in state.cells[: self.size**2].tolist()]
        return f"{write_grid(letters, self.size)} {SIDES[state.mover]}"

    def move_text(self, state: Board, move: int) -> str:
        return cell_name((move - 1) % self.size, (move - 1) // self.size)

    def ending(self, state: Board) -> str:
        return "the edges are joined"

    def scene(self, state: Board) -> Scene:
        size, stones = self.size, [(None, *DISCS)[stone] for stone in state.cells.tolist()]
        board = rhombus(size, size, lambda file, rank: stones[size * rank + file])
        borders = [
            Border(cell.name, (x, y), int(0 <= cell.y + y < size))
            for cell, (x, y) in rim(board["cells"])
        ]
        moves = (self.move_text(state, move) for move in self.moves(state))
        return Scene(
            **board,
            gestures={move: Gesture(move) for move in moves},
            borders=borders,
            notes=["Black (X) joins the top and the bottom"],
            kit=DISCS,
        )


@kernel
def evaluate(board: Board) -> int:
    most = 3 * board.size
    lead = stones_needed(board, 1 - board.mover, most) - stones_needed(board, board.mover, most)
    return 100 * lead + 50


class HexKnowledge(Knowledge):
    evaluate = evaluate


@kernel
def action(board: Board, move: int) -> int:
    return move - 1


@kernel
def observe(board: Board, out: Bytes, player: int) -> None:
    area = board.size * board.size
    for cell in range(area):
        out[cell] = board.cells[cell] == player + 1
        out[area + cell] = board.cells[cell] == 2 - player
        out[2 * area + cell] = player


class HexEncoding(Encoding):
    action, observe = action, observe

    def __init__(self, rules: Hex) -> None:
        super().__init__(rules)
        self.actions, self.shape = rules.size**2, (3, rules.size, rules.size)


GAME = Manifest(Hex, HexKnowledge, encoding=HexEncoding)
