"""Reading plain PGN in compiled code, straight into a batch.

A plain game has well-formed tags, the usual start, no variation, and at most one comment of one
line for each move. The scanner stops at any other, and leaves it to the tolerant reader. Where both
read a game, they must make the same record of it.
"""

import time
from typing import Annotated

import numpy as np

from movegen.contract import Header, MoveList, RulesTable, play
from movegen.jit import (
    U64,
    Array,
    Bytes,
    Record,
    address_of,
    aligned_zeros,
    constant,
    i64,
    inline,
    kernel,
    u64,
)
from movegen.jit.intrinsics import copy_bytes
from uci_engine.formats.archiving import Archiving, call_with_four
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import (
    BRACE_END,
    CLOCK_UNITS,
    COMMENT,
    FIRST_CLOCK,
    HEAD_BYTES,
    LINE_END,
    MOST_GAMES,
    MOST_TAGS,
    MOST_VALUES,
    MOST_WORDS,
    NAG,
    NO_CLOCK,
    SCANNED,
    UNFINISHED,
    Batch,
    Halves,
    Head,
    as_array,
    as_lines,
    line_starts,
)
from uci_engine.formats.tokens import USUAL_TAGS

PADDING = b"\n" + bytes(8)
"""What must follow the text, so that no loop needs to ask where that ends."""
LONGEST_NAME, LONGEST_VALUE = 32, 1000
_MOST_PLIES = 2000
_REFUSED = -1

_SETTING_UP = "Variant", "FEN", "SetUp", "GameType", "FirstPlayer"
"""Each of these is plain with one value at most."""
_NAMES = tuple(dict.fromkeys(("Result", *_SETTING_UP, *USUAL_TAGS.values())))
_USUAL_NAMES = len(_NAMES)
"""These may be in any case. Any other tag must keep to one spelling in a batch."""
_RESULT_TAG, _VARIANT_TAG, _FIRST_ORDINARY_TAG = 0, 1, 1 + len(_SETTING_UP)

_SPACE, _TAB, _RETURN, _QUOTE, _BRACKET, _BRACKET_END, _BRACE = b' \t\r"[]{'
_DOT, _COLON, _DOLLAR, _PERCENT, _STAR, _BANG, _QUERY, _ZERO = b".:$%*!?0"
_SMALL = 32
_FIRST_WINS, _DRAW, _SECOND_WINS, _CLOCK = (
    constant(list(word), np.uint8) for word in (b"1-0", b"1/2-1/2", b"0-1", b"[%clk")
)
_GLYPHS = constant([[0, 0, 0], [1, 3, 5], [2, 6, 4]], np.uint8)
"""By the first mark and the second: none, `!` or `?`."""
_MIXER = u64(0x9E3779B97F4A7C15)

_DIGIT, _NAME, _MOVE, _BLANK, _ENDS_VALUE, _ENDS_COMMENT, _WIDE, _CLOSES = (
    1 << n for n in range(8)
)


def _classes() -> Array:
    digits, controls = b"0123456789", bytes([*range(32), 127])
    letters = bytes(byte for byte in range(128) if chr(byte).isalpha())
    members = {
        _DIGIT: digits,
        _NAME: digits + letters + b"_",
        _MOVE: digits + letters + b"=+#-@",
        _BLANK: b" \t\r\n",
        _ENDS_VALUE: controls + b'"\\',
        # These begin Unicode's spaces and line ends, which Python strips.
        _ENDS_COMMENT: controls + b"}[\xc2\xe1\xe2\xe3",
        # A curled quotation mark before a bracket may end a value.
        _WIDE: b"\xe2",
        _CLOSES: b"]",
    }
    classes = [sum(kind for kind in members if byte in members[kind]) for byte in range(256)]
    return constant(classes, np.uint8)


_CLASSES = _classes()


