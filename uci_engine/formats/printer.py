"""Writing scanned games in compiled code, byte for byte as `format_game` does."""

from typing import Annotated

import numpy as np

from movegen import jit
from movegen.contract import Header, RulesTable, play
from movegen.jit import Array, Bytes, Ints, address_of, aligned_zeros, constant, i64, inline, kernel
from movegen.jit.intrinsics import copy_bytes
from uci_engine.formats.archiving import archiving_of, call_with_four
from uci_engine.formats.comments import LINE_WIDTH
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import (
    BRACE_END,
    CLOCK_UNITS,
    COMMENT,
    FIRST_CLOCK,
    HEAD_BYTES,
    LINE_END,
    NAG,
    NO_CLOCK,
    RESULTS,
    SCANNED,
    Batch,
    Codes,
    Halves,
    Head,
    as_array,
    as_lines,
    line_starts,
    offsets_of,
)
from uci_engine.formats.record import Record
from uci_engine.formats.scanner import LONGEST_NAME, LONGEST_VALUE
from uci_engine.formats.writer import format_game, format_tags, tags_of

_SPACE, _QUOTE, _BRACKET, _BRACKET_END, _BRACE, _DOT, _COLON, _DOLLAR, _ZERO = b' "[]{.:$0'
_CLOCK = constant(list(b"[%clk "), np.uint8)
_ROSTER = 6
"""The tags that come before the result, whether a game has them or not."""
_RESULT_TAGS, _RESULTS = _ROSTER, _ROSTER + len(RESULTS)
"""Where these begin among the stock phrases, which open with the roster's unknown values."""
_BUFFER = 1 << 20


class _Printing(jit.Record):
    out: int
    rules: int
    write_move: int
    start: int
    stack: int
    heads: int
    offsets: int
    moves: int
    codes: int
    tags: int
    values: int
    value_starts: int
    kinds: int
    names: int
    name_starts: int
    ranks: int
    """For each name, its place in the roster, or `_ROSTER`."""
    phrases: int
    phrase_starts: int
    note: int
    """All of those are addresses, and this and `out` move on."""
    width: int
    roster: Annotated[Array, np.int64, _ROSTER + 1]
    clocks: Annotated[Array, np.int64, 2]


@inline
def _put(job: _Printing, letter: int) -> None:
    Bytes(job.out)[0] = letter
    job.out += 1


@inline
def _put_line(job: _Printing, lines: int, starts: int, place: int) -> None:
    """Without its end."""
    start, end = Ints(starts)[place], Ints(starts)[place + 1] - 1
    copy_bytes(job.out, lines + start, end - start)
    job.out += end - start


@inline
def _put_number(job: _Printing, number: int, digits: int) -> None:
    """With at least so many digits."""
    length, rest = 1, number // 10
    while rest or length < digits:
        length, rest = length + 1, rest // 10
    for index in range(length - 1, -1, -1):
        Bytes(job.out)[index] = _ZERO + number % 10
        number //= 10
    job.out += length


@inline
def _put_tag(job: _Printing, value: int) -> None:
    _put(job, _BRACKET)
    _put_line(job, job.names, job.name_starts, Halves(job.kinds)[value])
    _put(job, _SPACE)
    _put(job, _QUOTE)
    _put_line(job, job.values, job.value_starts, value)
    _put(job, _QUOTE)
    _put(job, _BRACKET_END)


@inline
def _put_tags(job: _Printing, head: Head, tags: Halves) -> None:
    kinds, ranks = Halves(job.kinds), Bytes(job.ranks)
    for rank in range(_ROSTER):
        job.roster[rank] = 0
    for index in range(head.tags):
        job.roster[ranks[kinds[tags[index]]]] = tags[index]
    for rank in range(_ROSTER + 1):
        if rank < _ROSTER and job.roster[rank]:
            _put_tag(job, job.roster[rank])
        else:
            phrase = rank if rank < _ROSTER else _RESULT_TAGS + head.result
            _put_line(job, job.phrases, job.phrase_starts, phrase)
        _put(job, LINE_END)
    for index in range(head.tags):
        if ranks[kinds[tags[index]]] == _ROSTER:
            _put_tag(job, tags[index])
            _put(job, LINE_END)


