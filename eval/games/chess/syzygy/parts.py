"""What compiled code knows of an open file."""

from typing import Annotated

import numpy as np

from movegen.jit import Array, Record

MOST_PIECES = 7
RESULTS, DISTANCES = range(2)
"""The two kinds of file."""

LONGEST_CODE = 32
"""Bits."""
MOST_SYMBOLS = 1 << 12
LONGEST_RUN = 256
"""How many values one symbol may stand for."""

# A part's flags. All but the last concern distances.
BLACK_TO_MOVE, RENUMBERED, WINS_IN_PLIES, LOSSES_IN_PLIES, WIDE_NUMBERS = 1, 2, 4, 8, 16
CONSTANT = 128


class Part(Record):
    """The positions with one side to move and, if there are pawns, the leading pawn on one file."""

    flags: int
    constant: int
    """Every position's value, if the flags say that there is only one."""

    size: int
    pieces: Annotated[Array, np.int8, MOST_PIECES]
    """As the board numbers them, group after group."""
    group_count: int
    group_sizes: Annotated[Array, np.int64, MOST_PIECES]
    group_weights: Annotated[Array, np.int64, MOST_PIECES]
    """What each group's number is multiplied by in the index."""
    leader_numbers: int
    """Without pawns, the address of the first group's `numbering.leader_numbers`."""

    signpost_shift: int
    signposts: int
    """The address of a block (4 bytes) and a place in it (2) for every `1 << signpost_shift`
    indices: where the middle one of them is."""
    block_length_count: int
    block_lengths: int
    """The address of each block's number of values, less one (2 bytes)."""
    block_count: int
    block_bytes: int
    blocks: int

    shortest_code: int
    lowest_codes: Annotated[Array, np.uint64, LONGEST_CODE + 1]
    """By length, moved to the top of the word. Longer codes are lower, and the lowest is 0."""
    lowest_symbols: Annotated[Array, np.int64, LONGEST_CODE + 1]
    """The symbols of those codes."""
    symbol_count: int
    pairs: int
    """The address of the two symbols that each one stands for, or of its value (12 bits each)."""
    run_lengths: Annotated[Array, np.uint8, MOST_SYMBOLS]
    """How many values each symbol stands for, less one."""

    distance_counts: Annotated[Array, np.int64, 4]
    distances: Annotated[Array, np.int64, 4]
    """If the values are `RENUMBERED`, the addresses of what they mean in a win, in a loss, and in
    each of those when the fifty-move rule spoils it."""


class EndingTable(Record):
    white_material: int
    """The `numbering.material` of the side that the file calls White."""
    is_damaged: int
    parts: Annotated[Array, np.int64, 4, 2]
    """Addresses by the leading pawn's file, then the mover; 0 for a mover that is left out."""
