"""Counting move sequences: the standard test of a move generator, for any game."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from movegen.contract import Header, MoveList, RulesTable, legal_moves, next_slot, play
from movegen.errors import InputError
from movegen.jit import address_of, aligned_zeros, kernel
from movegen.jit.intrinsics import atomic_load, call
from movegen.position import Position

MAX_DEPTH = 128
_LIST_BYTES = MoveList.dtype.itemsize
_POLL_SECONDS = 0.01


@kernel
def count_leaves(
    rules: RulesTable, position: Header, moves: MoveList, depth: int, stop: int
) -> int:
    """`position` and `moves` each head a stack of `depth` records; `stop` is a flag's address."""
    if depth == 1 and rules.count_moves:
        return call(rules.count_moves, address_of(position), 0, 0)
    count = legal_moves(rules, position, moves)
    if depth == 1 or atomic_load(stop):
        return count
    child, replies = next_slot(rules, position), MoveList(address_of(moves) + _LIST_BYTES)
    leaves = 0
    for index in range(count):
        play(rules, position, child, moves.moves[index])
        leaves += count_leaves(rules, child, replies, depth - 1, stop)
    return leaves


def divide(
    position: Position, depth: int, threads: int = 1, stop: threading.Event | None = None
) -> Iterator[tuple[str, int]]:
    """Each legal move with the number of `depth`-ply sequences that it begins.

    Once `stop` is set, no more moves are given: a count is never a partial one.
    """
    if not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"the perft depth must be 1 to {MAX_DEPTH}, not {depth}")
    rules = position.rules
    abandoned = np.zeros(1, np.int64)

    def count(move: int) -> int:
        stack = aligned_zeros(depth, rules.state.dtype)
        lists = aligned_zeros(depth, MoveList.dtype)
        rules.play(position.state, address_of(stack), move)
        places = address_of(stack), address_of(lists)
        return int(count_leaves(rules.table, *places, depth - 1, address_of(abandoned)))

    if depth == 1:
        yield from ((text, 1) for text in position.moves)
        return
    with ThreadPoolExecutor(threads) as pool:
        counts = [pool.submit(count, move) for move in position.codes]
        try:
            for text, future in zip(position.moves, counts, strict=True):
                while not wait([future], _POLL_SECONDS).done:
                    if stop and stop.is_set():
                        return
                yield text, future.result()
        finally:
            abandoned[0] = 1


def perft(position: Position, depth: int, threads: int = 1) -> int:
    return sum(count for _, count in divide(position, depth, threads)) if depth else 1
