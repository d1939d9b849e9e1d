"""Games on their way from files into the library.

One thread cuts a file into pieces and stores them in order, each in a transaction of its own. The
others read and index the pieces, so no more than a few are ever in memory.
"""

import hashlib
import math
import os
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import msgspec
import numpy as np

from movegen.errors import FileError, InputError, excerpt, quoted
from movegen.jit import Array
from uci_engine.catalogue.registry import load_game
from uci_engine.formats.bulk import Piece, pieces
from uci_engine.formats.packed import Packer, lines_at, pack
from uci_engine.formats.record import Record
from uci_engine.formats.saved import SavedGame, SavedSeat, read_saved
from uci_engine.formats.text import (
    LARGEST_FILE,
    Skipped,
    Source,
    Stream,
    Upload,
    name_of,
    opened,
    suffix_of,
    text_files,
)
from uci_engine.library.indexing import FIRST, SECOND
from uci_engine.library.intake import Intake
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE, sheet_of
from uci_engine.library.parallel import in_order
from uci_engine.library.scoresheet import START, Ending, Scoresheet, fresh_seed
from uci_engine.library.seats import Seat
from uci_engine.library.volumes import Sealed, seal

REFERENCE = "reference"
"""The collection for other people's games, unless another is named."""
MOST_NAMED = 1000
"""Games whose numbers are kept, and bad games whose faults are."""

_LONGEST_COLLECTION = 60
_MOST_ACQUAINTANCES = 200
"""Players in the first piece of a file. A club's games, or a tournament's, have no more."""
_GAME_SUFFIXES = ".pgn", ".pdn", ".ggf", ".zip"


class Imported(msgspec.Struct):
    ids: list[int] = []
    """Of the first games that were read, whether they were new or not."""
    skipped: list[str] = []
    """The line and fault of the first bad games."""
    added: int = 0
    duplicates: int = 0
    bad: int = 0
    cut_short: str = ""
    """Why the rest was not read."""
    doubts: list[str] = []
    """What was assumed of a file's encoding."""
    replaced: int = 0
    """Games that had come in under the wrong encoding, and are now among the deleted."""
    unread: list[str] = []
    """What is wrong with each of several files that gave no game at all."""
    collections: dict[str, int] = {}
    """How many were added to each."""

    @property
    def read(self) -> int:
        return self.added + self.duplicates

    @property
    def text(self) -> str:
        added, known, bad, files = self.added, self.duplicates, self.bad, len(self.unread)
        whither = "".join(
            f", {count:,} of them" * (count < added) + f" into the collection {quoted(name)}"
            for name, count in self.collections.items()
            if name != MINE
        )
        parts = [
            f"Imported {added:,} game{'s' * (added != 1)}{whither}." * bool(added),
            f"{known:,} {'was' if known == 1 else 'were'} already there." * bool(known),
            f"Deleted {self.replaced:,} misread game{'s' * (self.replaced != 1)}."
            * bool(self.replaced),
            "No game was imported." * (not self.read),
            f"{bad:,} could not be read." * bool(bad),
            f"{files:,} file{'s' * (files != 1)} could not be read." * bool(files),
            f"The rest was left out: {self.cut_short}." * bool(self.cut_short),
        ]
        return " ".join(filter(None, parts))


class Bounds(msgspec.Struct, frozen=True):
    """What an import may cost."""

    seconds: float = math.inf
    bad_games: float = math.inf
    """By how many they may outnumber the good ones."""


UNBOUNDED = Bounds()


