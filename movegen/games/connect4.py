"""Connect 4 on seven columns of six.

A bitboard gives each column seven bits, from the bottom up. The seventh is always empty, so that no
line of shifted bits runs from one column into the next.
"""

from dataclasses import replace
from functools import cache

from movegen.contract import Header, MoveList
from movegen.diagram import EMPTY, SIDES, mover_by_count, read_grid, split_mover, write_grid
from movegen.errors import PositionError
from movegen.jit import U64, inline, kernel, u64
from movegen.jit.intrinsics import bit, popcount, scramble, without_lowest
from movegen.placing import CELL_MASK, cell_of, list_moves_to
from movegen.rules import Rules
from movegen.scene import MARKED_DISCS, RED, YELLOW, Cell, Gesture, Ground, Scene, cell_name, grid

WIDTH = 7
HEIGHT = 6
STRIDE = HEIGHT + 1
"""Bits per column."""

BOTTOM = u64(sum(1 << STRIDE * column for column in range(WIDTH)))
FIRST_COLUMN = u64((1 << HEIGHT) - 1)
BOARD = BOTTOM * FIRST_COLUMN
DIRECTIONS = (1, STRIDE - 1, STRIDE, STRIDE + 1)

_BITS = [STRIDE * column + row for row in range(HEIGHT) for column in range(WIDTH)]
"""Each cell's bit, row by row from the bottom left."""


class Board(Header):
    own: U64
    """The mover's discs."""
    occupied: U64


@inline
def playable(occupied: U64) -> U64:
    """The lowest empty cell of each column."""
    return (occupied + BOTTOM) & BOARD


@inline
def _completions(discs: U64, step: U64) -> U64:
    """The cells that would complete a four along one direction."""
    two_behind = discs << step & discs << step + step
    two_ahead = discs >> step & discs >> step + step
    behind = two_behind & (two_behind << step | discs >> step)
    return behind | two_ahead & (two_ahead >> step | discs << step)


@inline
def winning_cells(discs: U64, occupied: U64) -> U64:
    """The empty cells, playable yet or not, that would give `discs` four in a row."""
    cells = discs << u64(1) & discs << u64(2) & discs << u64(3)
    cells |= _completions(discs, STRIDE - 1)
    cells |= _completions(discs, STRIDE)
    cells |= _completions(discs, STRIDE + 1)
    return cells & (BOARD ^ occupied)


@inline
def safe_cells(own: U64, occupied: U64) -> U64:
    """The moves after which the opponent cannot win at once. The mover must have no win."""
    cells = playable(occupied)
    threats = winning_cells(own ^ occupied, occupied)
    blocks = cells & threats
    if blocks:
        cells = u64(0) if without_lowest(blocks) else blocks
    return cells & ~(threats >> u64(1))


@inline
def has_four(discs: U64) -> bool:
    starts = u64(0)
    for step in DIRECTIONS:
        pairs = discs & discs >> u64(step)
        starts |= pairs & pairs >> u64(2 * step)
    return starts != 0


@inline
def position_key(own: U64, occupied: U64) -> U64:
    # The sum marks each column's height above the mover's discs, so no two positions share it.
    return scramble(own + occupied + BOTTOM)


@kernel
def set_up(board: Board, own: U64, occupied: U64) -> None:
    """Write a whole position."""
    board.own = own
    board.occupied = occupied
    board.key = position_key(own, occupied)
    board.structure_keys[0] = board.structure_keys[1] = board.structure_keys[2] = 0
    board.reversible_plies = board.drawn = 0
    board.mover = popcount(occupied) & 1
    theirs = own ^ occupied
    board.over = has_four(theirs) or occupied == BOARD
    decisive = winning_cells(own, occupied) | winning_cells(theirs, occupied)
    board.threatened = not board.over and decisive & playable(occupied) != 0


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    return list_moves_to(board, u64(0) if board.over else playable(board.occupied), moves)


@kernel
def count_moves(board: Board) -> int:
    return 0 if board.over else popcount(playable(board.occupied))


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    set_up(child, parent.own ^ parent.occupied, parent.occupied | bit(cell_of(move)))


@kernel
def outcome(board: Board) -> int:
    return -1 if has_four(board.own ^ board.occupied) else 0


def _fours(discs: int) -> set[int]:
    """The bits that lie in a line of four."""
    cells = 0
    for step in DIRECTIONS:
        starts = discs & discs >> step & discs >> 2 * step & discs >> 3 * step
        cells |= starts | starts << step | starts << 2 * step | starts << 3 * step
    return {cell for cell in _BITS if cells >> cell & 1} if cells else set()


