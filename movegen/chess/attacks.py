"""Sliding attacks by magic multiplication, and pawn attacks by shifting."""

import numpy as np

from movegen.chess.geometry import BISHOP_STEPS, FILE_A, FILE_H, ROOK_STEPS, slider_cases
from movegen.chess.magics import BISHOP_MAGICS, ROOK_MAGICS
from movegen.jit import U64, Array, inline
from movegen.jit.intrinsics import rotate

_MASK, _MAGIC, _SHIFT, _STARTS = range(4)


def _tables() -> tuple[Array, Array, Array]:
    """One row of lookup constants for each bishop square, then each rook square; for every hash,
    the number of its attack set; and those sets.

    A square has at most 144 different sets, so a byte names one. The tables then take a fifth of
    the room, in a processor's cache that the network's weights compete for.
    """
    lookups, numbers, sets = [], list[Array](), list[Array]()
    for steps, magics in ((BISHOP_STEPS, BISHOP_MAGICS), (ROOK_STEPS, ROOK_MAGICS)):
        for square, magic in enumerate(magics):
            mask, occupancies, attacks = slider_cases(square, steps)
            shift = 64 - mask.bit_count()
            starts = sum(map(len, numbers)) << 32 | sum(map(len, sets))
            lookups.append((mask, magic, shift, starts))
            different, which = np.unique(attacks, return_inverse=True)
            sets.append(different)
            numbers.append(np.zeros(len(attacks), np.uint8))
            numbers[-1][occupancies * np.uint64(magic) >> np.uint64(shift)] = which
    return np.array(lookups, np.uint64), np.concatenate(numbers), np.concatenate(sets)


_LOOKUPS, _SET_NUMBERS, _ATTACK_SETS = _tables()


@inline
def _slide(row: int, occupied: U64) -> U64:
    lookup = _LOOKUPS[row]
    hashed = (occupied & lookup[_MASK]) * lookup[_MAGIC] >> lookup[_SHIFT]
    number = _SET_NUMBERS[(lookup[_STARTS] >> 32) + hashed]
    return _ATTACK_SETS[(lookup[_STARTS] & 0xFFFFFFFF) + number]


@inline
def bishop_attacks(square: int, occupied: U64) -> U64:
    return _slide(square, occupied)


@inline
def rook_attacks(square: int, occupied: U64) -> U64:
    return _slide(64 + square, occupied)


@inline
def forward(colour: int) -> int:
    """What a pawn's step adds to its square."""
    return 8 - 16 * colour


@inline
def pawn_attacks(pawns: U64, colour: int) -> U64:
    ahead = forward(colour)
    return rotate(pawns & ~FILE_A, ahead - 1) | rotate(pawns & ~FILE_H, ahead + 1)
