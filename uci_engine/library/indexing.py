"""Compiled code that works out what a search needs from a batch: its columns, prints and postings.

A posting says that a game may have stood in a position, and a replay then settles it. In the first
`EARLY_PLIES` each position has one. After that, a game whose rules keep a `structure_keys[0]`, as
chess does of its pawns, gets one only when that changes. That halves the index.
"""

import hashlib
from typing import Annotated

import numpy as np

from movegen.contract import Header, RulesTable, play
from movegen.jit import (
    U64,
    Array,
    Bytes,
    Ints,
    Record,
    Words,
    address_of,
    aligned_zeros,
    i64,
    inline,
    kernel,
    u64,
)
from movegen.jit.intrinsics import scramble
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import (
    HEAD_BYTES,
    LINE_END,
    Batch,
    Codes,
    Halves,
    Head,
    as_array,
    as_lines,
)

EARLY_PLIES = 20
STRIPE_BITS, BUCKET_BITS = 5, 13
"""A key's first bits choose a stripe, which is stored by itself, and its next a bucket there."""
STRIPES = 1 << STRIPE_BITS
FAR = 0xFFFF
"""A stripe holds the gaps between its sorted postings. This much is only part of a gap."""

FIRST, SECOND, EVENT, DATE = range(4)
"""Places in `Head.shown`."""
_FIRST_RATING, _SECOND_RATING, _OTHER_DATE, _NO_ROLE = range(4, 8)
_ZERO, _QUERY, _DOT = b"0?."
_MIXER = u64(0x9E3779B97F4A7C15)
_MOST_ALIKE = 8
"""Versions of one game that are compared with another, so that an import takes linear time."""


class Print(Record):
    """By which a game is known when it is imported again."""

    likeness: U64
    """Of its start, moves, result and known tags, in any order."""
    notes: Annotated[int, np.uint32]
    """Odd if it has any, and else 0. An even number stands for notes that must be looked at."""
    id: Annotated[int, np.int32]


_PRINT_BYTES = Print.dtype.itemsize


class Games(Record):
    """The addresses of what replaying a batch needs."""

    count: int
    heads: int
    moves: int
    move_offsets: int
    codes: int
    starts: int
    """Of positions, as `Head.start` numbers them."""


class _Tags(Record):
    tags: int
    values: int
    value_starts: int
    kinds: int
    roles: int
    notes: int
    name_hashes: int
    value_hashes: int
    word_hashes: int
    start_hashes: int


@inline
def head_of(games: Games, place: int) -> Head:
    return Head(games.heads + place * HEAD_BYTES)


@inline
def moves_of(games: Games, place: int) -> Halves:
    return Halves(games.moves + 2 * Ints(games.move_offsets)[place])


@inline
def start_of(rules: RulesTable, games: Games, head: Head) -> Header:
    return Header(games.starts + head.start * rules.position_bytes)


@inline
def play_on(rules: RulesTable, position: Header, code: int, stack: int, ply: int) -> Header:
    child = Header(stack + (ply & 1) * rules.position_bytes)
    play(rules, position, child, code)
    return child


@inline
def _late_key(position: Header) -> U64:
    return u64(position.structure_keys[0]) if position.structure_keys[0] else position.key


@kernel
def bucket_of(position: Header, is_late: bool) -> int:
    """With its stripe."""
    key = ~_late_key(position) if is_late else position.key
    return i64(scramble(key) >> u64(64 - STRIPE_BITS - BUCKET_BITS))


@kernel
def list_postings(rules: RulesTable, games: Games, stack: int, out: Codes) -> int:
    codes, used = Codes(games.codes), 0
    for place in range(games.count):
        head, moves = head_of(games, place), moves_of(games, place)
        position, last = start_of(rules, games, head), u64(0)
        for ply in range(head.plies + 1):
            out[used] = bucket_of(position, ply > EARLY_PLIES) * games.count + place
            used += (ply <= EARLY_PLIES + 1) | (_late_key(position) != last)
            last = _late_key(position)
            if ply == head.plies or not codes[moves[ply]]:
                break
            position = play_on(rules, position, codes[moves[ply]], stack, ply)
    return used


