"""What the network sees of a board, and accumulators: one view's sums, with the board summed.

Any accumulator can be brought to any other board by adding and removing the rows of the squares
that differ, so a stale one costs time and is never wrong, and moves need not know of the network.
"""

from typing import Annotated

import numpy as np

from eval.games.chess.network import INPUTS, MOST_KING_BUCKETS, OUTPUT_BUCKETS
from eval.nnue.rows import MOST_SUMS, Rows, apply_changes, point_at
from movegen.games.chess.board import EMPTY
from movegen.jit import U64, Array, Bytes, Record, address_of, inline
from movegen.jit.intrinsics import copy_bytes, lowest, without_lowest
from movegen.jit.vectors import differing_bytes


class Accumulator(Record):
    key: U64
    outlook: int
    """As `view_of` gives it. numba allows no field to be called `view`."""
    squares: Annotated[Array, np.int8, 64]
    sums: Annotated[Array, np.int16, MOST_SUMS]


class Views(Record):
    """A first layer, and the latest board that each of its views has seen."""

    king_buckets: Annotated[Array, np.uint8, 64]
    rows: Rows
    latest: Annotated[Array, Accumulator, MOST_KING_BUCKETS * 4]
    """By `slot_of`."""


def start_views(views: Views, king_buckets: Array, weights: Array, biases: Array) -> None:
    """Every view begins with an empty board. The weights must outlive the record."""
    views.king_buckets = king_buckets
    point_at(views.rows, weights)
    latest = views.latest[: 4 * (int(king_buckets.max()) + 1)]
    latest["squares"] = EMPTY
    latest["sums"][:, : len(biases)] = biases


@inline
def view_of(king_buckets: Bytes, king: int, colour: int) -> int:
    """How a side sees the board: 1024 times its bucket, plus an XOR for piece * 64 + square."""
    turn = 56 * colour ^ (7 if king & 4 else 0)
    return king_buckets[king ^ turn] * 1024 + (colour << 6 | turn)


@inline
def slot_of(view: int) -> int:
    """Views differ in their bucket, their colour and their mirroring."""
    return view >> 10 << 2 | view >> 5 & 2 | view & 1


@inline
def input_index(view: int, piece: int, square: int) -> int:
    return (view >> 10) * INPUTS + ((piece << 6 | square) ^ view & 1023)


@inline
def output_bucket(piece_count: int) -> int:
    return (piece_count - 1) * OUTPUT_BUCKETS >> 5


@inline
def list_changes(rows: Rows, before: int, after: int, view: int) -> None:
    """The features by which the boards at two addresses, each of 64 squares, differ."""
    additions = removals = 0
    changed = differing_bytes(before, after)
    while changed:
        square = lowest(changed)
        changed = without_lowest(changed)
        old, new = Bytes(before)[square], Bytes(after)[square]
        rows.removed[removals] = input_index(view, old, square)
        rows.added[additions] = input_index(view, new, square)
        removals += old != EMPTY
        additions += new != EMPTY
    rows.additions, rows.removals = additions, removals


@inline
def bring(rows: Rows, target: Accumulator, source: Accumulator, squares: int, view: int) -> None:
    """Make `target` the sums of a board, from those of `source`, which may be the same record.
    The changes are left in `rows`."""
    list_changes(rows, address_of(source.squares), squares, view)
    target.outlook = view
    copy_bytes(address_of(target.squares), squares, 64)
    apply_changes(rows, address_of(source.sums), address_of(target.sums))