class _Scan(Record):
    """A batch in the making. In each table of slots, 0 is an empty one."""

    rules: int
    read_move: int
    start: int
    stack: int
    """Room for two positions."""
    heads: int
    moves: int
    tags: int
    values: int
    notes: int
    settings: int
    """A line for each of `_SETTING_UP`, with its plain value. All of those are addresses."""
    setting_starts: Annotated[Array, np.int32, _FIRST_ORDINARY_TAG]
    keeps_variant: bool
    needs_variant: bool
    scratch: MoveList
    games: int
    moves_used: int
    tags_used: int
    notes_used: int
    value_count: int
    name_count: int
    word_count: int
    lines: int
    number: int
    attempt: int
    clock: int
    """In milliseconds, of the latest move; or -1. That move's comment is the next two."""
    comment_start: int
    comment_end: int
    is_annotated: bool
    clocks: Annotated[Array, np.int64, 2]
    name_slots: Annotated[Array, np.uint16, 1 << 12]
    name_starts: Annotated[Array, np.int32, MOST_TAGS + 1]
    name_attempts: Annotated[Array, np.int32, MOST_TAGS]
    """The latest attempt at a game in which each name was met."""
    names: Annotated[Array, np.uint8, MOST_TAGS * (LONGEST_NAME + 1)]
    value_slots: Annotated[Array, np.uint16, 1 << 17]
    value_starts: Annotated[Array, np.int32, (1 << 16) + 1]
    kinds: Annotated[Array, np.uint16, 1 << 16]
    word_slots: Annotated[Array, np.uint16, 1 << 16]
    codes: Annotated[Array, np.uint32, MOST_WORDS + _MOST_PLIES]


@inline
def _is(letter: int, kind: int) -> bool:
    return bool(_CLASSES[letter] & kind)


@inline
def _spells(text: Bytes, at: int, address: int, length: int) -> bool:
    word, matched = Bytes(address), 0
    while matched < length and text[at + matched] == word[matched]:
        matched += 1
    return matched == length


@inline
def _skip_blanks(scan: _Scan, text: Bytes, at: int) -> int:
    while _is(text[at], _BLANK) and (text[at] != _RETURN or text[at + 1] == LINE_END):
        scan.lines += text[at] == LINE_END
        at += 1
    return at


@inline
def _next_line(scan: _Scan, text: Bytes, at: int) -> int:
    """Refused unless the rest of this line is blank."""
    while text[at] in (_SPACE, _TAB):
        at += 1
    at += text[at] == _RETURN
    scan.lines += 1
    return at + 1 if text[at] == LINE_END else _REFUSED


@inline
def _read_result(text: Bytes, at: int) -> tuple[int, int]:
    """With where it ends."""
    if _spells(text, at, address_of(_FIRST_WINS), 3):
        return 0, at + 3
    if _spells(text, at, address_of(_DRAW), 7):
        return 1, at + 7
    if _spells(text, at, address_of(_SECOND_WINS), 3):
        return 2, at + 3
    return UNFINISHED if text[at] == _STAR else _REFUSED, at + 1


@inline
def _read_name(scan: _Scan, text: Bytes, start: int) -> tuple[int, int]:
    """Its number, and where it ends."""
    at, key = start, u64(0)
    while _is(text[at], _NAME):
        key, at = (key + u64(text[at] | _SMALL)) * _MIXER, at + 1
    length, slot = at - start, i64(key >> u64(52))
    while scan.name_slots[slot]:
        name = scan.name_slots[slot] - 1
        known = scan.name_starts[name]
        if scan.name_starts[name + 1] - known == length + 1:
            differences = 0
            for index in range(length):
                differences |= scan.names[known + index] ^ text[start + index]
            if not differences & ~_SMALL:
                return _REFUSED if differences and name >= _USUAL_NAMES else name, at
        slot = slot + 1 & len(scan.name_slots) - 1
    name = scan.name_count
    if not 0 < length <= LONGEST_NAME or name == MOST_TAGS:
        return _REFUSED, at
    known = scan.name_starts[name]
    copy_bytes(address_of(scan.names) + known, address_of(text) + start, length)
    scan.names[known + length] = LINE_END
    scan.name_starts[name + 1] = known + length + 1
    scan.name_slots[slot] = scan.name_count = name + 1
    return name, at


@inline
def _value(scan: _Scan, name: int, text: Bytes, start: int, length: int, key: U64) -> int:
    slot = i64(key >> u64(47))
    while value := i64(scan.value_slots[slot]):
        known = scan.value_starts[value]
        is_alike = scan.kinds[value] == name and scan.value_starts[value + 1] - known == length + 1
        if is_alike and _spells(text, start, scan.values + known, length):
            return value
        slot = slot + 1 & len(scan.value_slots) - 1
    value = scan.value_count
    known = scan.value_starts[value]
    copy_bytes(scan.values + known, address_of(text) + start, length)
    Bytes(scan.values)[known + length] = LINE_END
    scan.value_starts[value + 1] = known + length + 1
    scan.kinds[value], scan.value_slots[slot], scan.value_count = name, value, value + 1
    return value