class Importer:
    """`game` is assumed where a record names none. Games that are read in a named `encoding`
    replace those that the same file gave without one. With no `collection`, each file goes to one's
    own games or to `REFERENCE`, and a game that either of them has is a duplicate."""

    def __init__(
        self,
        library: Library,
        collection: str | None = None,
        game: str | None = None,
        encoding: str | None = None,
        stop: threading.Event | None = None,
        bounds: Bounds = UNBOUNDED,
        threads: int | None = None,
    ) -> None:
        self.imported = Imported()
        self.bytes_read = 0
        """Of the files on disk, as they are stored."""
        self._library = library
        self._collection = None if collection is None else collection_name(collection)
        self._intake = Intake(
            library, [self._collection] if self._collection else [MINE, REFERENCE]
        )
        self._game, self._encoding, self._threads = game, encoding, threads
        self._stop, self._bounds = stop or threading.Event(), bounds
        self._deadline = time.monotonic() + bounds.seconds

    def add_all(
        self, sources: Iterable[Source | Stream], on_progress: Callable[[int], None] | None = None
    ) -> None:
        """A file that cannot be read costs no other. Raises `FileError` if none can."""
        imported, errors = self.imported, list[FileError]()
        for source in sources:
            try:
                self.add(source, on_progress)
            except FileError as error:
                errors.append(error)
                imported.unread.append(str(error))
            if imported.cut_short:
                break
        if errors and not (imported.read or imported.bad):
            raise errors[0]

    def add(
        self, source: Source | Stream, on_progress: Callable[[int], None] | None = None
    ) -> None:
        """Raises `FileError` only if nothing at all could be read. `on_progress` hears how many
        games have been."""
        imported, bad = self.imported, self.imported.bad
        is_rereadable = isinstance(source, Upload) or (
            isinstance(source, Path) and source.is_file()
        )
        if is_rereadable and not isinstance(source, Stream) and (saved := saved_in(source)):
            id, is_new = self._library.add_once(sheet_of_saved(saved), _fingerprint(saved))
            self._count(np.array([id]), np.array([is_new]), MINE)
            return
        may_replace = self._encoding and is_rereadable and not self._library.is_empty
        stored, collection = [np.empty(0, np.int32)], self._collection
        with closing(self._read(source, self._encoding, imported)) as read:
            for batches in read:
                if not batches:
                    continue
                collection = collection or _fitting_collection(batches)
                try:
                    ids, is_new = self._intake.store(batches, collection)
                except FileError as error:
                    if not imported.read:
                        raise
                    imported.cut_short = str(error)
                    return
                self._count(ids, is_new, collection)
                stored += [ids] * bool(may_replace)
                if on_progress:
                    on_progress(imported.read)
        if may_replace and not imported.cut_short:
            self._replace_misread(source, np.concatenate(stored), imported.bad - bad)

    def _count(self, ids: Array, is_new: Array, collection: str) -> None:
        imported, added = self.imported, int(np.count_nonzero(is_new))
        imported.ids += ids[: MOST_NAMED - len(imported.ids)].tolist()
        imported.added += added
        imported.duplicates += len(ids) - added
        if added:
            imported.collections[collection] = imported.collections.get(collection, 0) + added

    def _read(
        self, source: Source | Stream, encoding: str | None, imported: Imported
    ) -> Generator[list[Sealed], None, None]:
        """The good games of each piece. What becomes of the others is noted in `imported`."""
        found, has_ended, earlier_bytes = 0, threading.Event(), self.bytes_read

        def goes_on(piece: Piece) -> bool:
            bad = imported.bad + len(piece.skipped) - imported.read - piece.games
            if self._stop.is_set():
                imported.cut_short = "the import was stopped"
            elif time.monotonic() > self._deadline:
                imported.cut_short = f"an import may take {self._bounds.seconds:g} seconds"
            elif bad >= self._bounds.bad_games:
                imported.cut_short = f"{self._bounds.bad_games:,} more games were bad than good"
            return not (imported.cut_short or has_ended.is_set())

        def skip(skipped: Skipped) -> None:
            imported.bad += 1
            imported.skipped += [str(skipped)] * (len(imported.skipped) < MOST_NAMED)

        with ExitStack() as stack:
            largest = LARGEST_FILE if isinstance(source, Upload) else sys.maxsize
            name, lines = name_of(source), 0
            try:
                if isinstance(source, Path):
                    source = stack.enter_context(opened(source))
                on_doubt = imported.doubts.append
                for file in text_files(source, largest, encoding=encoding, on_doubt=on_doubt):
                    name, lines = file.name, 0
                    work = pieces(file, self._game, goes_on)
                    done = stack.enter_context(closing(in_order(_sealed, work, self._threads)))
                    stack.callback(has_ended.set)
                    for piece, batches in done:
                        for skipped in piece.skipped:
                            skip(skipped._replace(line=lines + skipped.line))
                        found, lines = found + piece.games + len(piece.skipped), lines + piece.lines
                        if isinstance(source, Stream) and source.file.seekable():
                            self.bytes_read = earlier_bytes + source.file.tell()
                        yield batches
                        if piece.fault:
                            raise piece.fault
                        if imported.cut_short:
                            return
            except FileError as error:
                if not found:
                    raise
                # The games before the damage stand, and all that follows counts as one bad game.
                skip(Skipped(name, lines + 1, f"nothing from here on could be read: {error}"))
        if not found:
            raise FileError(f"there is no game or position in {name_of(source)}")

    def _replace_misread(self, source: Source | Stream, stored: Array, bad: int) -> None:
        """Only games to which their owner has added nothing."""
        library, assumed, misread = self._library, Imported(), set[int]()
        self._intake.catch_up()
        for batches in self._read(source, None, assumed):
            for sealed in batches:
                for place in self._intake.unlike(sealed.prints, stored):
                    sheet = sheet_of(sealed.batch.record(place))
                    if (id := self._intake.holder(sheet)) and sheet.holds(library.sheet(id)):
                        misread.add(id)
        # An encoding that spoils more games has not replaced them all.
        if bad <= assumed.bad:
            ids = np.setdiff1d(list(misread), np.concatenate([stored, library.deleted_ids()]))
            library.delete_many(ids)
            self.imported.replaced += len(ids)


