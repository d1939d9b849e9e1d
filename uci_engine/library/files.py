"""Games on their way between files and the library."""

import hashlib
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import msgspec

from movegen.errors import FileError, excerpt
from uci_engine.coach.coaching import counted
from uci_engine.formats.games import GameEntry, scan_games
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Record
from uci_engine.formats.saved import SavedGame, SavedSeat, read_saved
from uci_engine.formats.text import BadEntry, Source
from uci_engine.library.library import Library
from uci_engine.library.scoresheet import START, Ending, Scoresheet, fresh_seed
from uci_engine.library.seats import Seat

_BATCH = 100
"""Games stored in one transaction, during which every table of the library waits."""
_LONGEST_NAME = 100


class Imported(msgspec.Struct):
    ids: list[int] = []
    """Of every game that was read, whether it was new or not."""
    skipped: list[str] = []
    """Each bad game's line and fault."""
    duplicates: int = 0
    cut_short: str = ""
    """Why the rest of the file was not read."""
    doubts: list[str] = []
    """What was assumed of the file's encoding."""
    replaced: int = 0
    """Games that had come in under the wrong encoding, and are now among the deleted."""

    @property
    def added(self) -> int:
        return len(self.ids) - self.duplicates

    @property
    def text(self) -> str:
        added, known, bad = self.added, self.duplicates, len(self.skipped)
        parts = [
            f"Imported {counted(added, 'game')}." * bool(added),
            f"{known:,} {'was' if known == 1 else 'were'} already there." * bool(known),
            f"Deleted {counted(self.replaced, 'misread game')}." * bool(self.replaced),
            "No game was imported." * (not self.ids),
            f"{bad:,} could not be read." * bool(bad),
            f"The rest was left out: {self.cut_short}." * bool(self.cut_short),
        ]
        return " ".join(filter(None, parts))


class Bounds(msgspec.Struct, frozen=True):
    """What an import may cost."""

    seconds: float = math.inf
    bad_games: float = math.inf
    """By how many they may outnumber the good ones."""


UNBOUNDED = Bounds()


def import_games(
    library: Library,
    source: Source,
    spec: str | None = None,
    stop: threading.Event | None = None,
    on_progress: Callable[[int], None] | None = None,
    bounds: Bounds = UNBOUNDED,
    encoding: str | None = None,
) -> Imported:
    """Raises `FileError` only if nothing at all could be read.

    Games that are read in a named `encoding` replace those that the file gave without one."""
    imported, stop = Imported(), stop or threading.Event()
    deadline = time.monotonic() + bounds.seconds
    entries = scan_games(source, spec, encoding, on_doubt=imported.doubts.append)
    first = list(islice(entries, 2))
    if len(first) == 1 and (saved := saved_in(source)):
        id, is_new = library.add_once(sheet_of_saved(saved), _fingerprint(saved))
        return Imported([id], duplicates=int(not is_new))
    records = _records(chain(first, entries), imported, stop, bounds, deadline)
    try:
        while batch := list(islice(records, _BATCH)):
            with library.transaction():
                stored = [add_record(library, record) for record in batch]
            imported.ids += [id for id, _ in stored]
            imported.duplicates += sum(not is_new for _, is_new in stored)
            if on_progress:
                on_progress(len(imported.ids))
    except FileError as error:
        if not imported.ids:
            raise
        imported.cut_short = str(error)
    if encoding and not imported.cut_short:
        assumed = Imported()
        records = _records(scan_games(source, spec), assumed, stop, bounds, deadline)
        misread = _untouched(library, records) - {*imported.ids}
        # An encoding that spoils more games has not replaced them all.
        if len(imported.skipped) <= len(assumed.skipped):
            with library.transaction():
                for id in misread:
                    library.delete(id)
            imported.replaced = len(misread)
    return imported


def add_record(library: Library, record: Record) -> tuple[int, bool]:
    """Its number, and whether it is new. A game that is there already is not added again."""
    return library.add_once(_sheet_of(record), _fingerprint(record))


def saved_in(source: Source) -> SavedGame | None:
    with suppress(FileError):
        return read_saved(source)
    return None


def sheet_of_saved(saved: SavedGame) -> Scoresheet:
    """Unlike a record it is the person's own game, to be played on against the same opponent."""
    first, second = map(_seat, saved.seats)
    sheet = Scoresheet.of(saved.record(), (first, second), "played")
    sheet.seed, last = fresh_seed(), sheet.nodes[sheet.head]
    last.concession = Ending(*saved.concession) if saved.concession else None
    if saved.undone:
        sheet.head, sheet.outcome = [START, *sheet.onward(START)][-1 - saved.undone], None
    return sheet


def _sheet_of(record: Record) -> Scoresheet:
    tags = notation_of(record.game, files=False).player_tags
    names = (excerpt(record.tags.get(tag, "").strip("?"), _LONGEST_NAME) for tag in tags)
    first, second = (Seat(name=name) for name in names)
    return Scoresheet.of(record, (first, second), "imported")


def _untouched(library: Library, records: Iterable[Record]) -> set[int]:
    """The listed games that are these records, with nothing added by their owner."""
    found = set()
    for record in records:
        sheet = _sheet_of(record)
        row = library.holder(sheet, _fingerprint(record))
        if row and row.deleted is None and sheet.holds(library.sheet(row.id)):
            found.add(row.id)
    return found


def _records(
    entries: Iterable[GameEntry],
    imported: Imported,
    stop: threading.Event,
    bounds: Bounds,
    deadline: float,
) -> Iterator[Record]:
    """The good games. What becomes of the others is noted in `imported`."""
    good = 0
    for entry in entries:
        if stop.is_set():
            imported.cut_short = "the import was stopped"
        elif time.monotonic() > deadline:
            imported.cut_short = f"an import may take {bounds.seconds:g} seconds"
        elif len(imported.skipped) - good >= bounds.bad_games:
            imported.cut_short = f"{bounds.bad_games:,} more games were bad than good"
        if imported.cut_short:
            return
        try:
            record = entry.read()
        except BadEntry as error:
            imported.skipped.append(str(error))
        else:
            good += 1
            yield record


def _fingerprint(game: Record | SavedGame) -> bytes:
    return hashlib.blake2b(msgspec.json.encode(game), digest_size=16).digest()


def _seat(saved: SavedSeat) -> Seat:
    kind, name = saved
    if kind == "engine" and (rated := Seat.titled(excerpt(name, 200))).kind == "rating":
        return rated
    return Seat(kind, name if name.isprintable() and kind != "human" else excerpt(name, 200))
