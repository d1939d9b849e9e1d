"""The bytes of FEN and SAN, for compiled code.

A reader takes `text`, `start` and `end`, and looks at no byte outside them. A writer takes `out`
and the index `at` which to begin, and returns the index after the last byte that it wrote.
"""

from typing import Annotated

import numpy as np

from movegen.games.chess.board import EMPTY, LETTERS
from movegen.jit import Bytes, Record, constant, inline

SMALL_A, ZERO, ONE, DASH = b"a01-"
LETTER_OF = constant(list(LETTERS.encode()), np.uint8)
PIECE_OF = constant(
    [LETTERS.index(chr(byte)) if chr(byte) in LETTERS else EMPTY for byte in range(256)], np.int8
)


class Text(Record):
    """A kernel's parameter for which Python passes `bytes` or a ctypes buffer, of any length.
    That is several times quicker than passing an array."""

    first: Annotated[int, np.uint8]


@inline
def is_file(letter: int) -> bool:
    return SMALL_A <= letter < SMALL_A + 8


@inline
def is_rank(letter: int) -> bool:
    return ONE <= letter < ONE + 8


@inline
def read_square(text: Bytes, start: int) -> int:
    """The square that two bytes name, or -1."""
    file, rank = text[start], text[start + 1]
    return 8 * (rank - ONE) + file - SMALL_A if is_file(file) and is_rank(rank) else -1


@inline
def write_letter(out: Bytes, at: int, letter: int) -> int:
    out[at] = letter
    return at + 1


@inline
def write_square(out: Bytes, at: int, square: int) -> int:
    out[at] = SMALL_A + (square & 7)
    return write_letter(out, at + 1, ONE + (square >> 3))