def import_games(
    library: Library,
    *paths: str | os.PathLike[str],
    collection: str | None = None,
    game: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Imported:
    """From files and folders. Raises `FileError` only if nothing at all could be read."""
    spec = game and load_game(game).rules.spec
    importer = Importer(library, collection, spec, encoding, threads=threads)
    importer.add_all([file for path in paths for file in files_in(Path(path))])
    return importer.imported


def files_in(path: Path) -> list[Path]:
    """The file itself; or from a folder and those within it, each whose name is a game file's."""
    if not path.is_dir():
        return [path]
    files = (
        file
        for file in sorted(path.rglob("*"))
        if suffix_of(file.name) in _GAME_SUFFIXES and file.is_file()
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not (found := list(files)):
        raise FileError(f"there is no {', '.join(_GAME_SUFFIXES)} file in {path}")
    return found


def collection_name(text: str) -> str:
    name = " ".join(text.lower().split())
    if not re.fullmatch(rf"\w.{{0,{_LONGEST_COLLECTION - 1}}}", name) or not name.isprintable():
        rule = f"begins with a letter or a digit, and has at most {_LONGEST_COLLECTION} characters"
        raise InputError(f"a collection's name {rule}; not {quoted(text)}")
    return name


def add_record(library: Library, record: Record) -> int:
    """Its number. A game that is there already is not added again."""
    packer = Packer(record.game)
    packer.add(pack(record, 0))
    return int(Intake(library, [MINE]).store([seal(packer.batch())], MINE)[0][0])


def saved_in(source: Source) -> SavedGame | None:
    with suppress(FileError):
        # A large file is not read whole just to see.
        starts = (next(iter(file.blocks), b"") for file in text_files(source, sys.maxsize))
        if next(starts, b"").lstrip().startswith(b"{"):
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


def _fitting_collection(batches: list[Sealed]) -> str:
    """Games among very many people, none of whom plays in half of them, are not one's own."""
    games = Counter[str]()
    for batch in (sealed.batch for sealed in batches):
        players = batch.heads["shown"][:, [FIRST, SECOND]].ravel()
        games.update(filter(None, lines_at(batch.values, batch.value_starts, players)))
    is_foreign = len(games) > _MOST_ACQUAINTANCES and 4 * max(games.values()) < games.total()
    return REFERENCE if is_foreign else MINE


def _sealed(read: Callable[[], Piece]) -> tuple[Piece, list[Sealed]]:
    piece = read()
    return piece, list(map(seal, piece.batches))


def _fingerprint(game: SavedGame) -> bytes:
    return hashlib.blake2b(msgspec.json.encode(game), digest_size=16).digest()


def _seat(saved: SavedSeat) -> Seat:
    kind, name = saved
    if kind == "engine" and (rated := Seat.titled(excerpt(name, 200))).kind == "rating":
        return rated
    return Seat(kind, name if name.isprintable() and kind != "human" else excerpt(name, 200))
