"""Many games of one kind as a few arrays, which compiled code can read and a library can store.

Each distinct move and each distinct tag is kept once, and a game holds their numbers. A move is
kept both as its text, which is what counts, and as its code, which the rules can play at once.

A game's notes are a run of numbers, seven bits to a byte. For the start and then for each move
there come any `NAG` and its number, any `COMMENT` and its text up to a closing brace, and lastly
`NO_CLOCK` or a clock. A game with more than that has its `WHOLE` record there instead, as JSON.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from movegen import jit
from movegen.errors import InputError
from movegen.jit import Array
from movegen.jit.memory import Pointer
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Move, Outcome, Record, line_of

MOST_GAMES = 1 << 14
MOST_TAGS = 1000
"""Of one game. Any others are only in its whole record."""
MOST_VALUES = (1 << 16) - MOST_TAGS - 1
MOST_WORDS = 1 << 15
"""With these three reached a batch is full, and one more game still fits its 16-bit numbers."""

RESULTS = (Outcome.FIRST_WINS, Outcome.DRAW, Outcome.SECOND_WINS, None)
UNFINISHED = RESULTS.index(None)
BARE, SCANNED, WHOLE = range(3)
NO_CLOCK, NAG, COMMENT, FIRST_CLOCK = range(4)
CLOCK_UNITS = (1000, 100, 1)
"""Milliseconds. A clock is its change since two plies before, in the largest unit that will do."""
LINE_END, BRACE_END = b"\n}"


class Halves(Pointer):
    item = np.uint16


class Codes(Pointer):
    item = np.uint32


class Head(jit.Record):
    """One game. Its moves, tags and notes follow those of the game before."""

    updated: float
    number: Annotated[int, np.int32]
    notes: Annotated[int, np.int32]
    """Their length, in bytes."""
    date: Annotated[int, np.int32]
    """Such as 20261200, with zeros for what is not known. A library fills it in, with `ratings`
    and `shown`."""
    ratings: Annotated[Array, np.int16, 2]
    shown: Annotated[Array, np.uint16, 4]
    """The values of the two players, the event and the date."""
    plies: Annotated[int, np.uint16]
    tags: Annotated[int, np.uint16]
    start: Annotated[int, np.uint16]
    """0 for the usual one, or else its place in the batch's `starts`, from 1."""
    result: Annotated[int, np.uint8]
    form: Annotated[int, np.uint8]


HEAD_BYTES = Head.dtype.itemsize


class Packed(NamedTuple):
    """A game on its way from one batch to another."""

    number: int
    updated: float
    result: int
    form: int
    start: str | None
    tags: Mapping[str, str]
    moves: Sequence[str]
    codes: Sequence[int] | None
    """None if they have yet to be worked out."""
    notes: bytes


@dataclass(frozen=True, eq=False)
class Batch:
    game: str
    heads: Array
    moves: Array
    """Places in `words` and `codes`."""
    words: list[str]
    codes: Array
    """0 for a move that the rules do not allow, as when they have changed since."""
    starts: list[str]
    tags: Array
    """Places in `values` and `kinds`."""
    values: bytes
    """Each is a line of UTF-8. The first is empty, and stands for a tag that is missing."""
    kinds: Array
    """Places in `names`."""
    names: list[str]
    notes: bytes

    @cached_property
    def offsets(self) -> Array:
        """For each game and for the end, where the moves, the tags and the notes begin."""
        return np.stack([offsets_of(self.heads[it]) for it in ("plies", "tags", "notes")], axis=1)

    @cached_property
    def value_starts(self) -> Array:
        return line_starts(self.values)

    def packed(self, place: int) -> Packed:
        head = self.heads[place]
        moves, tags, notes = map(slice, *self.offsets[place : place + 2].tolist())
        words, values = self.moves[moves], self.tags[tags]
        names = map(self.names.__getitem__, self.kinds[values].tolist())
        return Packed(
            int(head["number"]),
            float(head["updated"]),
            int(head["result"]),
            int(head["form"]),
            self.starts[head["start"] - 1] if head["start"] else None,
            dict(zip(names, lines_at(self.values, self.value_starts, values), strict=True)),
            list(map(self.words.__getitem__, words.tolist())),
            self.codes[words].tolist(),
            self.notes[notes],
        )

    def record(self, place: int) -> Record:
        game = self.packed(place)
        if game.form == WHOLE:
            return msgspec.json.decode(game.notes, type=Record)
        before, *moves = line = line_of(["", *game.moves])
        if game.notes:
            _annotate(line, iter(game.notes))
        return Record(
            self.game, game.start, moves, RESULTS[game.result], dict(game.tags), before.comment
        )


def pack(record: Record, number: int) -> Packed:
    moves, tags = record.main_line, record.tags
    is_bare = not record.comment and record.moves == line_of(moves)
    if len(tags) > MOST_TAGS or any("\n" in name + value for name, value in tags.items()):
        first = islice(tags.items(), MOST_TAGS)
        tags = {name.replace("\n", " "): value.replace("\n", " ") for name, value in first}
        is_bare = False
    form, notes = (BARE, b"") if is_bare else (WHOLE, msgspec.json.encode(record))
    result = RESULTS.index(record.result)
    return Packed(number, time.time(), result, form, record.start, tags, moves, None, notes)