@inline
def _read_tags(scan: _Scan, head: Head, text: Bytes, at: int) -> int:
    while text[at] == _BRACKET:
        name, at = _read_name(scan, text, at + 1)
        if name < 0 or text[at] != _SPACE or text[at + 1] != _QUOTE:
            return _REFUSED
        if scan.name_attempts[name] == scan.attempt:
            return _REFUSED
        scan.name_attempts[name] = scan.attempt
        start = at = at + 2
        key, met = u64(name + 1) * _MIXER, 0
        while not _is(text[at], _ENDS_VALUE):
            key, met, at = (key + u64(text[at])) * _MIXER, met | _CLASSES[text[at]], at + 1
        length, is_doubtful = at - start, met & _WIDE != 0 and met & _CLOSES != 0
        if text[at] != _QUOTE or text[at + 1] != _BRACKET_END or length > LONGEST_VALUE:
            return _REFUSED
        if _RESULT_TAG < name < _FIRST_ORDINARY_TAG:
            usual = scan.setting_starts[name - 1]
            is_as_long = 0 < length == scan.setting_starts[name] - usual - 1
            is_doubtful = not (is_as_long and _spells(text, start, scan.settings + usual, length))
        if name == _RESULT_TAG:
            result, end = _read_result(text, start)
            head.result, is_doubtful = result, result < 0 or end != at
        elif name >= _FIRST_ORDINARY_TAG or (name == _VARIANT_TAG and scan.keeps_variant):
            value = _value(scan, name, text, start, length, key)
            Halves(scan.tags)[scan.tags_used + head.tags] = value
            head.tags += 1
        if is_doubtful or (at := _next_line(scan, text, at + 2)) < 0:
            return _REFUSED
    is_unnamed = scan.name_attempts[_VARIANT_TAG] != scan.attempt
    return _REFUSED if is_unnamed and scan.needs_variant else at


@inline
def _read_number(text: Bytes, start: int, longest: int) -> tuple[int, int]:
    """With where it ends."""
    at, number = start, 0
    while at < start + longest and _is(text[at], _DIGIT):
        number, at = 10 * number + text[at] - _ZERO, at + 1
    return number, at


@inline
def _read_clock(scan: _Scan, text: Bytes, at: int) -> int:
    """Returns `at` if there is none that is plain."""
    if scan.clock >= 0 or not _spells(text, at, address_of(_CLOCK), 5):
        return at
    end, seconds = _skip_blanks(scan, text, at + 5), 0
    if end == at + 5:
        return at
    for part in range(3):
        number, after = _read_number(text, end, 2)
        if after == end or (part < 2 and text[after] != _COLON):
            return at
        seconds, end = 60 * seconds + number, after + (part < 2)
    fraction = 0
    if text[end] == _DOT and _is(text[end + 1], _DIGIT):
        fraction, after = _read_number(text, end + 1, 3)
        for _ in range(end + 4 - after):
            fraction *= 10
        end = after
    if text[end] != _BRACKET_END:
        return at
    scan.clock = 1000 * seconds + fraction
    return _skip_blanks(scan, text, end + 1)


@inline
def _read_comment(scan: _Scan, text: Bytes, at: int) -> int:
    start = at = _read_clock(scan, text, _skip_blanks(scan, text, at + 1))
    while not _is(text[at], _ENDS_COMMENT) or (
        text[at] == _BRACKET
        and (at > start or text[at + 1] == _PERCENT)
        and not _spells(text, at, address_of(_CLOCK), 5)
    ):
        at += 1
    end = at
    while end > start and text[end - 1] == _SPACE:
        end -= 1
    at = _read_clock(scan, text, _skip_blanks(scan, text, at))
    if text[at] != BRACE_END or (end > start and scan.comment_end):
        return _REFUSED
    if end > start:
        scan.comment_start, scan.comment_end = start, end
    return at + 1