@inline
def _begin_token(job: _Printing) -> int:
    job.out += 1
    return job.out


@inline
def _end_token(job: _Printing, start: int, extra_bytes: int) -> bool:
    """Only now is it known whether a space or a line end comes before. Says whether it fits."""
    length = job.out - start - extra_bytes
    is_wrapped = job.width + 1 + length > LINE_WIDTH
    Bytes(start - 1)[0] = LINE_END if is_wrapped else _SPACE
    job.width = length if is_wrapped else job.width + 1 + length
    return length <= LINE_WIDTH


@inline
def _next_note(job: _Printing) -> int:
    number, shift, byte = 0, 0, 128
    while byte > 127:
        byte = Bytes(job.note)[0]
        number, shift, job.note = number | (byte & 127) << shift, shift + 7, job.note + 1
    return number


@inline
def _put_clock(job: _Printing, note: int, parity: int) -> None:
    change, unit = (note - FIRST_CLOCK) // len(CLOCK_UNITS), (note - FIRST_CLOCK) % len(CLOCK_UNITS)
    job.clocks[parity] += (change >> 1 ^ -(change & 1)) * CLOCK_UNITS[unit]
    seconds, fraction = job.clocks[parity] // 1000, job.clocks[parity] % 1000
    for letter in _CLOCK:
        _put(job, letter)
    _put_number(job, seconds // 3600, 1)
    for part in (seconds // 60, seconds):
        _put(job, _COLON)
        _put_number(job, part % 60, 2)
    if fraction:
        _put(job, _DOT)
        _put_number(job, fraction, 3)
        while Bytes(job.out - 1)[0] == _ZERO:
            job.out -= 1
    _put(job, _BRACKET_END)


@inline
def _put_notes(job: _Printing, ply: int) -> int:
    """Returns 1 if there was a comment, and -1 if it needs more than a line."""
    while (note := _next_note(job)) == NAG:
        start = _begin_token(job)
        _put(job, _DOLLAR)
        _put_number(job, _next_note(job), 1)
        _end_token(job, start, 0)
    if note == NO_CLOCK:
        return 0
    start, extra_bytes = _begin_token(job), 0
    _put(job, _BRACE)
    if note == COMMENT:
        while (letter := Bytes(job.note)[0]) != BRACE_END:
            _put(job, letter)
            extra_bytes, job.note = extra_bytes + (letter >> 6 == 2), job.note + 1
        job.note += 1
        if (note := _next_note(job)) != NO_CLOCK:
            _put(job, _SPACE)
    if note != NO_CLOCK:
        _put_clock(job, note, ply & 1)
    _put(job, BRACE_END)
    return 1 if _end_token(job, start, extra_bytes) else -1


@inline
def _put_moves(job: _Printing, head: Head, moves: Halves) -> bool:
    rules, position = RulesTable(job.rules), job.start
    # So the first token begins a line, which leaves a blank one after the tags.
    job.width, job.clocks[0], job.clocks[1] = LINE_WIDTH, 0, 0
    number, last_side, is_interrupted = 1, -1, True
    if head.notes and _put_notes(job, 0) < 0:
        return False
    for ply in range(head.plies):
        side, start = i64(Header(position).mover), _begin_token(job)
        number += side == 0 and last_side == 1
        if side != last_side and (side == 0 or is_interrupted):
            _put_number(job, number, 1)
            for _ in range(1 + 2 * side):
                _put(job, _DOT)
            _put(job, _SPACE)
        child, move = job.stack + (ply & 1) * rules.position_bytes, Codes(job.codes)[moves[ply]]
        if not move:
            return False
        play(rules, Header(position), Header(child), move)
        job.out += call_with_four(job.write_move, position, child, move, job.out)
        _end_token(job, start, 0)
        comments = _put_notes(job, ply + 1) if head.notes else 0
        if comments < 0:
            return False
        position, last_side, is_interrupted = child, side, comments > 0 or side == last_side
    start = _begin_token(job)
    _put_line(job, job.phrases, job.phrase_starts, _RESULTS + head.result)
    _end_token(job, start, 0)
    _put(job, LINE_END)
    _put(job, LINE_END)
    return True


@kernel
def print_games(job: _Printing, notes: Bytes, places: Ints, count: int, ends: Ints) -> int:
    """Returns how many it has done on passing `_BUFFER` bytes. One that it cannot do has none."""
    first, done = job.out, 0
    while done < count and job.out - first < _BUFFER:
        head, start = Head(job.heads + places[done] * HEAD_BYTES), job.out
        offsets = Ints(job.offsets + places[done] * 3 * 4)
        if head.form == SCANNED:
            job.note = address_of(notes) + offsets[2]
            _put_tags(job, head, Halves(job.tags + 2 * offsets[1]))
            if not _put_moves(job, head, Halves(job.moves + 2 * offsets[0])):
                job.out = start
        ends[done], done = job.out - first, done + 1
    return done


def format_batch(batch: Batch, places: Array, has_current_codes: bool = True) -> list[bytes]:
    """The text of each of some games."""
    is_compiled = has_current_codes and archiving_of(batch.game).write_move
    texts = _printed(batch, places.astype(np.int32)) if is_compiled else [b""] * len(places)
    return [
        text or format_game(batch.record(place)).encode(errors="replace")
        for text, place in zip(texts, places.tolist(), strict=True)
    ]


def _printed(batch: Batch, places: Array) -> list[bytes]:
    archiving, job, texts = archiving_of(batch.game), _Printing.new(), list[bytes]()
    assert archiving.write_move
    rules, results = archiving.rules, [result or "*" for result in RESULTS]
    unknown = dict(list(tags_of(Record(batch.game)).items())[:_ROSTER])
    naming = notation_of(batch.game, files=False).game_tags()
    tags = [
        *({tag: it} for tag, it in unknown.items()),
        *({"Result": it} | naming for it in results),
    ]
    stock = [format_tags(each).strip() for each in tags] + results
    phrases, lengths = as_lines(stock), np.array([len(it.encode()) + 1 for it in stock])
    names, ranks = as_lines(batch.names), {name: rank for rank, name in enumerate(unknown)}
    parts = {
        "rules": rules.table,
        "start": rules.start(),
        "stack": aligned_zeros(2, rules.state.dtype),
        "values": as_array(batch.values),
        "names": as_array(names),
        "name_starts": line_starts(names),
        "ranks": np.array([ranks.get(name, _ROSTER) for name in batch.names], np.uint8),
        "phrases": as_array(phrases),
        "phrase_starts": offsets_of(lengths),
    }
    for name in ("heads", "offsets", "moves", "codes", "tags", "value_starts", "kinds"):
        parts[name] = getattr(batch, name)
    for name, part in parts.items():
        setattr(job, name, address_of(part))
    job.write_move = archiving.write_move.address
    tag, ply, note = LONGEST_NAME + LONGEST_VALUE + 8, 24, 32
    most = {field: int(batch.heads[field].max()) for field in ("tags", "plies", "notes")}
    longest = tag * (most["tags"] + 1) + ply * most["plies"] + note * most["notes"]
    out, ends = np.empty(_BUFFER + longest, np.uint8), np.zeros(len(places) + 1, np.int32)
    while len(texts) < len(places):
        job.out, rest = address_of(out), places[len(texts) :]
        done = print_games(job, as_array(batch.notes), rest, len(rest), ends[1:])
        text, cuts = out[: ends[done]].tobytes(), ends[: done + 1].tolist()
        texts += map(text.__getitem__, map(slice, cuts, cuts[1:]))
    return texts
