"""A batch of games as it is stored: in parts, each of which is read only when it is needed.

A volume never changes. Its prints and its stripes of postings can be made again from the rest.
"""

import hashlib
import random
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from movegen.errors import InputError
from movegen.jit import Array, address_of, kept_property
from uci_engine.formats.names import fold
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.packed import (
    Batch,
    Head,
    as_array,
    line_starts,
    lines_at,
    offsets_of,
)
from uci_engine.formats.text import zstd
from uci_engine.library.indexing import STRIPES, prints_of, start_positions, stripes_of
from uci_engine.library.listing import wording_of
from uci_engine.library.lookup import TEXT_PADDING, mark_lines

HEADS, MOVES, CODES, VALUES, TAGS, NOTES, PRINTS = range(7)
FIRST_STRIPE, PARTS = STRIPES, 2 * STRIPES
"""A part's number in the table is its volume's times `PARTS`, plus its own."""
LONGEST_WORD = 256
"""Bytes that can be searched for."""

CHECK_BYTES = 8
_SAMPLED_PLIES = 300
_SMALL_LETTERS = bytes(range(256)).lower()


class Sealed(NamedTuple):
    """A batch that is ready to be stored."""

    batch: Batch
    prints: Array
    parts: dict[int, bytes]
    signature: int


class Volume:
    """`read` gives a part that is sound."""

    def __init__(self, row: tuple[Any, ...], read: Callable[["Volume", int], memoryview]) -> None:
        self.id: int
        self.token: int
        self.game: str
        self.collection: str
        self.id, self.token, self.game, self.collection, *rest = row
        self.is_copy, self.count, self.base, self.signature = map(int, rest)
        self._read = read

    def part(self, kind: int) -> memoryview:
        return self._read(self, kind)

    @kept_property
    def heads(self) -> Array:
        return heads_in(self.part(HEADS))

    @kept_property
    def ids(self) -> Array:
        return self.heads["number"] + np.int32(self.base)

    @kept_property
    def replayed(self) -> tuple[int, ...]:
        """The fields of `Games`."""
        (codes, starts), offsets = self._unpacked(CODES), offsets_of(self.heads["plies"])
        arrays = as_array(self.part(MOVES)), offsets, as_array(codes)
        kept = self.heads, *arrays, start_positions(self.game, starts)
        # Threads that race here each keep their own, since either's addresses may be in use.
        vars(self).setdefault("_kept", []).append(kept)
        return self.count, *map(address_of, kept)

    @kept_property
    def tags(self) -> Array:
        return self._tags()

    def values(self, places: Array) -> list[str]:
        return lines_at(*self._values[:2], places)

    def tags_of(self, place: int) -> dict[str, str]:
        """Quicker than the game's whole record."""
        (names, kinds), counts = self._values[2:], self.heads["tags"]
        own = self.tags[int(counts[:place].sum()) :][: counts[place]]
        return {names[kind]: text for kind, text in zip(kinds[own], self.values(own), strict=True)}

    def marks(self, word: str, tag: str = "", *, is_whole: bool = False) -> Array | None:
        """Which values hold a word that is `plainest`, if any do; of every tag, or of one."""
        text, starts, names, kinds = self._searchable
        letters, marks = as_array(word.encode(errors="replace")), np.zeros(len(kinds), np.uint8)
        if not 0 < len(letters) <= LONGEST_WORD:
            return None
        if not mark_lines(text, starts, len(kinds), letters, len(letters), is_whole, marks):
            return None
        return marks & np.array([it == tag.lower() for it in names])[kinds] if tag else marks

    def batch(self) -> Batch:
        """None of it is kept."""
        (codes, starts), (words, notes) = self._unpacked(CODES), self._unpacked(NOTES)
        names, kinds, values = self._unpacked(VALUES)
        return Batch(
            self.game,
            heads_in(self.part(HEADS)),
            np.frombuffer(self.part(MOVES), np.uint16),
            words,
            np.frombuffer(codes, np.uint32),
            starts,
            self._tags(),
            values,
            np.frombuffer(kinds, np.uint16),
            names,
            notes,
        )

    @kept_property
    def _values(self) -> tuple[bytes, Array, list[str], Array]:
        names, kinds, values = self._unpacked(VALUES)
        return values, line_starts(values), names, np.frombuffer(kinds, np.uint16)

    @kept_property
    def _searchable(self) -> tuple[Array, Array, list[str], Array]:
        names, kinds, values = self._unpacked(VALUES)
        if not values.isascii():
            lines = values.split(b"\n")
            values = b"\n".join(it if it.isascii() else fold(it.decode()).encode() for it in lines)
        text = values.translate(_SMALL_LETTERS, b"'")
        padded = as_array(text + bytes(TEXT_PADDING + LONGEST_WORD))
        names = [name.lower() for name in names]
        return padded, line_starts(text), names, np.frombuffer(kinds, np.uint16)

    def _tags(self) -> Array:
        return np.frombuffer(self._unpacked(TAGS)[0], np.uint16)

    def _unpacked(self, kind: int) -> Any:
        return _unpacked(self.part(kind))


