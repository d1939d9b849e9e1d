"""Opening a table: its header is read and checked, and the rest stays on disk until it is needed.

After the signature come each part's pieces, then each part's code, the lists of distances, the
signposts, the blocks' lengths, the blocks, and a checksum. Numbers are little-endian.
"""

from itertools import groupby
from math import comb
from pathlib import Path

import numpy as np

from eval.games.chess.syzygy.mapping import map_file
from eval.games.chess.syzygy.numbering import COUNTS, PAWN_SQUARES, leader_numbers, pawn_placings
from eval.games.chess.syzygy.parts import (
    CONSTANT,
    LONGEST_CODE,
    LONGEST_RUN,
    MOST_SYMBOLS,
    RENUMBERED,
    RESULTS,
    WIDE_NUMBERS,
    EndingTable,
    Part,
)
from eval.games.chess.syzygy.values import BLOCK_LENGTH_BYTES, PAIR_BYTES, SIGNPOST_BYTES
from movegen.games.chess.board import BLACK, KING, PAWN, WHITE
from movegen.jit import Array, address_of

LETTERS = "PNBRQK"
"""By kind."""

_SIGNATURES = (b"\x71\xe8\x23\x5d", b"\xd7\x66\x0c\xa5")
_BLOCK_ALIGNMENT = 64
_CHECKSUM_BYTES = 16
_NO_SYMBOL = MOST_SYMBOLS - 1
_LARGEST_SHIFT = 24


class DamagedTable(ValueError):
    """A file that is not the table that its name promises."""


class _Reader:
    """Goes through a file, and never hands out a byte that lies outside it."""

    def __init__(self, data: Array) -> None:
        self._data, self._place = data[:-_CHECKSUM_BYTES], 0

    def take(self, count: int) -> Array:
        start, self._place = self._place, self._place + count
        if self._place > len(self._data):
            raise DamagedTable("it is cut short")
        return self._data[start : self._place]

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size).tobytes(), "little")

    def align(self, multiple: int) -> None:
        self.take(-self._place % multiple)


