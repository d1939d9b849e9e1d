"""A position's result and distance, from the tables and from the moves that they leave out.

Wherever a capture is the best move, a table holds whatever no better result packs smallest. It
knows nothing of en passant, and a table of distances has only one side to move.
"""

from typing import Annotated

import numpy as np

from eval.games.chess.syzygy.numbering import COUNTS, index_of, leading_file, material
from eval.games.chess.syzygy.parts import (
    BLACK_TO_MOVE,
    DISTANCES,
    LOSSES_IN_PLIES,
    MOST_PIECES,
    RENUMBERED,
    RESULTS,
    WIDE_NUMBERS,
    WINS_IN_PLIES,
    EndingTable,
    Part,
)
from eval.games.chess.syzygy.values import DAMAGED, little_endian, value_at
from eval.knowledge import NOT_IN_TABLES, TABLE_DRAW, TABLE_LOSS, TABLE_WIN
from movegen.contract import MoveList, RulesTable, legal_moves, play
from movegen.games.chess.board import (
    BLACK,
    EMPTY,
    EN_PASSANT,
    KING,
    PAWN,
    WHITE,
    Board,
    occupied,
    piece_of,
    target_of,
)
from movegen.games.chess.play import FIFTY_MOVES, is_dead
from movegen.jit import Array, Record, address_of, inline, kernel, routine
from movegen.jit.intrinsics import acquire_load, call, popcount, release_store

NO_TABLE = -1
NO_DISTANCE = -1
PLY = 2
"""Distances are in half plies. Most tables round theirs, and an odd distance is either of the whole
ones beside it."""

_UNOPENED = 0
_OTHER_MOVER = -2
_QUIET_LEVELS = 2
"""How far a search for a distance goes: once for en passant, and once for the mover."""
_LEVELS = _QUIET_LEVELS + MOST_PIECES + 1

_IS_POSSIBLE = np.indices((COUNTS,) * KING).sum(axis=0).ravel() < COUNTS
_ARMIES = int(_IS_POSSIBLE.sum())
_ARMY_NUMBERS = (_IS_POSSIBLE.cumsum() - 1).astype(np.uint8)
"""Numbers without gaps for every `material` that a table could have."""


class Shelf(Record):
    """The tables that have been asked for, shared by all threads."""

    fetch: int
    """The address of a function of a board and a kind of file, which opens that table, or reports
    it once it `is_damaged`. It returns the table's address or `NO_TABLE`."""
    tables: Annotated[Array, np.int64, 2, _ARMIES, _ARMIES]
    """What it returned, by the kind of file and each side's material."""


class Level(Record):
    """Room to try a position's moves."""

    child: Board
    moves: MoveList


class Prober(Record):
    """One thread's settings and memory."""

    most_pieces: int
    least_depth: int
    """For positions with just that many pieces."""
    counts_moves: int
    """Whether the fifty-move rule holds."""
    shelf: int
    rules: RulesTable
    levels: Annotated[Array, Level, _LEVELS]


@inline
def _slot(prober: Prober, board: Board, kind: int) -> int:
    white, black = _ARMY_NUMBERS[material(board, WHITE)], _ARMY_NUMBERS[material(board, BLACK)]
    return address_of(Shelf(prober.shelf).tables[kind, white]) + 8 * black


@routine
def _fetch(prober: Prober, board: Board, kind: int) -> int:
    address = call(Shelf(prober.shelf).fetch, address_of(board), kind, 0)
    release_store(_slot(prober, board, kind), address)
    return address


@inline
def _distance_from(part: Part, value: int, result: int) -> int:
    is_spoilt = abs(result) < TABLE_WIN
    if part.flags & RENUMBERED:
        outcome, width = (result < 0) + 2 * is_spoilt, 2 if part.flags & WIDE_NUMBERS else 1
        if value >= part.distance_counts[outcome]:
            return DAMAGED
        value = little_endian(part.distances[outcome] + value * width, width)
    in_plies = WINS_IN_PLIES if result > 0 else LOSSES_IN_PLIES
    if part.flags & in_plies and not is_spoilt:
        return (value + 1) * PLY
    return (2 * value + 1 + FIFTY_MOVES * is_spoilt) * PLY + 1


