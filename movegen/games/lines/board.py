"""The position and its kernels. `geometry.py` explains the words that are used here."""

from typing import Annotated

import numpy as np

from movegen.contract import FORCED, Header, MoveList
from movegen.games.lines.geometry import (
    MAKES_FOUR,
    MAX_CELLS,
    MAX_LINES,
    MAX_WORDS,
    PLAYER_BITS,
    Geometry,
)
from movegen.jit import U64, Array, address_of, inline, kernel, routine, u64
from movegen.jit.intrinsics import bit, copy_bytes, lowest, popcount, scramble, without_lowest
from movegen.jit.scans import matching

NO_CELL = -1
SMALL_BOARD_CELLS = 64
MEDIUM_BOARD_CELLS = 256
TURN_KEY = u64(0x6A09E667F3BCC909)

_CELL_MASK = MAX_CELLS - 1
_SEVERAL_FOURS = (1 << PLAYER_BITS) - 2 * MAKES_FOUR


class _Stones(Header):
    won: Annotated[int, np.int8]
    """The player who has just moved has a row."""
    vacancies: Annotated[int, np.int16]
    geometry: int
    """An address."""
    lines: Annotated[Array, np.uint32, MAX_LINES, 2]
    """Each player's stones in each line, a bit for each place."""
    empty: Annotated[Array, np.uint64, MAX_WORDS]
    near: Annotated[Array, np.uint64, MAX_WORDS]
    """The cells that are close enough to the play to be worth searching."""
    wins: Annotated[Array, np.uint64, 2 * MAX_WORDS]
    """The empty cells that would win: player 1's words, then player 2's."""


class Board(_Stones):
    prospects: Annotated[Array, np.uint32, MAX_CELLS]
    """0 where there is a stone."""


class MediumBoard(_Stones):
    """As much of a `Board` as the kernels touch when there are fewer cells, and less to copy."""

    prospects: Annotated[Array, np.uint32, MEDIUM_BOARD_CELLS]


class SmallBoard(_Stones):
    prospects: Annotated[Array, np.uint32, SMALL_BOARD_CELLS]


@inline
def move_to(board: Board, cell: int) -> int:
    """The move that puts the mover's stone on a cell: 1 or 513 for the player, plus the cell."""
    return board.mover * MAX_CELLS + 1 + cell


@inline
def cell_of(move: int) -> int:
    return (move - 1) & _CELL_MASK


@inline
def stone_key(player: int, cell: int) -> U64:
    return scramble(u64((player + 1) * MAX_CELLS + cell))


@inline
def window_starts(shape: Geometry, line: int, place: int) -> tuple[int, int]:
    """The range of the places where the windows through one place of a line begin."""
    return max(0, place - shape.goal + 1), min(place, shape.line_lengths[line] - shape.goal) + 1


@inline
def cells_with(board: Board, player: int, word: int, prospects: int) -> U64:
    """The cells of one word where the player has any of those bits of prospects."""
    return matching(address_of(board.prospects) + 4 * 64 * word, prospects << PLAYER_BITS * player)


@inline
def possible_forks(board: Board, player: int, word: int) -> U64:
    """Cells in several threes. Rarely those all lack the same two cells, and make no fork."""
    return cells_with(board, player, word, _SEVERAL_FOURS)


@inline
def winning_cell(board: Board, player: int) -> int:
    """A cell that completes one of the player's fours, or `NO_CELL`."""
    for word in range(Geometry(board.geometry).words):
        cells = board.wins[MAX_WORDS * player + word]
        if cells:
            return 64 * word + lowest(cells)
    return NO_CELL


@inline
def _live_gaps(shape: Geometry, own: int, theirs: int, start: int) -> int:
    """The empty places of a window, from a line's stones; 0 unless it is live for their owner."""
    window = ((1 << shape.goal) - 1) << start
    beyond = (window << 1 | window >> 1) & ~window if shape.is_exact else 0
    return 0 if theirs & window or own & beyond else window & ~own


