"""Reflections of a bitboard with rows of eight bits, of which a game may use fewer."""

from movegen.jit import U64, inline, u64
from movegen.jit.intrinsics import swap_bytes


@inline
def _swapped(bits: U64, lower: U64, distance: U64) -> U64:
    """Exchange the `lower` bits with those that lie `distance` above them."""
    differing = (bits ^ bits >> distance) & lower
    return bits ^ differing ^ differing << distance


@inline
def upside_down(bits: U64, rows: int) -> U64:
    return swap_bytes(bits) >> u64(64 - 8 * rows)


@inline
def left_to_right(bits: U64, columns: int) -> U64:
    bits = _swapped(bits, u64(0x5555555555555555), 1)
    bits = _swapped(bits, u64(0x3333333333333333), 2)
    return _swapped(bits, u64(0x0F0F0F0F0F0F0F0F), 4) >> u64(8 - columns)


@inline
def transposed(bits: U64) -> U64:
    bits = _swapped(bits, u64(0x00AA00AA00AA00AA), 7)
    bits = _swapped(bits, u64(0x0000CCCC0000CCCC), 14)
    return _swapped(bits, u64(0x00000000F0F0F0F0), 28)