@inline
def _note(scan: _Scan, head: Head, number: int) -> None:
    notes, at = Bytes(scan.notes + scan.notes_used), i64(head.notes)
    while number > 127:
        notes[at] = number & 127 | 128
        number, at = number >> 7, at + 1
    notes[at], head.notes = number, at + 1


@inline
def _note_glyph(scan: _Scan, head: Head, glyph: int) -> None:
    _note(scan, head, NAG)
    _note(scan, head, glyph)
    scan.is_annotated = True


@inline
def _end_ply(scan: _Scan, head: Head, text: Bytes) -> None:
    note = NO_CLOCK
    if scan.comment_end:
        _note(scan, head, COMMENT)
        length, at = scan.comment_end - scan.comment_start, scan.notes_used + head.notes
        copy_bytes(scan.notes + at, address_of(text) + scan.comment_start, length)
        head.notes += length
        _note(scan, head, BRACE_END)
        scan.comment_end, scan.is_annotated = 0, True
    if scan.clock >= 0:
        change = scan.clock - scan.clocks[head.plies & 1]
        if change % CLOCK_UNITS[0] == 0:
            unit, change = 0, change // CLOCK_UNITS[0]
        elif change % CLOCK_UNITS[1] == 0:
            unit, change = 1, change // CLOCK_UNITS[1]
        else:
            unit = 2
        note = FIRST_CLOCK + (change << 1 ^ change >> 63) * len(CLOCK_UNITS) + unit
        scan.clocks[head.plies & 1], scan.clock, scan.is_annotated = scan.clock, -1, True
    _note(scan, head, note)


@inline
def _word(scan: _Scan, code: int) -> int:
    slot = i64(u64(code) * _MIXER >> u64(48))
    while word := i64(scan.word_slots[slot]):
        if scan.codes[word - 1] == code:
            return word - 1
        slot = slot + 1 & len(scan.word_slots) - 1
    scan.codes[scan.word_count] = code
    scan.word_slots[slot] = scan.word_count = scan.word_count + 1
    return scan.word_count - 1


@inline
def _mark(letter: int) -> int:
    return 1 if letter == _BANG else 2 if letter == _QUERY else 0


@inline
def _read_moves(scan: _Scan, head: Head, text: Bytes, at: int) -> int:
    rules, position, has_begun = RulesTable(scan.rules), scan.start, False
    while True:
        start = at = _skip_blanks(scan, text, at)
        if _is(text[at], _DIGIT) or text[at] == _STAR:
            number, end = _read_number(text, at, 4)
            if text[end] == _DOT and text[at] != _ZERO:
                # A second move 1 may begin another game.
                if has_begun and number == 1 and text[end + 1] != _DOT:
                    return _REFUSED
                while text[end] == _DOT:
                    end += 1
                at, has_begun = end, True
                continue
            result, end = _read_result(text, at)
            if result >= 0:
                if scan.name_attempts[_RESULT_TAG] == scan.attempt and head.result != result:
                    return _REFUSED
                head.result = result
                _end_ply(scan, head, text)
                return _next_line(scan, text, end)
        if text[at] == _BRACE:
            at = _read_comment(scan, text, at)
            if at < 0 or (scan.clock >= 0 and not head.plies):
                return _REFUSED
            continue
        if text[at] == _DOLLAR:
            glyph, at = _read_number(text, at + 1, 3)
            if at == start + 1 or not head.plies:
                return _REFUSED
            _note_glyph(scan, head, glyph)
        else:
            while _is(text[at], _MOVE):
                at += 1
            word, scratch = address_of(text) + start, address_of(scan.scratch)
            code = call_with_four(scan.read_move, position, word, at - start, scratch)
            if code <= 0 or head.plies == _MOST_PLIES:
                return _REFUSED
            _end_ply(scan, head, text)
            child = scan.stack + (head.plies & 1) * rules.position_bytes
            play(rules, Header(position), Header(child), code)
            Halves(scan.moves)[scan.moves_used + head.plies] = _word(scan, code)
            head.plies, position, has_begun = head.plies + 1, child, True
            if first := _mark(text[at]):
                second = _mark(text[at + 1])
                _note_glyph(scan, head, _GLYPHS[first, second])
                at += 2 if second else 1
        if not (_is(text[at], _BLANK) or text[at] in (_BRACE, _DOLLAR)):
            return _REFUSED