@kernel
def write_gaps(postings: Codes, count: int, games: int, out: Halves, ends: Ints) -> None:
    at = used = 0
    for stripe in range(STRIPES):
        last, end = (stripe << BUCKET_BITS) * games, (stripe + 1 << BUCKET_BITS) * games
        while at < count and postings[at] < end:
            gap, last, at = postings[at] - last, i64(postings[at]), at + 1
            while gap >= FAR:
                out[used], used, gap = FAR, used + 1, gap - FAR
            out[used], used = gap, used + 1
        ends[stripe] = used


@kernel
def hash_lines(lines: Bytes, count: int, out: Words) -> None:
    """A line that says nothing, such as `????.??.??`, gets 0."""
    at = 0
    for line in range(count):
        key, is_known = u64(1), False
        while (letter := lines[at]) != LINE_END:
            key, at = (key + u64(letter)) * _MIXER, at + 1
            is_known |= (letter != _QUERY) & (letter != _DOT)
        out[line], at = scramble(key) if is_known else u64(0), at + 1


@inline
def _number(text: Bytes, start: int, longest: int) -> tuple[int, int]:
    """With where it ends."""
    at, number = start, 0
    while at < start + longest and _ZERO <= text[at] <= _ZERO + 9:
        number, at = 10 * number + text[at] - _ZERO, at + 1
    return number, at


@inline
def _date(text: Bytes) -> int:
    year, at = _number(text, 0, 4)
    if at < 4 or _ZERO <= text[at] <= _ZERO + 9:
        return 0
    month = day = 0
    if text[at] != LINE_END:
        month, at = _number(text, at + 1, 2)
    if 0 < month <= 12 and text[at] != LINE_END:
        day, at = _number(text, at + 1, 2)
    return 10000 * year + (100 * month + day if month <= 12 and day <= 31 else 0)


@inline
def _take_tag(tags: _Tags, head: Head, value: int) -> None:
    role = Bytes(tags.roles)[Halves(tags.kinds)[value]]
    text = Bytes(tags.values + Ints(tags.value_starts)[value])
    if role in (DATE, _OTHER_DATE):
        date = _date(text)
        if (date and role == DATE) or not head.date:
            head.date, head.shown[DATE] = date, value
    elif role < DATE:
        head.shown[role] = value
    elif role != _NO_ROLE:
        head.ratings[role - _FIRST_RATING] = _number(text, 0, 4)[0]


@kernel
def describe(games: Games, tags: _Tags, salt: U64, prints: int) -> None:
    values, notes = Halves(tags.tags), Bytes(tags.notes)
    for place in range(games.count):
        head, moves = head_of(games, place), moves_of(games, place)
        key = salt + Words(tags.start_hashes)[head.start] + u64(head.result)
        for index in range(head.tags):
            value = values[index]
            if known := Words(tags.value_hashes)[value]:
                key += scramble(known * _MIXER + Words(tags.name_hashes)[Halves(tags.kinds)[value]])
                _take_tag(tags, head, value)
        for ply in range(head.plies):
            key = (key ^ key >> u64(32) ^ Words(tags.word_hashes)[moves[ply]]) * _MIXER
        mark, noted = Print(prints + place * _PRINT_BYTES), u64(1)
        for index in range(head.notes):
            noted = (noted + u64(notes[index])) * _MIXER
        mark.likeness, mark.id = scramble(key), head.number
        mark.notes = scramble(noted) | u64(1) if head.notes else u64(0)
        values = Halves(address_of(values) + 2 * head.tags)
        notes = Bytes(address_of(notes) + head.notes)


@kernel
def enter_prints(slots: Ints, mask: int, prints: int, first: int, count: int, found: Ints) -> None:
    """For each, the place of an earlier one that holds all of it; -2 if some earlier one is alike;
    or else -1. A slot has a place plus 1."""
    for index in range(count):
        new = Print(prints + (first + index) * _PRINT_BYTES)
        slot, found[index] = i64(new.likeness & u64(mask)), -1
        while slots[slot] and found[index] < 0:
            old = Print(prints + (slots[slot] - 1) * _PRINT_BYTES)
            if old.likeness == new.likeness:
                is_held = old.notes == new.notes or (new.notes == 0 and old.notes & 1 != 0)
                found[index] = slots[slot] - 1 if is_held else -2
            slot = slot + 1 & mask
        if found[index] < 0:
            slots[slot] = first + index + 1


