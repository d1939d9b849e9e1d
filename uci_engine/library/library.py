"""Every game and tournament of one person, and whatever else is remembered for them.

What is deleted is only marked so, and can be restored until it is erased.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from movegen.errors import FileError, InputError
from movegen.jit import Array
from uci_engine.formats.record import Record
from uci_engine.library.catalog import DELETED, LISTED, Catalog, foremost, key_of, packed_entry
from uci_engine.library.database import Database
from uci_engine.library.listing import (
    ENTRY_COLUMNS,
    MINE,
    Entry,
    Page,
    entry_of,
    search_words,
    sheet_of,
)
from uci_engine.library.schema import insert_game, update_game
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.shelf import Changed, Shelf
from uci_engine.library.tournaments import TournamentEntry
from uci_engine.library.volumes import Volume

LONGEST_PAGE = 1000

_Kept = TypeVar("_Kept")
_LARGEST_INTEGER = 2**63 - 1
_NAMED = "id IN (SELECT value FROM json_each(?))"


class Stamp(NamedTuple):
    key: str
    revision: int
    """Changes whenever the game is saved, by any process."""


class Row(NamedTuple):
    """What is kept of a game beside its scoresheet."""

    id: int
    key: str
    fingerprint: bytes | None
    tournament: int | None
    updated: float
    deleted: float | None
    collection: str


class Library:
    """Past `most_bytes` it takes no new games. `path` and `admit` are as for `Database`."""

    def __init__(
        self,
        path: Path | None,
        most_bytes: int | None = None,
        admit: Callable[[], None] | None = None,
    ) -> None:
        self.database, self._most_bytes = Database(path, admit), most_bytes
        self.shelf, self._rows = Shelf(self.database), self.database.rows
        self._catalog: Catalog | None = None

    def __enter__(self) -> "Library":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def transaction(self) -> AbstractContextManager[object]:
        return self.database.transaction()

    # Games

    def add(self, sheet: Scoresheet, **columns: Any) -> int:
        """The new game's number. `columns` are those of a `Row`."""
        with self.database.transaction() as db:
            self.check_room()
            return insert_game(db, sheet, {"updated": time.time()} | columns)

    def add_once(self, sheet: Scoresheet, fingerprint: bytes) -> tuple[int, bool]:
        """The game's number, and whether it is new to the list.

        A game from which something has been taken since it came in does not stand for it."""
        with self.transaction():
            if (known := self.find(fingerprint=fingerprint)) and self.holds(known.id, sheet):
                self.restore(known.id)
                return known.id, known.deleted is not None
            self._rows("UPDATE games SET fingerprint = NULL WHERE fingerprint = ?", fingerprint)
            return self.add(sheet, fingerprint=fingerprint), True

    def save(self, id: int, sheet: Scoresheet, position: str | None, *, moved: bool) -> None:
        """`moved` brings the game to the top of the list."""
        columns = {"position": position} | ({"updated": time.time()} if moved else {})
        with self.database.transaction() as db:
            if packed := self._packed(id):
                volume, place, deleted = packed
                updated = float(volume.heads["updated"][place])
                row = {"id": id, "key": key_of(id, updated), "updated": updated, "copy": volume.id}
                row |= {"deleted": deleted or None, "collection": volume.collection}
                insert_game(db, self.sheet(id), row)
            update_game(db, id, sheet, columns)

    def sheet(self, id: int) -> Scoresheet:
        """Of a deleted game too."""
        with self.database.reading():
            if packed := self._packed(id):
                return sheet_of(self.shelf.record(*packed[:2]))
        try:
            return msgspec.json.decode(self._one("sheet", "sheets", id)[0], type=Scoresheet)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise FileError(f"this release cannot read game {id}: {error}") from None

    def record(self, id: int) -> Record:
        with self.database.reading():
            packed = self._packed(id)
            return self.shelf.record(*packed[:2]) if packed else self.sheet(id).record()

    def holds(self, id: int, sheet: Scoresheet) -> bool:
        with suppress(InputError):
            return self.sheet(id).holds(sheet)
        return False

    def entry(self, id: int) -> Entry:
        with self.database.reading():
            if packed := self._packed(id):
                _refuse_deleted("games", id, packed[2] or None)
                return packed_entry(*packed[:2])
            return entry_of(*self._undeleted(ENTRY_COLUMNS, "games", id))

    def stamp(self, id: int) -> Stamp:
        with self.database.reading():
            if packed := self._packed(id):
                volume, place, deleted = packed
                _refuse_deleted("games", id, deleted or None)
                return Stamp(key_of(id, float(volume.heads["updated"][place])), 0)
            return Stamp(*self._undeleted("key, revision", "games", id))

    def catalog(self) -> Catalog:
        """Of the volumes as they are now. Rows that have changed may have no copy in it."""
        with self.database.reading():
            ((edition,),) = self._rows("SELECT token FROM edition")
            if not self._catalog or self._catalog.edition != edition:
                self._catalog = Catalog(edition, self.shelf, self.database)
            return self._catalog

    def consult(self, ask: Callable[[], _Kept]) -> _Kept:
        """Asks again, if another thread or process has replaced a volume meanwhile."""
        with suppress(Changed):
            return ask()
        return ask()

    def find(self, *, key: str | None = None, fingerprint: bytes | None = None) -> Row | None:
        found = self._listed(
            "key = ? OR fingerprint = ? ORDER BY key IS NOT ?", key, fingerprint, key
        )
        return found[0] if found else None

    def all_rows(self) -> list[Row]:
        """Those that have rows: deleted ones too, but no blank board."""
        return self._listed("words IS NOT NULL ORDER BY id")

    def page(
        self,
        words: str = "",
        game: str | None = None,
        in_progress: bool | None = None,
        tournament: int | None = None,
        offset: int = 0,
        limit: int = 50,
        *,
        deleted: bool = False,
    ) -> Page:
        """One's own games whose players, tags or result hold all of `words`, latest first. The
        deleted ones are of every collection."""
        equal = {"name": game, "in_progress": in_progress, "tournament": tournament}
        equal["collection"] = None if deleted else MINE
        tests = [(f"{column} = ?", value) for column, value in equal.items() if value is not None]
        tests += [("instr(words, ?)", word) for word in search_words(words)]
        where = " AND ".join(["words IS NOT NULL", _shelf(deleted), *(test for test, _ in tests)])
        values, age = [value for _, value in tests], "deleted" if deleted else "updated"
        limit = max(0, min(limit, LONGEST_PAGE))
        end = max(0, min(offset, _LARGEST_INTEGER - limit)) + limit

        def ask() -> Page:
            query = f"SELECT {age}, id, NULL FROM games WHERE {where} ORDER BY 1 DESC, 2 DESC"
            found = self._rows(f"{query} LIMIT ?", *values, end)
            total = len(found)
            if total == end:
                ((total,),) = self._rows(f"SELECT count(*) FROM games WHERE {where}", *values)
            packed: dict[int, Entry] = {}
            if not (in_progress or tournament) and self._has_volumes(None if deleted else MINE):
                catalog = self.catalog()
                is_wanted = (catalog.states == (DELETED if deleted else LISTED)) & ~catalog.has_row
                is_wanted &= catalog.of_game(game) & (deleted or catalog.in_collection(MINE))
                places = np.flatnonzero(is_wanted & catalog.with_words(words, is_wanted))
                ages, total = catalog.column(age)[places], total + len(places)
                first = foremost(ages, catalog.ids[places], end)
                columns = ages[first], catalog.ids[places[first]], places[first]
                found += zip(*(column.tolist() for column in columns), strict=True)
                found.sort(key=lambda each: each[:2], reverse=True)
                shown = (each for each in found[end - limit : end] if each[2] is not None)
                packed = {id: packed_entry(*catalog.locate(place)) for _, id, place in shown}
            ids = [id for _, id, _ in found[end - limit : end]]
            entries = packed | self.row_entries(ids)
            return Page([entries[id] for id in ids if id in entries], total)

        return self.consult(ask)

    def row_entries(self, ids: Sequence[int]) -> dict[int, Entry]:
        """For those of the games that have rows."""
        rows = self._rows(f"SELECT {ENTRY_COLUMNS} FROM games WHERE {_NAMED}", str(list(ids)))
        return {row[0]: entry_of(*row) for row in rows}

    def restore(self, id: int) -> None:
        self._check_known(id)
        self.restore_many([id])

    def erase(self, id: int) -> None:
        """For good, if it has been deleted."""
        self._check_known(id)
        self.erase_many([id])

    def delete_many(self, ids: Iterable[int]) -> None:
        self._mark(np.fromiter(ids, np.int64), time.time())

    def restore_many(self, ids: Iterable[int]) -> None:
        self._mark(np.fromiter(ids, np.int64), 0)

    def erase_many(self, ids: Iterable[int]) -> None:
        """For good, those of them that have been deleted."""
        erased = np.intersect1d(np.fromiter(ids, np.int64), self.deleted_ids())
        self.shelf.erase(erased)
        with self.transaction():
            for table in ("sheets", "games"):
                self._rows(f"DELETE FROM {table} WHERE {_NAMED}", str(erased.tolist()))

    def erase_deleted(self) -> None:
        """Every deleted game and tournament, for good."""
        self.erase_many(self.deleted_ids())
        self._write("DELETE FROM tournaments WHERE deleted IS NOT NULL")

    def deleted_ids(self) -> Array:
        with self.database.reading():
            rows = [id for (id,) in self._rows("SELECT id FROM games WHERE deleted IS NOT NULL")]
            marked = self.shelf.volumes("deleted IS NOT NULL")
            packed = [volume.ids[deleted > 0] for volume, deleted in marked if deleted.max() > 0]
        return np.concatenate([np.array(rows, np.int64), *packed])

    @property
    def size(self) -> int:
        """The bytes in use."""
        pages, free, length = (
            self._rows(f"PRAGMA {name}")[0][0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * length)

    @property
    def is_empty(self) -> bool:
        tables = (
            "games WHERE words IS NOT NULL",
            "volumes WHERE NOT is_copy",
            "tournaments",
            "memory",
        )
        return not any(self._rows(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)

    def check_room(self) -> None:
        if self._most_bytes is not None and self.size >= self._most_bytes:
            limit = f"{self._most_bytes / 1e6:g} MB"
            raise FileError(f"this library is full, at {limit}; delete some games for good")

    # Tournaments, each a summary that its games point to

    def keep_tournament(self, entry: TournamentEntry) -> int:
        """One whose `id` is 0 is new, and its number is returned."""
        upsert = (
            "INSERT INTO tournaments (id, summary) VALUES (?, ?)"
            " ON CONFLICT (id) DO UPDATE SET summary = excluded.summary"
        )
        with self.database.transaction() as db:
            added = db.execute(upsert, [entry.id or None, msgspec.json.encode(entry)]).lastrowid
            return entry.id or added or 0

    def tournament(self, id: int) -> TournamentEntry:
        return _tournament(*self._undeleted("id, summary", "tournaments", id))

    def tournaments(self, *, deleted: bool = False) -> list[TournamentEntry]:
        """The latest first."""
        query = f"SELECT id, summary FROM tournaments WHERE {_shelf(deleted)} ORDER BY id DESC"
        return [_tournament(*row) for row in self._rows(f"{query} LIMIT ?", LONGEST_PAGE)]

    def games_of(self, tournament: int) -> list[Row]:
        """Deleted ones too."""
        return self._listed("tournament = ? ORDER BY id", tournament)

    def delete_tournament(self, id: int) -> None:
        """With its games."""
        self.tournament(id)
        with self.transaction():
            now = time.time()
            self._rows("UPDATE tournaments SET deleted = ? WHERE id = ?", now, id)
            self._rows(
                "UPDATE games SET deleted = ? WHERE tournament = ? AND deleted IS NULL", now, id
            )

    def restore_tournament(self, id: int) -> None:
        """With the games that went with it."""
        (moment,) = self._one("deleted", "tournaments", id)
        with self.transaction():
            self._rows("UPDATE tournaments SET deleted = NULL WHERE id = ?", id)
            self._rows(
                "UPDATE games SET deleted = NULL WHERE tournament = ? AND deleted = ?", id, moment
            )

    def erase_tournament(self, id: int) -> None:
        """For good, if it has been deleted, with those of its games that have been."""
        if self._one("deleted", "tournaments", id)[0] is not None:
            with self.transaction():
                self.erase_many(row.id for row in self.games_of(id))
                self._rows("DELETE FROM tournaments WHERE id = ?", id)

    # Anything else

    def remember(self, key: str, value: object) -> None:
        self._write("REPLACE INTO memory VALUES (?, ?)", key, msgspec.json.encode(value))

    def recall(self, key: str, kind: Any, default: _Kept) -> _Kept:
        """A value that is not of this kind, perhaps a newer release's, stays but is passed over."""
        for (value,) in self._rows("SELECT value FROM memory WHERE key = ?", key):
            with suppress(msgspec.DecodeError, UnicodeError):
                return msgspec.json.decode(value, type=kind)
        return default

    def remembered(self, prefix: str) -> list[str]:
        """The keys that begin so."""
        return [
            key for (key,) in self._rows("SELECT key FROM memory WHERE instr(key, ?) = 1", prefix)
        ]

    def forget(self, key: str) -> None:
        if self._rows("SELECT 1 FROM memory WHERE key = ?", key):
            self._write("DELETE FROM memory WHERE key = ?", key)

    def _write(self, query: str, *values: object) -> None:
        with self.transaction():
            self._rows(query, *values)

    def _packed(self, id: int) -> tuple[Volume, int, float] | None:
        """As `Shelf.find`, unless the game has a row."""
        if 0 < id <= _LARGEST_INTEGER and not self._rows("SELECT 1 FROM games WHERE id = ?", id):
            return self.shelf.find(id)
        return None

    def _check_known(self, id: int) -> None:
        if not self._packed(id):
            self._one("id", "games", id)

    def _has_volumes(self, collection: str | None) -> bool:
        query = "SELECT 1 FROM volumes WHERE NOT is_copy AND collection = coalesce(?, collection)"
        return bool(self._rows(f"{query} LIMIT 1", collection))

    def _mark(self, ids: Array, moment: float) -> None:
        update = f"UPDATE games SET deleted = ? WHERE {_shelf(not moment)} AND {_NAMED}"
        with self.transaction():
            self._rows(update, moment or None, str(ids.tolist()))
            self.shelf.mark(ids, moment)

    def _listed(self, test: str, *values: object) -> list[Row]:
        query = f"SELECT {', '.join(Row._fields)} FROM games WHERE {test}"
        return [Row(*row) for row in self._rows(query, *values)]

    def _undeleted(self, columns: str, table: str, id: int) -> Any:
        deleted, *values = self._one(f"deleted, {columns}", table, id)
        _refuse_deleted(table, id, deleted)
        return values

    def _one(self, columns: str, table: str, id: int) -> Any:
        query = f"SELECT {columns} FROM {table} WHERE id = ?"
        if 0 < id <= _LARGEST_INTEGER and (rows := self._rows(query, id)):
            return rows[0]
        raise InputError(f"there is no {_noun(table)} {id} in the library")


def _refuse_deleted(table: str, id: int, deleted: float | None) -> None:
    if deleted is not None:
        raise InputError(f"{_noun(table)} {id} has been deleted, and can be brought back")


def _noun(table: str) -> str:
    return "tournament" if table == "tournaments" else "game"


def _shelf(deleted: bool) -> str:
    return "deleted IS NOT NULL" if deleted else "deleted IS NULL"


def _tournament(id: int, summary: bytes) -> TournamentEntry:
    return msgspec.structs.replace(msgspec.json.decode(summary, type=TournamentEntry), id=id)
