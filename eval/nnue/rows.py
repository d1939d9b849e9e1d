"""A network's first layer: each feature has a row of weights, and a position is their sum.

Positions that are alike share most rows, so one sum is made from another.
"""

from typing import Annotated

import numpy as np

from movegen.jit import Array, Record, address_of, inline
from movegen.jit.layers import load_signed_bytes
from movegen.jit.vectors import SHORT_LANES, ShortVector, load_shorts, store_shorts

MOST_SUMS = 4096
MOST_CHANGES = 512


class Rows(Record):
    """A table of weights, and the features by which two positions differ."""

    weights: int
    length: int
    """Weights in a row: a multiple of `SHORT_LANES`."""
    weight_bytes: int
    additions: int
    removals: int
    added: Annotated[Array, np.int64, MOST_CHANGES]
    removed: Annotated[Array, np.int64, MOST_CHANGES]


def point_at(rows: Rows, weights: Array) -> None:
    """The weights, of 8 or 16 bits, must outlive the record."""
    rows.weights, rows.length = address_of(weights), weights.shape[1]
    rows.weight_bytes = weights.itemsize


@inline
def _load(row: int, lane: int, weight_bytes: int) -> ShortVector:
    return load_signed_bytes(row + lane) if weight_bytes == 1 else load_shorts(row + 2 * lane)


@inline
def _apply(rows: Rows, old: int, new: int, weight_bytes: int) -> None:
    weights, length = rows.weights, rows.length
    additions, removals, row_bytes = rows.additions, rows.removals, length * weight_bytes
    if additions == 1 and 1 <= removals <= 2:
        # Nearly every move: a piece leaves and arrives, and may take another.
        placed, lifted = weights + row_bytes * rows.added[0], weights + row_bytes * rows.removed[0]
        captured = weights + row_bytes * rows.removed[1]
        for lane in range(0, length, SHORT_LANES):
            sums = load_shorts(old + 2 * lane) + _load(placed, lane, weight_bytes)
            sums -= _load(lifted, lane, weight_bytes)
            if removals == 2:
                sums -= _load(captured, lane, weight_bytes)
            store_shorts(new + 2 * lane, sums)
        return
    for lane in range(0, length, SHORT_LANES):
        sums = load_shorts(old + 2 * lane)
        for index in range(additions):
            sums += _load(weights + row_bytes * rows.added[index], lane, weight_bytes)
        for index in range(removals):
            sums -= _load(weights + row_bytes * rows.removed[index], lane, weight_bytes)
        store_shorts(new + 2 * lane, sums)


@inline
def apply_changes(rows: Rows, old: int, new: int) -> None:
    """Write at `new` the 16-bit sums at `old`, with the listed rows added and removed."""
    if rows.weight_bytes == 1:
        _apply(rows, old, new, 1)
    else:
        _apply(rows, old, new, 2)