@routine
def _look_up(prober: Prober, board: Board, kind: int, result: int) -> int:
    """A result counted from a loss, or the distance that goes with `result`; or else `NO_TABLE` or
    `_OTHER_MOVER`."""
    address = acquire_load(_slot(prober, board, kind))
    if address == _UNOPENED:
        address = _fetch(prober, board, kind)
    if address == NO_TABLE:
        return NO_TABLE
    table, white = EndingTable(address), material(board, WHITE)
    # With equal material, only White to move is stored.
    swap = board.mover if white == material(board, BLACK) else int(white != table.white_material)
    file, mover = leading_file(Part(table.parts[0, 0]), board, swap), board.mover ^ swap
    part = Part(table.parts[file, mover if kind == RESULTS else 0])
    if kind == DISTANCES and mover != part.flags & BLACK_TO_MOVE:
        return _OTHER_MOVER
    value = DAMAGED if table.is_damaged else value_at(part, index_of(part, board, swap))
    if kind == DISTANCES and value != DAMAGED:
        value = _distance_from(part, value, result)
    if value == DAMAGED or (kind == RESULTS and value > TABLE_WIN - TABLE_LOSS):
        table.is_damaged = 1
        _fetch(prober, board, kind)
        return NO_TABLE
    return value


@inline
def _is_capture(board: Board, move: int) -> bool:
    return board.squares[target_of(move)] != EMPTY or move & EN_PASSANT != 0


@inline
def _resets_count(board: Board, move: int) -> bool:
    return piece_of(move) >> 1 == PAWN or _is_capture(board, move)


@routine
def _result(prober: Prober, board: Board, level: int, enough: int) -> int:
    """Stops looking once the result is known to be at least `enough`."""
    if is_dead(board):
        return TABLE_DRAW
    child, moves = prober.levels[level].child, prober.levels[level].moves
    count = legal_moves(prober.rules, board, moves)
    if not count:
        return TABLE_LOSS if board.checkers else TABLE_DRAW
    best, must_capture = TABLE_LOSS, True
    for move in moves.moves[:count]:
        if not _is_capture(board, move):
            must_capture = False
            continue
        play(prober.rules, board, child, move)
        reply = _result(prober, child, level + 1, -best)
        if reply == NOT_IN_TABLES:
            return NOT_IN_TABLES
        best = max(best, -reply)
        if best >= enough:
            return best
    if must_capture:
        return best
    stored = _look_up(prober, board, RESULTS, 0)
    return NOT_IN_TABLES if stored == NO_TABLE else max(best, TABLE_LOSS + stored)


@routine
def _distance(prober: Prober, board: Board, level: int, result: int) -> int:
    child, moves = prober.levels[level].child, prober.levels[level].moves
    count = legal_moves(prober.rules, board, moves)
    if not count:
        return 0
    at_once = PLY if abs(result) == TABLE_WIN else (FIFTY_MOVES + 1) * PLY
    must_reset = True
    for move in moves.moves[:count]:
        if not _resets_count(board, move):
            must_reset = False
        elif result > 0:
            play(prober.rules, board, child, move)
            reply = _result(prober, child, level + 1, TABLE_WIN)
            if reply == NOT_IN_TABLES or reply == -result:
                return NO_DISTANCE if reply == NOT_IN_TABLES else at_once
    if not (must_reset or board.en_passant):
        stored = _look_up(prober, board, DISTANCES, result)
        if stored != _OTHER_MOVER:
            return NO_DISTANCE if stored == NO_TABLE else stored
    if level == _QUIET_LEVELS and not must_reset:
        return NO_DISTANCE

    best = NO_DISTANCE if result > 0 else at_once
    for move in moves.moves[:count]:
        if _resets_count(board, move):
            continue
        play(prober.rules, board, child, move)
        reply = _result(prober, child, level + 1, TABLE_WIN)
        if reply == NOT_IN_TABLES:
            return NO_DISTANCE
        if reply * result < 0:
            further = _distance(prober, child, level + 1, reply)
            if further == NO_DISTANCE:
                return NO_DISTANCE
            if best == NO_DISTANCE or (further + PLY < best) == (result > 0):
                best = further + PLY
    return best


@kernel
def result_of(board: Board, prober: Prober) -> int:
    """For the mover, were the fifty-move count 0."""
    if popcount(occupied(board)) > prober.most_pieces or board.castling_rooks:
        return NOT_IN_TABLES
    return _result(prober, board, 0, TABLE_WIN)


@kernel
def distance_of(board: Board, prober: Prober, result: int) -> int:
    """How soon the winner can force a capture, a pawn move or mate, and keep `result`, which
    `result_of` gave and which is no draw. Above fifty moves, it is only a guide."""
    return _distance(prober, board, 0, result)


@kernel
def probe(board: Board, prober: Prober, depth: int) -> int:
    """The search's entry. Only a fresh fifty-move count makes a result sure without a distance."""
    spare_pieces = prober.most_pieces - popcount(occupied(board))
    if spare_pieces < 0 or board.reversible_plies:
        return NOT_IN_TABLES
    if spare_pieces == 0 and depth < prober.least_depth:
        return NOT_IN_TABLES
    result = result_of(board, prober)
    return result * TABLE_WIN if abs(result) == 1 and not prober.counts_moves else result
