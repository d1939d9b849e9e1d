"""Reading a large file of openings quickly. Compiled code takes what is plain and sound, and leaves
all else to the tolerant reader, which can say what is wrong with it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from movegen.errors import FileError
from movegen.position import Position
from movegen.replaying import all_go_on
from uci_engine.formats.archiving import archiving_of
from uci_engine.formats.entries import GameEntry, Recognizer
from uci_engine.formats.games import entries_of
from uci_engine.formats.positions import position_lines
from uci_engine.formats.scanner import PADDING, Scanner
from uci_engine.formats.text import TextFile, text_files
from uci_engine.tournament.conventions import Conventions
from uci_engine.tournament.records import Opening
from uci_engine.tournament.walks import opening_of

LARGE = 1 << 16
"""Bytes. It is also about how much of a PGN one odd game sends to the tolerant reader."""

_BETWEEN_GAMES = re.compile(rb'\s(?:1-0|0-1|1/2-1/2|\*)\s*\n(?=\[Event ")')


def large_book(
    path: Path, conventions: Conventions, plies: int
) -> list[Opening | GameEntry] | None:
    """In the file's order; or None if this is no way to read it. Games are cut at `plies`."""
    try:
        files = [(file.name, file.suffix, b"".join(file.blocks)) for file in text_files(path)]
    except FileError:
        return None
    if sum(len(text) for _, _, text in files) < LARGE:
        return None
    found: list[Opening | GameEntry] = []
    for name, suffix, text in files:
        if text.count(b"\r") != text.count(b"\r\n"):
            return None
        recognizer = Recognizer(suffix, conventions.notation.rules.spec)
        first = next(entries_of(TextFile.of(name, [text]), recognizer), None)
        if first and first.text.is_position:
            found += _positions(name, text + b"\n", recognizer, conventions)
        elif text.lstrip().startswith(b"["):
            found += _games(name, text, recognizer, plies)
        else:
            return None
    return found


def _positions(
    name: str, text: bytes, recognizer: Recognizer, conventions: Conventions
) -> list[Opening | GameEntry]:
    starts, game = conventions.plain_starts(text), opening_of(conventions.notation, None).game
    found: list[Opening | GameEntry] = []
    lines = text.split(b"\n")
    for number, start in enumerate(starts):
        if start:
            found.append(Opening(start, (), game))
        elif lines[number].strip():
            line = TextFile.of(name, [lines[number]], number + 1)
            found += (GameEntry(name, each, recognizer) for each in position_lines(line))
    return found


def _games(
    name: str, text: bytes, recognizer: Recognizer, plies: int
) -> Iterator[Opening | GameEntry]:
    start, line = 0, 1
    while start < len(text):
        cut = _BETWEEN_GAMES.search(text, start + LARGE)
        stretch = text[start : cut.end() if cut else len(text)]
        scanned = _scanned(stretch, recognizer.assumed.rules.spec, plies)
        yield from scanned or entries_of(TextFile.of(name, [stretch], line), recognizer)
        start, line = start + len(stretch), line + stretch.count(b"\n")


def _scanned(text: bytes, game: str, plies: int) -> list[Opening]:
    """Nothing, unless every game is plain and goes on after its opening."""
    archiving = archiving_of(game)
    if not archiving.read_move:
        return []
    scanner = Scanner(archiving, text + PADDING, is_assumed=True)
    if scanner.scan(0, 0, 0)[0] < len(text):
        return []
    batch = scanner.batch()
    played = batch.heads["plies"].astype(int)
    ply_of_each = np.arange(len(batch.moves)) - np.repeat(np.cumsum(played) - played, played)
    most = min(plies, len(batch.moves))
    moves, lengths = batch.moves[ply_of_each < most], played.clip(max=most)
    if not all_go_on(Position.start(archiving.rules), batch.codes[moves], lengths):
        return []
    words = tuple(np.array(batch.words, object)[moves].tolist())
    ends = [0, *np.cumsum(lengths).tolist()]
    return [Opening(None, words[first:last]) for first, last in pairwise(ends)]
