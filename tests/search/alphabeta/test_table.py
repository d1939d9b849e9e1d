from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from movegen.jit import U64, Longs, kernel, u64
from movegen.jit.intrinsics import scramble
from search.alphabeta.table import EXACT, LOWER, UPPER, TableView, TranspositionTable, probe, store
from search.scores import MATE, WON, shift_mate

SAME_SLOT = 1 << 40


@kernel
def put(table: TableView, key: U64, move: int, score: int, depth: int, bound: int) -> None:
    store(table, key, move, score, -score, depth, bound, True)


@kernel
def look_up(table: TableView, key: U64, out: Longs) -> None:
    out[0], out[1], out[2], out[3], out[4], out[5] = probe(table, key)


@kernel
def shifted(score: int, plies: int) -> int:
    return shift_mate(score, plies)


@kernel
def hammer(table: TableView, seed: U64, rounds: int, counts: Longs) -> None:
    """Write and read a few keys in one slot. Every field follows from the key and the depth."""
    for turn in range(rounds):
        chance = scramble(seed + u64(turn))
        key, depth = u64((1 + (chance & 3)) * SAME_SLOT), chance >> 8 & 63
        mark = (key >> 40) * 100 + depth
        store(table, key, mark, mark, -mark, depth, EXACT, False)
        key = u64((1 + (chance >> 4 & 3)) * SAME_SLOT)
        move, score, evaluation, found_depth, bound, _ = probe(table, key)
        if bound:
            expected = np.int64(key >> 40) * 100 + found_depth
            counts[int(move == expected and score == expected and evaluation == -expected)] += 1


def get(table, key):
    out = np.zeros(6, np.int64)
    look_up(table.view, key, out)
    return out.tolist() if out[4] else None


def test_an_entry_comes_back_whole():
    table = TranspositionTable(1)
    put(table.view, 2**64 - 3, 2**32 - 1, -MATE, 127, LOWER)
    assert get(table, 2**64 - 3) == [2**32 - 1, -MATE, MATE, 127, LOWER, 1]
    assert get(table, 2**63 - 3) is None
    assert table.view.start % 32 == 0


def test_a_shallow_result_leaves_its_move_with_the_deeper_one():
    table = TranspositionTable(1)
    put(table.view, SAME_SLOT, 0, 10, 20, UPPER)
    put(table.view, SAME_SLOT, 7, 50, 2, LOWER)
    assert get(table, SAME_SLOT) == [7, 10, -10, 20, UPPER, 1]


def test_a_torn_entry_is_a_miss():
    table = TranspositionTable(1)
    put(table.view, SAME_SLOT, 1, 10, 5, EXACT)
    old_data = table._words[0]
    put(table.view, SAME_SLOT, 2, 20, 9, EXACT)
    table._words[0] = old_data
    assert get(table, SAME_SLOT) is None


def test_threads_never_see_a_mixture():
    table, counts = TranspositionTable(1), np.zeros((4, 2), np.int64)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: hammer(table.view, n << 40, 2_000_000, counts[n]), range(4)))
    wrong, right = counts.sum(axis=0)
    assert wrong == 0
    assert right > 100_000


def test_shallow_and_old_entries_are_replaced_first():
    table, (deep, shallow, new, newer) = TranspositionTable(1), (n * SAME_SLOT for n in range(1, 5))
    for key, depth in ((deep, 9), (shallow, 2), (new, 3)):
        put(table.view, key, 1, 0, depth, EXACT)
    assert [bool(get(table, key)) for key in (deep, shallow, new)] == [True, False, True]
    for _ in range(3):
        table.begin_search()
    for key in (new, newer):
        put(table.view, key, 1, 0, 1, EXACT)
    assert [bool(get(table, key)) for key in (deep, new, newer)] == [False, True, True]


@pytest.mark.parametrize(
    ("score", "stored"), [(MATE - 9, MATE - 5), (9 - MATE, 5 - MATE), (WON + 3, WON + 3), (7, 7)]
)
def test_only_mates_are_counted_from_the_position(score, stored):
    assert shifted(score, 4) == stored
    assert shifted(stored, -4) == score
