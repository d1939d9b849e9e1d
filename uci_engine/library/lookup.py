"""Compiled code that answers questions: which games reach a position, and which hold some text."""

# mypy: disable-error-code="empty-body"

from typing import Annotated

import numpy as np

from movegen.contract import MAX_MOVES, Header, RulesTable
from movegen.jit import (
    U64,
    Array,
    Bytes,
    Ints,
    Record,
    Words,
    address_of,
    i64,
    inline,
    intrinsic,
    kernel,
    u64,
)
from movegen.jit.intrinsics import call, lowest, without_lowest
from uci_engine.formats.packed import RESULTS, UNFINISHED, Codes, Halves, Head
from uci_engine.library.indexing import (
    EARLY_PLIES,
    FAR,
    Games,
    head_of,
    moves_of,
    play_on,
    start_of,
)

MOST_EXAMPLES = 16
TEXT_PADDING = 64
"""Bytes that must follow a text that is searched, beyond the length of what is looked for."""
TALLIES = 1 << (2 * MAX_MOVES).bit_length()

_OUTCOMES = len(RESULTS)
_ANY_PLY = 1 << 16
_DATE_BITS = 28
_ZERO, _SMALL_A = b"0a"


class Searched(Games):
    """One volume's part in a question."""

    first: int
    """Where its games begin among those of the whole library."""
    stripes: Annotated[Array, np.int64, 2]
    stripe_ends: Annotated[Array, np.int64, 2]
    """Both are addresses, for the early postings and the late."""


class Tally(Record):
    """Of the games that went on with one move. The code of those that ended is 0."""

    code: int
    results: Annotated[Array, np.int32, _OUTCOMES]
    ratings: int
    """The sum of the movers' that are known."""
    rated: Annotated[int, np.int32]
    latest: Annotated[int, np.int32]
    is_used: bool


_SEARCHED_BYTES, _TALLY_BYTES = Searched.dtype.itemsize, Tally.dtype.itemsize


class Question(Record):
    rules: int
    stack: int
    allowed: int
    """A byte for each game. Its bits are the sides whose moves are wanted."""
    reached: int
    """A byte for each game, which is set once it is found."""
    tallies: int
    measure: int
    """A kernel whose value stands in for a position's key, if there is one. All are addresses."""
    wanted: Annotated[Array, np.int64, 2]
    """Either will do."""
    buckets: Annotated[Array, np.int64, 2]
    """Within the stripes."""
    mover: int
    prefers_rating: bool
    known_plies: int
    known: Annotated[Array, np.uint32, EARLY_PLIES]
    """The latest way that was found to the position. Games that take it need no replay."""
    least: int
    merits: Annotated[Array, np.int64, MOST_EXAMPLES]
    examples: Annotated[Array, np.int64, MOST_EXAMPLES]
    """The games of most merit so far, in no order. That of the `least` is the next to go."""


@inline
def _measured(question: Question, position: Header) -> int:
    if question.measure:
        return call(question.measure, address_of(position), 0, 0)
    return i64(position.key)


@inline
def _first_visit(question: Question, games: Games, head: Head, moves: Halves, most: int) -> int:
    """The ply, or -1."""
    codes, rules = Codes(games.codes), RulesTable(question.rules)
    if not head.start and 0 <= question.known_plies <= head.plies:
        ply = 0
        while ply < question.known_plies and codes[moves[ply]] == question.known[ply]:
            ply += 1
        if ply == question.known_plies:
            return ply
    position, ply = start_of(rules, games, head), 0
    while _measured(question, position) not in (question.wanted[0], question.wanted[1]):
        if ply == min(most, head.plies) or not codes[moves[ply]]:
            return -1
        position, ply = play_on(rules, position, codes[moves[ply]], question.stack, ply), ply + 1
    if ply <= EARLY_PLIES and not head.start:
        question.known_plies = ply
        for index in range(ply):
            question.known[index] = codes[moves[index]]
    return ply


@inline
def _count(question: Question, head: Head, code: int, game: int) -> None:
    slot = code * 0x9E3779B1 >> 20
    tally = Tally(question.tallies + (slot & TALLIES - 1) * _TALLY_BYTES)
    while tally.is_used and tally.code != code:
        slot += 1
        tally = Tally(question.tallies + (slot & TALLIES - 1) * _TALLY_BYTES)
    tally.code, tally.is_used = code, True
    tally.results[head.result] += 1
    tally.ratings += head.ratings[question.mover]
    tally.rated += head.ratings[question.mover] > 0
    tally.latest = max(tally.latest, head.date)

    strength = (head.ratings[0] + head.ratings[1]) * question.prefers_rating
    merit = (strength << _DATE_BITS) + head.date + 1
    if merit > question.merits[question.least]:
        question.merits[question.least], question.examples[question.least] = merit, game
        for index in range(MOST_EXAMPLES):
            if question.merits[index] < question.merits[question.least]:
                question.least = index


