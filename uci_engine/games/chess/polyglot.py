"""Polyglot's format for opening books."""

import mmap
import struct
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from movegen.errors import MoveError
from movegen.games.chess.board import EMPTY, KING, Board
from movegen.games.chess.geometry import SQUARE_NAMES
from movegen.position import Position

_ENTRY = struct.Struct(">QHH4x")
"""A position's key, a move and its weight. Entries are sorted by key."""
_SAMPLED_ENTRIES = 64
CASTLING, EN_PASSANT, WHITE_TO_MOVE = 768, 772, 780


def random_numbers() -> list[int]:
    """The 781 that the format prescribes, which follow from no formula. Only those who use a book
    pay for loading python-chess, which has them."""
    from chess.polyglot import POLYGLOT_RANDOM_ARRAY

    return POLYGLOT_RANDOM_ARRAY


def key_of(board: Board) -> int:
    randoms, squares = random_numbers(), board.squares.tolist()
    key = 0 if board.mover else randoms[WHITE_TO_MOVE]
    for square, piece in enumerate(squares):
        if piece != EMPTY:
            key ^= randoms[64 * (piece ^ 1) + square]
        if board.castling_rooks >> square & 1:
            colour = piece & 1
            key ^= randoms[CASTLING + 2 * colour + (square < squares.index(2 * KING + colour))]
    return key ^ randoms[EN_PASSANT + board.passed_square % 8] if board.passed_square else key


class Polyglot:
    def __init__(self, data: mmap.mmap) -> None:
        self._data, self._indices = data, range(len(data) // _ENTRY.size)
        # The format has no signature, so its order must serve as one.
        keys = list(map(self._key, self._indices[:: len(self._indices) // _SAMPLED_ENTRIES + 1]))
        if keys != sorted(keys):
            raise OSError("it is not a Polyglot book")

    def weights(self, position: Position) -> dict[int, int]:
        """By code, the book's moves that are legal and have any weight."""
        key, weights = key_of(position.state), {}
        for index in self._indices[bisect_left(self._indices, key, key=self._key) :]:
            found, move, weight = _ENTRY.unpack_from(self._data, index * _ENTRY.size)
            if found != key:
                break
            text = SQUARE_NAMES[move >> 6 & 63] + SQUARE_NAMES[move & 63]
            with suppress(MoveError):
                if weight:
                    weights[position.parse_move(text + " nbrq???"[move >> 12 & 7].strip())] = weight
        return weights

    def _key(self, index: int) -> int:
        return int(_ENTRY.unpack_from(self._data, index * _ENTRY.size)[0])


@contextmanager
def open_book(path: Path) -> Iterator[Polyglot]:
    """A book of any size, which is mapped and not read. Raises `OSError`."""
    if not path.is_file():
        raise OSError("there is no such file")
    if not (size := path.stat().st_size):
        raise OSError("it is empty")
    if size % _ENTRY.size:
        raise OSError("it is cut short, or is not a Polyglot book")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield Polyglot(data)
