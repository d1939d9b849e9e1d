"""The transposition table, shared by all threads with no lock.

A slot is 32 aligned bytes, so a probe touches one cache line. It holds two entries of two words:

    data     move (32 bits) | score (16) | evaluation (16)
    check    upper 48 bits of (key ^ hash of data) | age (5) | principal (1) | bound (2) | depth (8)

Each word is loaded and stored atomically, but another thread may write between the two. A check
word then meets another entry's data, the key does not come out, and the probe misses.
"""

import numpy as np
import psutil

from movegen.jit import U64, Record, address_of, aligned_zeros, i64, inline, u64
from movegen.jit.intrinsics import atomic_load, atomic_store, prefetch
from search.scores import NO_SCORE, SLOWEST_MATE

NO_BOUND, UPPER, LOWER, EXACT = range(4)
"""Bit masks: `EXACT` is both bounds."""

_SLOT_BYTES, _ENTRY_BYTES = 32, 16
_BOUND_SHIFT, _PRINCIPAL_SHIFT, _AGE_SHIFT, _KEY_SHIFT = 8, 10, 11, 16
_AGES = 32
_DEPTH_PER_AGE = 4
"""When choosing an entry to replace, one search ago is as bad as this much less depth."""
_DEPTH_SLACK = 4
"""A bound may replace a result for the same position that is up to this much deeper."""
_SAMPLED_ENTRIES = 1000


class TableView(Record):
    start: int
    slots: U64
    age: int


class TranspositionTable:
    """Owns the memory. Raises `MemoryError` if there is not enough."""

    def __init__(self, megabytes: int) -> None:
        size = megabytes << 20
        # The system promises pages that it does not have, and kills the process on using them.
        if size > psutil.virtual_memory().available:
            raise MemoryError(f"{megabytes} MB is more than the memory that is free")
        self._words = aligned_zeros(size // 8, np.uint64)
        self.view = TableView.new()
        self.view.start = address_of(self._words)
        self.view.slots = size // _SLOT_BYTES
        # Touching the pages now keeps that cost off the clock.
        self.clear()

    def clear(self) -> None:
        self._words.fill(0)
        self.view.age = 0

    def begin_search(self) -> None:
        self.view.age = (self.view.age + 1) % _AGES

    def fullness(self) -> int:
        """Thousandths of the entries that this search has written."""
        checks = self._words[1 : 2 * _SAMPLED_ENTRIES : 2]
        return int(np.count_nonzero((checks != 0) & (checks >> _AGE_SHIFT & 31 == self.view.age)))


@inline
def _slot(table: TableView, key: U64) -> int:
    return table.start + i64((key & u64(0xFFFFFFFF)) * table.slots >> 32) * _SLOT_BYTES


@inline
def _seal(key: U64, data: U64) -> U64:
    return (key ^ (data ^ data >> 32) * u64(0x9E3779B97F4A7C15)) >> _KEY_SHIFT


@inline
def fetch_early(table: TableView, key: U64) -> None:
    prefetch(_slot(table, key))


@inline
def probe(table: TableView, key: U64) -> tuple[int, int, int, int, int, bool]:
    """Move, score, evaluation, depth, bound and whether it was on a principal variation.

    A miss has `NO_BOUND`, `NO_SCORE` for its evaluation, and zeros for the rest.
    """
    slot = _slot(table, key)
    for entry in (slot, slot + _ENTRY_BYTES):
        data, check = atomic_load(entry), atomic_load(entry + 8)
        if check >> _KEY_SHIFT == _seal(key, data):
            score, evaluation = i64(data << 16) >> 48, i64(data) >> 48
            bound, principal = check >> _BOUND_SHIFT & 3, bool(check >> _PRINCIPAL_SHIFT & 1)
            return data & 0xFFFFFFFF, score, evaluation, check & 255, bound, principal
    return 0, 0, NO_SCORE, 0, NO_BOUND, False


@inline
def _worth(table: TableView, check: U64) -> int:
    if not check:
        return -_AGES * _DEPTH_PER_AGE
    return (check & 255) - _DEPTH_PER_AGE * (table.age - (check >> _AGE_SHIFT & 31) & _AGES - 1)


@inline
def _is_mate(data: U64) -> bool:
    """The move of such an entry is part of its proof."""
    return abs(i64(data << 16) >> 48) >= SLOWEST_MATE


@inline
def _write(entry: int, key: U64, data: U64, details: int) -> None:
    atomic_store(entry, data)
    atomic_store(entry + 8, _seal(key, data) << _KEY_SHIFT | u64(details))


@inline
def store(
    table: TableView,
    key: U64,
    move: int,
    score: int,
    evaluation: int,
    depth: int,
    bound: int,
    principal: bool,
) -> None:
    first = _slot(table, key)
    second = first + _ENTRY_BYTES
    is_first_weaker = _worth(table, atomic_load(first + 8)) <= _worth(
        table, atomic_load(second + 8)
    )
    chosen = first if is_first_weaker else second
    for entry in (first, second):
        data, check = atomic_load(entry), atomic_load(entry + 8)
        if check >> _KEY_SHIFT == _seal(key, data):
            is_current = check >> _AGE_SHIFT & 31 == table.age
            is_shallower = depth + _DEPTH_SLACK + 2 * principal <= check & 255
            if is_current and is_shallower and bound != EXACT and abs(score) < SLOWEST_MATE:
                # The deeper result stays, but the move that has just worked is worth having.
                if move and not _is_mate(data):
                    _write(entry, key, data >> 32 << 32 | u64(move), check & 0xFFFF)
                return
            chosen, move = entry, move or data & 0xFFFFFFFF
            break
    data = u64(move | (score & 0xFFFF) << 32 | evaluation << 48)
    details = (
        table.age << _AGE_SHIFT | principal << _PRINCIPAL_SHIFT | bound << _BOUND_SHIFT | depth
    )
    _write(chosen, key, data, details)


@inline
def settles(bound: int, score: int, beta: int) -> bool:
    """Whether a bound lies on the right side of its score to answer a null-window search."""
    return bool(bound & (LOWER if score >= beta else UPPER))