@inline
def _visit(question: Question, volume: Searched, place: int, most: int) -> None:
    game = volume.first + place
    if Bytes(question.allowed)[game] and not Bytes(question.reached)[game]:
        head, moves = head_of(volume, place), moves_of(volume, place)
        if (ply := _first_visit(question, volume, head, moves, most)) >= 0:
            Bytes(question.reached)[game] = 1
            if question.tallies:
                code = i64(Codes(volume.codes)[moves[ply]]) if ply < head.plies else 0
                _count(question, head, code, game)


@kernel
def find_position(question: Question, volumes: int, count: int) -> None:
    for index in range(count):
        volume = Searched(volumes + index * _SEARCHED_BYTES)
        for is_late in range(2):
            first, posting = question.buckets[is_late] * volume.count, 0
            gaps, at = Halves(volume.stripes[is_late]), 0
            length = volume.stripe_ends[is_late] - volume.stripes[is_late] >> 1
            while at + 64 <= length:
                leap = 0
                for ahead in range(64):
                    leap += gaps[at + ahead]
                if posting + leap >= first:
                    break
                posting, at = posting + leap, at + 64
            while at < length and (posting := posting + gaps[at]) < first + volume.count:
                if posting >= first and gaps[at] != FAR:
                    _visit(question, volume, posting - first, _ANY_PLY if is_late else EARLY_PLIES)
                at += 1


@kernel
def replay_all(question: Question, volume: Searched) -> None:
    for place in range(volume.count):
        _visit(question, volume, place, _ANY_PLY)


@kernel
def list_choices(
    question: Question, volume: Searched, plies: int, keys: Words, codes: Codes, points: Bytes
) -> int:
    """Each wanted move of the first plies: its position's measure, and its player's half points."""
    rules, used = RulesTable(question.rules), 0
    for place in range(volume.count):
        head, moves = head_of(volume, place), moves_of(volume, place)
        position = start_of(rules, volume, head)
        sides = Bytes(question.allowed)[volume.first + place]
        for ply in range(min(plies, head.plies) if sides else 0):
            if not (code := Codes(volume.codes)[moves[ply]]):
                break
            if sides >> position.mover & 1:
                result = 1 if head.result == UNFINISHED else i64(head.result)
                keys[used], codes[used] = _measured(question, position), code
                points[used], used = result if position.mover else 2 - result, used + 1
            position = play_on(rules, position, code, question.stack, ply)
    return used


@intrinsic("""
    %p = inttoptr i64 %address to ptr
    %bytes = load <64 x i8>, ptr %p, align 1
    %narrow = trunc i64 %letter to i8
    %first = insertelement <64 x i8> poison, i8 %narrow, i32 0
    %letters = shufflevector <64 x i8> %first, <64 x i8> poison, <64 x i32> zeroinitializer
    %found = icmp eq <64 x i8> %bytes, %letters
    %bits = bitcast <64 x i1> %found to i64
    ret i64 %bits""")
def _equal(address: int, letter: int) -> U64:
    """Which of 64 bytes are the letter."""


@inline
def _is_in_word(letter: int) -> bool:
    return _ZERO <= letter <= _ZERO + 9 or letter >= _SMALL_A


@kernel
def mark_lines(
    text: Bytes, starts: Ints, count: int, word: Bytes, length: int, is_whole: bool, marks: Bytes
) -> int:
    """Those that hold the word. The first must be empty. Returns how often it is met."""
    line = hits = 0
    for block in range(0, starts[count], 64):
        here = address_of(text) + block
        maybe = _equal(here, word[0]) & _equal(here + length - 1, word[length - 1])
        while maybe != u64(0):
            at, maybe, matched = block + lowest(maybe), without_lowest(maybe), 1
            while matched < length and text[at + matched] == word[matched]:
                matched += 1
            if matched < length or at >= starts[count]:
                continue
            if not (is_whole and (_is_in_word(text[at - 1]) or _is_in_word(text[at + length]))):
                while starts[line + 1] <= at:
                    line += 1
                marks[line], hits = 1, hits + 1
    return hits


@kernel
def mark_games(games: Games, tags: Halves, marks: Bytes, out: Bytes) -> None:
    """Those that have a marked value."""
    at = 0
    for place in range(games.count):
        end, met = at + head_of(games, place).tags, 0
        for index in range(at, end):
            met |= marks[tags[index]]
        out[place], at = met, end
