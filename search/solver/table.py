"""The bounds that alpha-beta has proved, under their whole keys.

The table starts small, where it is cheap to make and stays in the processor's cache, and grows
towards its limit as it fills.
"""

from typing import Annotated

import numpy as np

from eval.hints.contract import WIN, Node
from movegen.jit import U64, Record, address_of, aligned_zeros, inline, kernel, u64
from movegen.jit.intrinsics import atomic_load, copy_bytes

_GROWTH = 8
_FIRST_BUCKETS = 1 << 12
_MOST_BUCKETS = 1 << 31
_NEVER = 1 << 62


class BoundsEntry(Record):
    key: U64
    second_key: U64
    above_loss: Annotated[int, np.uint16]
    below_win: Annotated[int, np.uint16]
    """The bounds, as distances from the extremes, so that an empty entry claims nothing."""
    best: Annotated[int, np.uint32]
    """The `fingerprint` of the child that last cut off. Unlike a move, it survives mirroring."""
    work: int
    """How many nodes the bounds took to prove; 0 in an empty entry."""


_ENTRY_BYTES = BoundsEntry.dtype.itemsize
_BUCKET_BYTES = 2 * _ENTRY_BYTES


class BoundsTable(Record):
    """Buckets of two entries: the one that took more work, then the newer one."""

    buckets: int
    count: int
    room: int
    """How many more entries may be added before the table should grow."""


@inline
def fingerprint(key: U64, second_key: U64) -> int:
    """32 well-mixed bits."""
    mixed = key * u64(0x9E3779B97F4A7C15) + second_key * u64(0xD6E8FEB86659FD93)
    mixed ^= (mixed >> u64(32)) + (second_key >> u64(29))
    return mixed * u64(0xBF58476D1CE4E5B9) >> u64(32)


@inline
def bucket_of(table: BoundsTable, key: U64, second_key: U64) -> int:
    return table.buckets + (fingerprint(key, second_key) * table.count >> 32) * _BUCKET_BYTES


@inline
def recall(table: BoundsTable, node: Node) -> int:
    """Tighten a node's bounds by what is stored, and return its best child's fingerprint or 0."""
    bucket = bucket_of(table, node.key, node.second_key)
    for place in range(2):
        entry = BoundsEntry(bucket + place * _ENTRY_BYTES)
        if entry.key == node.key and entry.second_key == node.second_key:
            node.lower = max(node.lower, entry.above_loss - WIN)
            node.upper = min(node.upper, WIN - entry.below_win)
            return entry.best
    return 0


@inline
def remember(table: BoundsTable, node: Node, best: int, work: int) -> None:
    entry = _place_for(table, node.key, node.second_key, work)
    entry.above_loss = WIN + node.lower
    entry.below_win = WIN - node.upper
    entry.best = best


@inline
def _place_for(table: BoundsTable, key: U64, second_key: U64, work: int) -> BoundsEntry:
    bucket = bucket_of(table, key, second_key)
    costly, recent = BoundsEntry(bucket), BoundsEntry(bucket + _ENTRY_BYTES)
    if costly.key == key and costly.second_key == second_key:
        costly.work += work
        return costly
    if recent.key == key and recent.second_key == second_key:
        work += recent.work
    else:
        table.room -= 1
    entry = recent
    if work >= costly.work:
        copy_bytes(address_of(recent), bucket, _ENTRY_BYTES)
        entry = costly
    entry.key, entry.second_key, entry.work = key, second_key, work
    return entry


@kernel
def move_entries(table: BoundsTable, buckets: int, count: int, stop: int) -> None:
    """Add the entries of an older table, or as many as there is time for."""
    for index in range(2 * count):
        old = BoundsEntry(buckets + index * _ENTRY_BYTES)
        if atomic_load(stop):
            return
        if old.work:
            entry = _place_for(table, old.key, old.second_key, old.work)
            entry.above_loss, entry.below_win, entry.best = old.above_loss, old.below_win, old.best


class GrowingTable:
    """Owns the memory behind a `BoundsTable`."""

    def __init__(self, table: BoundsTable, most_bytes: int) -> None:
        self._table = table
        # The last two sizes exist together for a moment.
        largest = min(most_bytes * _GROWTH // (_GROWTH + 1) // _BUCKET_BYTES, _MOST_BUCKETS)
        self._sizes = [largest]
        while self._sizes[-1] >= _FIRST_BUCKETS * _GROWTH:
            self._sizes.append(self._sizes[-1] // _GROWTH)
        self._allocate()

    def grow(self, stop: int) -> None:
        old, count = self._memory, self._table.count
        try:
            self._allocate()
        except MemoryError:
            self._table.room = _NEVER
        else:
            move_entries(self._table, address_of(old), count, stop)

    def _allocate(self) -> None:
        count = self._sizes.pop()
        self._memory = aligned_zeros(2 * count, BoundsEntry.dtype)
        self._table.buckets, self._table.count = address_of(self._memory), count
        self._table.room = count if self._sizes else _NEVER