def _could_arise(own: int, occupied: int) -> bool:
    """Whether the discs can be lifted off in turn, with no four left after the first."""
    bottom = int(BOTTOM)

    def last_discs(own: int, occupied: int) -> list[int]:
        tops = (occupied + bottom) >> 1 & occupied & ~own
        return [disc for column in range(WIDTH) if (disc := tops & 63 << STRIDE * column)]

    @cache
    def unwinds(own: int, occupied: int) -> bool:
        return not occupied or any(
            unwinds(own ^ occupied ^ disc, occupied ^ disc) for disc in last_discs(own, occupied)
        )

    return not occupied or any(
        not _fours(own ^ occupied ^ disc) and unwinds(own ^ occupied ^ disc, occupied ^ disc)
        for disc in last_discs(own, occupied)
    )


class Connect4(Rules[Board]):
    name = "connect4"
    title = "Connect 4"
    players = ("Red", "Yellow")
    tagline = "Drop four counters in a row"
    how_to_play = (
        "Take turns to drop a counter into one of the seven columns. It falls as far as it can.\n"
        "The first to get four in a row wins: across, upwards or slantwise.\n"
        "If the board fills up and nobody has four, it is a draw.\n"
        "A move is written as the column's number, 1 to 7."
    )
    example = "4 4 3 5 5 3 4 2 3 4 5 6 2"
    solvability = (
        "Solved in 1988, by James Allen and by Victor Allis. Red wins by starting in the centre, "
        "though best defence lasts until the 41st disc. The columns beside the centre draw, and "
        "the other four lose."
    )

    state = Board
    legal_moves = legal_moves
    count_moves = count_moves
    play = play
    outcome = outcome

    def start(self) -> Board:
        return self._board(0, 0)

    def parse(self, text: str) -> Board:
        diagram, named = split_mover(text, "7/7/7/7/7/3x3 o")
        cells = read_grid(diagram, WIDTH, HEIGHT)
        mover = mover_by_count(cells.count(SIDES[0]), cells.count(SIDES[1]), named)
        for index in range(WIDTH, len(cells)):
            if cells[index] != EMPTY and cells[index - WIDTH] == EMPTY:
                raise PositionError(f"a disc in column {index % WIDTH + 1} has nothing under it")
        own = sum(1 << bit for bit, cell in zip(_BITS, cells, strict=True) if cell == SIDES[mover])
        occupied = sum(1 << bit for bit, cell in zip(_BITS, cells, strict=True) if cell != EMPTY)
        if _fours(own):
            raise PositionError(f"{SIDES[mover]} has four in a row, so cannot be the one to move")
        if not _could_arise(own, occupied):
            raise PositionError("no game, taking turns and ending at a four, stacks these discs")
        return self._board(own, occupied)

    def format(self, state: Board) -> str:
        return f"{write_grid(self._cells(state), WIDTH)} {SIDES[state.mover]}"

    def move_text(self, state: Board, move: int) -> str:
        return str((move & CELL_MASK) // STRIDE + 1)

    def ending(self, state: Board) -> str:
        return "four in a row" if self.outcome(state) else "the board is full"

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        return "That column is full."

    def arrange(self, scene: Scene, mover: int) -> str:
        return f"{write_grid(scene.letters(EMPTY), WIDTH)} {SIDES[mover]}"

    def scene(self, state: Board) -> Scene:
        def name(bit: int) -> str:
            return cell_name(*divmod(bit, STRIDE))

        def leading_to(hole: Cell, landing: str | None) -> Cell:
            return hole if landing == hole.name else replace(hole, stands_for=landing)

        pieces = [*map(dict(zip(SIDES, MARKED_DISCS, strict=True)).get, self._cells(state))]
        holes = grid(WIDTH, HEIGHT, lambda file, rank: pieces[WIDTH * rank + file], Ground.HOLE)
        landings = {self.move_text(state, m): name(m & CELL_MASK) for m in self.moves(state)}
        return Scene(
            [leading_to(hole, landings.get(str(hole.x + 1))) for hole in holes],
            {move: Gesture(landing) for move, landing in landings.items()},
            colours=(RED, YELLOW),
            kit=MARKED_DISCS,
            column_labels={column: str(column + 1) for column in range(WIDTH)},
            winning={name(bit) for bit in _fours(state.own ^ state.occupied)},
        )

    def _board(self, own: int, occupied: int) -> Board:
        board = Board.new()
        set_up(board, own, occupied)
        return board

    def _cells(self, state: Board) -> list[str]:
        own, occupied, mover = state.own, state.occupied, state.mover
        return [
            SIDES[mover ^ (not own >> bit & 1)] if occupied >> bit & 1 else EMPTY for bit in _BITS
        ]
