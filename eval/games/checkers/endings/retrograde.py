"""Working the endings out, one *slice* at a time: the men stand still, and the kings go anywhere.

A capture or a man's move leaves the slice for one that is already solved, and restarts the count
towards the 40-move rule. Within the slice, results spread backwards from those exits, nearest
first, for as many plies as the rule allows. Whatever they do not reach is drawn.

The solver's own retrograde analysis keeps a key and a list of parents for each position, which
would take gigabytes here. A king's step can simply be taken back.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb
from typing import Annotated

import numpy as np

from eval.games.checkers.endings.tables import (
    LARGEST_ARMY,
    Tables,
    army_sizes,
    look_up,
    number_of,
    record,
)
from eval.knowledge import TABLE_DRAW, TABLE_LOSS
from movegen.contract import MoveList
from movegen.games.checkers import (
    BOARD,
    CROWNING_ROW,
    QUIET_PLIES_TO_DRAW,
    Board,
    captured_by,
    downward,
    jumpers,
    legal_moves,
    origin_of,
    squares,
    target_of,
    upward,
)
from movegen.jit import (
    Array,
    Bytes,
    Ints,
    Longs,
    Record,
    Shorts,
    address_of,
    constant,
    inline,
    kernel,
)


def _placings(count: int, allowed: int = BOARD) -> list[int]:
    """Every set of so many squares. In this order their numbers are 0, 1, 2 and so on."""
    cells = [cell for number in range(1, 33) if (cell := squares(number) & allowed)]
    return sorted(map(sum, combinations(cells, count)))


_KINGS = constant(
    [np.resize(_placings(count), comb(32, LARGEST_ARMY)) for count in range(LARGEST_ARMY + 1)],
    np.int64,
)
"""By how many there are, and their number."""


class Slice(Record):
    men: Annotated[Array, np.int64, 2]
    king_counts: Annotated[Array, np.int64, 2]
    placings: Annotated[Array, np.int64, 2]
    """By player: how many ways there are to place the kings, counting those that collide."""
    values: int
    """For each position: 0 if drawn, else 1 more than the plies until the count restarts or the
    game ends, negated for a loss. The winner hurries there and the loser delays."""
    hopes: int
    """For each position: the moves that are not yet known to lose; 0 once it is settled."""
    queue: int
    queued: int
    board: Board
    moves: MoveList


def new_slice(black_kings: int, white_kings: int) -> Slice:
    part = Slice.new()
    part.king_counts = black_kings, white_kings
    part.placings = comb(32, black_kings), comb(32, white_kings)
    size = 2 * int(part.placings.prod())
    memory = vars(part)["memory"] = [np.empty(size, kind) for kind in ("i2", "u1", "i4")]
    part.values, part.hopes, part.queue = map(address_of, memory)
    return part


@inline
def _index(part: Slice, mover: int, black_kings: int, white_kings: int) -> int:
    row = mover * part.placings[0] + number_of(black_kings, 0, 0, 0)
    return row * part.placings[1] + number_of(white_kings, 0, 0, 0)


@inline
def _position(part: Slice, index: int) -> tuple[int, int, int]:
    """The mover, Black's kings and White's."""
    row, white = divmod(index, part.placings[1])
    mover = int(row >= part.placings[0])
    black = row - mover * part.placings[0]
    return mover, _KINGS[part.king_counts[0], black], _KINGS[part.king_counts[1], white]


@inline
def _settle(part: Slice, index: int, value: int) -> None:
    Shorts(part.values)[index], Bytes(part.hopes)[index] = value, 0
    Ints(part.queue)[part.queued] = index
    part.queued += 1


@inline
def _try_exits(tables: Tables, part: Slice, index: int) -> None:
    """Judge `part.board` by the moves that leave the slice."""
    board, mover = part.board, part.board.mover
    board.threatened = jumpers(board, mover) != 0
    count = legal_moves(board, part.moves)
    steps = draws = 0
    for place in range(count):
        move = part.moves.moves[place]
        origin, target, captured = 1 << origin_of(move), 1 << target_of(move), captured_by(move)
        if origin & board.kings and not captured:
            steps += 1
            continue
        crowned = target if origin & board.kings else target & CROWNING_ROW[mover]
        kings = board.kings & ~(origin | captured) | crowned
        own, other = board.pieces[mover] ^ origin | target, board.pieces[1 - mover] ^ captured
        reply = look_up(tables, other, own, kings, 1 - mover)
        if reply == TABLE_LOSS:
            _settle(part, index, 2)
            return
        draws |= reply == TABLE_DRAW
    if steps or draws:
        Bytes(part.hopes)[index] = steps + draws if steps else 0  # With no step, no news can come.
    else:
        _settle(part, index, -2 if count else -1)


@inline
def _seed(tables: Tables, part: Slice) -> None:
    board, queue, men = part.board, Ints(part.queue), part.men[0] | part.men[1]
    part.queued = index = finished = 0
    for mover in range(2):
        for black in range(part.placings[0]):
            black_kings = _KINGS[part.king_counts[0], black]
            for white in range(part.placings[1]):
                white_kings = _KINGS[part.king_counts[1], white]
                Shorts(part.values)[index] = Bytes(part.hopes)[index] = 0
                board.mover, board.kings = mover, black_kings | white_kings
                if not (black_kings & white_kings or board.kings & men):
                    board.pieces[0] = part.men[0] | black_kings
                    board.pieces[1] = part.men[1] | white_kings
                    _try_exits(tables, part, index)
                # A finished game is a ply nearer than any exit, so it goes to the front.
                if Shorts(part.values)[index] == -1:
                    queue[part.queued - 1] = queue[finished]
                    queue[finished] = index
                    finished += 1
                index += 1


@inline
def _tell_parents(part: Slice, index: int) -> None:
    value, hopes = Shorts(part.values)[index], Bytes(part.hopes)
    mover, black, white = _position(part, index)
    empty = ~(part.men[0] | part.men[1] | black | white)
    kings = black if mover else white
    while kings:
        king = kings & -kings
        kings ^= king
        origins = (upward(king) | downward(king)) & empty
        while origins:
            step = origins & -origins | king
            origins &= origins - 1
            if mover:
                parent = _index(part, 0, black ^ step, white)
            else:
                parent = _index(part, 1, black, white ^ step)
            if not hopes[parent]:
                continue
            if value < 0:
                _settle(part, parent, 1 - value)
            elif hopes[parent] == 1:
                _settle(part, parent, -1 - value)
            else:
                hopes[parent] -= 1


@kernel
def solve_slice(tables: Tables, part: Slice) -> None:
    _seed(tables, part)
    told = 0
    while told < part.queued:
        index = Ints(part.queue)[told]
        if abs(Shorts(part.values)[index]) > QUIET_PLIES_TO_DRAW:
            return
        _tell_parents(part, index)
        told += 1


@kernel
def value_in(part: Slice, board: Board) -> int:
    """One of a solved slice's `values`."""
    black, white = board.pieces[0] & board.kings, board.pieces[1] & board.kings
    return Shorts(part.values)[_index(part, board.mover, black, white)]