def heads_in(part: bytes | memoryview) -> Array:
    rows = as_array(_unpacked(part)[0]).reshape(Head.dtype.itemsize, -1).T
    return rows.copy().view(Head.dtype).ravel()


def plainest(text: str) -> str:
    """As the values are when they are searched."""
    return fold(text).replace("'", "")


def seal(batch: Batch) -> Sealed:
    """Any thread may do this, and it mostly leaves the others free to run."""
    prints = prints_of(batch, wording_of(batch.game).player_tags)
    stripes, signature = [b""] * STRIPES, 0
    with suppress(InputError):  # A game that is no longer installed is still kept.
        stripes, signature = stripes_of(batch), signature_of(batch.game)
    # Like bytes of the heads lie together, and so pack far better.
    columns = batch.heads.view(np.uint8).reshape(len(batch.heads), -1).T.tobytes()
    parts = {
        HEADS: _packed(columns),
        MOVES: batch.moves.tobytes(),
        CODES: _packed(batch.codes.tobytes(), batch.starts),
        VALUES: _packed(batch.names, batch.kinds.tobytes(), batch.values),
        TAGS: _packed(batch.tags.tobytes()),
        NOTES: _packed(batch.words, batch.notes),
        PRINTS: prints.tobytes(),
    } | dict(enumerate(stripes, FIRST_STRIPE))
    checked = {kind: data + _check(data, kind) for kind, data in parts.items()}
    return Sealed(batch, prints, checked, signature)


def if_sound(stored: object, kind: int) -> memoryview | None:
    """SQLite notices damage to its own structure, but not to what it holds."""
    if not isinstance(stored, bytes):
        return None
    data = memoryview(stored)[:-CHECK_BYTES]
    return data if stored[-CHECK_BYTES:] == _check(data, kind) else None


def signature_of(spec: str) -> int:
    """It changes with the codes and keys that the rules give, on which the index rests."""
    return _signature(notation_of(spec, files=False))


@lru_cache(maxsize=64)
def _signature(notation: Notation) -> int:
    rules, chance, seen = notation.rules, random.Random(0), list[object]()
    state, child = rules.start().copy(), rules.state.new()
    for _ in range(_SAMPLED_PLIES):
        if codes := sorted(rules.moves(state)):
            code = codes[int(chance.random() * len(codes))]
            seen += codes, rules.move_text(state, code), state.key, int(state.structure_keys[0])
            rules.play(state, child, code)
            state, child = child, state
        else:
            state.assign(rules.start())
    return int.from_bytes(hashlib.blake2b(msgspec.json.encode(seen), digest_size=7).digest())


def _packed(*items: object) -> bytes:
    return zstd.compress(msgspec.msgpack.encode(items), level=1)


def _unpacked(part: bytes | memoryview) -> Any:
    return msgspec.msgpack.decode(zstd.decompress(part))


def _check(data: bytes | memoryview, kind: int) -> bytes:
    whole = len(data) // 8 * 8
    total = int(np.frombuffer(data, "<u8", whole // 8).sum()) + int.from_bytes(data[whole:])
    return ((total + len(data) * PARTS + kind + 1) % 2**64).to_bytes(CHECK_BYTES)