@kernel
def list_alike(slots: Ints, mask: int, prints: int, likeness: U64, out: Ints) -> int:
    slot, count = i64(likeness & u64(mask)), 0
    while slots[slot] and count < _MOST_ALIKE:
        if Print(prints + (slots[slot] - 1) * _PRINT_BYTES).likeness == likeness:
            out[count], count = slots[slot] - 1, count + 1
        slot = slot + 1 & mask
    return count


def alike(slots: Array, prints: Array, likeness: int) -> Array:
    """The places of the earliest prints that have it."""
    out = np.empty(_MOST_ALIKE, np.int32)
    return out[: list_alike(slots, len(slots) - 1, address_of(prints), likeness, out)]


def start_positions(spec: str, starts: list[str]) -> Array:
    rules = notation_of(spec, files=False).rules
    states = [rules.start(), *map(rules.parse, starts)]
    positions = aligned_zeros(len(states), rules.state.dtype)
    positions.view(np.uint8)[:] = as_array(b"".join(state.to_bytes() for state in states))
    return positions


def prints_of(batch: Batch, player_tags: tuple[str, str]) -> Array:
    """It also fills in the heads' dates, ratings and shown values."""
    named = *player_tags, "Event", "Date", *(f"{tag}Elo" for tag in player_tags), "UTCDate"
    roles = {name: role for role, name in enumerate(named)}
    parts = {
        "tags": batch.tags,
        "values": as_array(batch.values),
        "value_starts": batch.value_starts,
        "kinds": batch.kinds,
        "roles": np.array([roles.get(name, _NO_ROLE) for name in batch.names], np.uint8),
        "notes": as_array(batch.notes),
        "name_hashes": _hashes(as_lines(batch.names), len(batch.names)),
        "value_hashes": _hashes(batch.values, len(batch.kinds)),
        "word_hashes": _hashes(as_lines(batch.words), len(batch.words)),
        "start_hashes": _hashes(as_lines(["", *batch.starts]), 1 + len(batch.starts)),
    }
    tags, prints = _Tags.new(), np.zeros(len(batch.heads), Print.dtype)
    for name, part in parts.items():
        setattr(tags, name, address_of(part))
    salt = int.from_bytes(hashlib.blake2b(batch.game.encode(), digest_size=8).digest())
    offsets = batch.offsets[:, 0].copy()
    describe(_games(batch, offsets), tags, salt, address_of(prints))
    return prints


def stripes_of(batch: Batch) -> list[bytes]:
    """Raises `InputError` if the batch's game, or one of its starts, cannot be had."""
    rules, count = notation_of(batch.game, files=False).rules, len(batch.heads)
    starts, stack = start_positions(batch.game, batch.starts), aligned_zeros(2, rules.state.dtype)
    offsets, postings = batch.offsets[:, 0].copy(), np.empty(len(batch.moves) + count, np.uint32)
    games = _games(batch, offsets)
    games.starts = address_of(starts)
    postings = postings[: list_postings(rules.table, games, address_of(stack), postings)]
    postings.sort()
    gaps = np.empty(len(postings) + (count << STRIPE_BITS + BUCKET_BITS) // FAR, np.uint16)
    ends = np.empty(STRIPES, np.int32)
    write_gaps(postings, len(postings), count, gaps, ends)
    return [stripe.tobytes() for stripe in np.split(gaps, ends)[:STRIPES]]


def _games(batch: Batch, move_offsets: Array) -> Games:
    games = Games.new()
    games.count, games.move_offsets = len(batch.heads), address_of(move_offsets)
    games.heads, games.moves, games.codes = map(address_of, (batch.heads, batch.moves, batch.codes))
    return games


def _hashes(lines: bytes, count: int) -> Array:
    hashes = np.empty(count, np.uint64)
    hash_lines(as_array(lines), count, hashes)
    return hashes