@inline
def other_gaps(board: Board, player: int, line: int, place: int, start: int) -> int:
    """The empty places of a window, apart from `place`; 0 unless it is live for the player."""
    own, theirs = int(board.lines[line, player]), int(board.lines[line, 1 - player])
    return _live_gaps(Geometry(board.geometry), own, theirs, start) & ~(1 << place)


@routine
def follow_ups(board: Board, player: int, cell: int) -> tuple[int, int, int]:
    """How many cells would win after a stone on this one, and the first and last of them."""
    shape = Geometry(board.geometry)
    count, first, last = 0, NO_CELL, NO_CELL
    for index in range(shape.crossing_counts[cell]):
        line, place = shape.crossings[cell, index, 0], shape.crossings[cell, index, 1]
        begin, end = window_starts(shape, line, place)
        places = u64(0)
        for start in range(begin, end):
            gaps = u64(other_gaps(board, player, line, place, start))
            places |= u64(0) if without_lowest(gaps) else gaps
        while places:
            last = int(shape.line_cells[line, lowest(places)])
            first = first if count else last
            count += 1
            places = without_lowest(places)
    return count, first, last


@routine
def fork_cell(board: Board, player: int) -> int:
    """A cell that would give the player two ways to win, or `NO_CELL`."""
    for word in range(Geometry(board.geometry).words):
        cells = possible_forks(board, player, word)
        while cells:
            cell = 64 * word + lowest(cells)
            if follow_ups(board, player, cell)[0] > 1:
                return cell
            cells = without_lowest(cells)
    return NO_CELL


@inline
def _count_windows(board: Board, line: int, place: int, sign: int) -> None:
    """Add to the prospects, or take from them, all the windows that hold or touch a place."""
    shape = Geometry(board.geometry)
    last = min(place + 1, shape.line_lengths[line] - shape.goal)
    for player in range(2):
        own, theirs = int(board.lines[line, player]), int(board.lines[line, 1 - player])
        for start in range(max(0, place - shape.goal), last + 1):
            gaps = u64(_live_gaps(shape, own, theirs, start))
            change = sign * shape.worths[shape.goal - popcount(gaps)] << PLAYER_BITS * player
            while gaps and change:
                board.prospects[shape.line_cells[line, lowest(gaps)]] += change
                gaps = without_lowest(gaps)


@inline
def _completes_row(board: Board, player: int, cell: int) -> bool:
    shape = Geometry(board.geometry)
    for index in range(shape.crossing_counts[cell]):
        line, place = shape.crossings[cell, index, 0], shape.crossings[cell, index, 1]
        own, theirs = int(board.lines[line, player]), int(board.lines[line, 1 - player])
        begin, end = window_starts(shape, line, place)
        for start in range(begin, end):
            if _live_gaps(shape, own, theirs, start) == 1 << place:
                return True
    return False


@routine
def _join_exactly(board: Board, player: int, cell: int) -> None:
    """Add a stone to its lines where only an exact row wins. It can then spoil its owner's windows,
    and so a winning cell, unless that cell wins in another line too."""
    shape = Geometry(board.geometry)
    for index in range(shape.crossing_counts[cell]):
        line, place = shape.crossings[cell, index, 0], shape.crossings[cell, index, 1]
        _count_windows(board, line, place, -1)
        board.lines[line, player] |= 1 << place
        _count_windows(board, line, place, 1)
        own, theirs = int(board.lines[line, player]), int(board.lines[line, 1 - player])
        begin, end = window_starts(shape, line, place)
        for start in range(begin, end):
            gaps = u64(_live_gaps(shape, own, theirs, start))
            if popcount(gaps) == 1:
                gap = shape.line_cells[line, lowest(gaps)]
                board.wins[MAX_WORDS * player + (gap >> 6)] |= bit(gap & 63)
    for word in range(shape.words):
        cells = board.wins[MAX_WORDS * player + word]
        while cells:
            if not _completes_row(board, player, 64 * word + lowest(cells)):
                board.wins[MAX_WORDS * player + word] ^= bit(lowest(cells))
            cells = without_lowest(cells)