class Packer:
    """Makes a batch in Python, of games that have been read already."""

    def __init__(self, game: str) -> None:
        self._game, self._games = game, list[Packed]()
        self._moves, self._tags = list[int](), list[int]()
        self._words: dict[tuple[str, int], int] = {}
        self._values = {("", ""): 0}
        self._known = defaultdict[str, set[int]](set)

    @property
    def is_full(self) -> bool:
        counts = len(self._games), len(self._values), len(self._words)
        return any(map(int.__ge__, counts, (MOST_GAMES, MOST_VALUES, MOST_WORDS)))

    def add(self, game: Packed) -> None:
        words, values = self._words, self._values
        moves = zip(game.moves, game.codes or self._codes_of(game), strict=True)
        self._moves += [words.setdefault(move, len(words)) for move in moves]
        self._tags += [values.setdefault(tag, len(values)) for tag in game.tags.items()]
        self._games.append(game)

    def batch(self) -> Batch:
        games, heads = self._games, np.zeros(len(self._games), Head.dtype)
        starts = _numbered([None, *(game.start for game in games)])
        names = _numbered([name for name, _ in self._values])
        for field in ("number", "updated", "result", "form"):
            heads[field] = [getattr(game, field) for game in games]
        for field, part in (("plies", "moves"), ("tags", "tags"), ("notes", "notes")):
            heads[field] = [len(getattr(game, part)) for game in games]
        heads["start"] = [starts[game.start] for game in games]
        return Batch(
            self._game,
            heads,
            np.array(self._moves, np.uint16),
            [text for text, _ in self._words],
            np.array([code for _, code in self._words], np.uint32),
            list(starts)[1:],
            np.array(self._tags, np.uint16),
            as_lines([value for _, value in self._values]),
            np.array([names[name] for name, _ in self._values], np.uint16),
            list(names),
            b"".join(game.notes for game in games),
        )

    def _codes_of(self, game: Packed) -> list[int]:
        codes = [0] * len(game.moves)
        with suppress(InputError):
            rules = notation_of(self._game, files=False).rules
            state = rules.parse(game.start) if game.start else rules.start().copy()
            child = rules.state.new()
            for ply, text in enumerate(game.moves):
                # Spelling out every legal move would cost more than all the rest.
                fitting = self._known[text].intersection(rules.moves(state))
                code = next((it for it in fitting if rules.move_text(state, it) == text), 0)
                codes[ply] = code or rules.parse_move(state, text)
                self._known[text].add(codes[ply])
                rules.play(state, child, codes[ply])
                state, child = child, state
        return codes


class Batches:
    """Takes games of any kinds, in any number."""

    def __init__(self) -> None:
        self._packers = defaultdict[str, list[Packer]](list)

    def add(self, spec: str, game: Packed) -> None:
        packers = self._packers[spec]
        if not packers or packers[-1].is_full:
            packers.append(Packer(spec))
        packers[-1].add(game)

    @property
    def specs(self) -> list[str]:
        return list(self._packers)

    def __iter__(self) -> Iterator[Batch]:
        return (packer.batch() for packers in self._packers.values() for packer in packers)


def offsets_of(lengths: Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths)], dtype=np.int32, casting="unsafe")


def as_lines(texts: Sequence[str]) -> bytes:
    return "\n".join([*texts, ""]).encode(errors="replace")


def line_starts(lines: bytes) -> Array:
    """With the end of the last line."""
    ends = np.flatnonzero(as_array(lines) == LINE_END)
    return np.concatenate([[0], ends + 1], dtype=np.int32, casting="unsafe")


def lines_at(lines: bytes, starts: Array, places: Array) -> list[str]:
    spans = zip(starts[places].tolist(), starts[1:][places].tolist(), strict=True)
    return [lines[start : end - 1].decode() for start, end in spans]


def as_array(data: bytes | memoryview) -> Array:
    return np.frombuffer(data, np.uint8)


def _numbered(items: Sequence[Any]) -> dict[Any, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _annotate(line: list[Move], notes: Iterator[int]) -> None:
    clocks = [0, 0]
    for ply, move in enumerate(line):
        while (note := _next_number(notes)) in (NAG, COMMENT):
            if note == NAG:
                move.nags.append(_next_number(notes))
            else:
                move.comment = bytes(takewhile(BRACE_END.__ne__, notes)).decode()
        if note != NO_CLOCK:
            change, unit = divmod(note - FIRST_CLOCK, len(CLOCK_UNITS))
            clocks[ply & 1] += (change >> 1 ^ -(change & 1)) * CLOCK_UNITS[unit]
            move.clock = clocks[ply & 1] / 1000


def _next_number(notes: Iterator[int]) -> int:
    byte = next(notes)
    return byte if byte < 128 else byte & 127 | _next_number(notes) << 7
