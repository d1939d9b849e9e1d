"""Features for a game that names none: the fields of its position's record.

A field whose values lie close together, such as a cell or a count, has a feature for each value.
Any other is taken for a bitboard, and has a feature for each bit. Seeded random games show which is
which, and which fields never change.
"""

import random
import zlib
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from eval.nnue.features import MOST_SLOTS, Features, Sight
from movegen.contract import Header
from movegen.errors import GameError
from movegen.jit import Array, Bytes, Ints, Record, Shorts, Words, address_of, inline, kernel, u64
from movegen.position import Position
from movegen.rules import Rules

_SAMPLED_GAMES, _SAMPLED_PLIES = 40, 200
_MOST_VALUES = 64


class Field(Record):
    offset: int
    size: int
    bits: int
    """How many to read, or 0 if it is read by value."""
    lowest: int
    span: int
    first_feature: int


class Layout(Record):
    count: int
    fields: Annotated[Array, Field, MOST_SLOTS]


@inline
def _read(address: int, size: int) -> int:
    if size == 1:
        return int(np.int8(Bytes(address)[0]))
    if size == 2:
        return int(Shorts(address)[0])
    return int(Ints(address)[0]) if size == 4 else int(np.int64(Words(address)[0]))


@kernel
def describe(position: Header, sight: Sight, layout: Layout) -> bool:
    slot = 0
    for index in range(layout.count):
        field = layout.fields[index]
        value, first = _read(address_of(position) + field.offset, field.size), field.first_feature
        if field.bits:
            slots = Shorts(address_of(sight.slots) + 2 * slot)
            for place in range(field.bits):
                slots[place] = first + place if u64(value) >> u64(place) & u64(1) else 0
            slot += field.bits
        else:
            sight.slots[slot] = first + max(0, min(field.span - 1, value - field.lowest))
            slot += 1
    return True


class FieldFeatures(Features):
    describe = describe

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        states = np.array([np.frombuffer(state, rules.state.dtype)[0] for state in _sampled(rules)])
        self.count, self.slots, self._fields = 1, 0, list[tuple[int, ...]]()
        for offset, values in _items(states):
            if (span := int(values.max()) - int(values.min()) + 1) == 1:
                continue
            highest = int(values.view(f"u{values.itemsize}").max())
            bits = 0 if span <= _MOST_VALUES else highest.bit_length()
            lowest, span = (0, 0) if bits else (int(values.min()), span)
            self._fields.append((offset, values.itemsize, bits, lowest, span, self.count))
            self.count, self.slots = self.count + (bits or span), self.slots + (bits or 1)
        if not 0 < self.slots <= MOST_SLOTS:
            raise GameError(
                f"{rules.name}'s board needs {self.slots} slots, and a network takes 1 to "
                f"{MOST_SLOTS}; give its manifest some Features"
            )

    @property
    def name(self) -> str:
        return f"{self.rules.spec} (fields {zlib.crc32(repr(self._fields).encode()):08x})"

    def data(self) -> Layout:
        layout = Layout.new()
        layout.count = len(self._fields)
        layout.fields[: layout.count] = self._fields
        return layout


def _sampled(rules: Rules[Any]) -> Iterator[bytes]:
    chance = random.Random(0)
    for _ in range(_SAMPLED_GAMES):
        position = Position.start(rules)
        for _ in range(_SAMPLED_PLIES):
            yield position.state.to_bytes()
            if position.result:
                break
            position = position.after(position.codes[int(chance.random() * len(position.codes))])


def _items(states: Array, start: int = 0) -> Iterator[tuple[int, Array]]:
    """The offset of each whole number after the header, and its values, as signed."""
    for name, (kind, offset) in states.dtype.fields.items():
        if not start and name in (Header.dtype.names or ()):
            continue
        for index, values in enumerate(states[name].reshape(len(states), -1).T):
            place = start + offset + index * kind.base.itemsize
            if kind.base.fields:
                yield from _items(values, place)
            elif kind.base.kind in "iub":
                yield place, values.copy().view(f"i{values.itemsize}")