@inline
def _join(board: Board, player: int, cell: int) -> None:
    """Add a stone to its lines, and bring the prospects and the winning cells up to date."""
    shape = Geometry(board.geometry)
    goal = shape.goal
    for index in range(shape.crossing_counts[cell]):
        line, place = shape.crossings[cell, index, 0], shape.crossings[cell, index, 1]
        own, theirs = u64(board.lines[line, player]), u64(board.lines[line, 1 - player])
        board.lines[line, player] = own | bit(place)
        begin, end = window_starts(shape, line, place)
        for start in range(begin, end):
            window = u64(((1 << goal) - 1) << start)
            own_count, their_count = popcount(own & window), popcount(theirs & window)
            gaps = window & ~(own | theirs | bit(place))
            if own_count == goal - 2 and their_count == 0:
                gap = shape.line_cells[line, lowest(gaps)]
                board.wins[MAX_WORDS * player + (gap >> 6)] |= bit(gap & 63)
            is_spare = (line == shape.spare_line) & (start == 0)
            change = shape.changes[player + 2 * is_spare, own_count, their_count]
            while gaps and change:
                board.prospects[shape.line_cells[line, lowest(gaps)]] += change
                gaps = without_lowest(gaps)


@kernel
def add_stone(board: Board, player: int, cell: int) -> None:
    """Put a stone on an empty cell. The position is complete again after `give_turn`."""
    shape = Geometry(board.geometry)
    word, stone = cell >> 6, bit(cell & 63)
    board.won |= board.wins[MAX_WORDS * player + word] & stone != 0
    board.wins[word] &= ~stone
    board.wins[MAX_WORDS + word] &= ~stone
    board.empty[word] ^= stone
    board.vacancies -= 1
    board.key ^= stone_key(player, cell)
    for index in range(MAX_WORDS):
        board.near[index] |= shape.neighbourhoods[cell, index]
    if shape.is_exact:
        _join_exactly(board, player, cell)
    else:
        _join(board, player, cell)
    board.prospects[cell] = 0


@kernel
def give_turn(board: Board, player: int) -> None:
    if player != board.mover:
        board.mover = player
        board.key ^= TURN_KEY
    board.over = board.won or board.vacancies == 0
    if board.over:
        board.threatened = 0
    elif winning_cell(board, 0) != NO_CELL or winning_cell(board, 1) != NO_CELL:
        board.threatened = FORCED
    else:
        board.threatened = fork_cell(board, 0) != NO_CELL or fork_cell(board, 1) != NO_CELL


@inline
def copy_board(parent: Board, child: Board) -> None:
    copy_bytes(address_of(child), address_of(parent), Geometry(parent.geometry).position_bytes)


@inline
def add_moves(board: Board, word: int, cells: U64, moves: MoveList, count: int) -> int:
    """Append the moves to one word's cells, and return the new count."""
    while cells:
        moves.moves[count] = move_to(board, 64 * word + lowest(cells))
        cells = without_lowest(cells)
        count += 1
    return count


@kernel
def legal_moves(board: Board, moves: MoveList) -> int:
    count = 0
    for word in range(0 if board.over else Geometry(board.geometry).words):
        count = add_moves(board, word, board.empty[word], moves, count)
    return count


@kernel
def count_moves(board: Board) -> int:
    return 0 if board.over else board.vacancies


@kernel
def play(parent: Board, child: Board, move: int) -> None:
    copy_board(parent, child)
    add_stone(child, parent.mover, cell_of(move))
    give_turn(child, 1 - parent.mover)


@kernel
def outcome(board: Board) -> int:
    return -board.won