class TableFile:
    """Owns all that `table` points to. Raises `OSError` or `DamagedTable`."""

    def __init__(self, path: Path, kind: int) -> None:
        size = path.stat().st_size
        if size % _BLOCK_ALIGNMENT != _CHECKSUM_BYTES:
            raise DamagedTable("it is cut short, or is not a table")
        self.table = EndingTable.new()
        self._data = map_file(path, size)
        reader = _Reader(self._data)
        if reader.take(4).tobytes() != _SIGNATURES[kind]:
            raise DamagedTable("it is not a Syzygy table")
        reader.take(1)  # It says again what the name does.
        self._parts = self._read_layouts(reader, path.stem.upper().split("V"), kind)
        for part in self._parts:
            _read_code(reader, part, kind)
        if kind != RESULTS:
            for part in self._parts:
                _read_distances(reader, part)
            reader.align(2)
        coded = [part for part in self._parts if not part.flags & CONSTANT]
        for part in coded:
            signposts = -(-part.size >> part.signpost_shift)
            part.signposts = address_of(reader.take(signposts * SIGNPOST_BYTES))
        for part in coded:
            lengths = reader.take(part.block_length_count * BLOCK_LENGTH_BYTES)
            part.block_lengths = address_of(lengths)
        for part in coded:
            reader.align(_BLOCK_ALIGNMENT)
            part.blocks = address_of(reader.take(part.block_count * part.block_bytes))

    def _read_layouts(self, reader: _Reader, sides: list[str], kind: int) -> list[Part]:
        """Two movers' layouts share their bytes, the first's in the low halves."""
        first, second = ([LETTERS.index(letter) for letter in side] for side in sides)
        expected = [2 * each + WHITE for each in first] + [2 * each + BLACK for each in second]
        sides_with_pawns = (PAWN in first) + (PAWN in second)
        movers = 2 if kind == RESULTS and first != second else 1
        found = []
        for file in range(4 if sides_with_pawns else 1):
            places = reader.take(max(1, sides_with_pawns)).tolist()
            codes = reader.take(len(expected)).tolist()
            for mover in range(movers):
                nibbles = [code >> 4 * mover & 15 for code in codes]
                pieces = [2 * (nibble % 8 - 1) + nibble // 8 for nibble in nibbles]
                if sorted(pieces) != sorted(expected):
                    raise DamagedTable("its pieces are not those of its name")
                found.append(_lay_out(pieces, [p >> 4 * mover & 15 for p in places], file))
                self.table.parts[file, mover] = found[-1].address
        if sides_with_pawns and len({part.pieces[0] for part in found}) > 1:
            raise DamagedTable("its parts disagree")
        reader.align(2)
        self.table.white_material = sum(COUNTS ** (KING - 1 - k) for k in first if k != KING)
        return found


def _lay_out(pieces: list[int], places: list[int], file: int) -> Part:
    """`places` says which digit of the index the first group is, counting from the lowest, and
    which the other side's pawns are. The remaining groups fill the rest in order."""
    part = Part.new()
    runs = [len(list(run)) for _, run in groupby(pieces)]
    kinds = [piece >> 1 for piece, _ in groupby(pieces)]
    if PAWN in kinds:
        is_sound = set(kinds[: len(places)]) == {PAWN}
        sizes = runs
        radices = [pawn_placings(sizes[0], file)]
        radices += [comb(PAWN_SQUARES - sizes[0], size) for size in sizes[1 : len(places)]]
    else:
        leaders = min(3, runs.count(1))
        is_sound = leaders > 1 and set(runs[:leaders]) == {1}
        sizes = [leaders, *runs[leaders:]]
        numbers = leader_numbers(max(2, leaders))
        part.leader_numbers, radices = address_of(numbers), [int(numbers.max()) + 1]
    has_places = len(set(places)) == len(places) and max(places) < len(sizes)
    if not (is_sound and has_places and len(runs) == len(set(pieces))):
        raise DamagedTable("its pieces are in an impossible order")
    for group in range(len(radices), len(sizes)):
        radices.append(comb(64 - sum(sizes[:group]), sizes[group]))

    others = iter(range(len(places), len(sizes)))
    part.size = 1
    for digit in range(len(sizes)):
        group = places.index(digit) if digit in places else next(others)
        part.group_weights[group] = part.size
        part.size *= radices[group]
    part.pieces[: len(pieces)] = pieces
    part.group_count, part.group_sizes[: len(sizes)] = len(sizes), sizes
    return part


def _read_code(reader: _Reader, part: Part, kind: int) -> None:
    part.flags = reader.number()
    if part.flags & CONSTANT:
        value = reader.number()
        part.constant = value if kind == RESULTS else 0
        return
    block_shift, part.signpost_shift, spare_lengths = reader.take(3).tolist()
    part.block_count = reader.number(4)
    longest, shortest = reader.take(2).tolist()
    largest_shift = max(block_shift, part.signpost_shift)
    if not 0 < shortest <= longest <= LONGEST_CODE or largest_shift > _LARGEST_SHIFT:
        raise DamagedTable("its code is impossible")
    part.block_bytes, part.shortest_code = 1 << block_shift, shortest
    part.block_length_count = part.block_count + spare_lengths

    symbols = {length: reader.number(2) for length in range(shortest, longest + 1)}
    part.lowest_symbols[list(symbols)] = list(symbols.values())
    code = 0
    for length in reversed(range(shortest, longest)):
        # The codes that are a bit longer come just below these, in symbols as in bits.
        code = (code + symbols[length] - symbols[length + 1]) // 2
        if not 0 <= code < 1 << length:
            raise DamagedTable("its code is impossible")
        part.lowest_codes[length] = code << 64 - length

    part.symbol_count = count = reader.number(2)
    pairs = reader.take(count * PAIR_BYTES)
    reader.take(count % 2)
    part.pairs = address_of(pairs)
    part.run_lengths[:count] = _run_lengths(pairs) - 1


def _run_lengths(pairs: Array) -> Array:
    packed = pairs.reshape(-1, PAIR_BYTES) @ np.array([1, 1 << 8, 1 << 16])
    second, first = np.divmod(packed, MOST_SYMBOLS)
    is_pair = second != _NO_SYMBOL
    first, second = first[is_pair], second[is_pair]
    lengths = np.ones(len(packed), np.int64)
    if 0 < len(packed) <= MOST_SYMBOLS and (np.maximum(first, second) < len(packed)).all():
        # A symbol that contains itself grows until it is too long.
        while lengths.max() <= LONGEST_RUN:
            joined = lengths[first] + lengths[second]
            if (joined == lengths[is_pair]).all():
                return lengths
            lengths[is_pair] = joined
    raise DamagedTable("its symbols are impossible")


def _read_distances(reader: _Reader, part: Part) -> None:
    if part.flags & RENUMBERED:
        width = 2 if part.flags & WIDE_NUMBERS else 1
        reader.align(width)
        for outcome in range(len(part.distances)):
            part.distance_counts[outcome] = count = reader.number(width)
            part.distances[outcome] = address_of(reader.take(count * width))
