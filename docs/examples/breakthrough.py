"""Breakthrough for Zermelo. Try `zermelo play breakthrough.py`; docs/new-game.md explains it."""

from typing import Annotated

import numpy as np

from uci_engine.kit import (
    DISCS,
    EMPTY,
    SIDES,
    Array,
    Gesture,
    Header,
    Hints,
    Knowledge,
    Manifest,
    Margins,
    MoveList,
    Parameter,
    Position,
    PositionError,
    Rules,
    Scene,
    address_of,
    bit,
    cell_name,
    constant,
    coordinates,
    copy_bytes,
    grid,
    inline,
    kernel,
    lowest,
    read_grid,
    scramble,
    split_mover,
    u64,
    without_lowest,
    write_grid,
)


class Board(Header):
    pawns: Annotated[Array, np.uint64, 2]
    """By player. Bit 8 * rank + file is a cell."""
    rows: int
    columns: int


BOARD_BYTES = Board.dtype.itemsize


@inline
def steps_left(board: Board, player: int, cell: int) -> int:
    return cell // 8 if player else board.rows - 1 - cell // 8


@kernel
def has_won(board: Board, player: int) -> bool:
    goal = u64(0xFF) << u64(0 if player else 8 * (board.rows - 1))
    return board.pawns[player] & goal != 0 or board.pawns[1 - player] == 0


@kernel
def refresh(board: Board) -> None:
    board.key = scramble(scramble(scramble(board.pawns[0]) ^ board.pawns[1]) + u64(board.mover))
    board.over = has_won(board, 1 - board.mover)


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    own, theirs = board.pawns[board.mover], board.pawns[1 - board.mover]
    count, origins = 0, u64(0) if board.over else own
    while origins:
        origin = lowest(origins)
        origins = without_lowest(origins)
        for sideways in (-1, 0, 1):
            target = origin + (-8 if board.mover else 8) + sideways
            in_the_way = own if sideways else own | theirs
            if 0 <= origin % 8 + sideways < board.columns and not in_the_way & bit(target):
                moves.moves[count] = origin << 6 | target
                count += 1
    return count


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    copy_bytes(address_of(child), address_of(parent), BOARD_BYTES)
    origin, target = bit(move >> 6), bit(move & 63)
    child.pawns[parent.mover] ^= origin | target
    child.pawns[1 - parent.mover] &= ~target
    child.mover = 1 - parent.mover
    refresh(child)


@kernel
def outcome(board: Board) -> int:
    return -1


class Breakthrough(Rules[Board]):
    name = "breakthrough"
    title = "Breakthrough"
    players = ("Black", "White")
    parameters = (
        Parameter("rows", 8, range(3, 9), "ranks; below 6, each side has one rank of pawns"),
        Parameter("columns", 8, range(2, 9), "files"),
    )
    how_to_play = (
        "Move a pawn one step forward, straight or diagonally. Only a diagonal step can capture. "
        "Win by reaching the far side, or by capturing every pawn."
    )
    solvability = "Pawns never go back, so every game ends, and small boards can be solved."

    state = Board
    legal_moves = legal_moves
    play = play
    outcome = outcome

    @property
    def shape(self) -> tuple[int, int]:
        return self.settings["columns"], self.settings["rows"]

    @property
    def cells(self) -> list[int]:
        columns, rows = self.shape
        return [8 * rank + file for rank in range(rows) for file in range(columns)]

    def start(self) -> Board:
        columns, rows = self.shape
        army = columns * (2 if rows >= 6 else 1)
        field = EMPTY * (columns * rows - 2 * army)
        return self._board(SIDES[0] * army + field + SIDES[1] * army, 0)

    def parse(self, text: str) -> Board:
        diagram, mover = split_mover(text, self.format(self.start()))
        if mover is None:
            raise PositionError("the board must be followed by x or o, the player to move")
        board = self._board(read_grid(diagram, *self.shape), mover)
        if has_won(board, mover):
            raise PositionError(f"{SIDES[mover]} has won, so cannot be to move")
        return board

    def _board(self, letters: str, mover: int) -> Board:
        placed = list(zip(self.cells, letters, strict=True))
        board = Board.new()
        board.pawns = [sum(1 << cell for cell, letter in placed if letter == s) for s in SIDES]
        board.columns, board.rows = self.shape
        board.mover = mover
        refresh(board)
        return board

    def _owners(self, state: Board) -> dict[int, int]:
        pawns = state.pawns.tolist()
        return {cell: side for side in (0, 1) for cell in self.cells if pawns[side] >> cell & 1}

    def format(self, state: Board) -> str:
        owners = self._owners(state)
        letters = [SIDES[owners[cell]] if cell in owners else EMPTY for cell in self.cells]
        return f"{write_grid(letters, state.columns)} {SIDES[state.mover]}"

    def move_text(self, state: Board, move: int) -> str:
        return "".join(cell_name(cell % 8, cell // 8) for cell in (move >> 6, move & 63))

    def ending(self, state: Board) -> str:
        return "a pawn broke through" if state.pawns[state.mover] else "every pawn was captured"

    def scene(self, state: Board) -> Scene:
        discs = {cell: DISCS[side] for cell, side in self._owners(state).items()}
        moves = (self.move_text(state, move) for move in self.moves(state))
        return Scene(
            grid(*self.shape, lambda file, rank: discs.get(8 * rank + file)),
            {move: Gesture(target=move[2:], origin=move[:2]) for move in moves},
            near_player=0,
            **coordinates(*self.shape),
        )


PAWN_VALUES = constant([0, 190, 145, 120, 108, 102, 100, 115])
"""By the steps left to take. The last are on guard at home."""


@inline
def worth(board: Board, player: int) -> int:
    total, pawns = 0, board.pawns[player]
    while pawns:
        total += PAWN_VALUES[steps_left(board, player, lowest(pawns))]
        pawns = without_lowest(pawns)
    return total


@kernel
def evaluate(board: Board) -> int:
    return worth(board, board.mover) - worth(board, 1 - board.mover)


class BreakthroughKnowledge(Knowledge):
    evaluate = evaluate
    margins = Margins(aspiration_window=30, reduction_depth=3)


class BreakthroughHints(Hints):
    solved = "boards of up to 16 cells"

    def is_small(self, position: Position) -> bool:
        return position.state.rows * position.state.columns <= 16


GAME = Manifest(Breakthrough, BreakthroughKnowledge, hints=BreakthroughHints)