@kernel
def _fill_slices(tables: Tables, part: Slice, white_men: Longs, count: int) -> None:
    """Solve and record the slice for each placing of White's men."""
    for placing in range(count):
        part.men[1] = white_men[placing]
        if part.men[0] & part.men[1]:
            continue
        solve_slice(tables, part)
        for place in range(part.queued):
            index = Ints(part.queue)[place]
            mover, black_kings, white_kings = _position(part, index)
            black, white = part.men[0] | black_kings, part.men[1] | white_kings
            own, other = (white, black) if mover else (black, white)
            is_win = Shorts(part.values)[index] > 0
            record(tables, own, other, black_kings | white_kings, mover, is_win)


def materials(most_pieces: int) -> Iterator[tuple[int, int, int, int]]:
    """Black's men and kings and White's, each after all that a capture or a crowning makes of it.

    Black has no fewer pieces, since the tables do not tell the colours apart.
    """
    for black, white in army_sizes(most_pieces):
        if black >= white:
            for black_men, white_men in product(range(black + 1), range(white + 1)):
                yield black_men, black - black_men, white_men, white - white_men


def fill(tables: Tables, material: tuple[int, int, int, int]) -> None:
    """Record one of `materials`, given all those before it."""
    black_men, black_kings, white_men, white_kings = material
    part = new_slice(black_kings, white_kings)
    # A step raises Black's bitboard and lowers White's, and what it leads to must come first.
    white = np.array(_placings(white_men, BOARD ^ CROWNING_ROW[1]), np.int64)
    for black in reversed(_placings(black_men, BOARD ^ CROWNING_ROW[0])):
        part.men[0] = black
        _fill_slices(tables, part, white, len(white))


def solved_slice(tables: Tables, board: Board) -> Slice:
    """The slice of a position that the tables hold."""
    part = new_slice(*(int(own & board.kings).bit_count() for own in board.pieces))
    part.men = board.pieces & ~board.kings
    solve_slice(tables, part)
    return part
