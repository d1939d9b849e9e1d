"""A file of any size as batches of games: by the scanner where it can, and else tolerantly.

The text is cut only where one game has given its result and the next begins with a tag. Nothing
carries over such a cut, so the pieces can be read apart, and on different threads.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import TypeAlias

from movegen.errors import FileError
from uci_engine.formats.ambiguities import settled
from uci_engine.formats.archiving import archiving_of
from uci_engine.formats.entries import GameEntry, Recognizer
from uci_engine.formats.games import entries_of
from uci_engine.formats.packed import Batch, Batches, pack
from uci_engine.formats.scanner import PADDING, Scanner
from uci_engine.formats.text import BadEntry, Skipped, TextFile
from uci_engine.formats.tokens import split_games

_CUT = re.compile(
    rb"""(?<!\S) (?: 1-0 | 0-1 | 1/2-1/2 | \* | \d\d?-\d\d? ) [ \t]*+ \r?\n
         (?: (?: [ \t]*+ \r?\n )++ | (?= \[Event\ ) )
         (?= \[ \w{1,32} \ " [^"\\\r\n]{0,1000} "\] [ \t]*+ \r?\n )""",
    re.VERBOSE,
)
_LINE_END = re.compile(rb"\r\r\n|\r\n|\r|\n")
# Both in bytes.
_LARGEST_PIECE = 6 << 20
_USUAL_GAME = 8192
_GAMES_AT_ONCE = 2000
"""Of a file that cannot be cut."""


@dataclass
class Piece:
    """What one stretch of a file held. Its games are numbered from 0, across the batches."""

    batches: list[Batch] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    games: int = 0
    lines: int = 0
    """To be added to the lines of the bad games in all later pieces."""
    fault: FileError | None = None
    """Why nothing more of the file can be read."""


Check: TypeAlias = Callable[[Piece], bool]
"""It is asked before each game that is read slowly, and says whether to go on."""


def pieces(file: TextFile, assumed: str | None, goes_on: Check) -> Iterator[Callable[[], Piece]]:
    """Each of these may be called on any thread. `assumed` is as for `read_games`."""
    held, size, enough, is_first = list[bytes](), 0, 0, True
    recognizer, blocks = Recognizer(file.suffix, assumed), iter(file.blocks)
    read = partial(_read_text, file.name, recognizer, goes_on)
    fault = None
    try:
        for block in blocks:
            if size > enough:
                if not (cut := _last_cut(held[-1])):
                    rest = TextFile.of(file.name, chain(held, [block], blocks))
                    yield from _in_turn(_entries(rest, recognizer, is_first), goes_on)
                    return
                last = held.pop()
                yield partial(read, b"".join([*held, last[:cut], PADDING]), is_first)
                # The first pieces are small, so that something is soon kept.
                held, is_first, enough = [last[cut:]], False, min(2 * size, _LARGEST_PIECE)
                size = len(held[0])
            held.append(block)
            size += len(block)
    except FileError as error:
        fault = error
    text = b"".join(held)
    if fault:
        # The last game may have lost its end.
        text = text[: _last_cut(text + b'\n[Event "?"]\n')]
    yield partial(read, text + PADDING, is_first)
    if fault:
        yield partial(Piece, fault=fault)


def _last_cut(text: bytes) -> int:
    for start in (len(text) - _USUAL_GAME, 0):
        if cuts := [cut.end() for cut in _CUT.finditer(text, start)]:
            return cuts[-1]
    return 0


def _entries(file: TextFile, recognizer: Recognizer, is_first: bool) -> Iterator[GameEntry]:
    """Only the start of a file tells its format."""
    if is_first:
        yield from entries_of(file, recognizer)
    else:
        texts = split_games(file.lines)
        yield from settled(GameEntry(file.name, text, recognizer) for text in texts)


def _in_turn(entries: Iterator[GameEntry], goes_on: Check) -> Iterator[Callable[[], Piece]]:
    while True:
        piece, batches = Piece(), Batches()
        _read_entries(islice(entries, _GAMES_AT_ONCE), piece, batches, goes_on)
        piece.batches += batches
        yield partial(Piece, **vars(piece))
        if piece.fault or piece.games + len(piece.skipped) < _GAMES_AT_ONCE:
            return


def _read_entries(
    entries: Iterable[GameEntry], piece: Piece, batches: Batches, goes_on: Check
) -> None:
    try:
        for entry in entries:
            if not goes_on(piece):
                return
            try:
                record = entry.read()
            except BadEntry as error:
                piece.skipped.append(error.skipped)
            else:
                batches.add(record.game, pack(record, piece.games))
                piece.games += 1
    except FileError as error:
        piece.fault = error


def _read_text(
    name: str, recognizer: Recognizer, goes_on: Check, text: bytes, is_first: bool
) -> Piece:
    """Each game that has been met gets a scanner, if it can have one. They take turns."""
    piece, batches, at, end = Piece(), Batches(), 0, len(text) - len(PADDING)
    assumed, scanners = recognizer.assumed.rules.spec, dict[str, Scanner]()
    while at < end and not piece.fault and goes_on(piece):
        games = piece.games
        for spec in dict.fromkeys([assumed, *batches.specs]):
            if not (archiving := archiving_of(spec)).read_move:
                continue
            if spec not in scanners:
                scanners[spec] = Scanner(archiving, text, is_assumed=spec == assumed)
            at, piece.lines, piece.games = scanners[spec].scan(at, piece.lines, piece.games)
            if scanners[spec].is_full:
                piece.batches.append(scanners.pop(spec).batch())
        if at < end and piece.games == games:
            cut = _CUT.search(text, at)
            stretch = text[at : cut.end() if cut else end]
            file = TextFile.of(name, [stretch], piece.lines + 1)
            is_start = is_first and not (piece.games or piece.skipped)
            _read_entries(_entries(file, recognizer, is_start), piece, batches, goes_on)
            at, piece.lines = at + len(stretch), piece.lines + len(_LINE_END.findall(stretch))
    # The scanner has gone on into the padding.
    piece.lines -= at > end
    made = [*piece.batches, *(scanner.batch() for scanner in scanners.values()), *batches]
    piece.batches = [batch for batch in made if len(batch.heads)]
    return piece
