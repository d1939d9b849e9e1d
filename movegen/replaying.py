"""Playing many lines of legal moves through at once, in any game."""

import numpy as np

from movegen.contract import Header, MoveList, RulesTable, legal_moves, next_slot, play
from movegen.jit import Array, address_of, aligned_zeros, kernel
from movegen.jit.memory import Pointer
from movegen.position import Position


class _Numbers(Pointer):
    item = np.int64


@kernel
def count_open(rules: RulesTable, start: Header, listed: MoveList, lines: int, count: int) -> int:
    """`start` heads a stack as deep as the longest line. `lines` is the address of `count` of them,
    each its length and then its moves."""
    numbers, at, found = _Numbers(lines), 0, 0
    for _ in range(count):
        position, length = start, numbers[at]
        for ply in range(length):
            play(rules, position, next_slot(rules, position), numbers[at + 1 + ply])
            position = next_slot(rules, position)
        earlier, repeats = start, 0
        for _ in range(length):
            earlier, repeats = next_slot(rules, earlier), repeats + (earlier.key == position.key)
        found += repeats < 2 and not position.drawn and legal_moves(rules, position, listed) > 0
        at += 1 + length
    return found


def all_go_on(start: Position, codes: Array, lengths: Array) -> bool:
    """Whether no line ends its game. `codes` holds one line after another, unchecked."""
    rules = start.rules
    stack = aligned_zeros(int(lengths.max(initial=0)) + 1, rules.state.dtype)
    rules.state(address_of(stack)).assign(start.state)
    lines = np.insert(codes.astype(np.int64), np.cumsum(lengths) - lengths, lengths)
    found = count_open(
        rules.table, address_of(stack), MoveList.new(), address_of(lines), len(lengths)
    )
    return bool(found == len(lengths))