@kernel
def learn_names(scan: _Scan, text: Bytes, count: int) -> None:
    at = 0
    for _ in range(count):
        at = _read_name(scan, text, at)[1] + 1


@kernel
def is_full(scan: _Scan) -> bool:
    is_crowded = scan.value_count >= MOST_VALUES or scan.word_count >= MOST_WORDS
    return is_crowded or scan.games == MOST_GAMES


@kernel
def scan_games(scan: _Scan, text: Bytes, at: int) -> int:
    """Returns where it stopped: before a game that is not plain, or when the batch is full."""
    while not is_full(scan):
        at = _skip_blanks(scan, text, at)
        head, lines = Head(scan.heads + scan.games * HEAD_BYTES), scan.lines
        head.plies = head.tags = head.notes = scan.comment_end = scan.clocks[0] = scan.clocks[1] = 0
        scan.attempt, scan.clock, scan.is_annotated = scan.attempt + 1, -1, False
        end = _read_tags(scan, head, text, at)
        # Without a tag, what is a game and what is a heading is for the tolerant reader to say.
        if end <= at or not head.tags or (end := _read_moves(scan, head, text, end)) < 0:
            scan.lines = lines
            break
        head.number, head.form, head.notes = scan.number, SCANNED, head.notes * scan.is_annotated
        scan.moves_used += head.plies
        scan.tags_used += head.tags
        scan.notes_used += head.notes
        scan.games, scan.number, at = scan.games + 1, scan.number + 1, end
    return at


class Scanner:
    """Fills one batch from `text`, which ends in `PADDING`. A game that `is_assumed` needs no
    tag to name it."""

    def __init__(self, archiving: Archiving, text: bytes, *, is_assumed: bool) -> None:
        assert archiving.read_move
        self._archiving, self._text, rules = archiving, as_array(text), archiving.rules
        self._start, naming = rules.start(), notation_of(rules.spec, files=False).game_tags()
        usual = {"Variant": "Standard" * is_assumed, "FEN": rules.format(self._start), "SetUp": "1"}
        settings = as_lines([(usual | naming).get(tag, "") for tag in _SETTING_UP])
        # Memory that is never written to costs nothing.
        self._arrays = {
            "settings": as_array(settings),
            "stack": aligned_zeros(2, rules.state.dtype),
            "heads": np.zeros(min(MOST_GAMES, len(text) // 8), Head.dtype),
            "moves": np.empty(len(text) // 2, np.uint16),
            "tags": np.empty(len(text) // 4, np.uint16),
            "values": np.empty(len(text), np.uint8),
            "notes": np.empty(len(text), np.uint8),
        }
        scan = self._scan = _Scan.new()
        for name, array in self._arrays.items():
            setattr(scan, name, address_of(array))
        scan.rules, scan.start = address_of(rules.table), address_of(self._start)
        scan.read_move, scan.setting_starts = archiving.read_move.address, line_starts(settings)
        scan.keeps_variant, scan.needs_variant = not naming, not is_assumed
        self._arrays["values"][0], scan.value_starts[1], scan.value_count = LINE_END, 1, 1
        learn_names(scan, as_array(as_lines(_NAMES)), len(_NAMES))

    @property
    def is_full(self) -> bool:
        return bool(is_full(self._scan))

    def scan(self, at: int, line: int, number: int) -> tuple[int, int, int]:
        """Takes the place to begin at, its line and the next game's number, and moves them on."""
        scan = self._scan
        scan.lines, scan.number = line, number
        return scan_games(scan, self._text, at), scan.lines, scan.number

    def batch(self) -> Batch:
        scan, arrays = self._scan, self._arrays
        heads, codes = arrays["heads"][: scan.games].copy(), scan.codes[: scan.word_count].copy()
        heads["updated"] = time.time()
        return Batch(
            self._archiving.rules.spec,
            heads,
            arrays["moves"][: scan.moves_used].copy(),
            list(map(self._archiving.move_text, codes.tolist())),
            codes,
            [],
            arrays["tags"][: scan.tags_used].copy(),
            arrays["values"][: scan.value_starts[scan.value_count]].tobytes(),
            scan.kinds[: scan.value_count].copy(),
            scan.names[: scan.name_starts[scan.name_count]].tobytes().decode().split(),
            arrays["notes"][: scan.notes_used].tobytes(),
        )
