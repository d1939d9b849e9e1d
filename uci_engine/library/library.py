"""Every game and tournament of one person, and whatever else is remembered for them.

What is deleted is only marked so, and can be restored until it is erased.
"""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from movegen.errors import FileError, InputError
from uci_engine.library.database import Database
from uci_engine.library.listing import ENTRY_COLUMNS, Entry, Page, entry_of, search_words
from uci_engine.library.schema import insert_game, update_game
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.tournaments import TournamentEntry

LONGEST_PAGE = 1000

_Kept = TypeVar("_Kept")
_LARGEST_INTEGER = 2**63 - 1
_MOST_ALIKE = 8
"""Versions of one game that are compared with another, so that an import takes linear time."""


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


class Library:
    """Past `most_bytes` it takes no new games. `path` and `admit` are as for `Database`."""

    def __init__(
        self,
        path: Path | None,
        most_bytes: int | None = None,
        admit: Callable[[], None] | None = None,
    ) -> None:
        self._database, self._most_bytes = Database(path, admit), most_bytes
        self._rows = self._database.rows

    def close(self) -> None:
        self._database.close()

    def transaction(self) -> AbstractContextManager[object]:
        return self._database.transaction()

    # Games

    def add(self, sheet: Scoresheet, **columns: Any) -> int:
        """The new game's number. `columns` are those of a `Row`."""
        with self._database.transaction() as db:
            self.check_room()
            return insert_game(db, sheet, {"updated": time.time()} | columns)

    def add_once(self, sheet: Scoresheet, fingerprint: bytes) -> tuple[int, bool]:
        """The game's number, and whether it is new to the list.

        A game from which something has been taken since it came in does not stand for it."""
        with self.transaction():
            if known := self.holder(sheet, fingerprint):
                self._rows("UPDATE games SET deleted = NULL WHERE id = ?", known.id)
                return known.id, known.deleted is not None
            self._rows("UPDATE games SET fingerprint = NULL WHERE fingerprint = ?", fingerprint)
            return self.add(sheet, fingerprint=fingerprint), True

    def holder(self, sheet: Scoresheet, fingerprint: bytes | None) -> Row | None:
        """The imported game that has all that this one has.

        A fingerprint is of a record as it was read, and another release may read it otherwise."""
        same = self._listed("fingerprint = ?", fingerprint)
        alike = self._listed(
            "likeness = ? AND deleted IS NULL ORDER BY id LIMIT ?", sheet.likeness, _MOST_ALIKE
        )
        rows = same + alike * (sheet.source == "imported")
        return next((row for row in rows if self.holds(row.id, sheet)), None)

    def save(self, id: int, sheet: Scoresheet, position: str | None, *, moved: bool) -> None:
        """`moved` brings the game to the top of the list."""
        columns = {"position": position} | ({"updated": time.time()} if moved else {})
        with self._database.transaction() as db:
            update_game(db, id, sheet, columns)

    def sheet(self, id: int) -> Scoresheet:
        """Of a deleted game too."""
        try:
            return msgspec.json.decode(self._one("sheet", "sheets", id)[0], type=Scoresheet)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise FileError(f"this release cannot read game {id}: {error}") from None

    def holds(self, id: int, sheet: Scoresheet) -> bool:
        with suppress(InputError):
            return self.sheet(id).holds(sheet)
        return False

    def entry(self, id: int) -> Entry:
        return entry_of(*self._undeleted(ENTRY_COLUMNS, "games", id))

    def stamp(self, id: int) -> Stamp:
        return Stamp(*self._undeleted("key, revision", "games", id))

    def find(self, *, key: str | None = None, fingerprint: bytes | None = None) -> Row | None:
        found = self._listed(
            "key = ? OR fingerprint = ? ORDER BY key IS NOT ?", key, fingerprint, key
        )
        return found[0] if found else None

    def all_games(self) -> list[Row]:
        """Deleted ones too, but no blank board."""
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
        """The games whose players, tags or result hold all of `words`, latest first."""
        equal = {"name": game, "in_progress": in_progress, "tournament": tournament}
        tests = [(f"{column} = ?", value) for column, value in equal.items() if value is not None]
        tests += [("instr(words, ?)", word) for word in search_words(words)]
        where = " AND ".join(["words IS NOT NULL", _shelf(deleted), *(test for test, _ in tests)])
        values = [value for _, value in tests]
        limit, offset = max(0, min(limit, LONGEST_PAGE)), max(0, min(offset, _LARGEST_INTEGER))
        rows = self._rows(
            f"SELECT {ENTRY_COLUMNS} FROM games WHERE {where}"
            f" ORDER BY {'deleted' if deleted else 'updated'} DESC, id DESC LIMIT ? OFFSET ?",
            *values,
            limit,
            offset,
        )
        total = len(rows)
        if offset or total == limit:
            ((total,),) = self._rows(f"SELECT count(*) FROM games WHERE {where}", *values)
        return Page([entry_of(*row) for row in rows], total)

    def delete(self, id: int) -> None:
        self.stamp(id)
        self._write("UPDATE games SET deleted = ? WHERE id = ?", time.time(), id)

    def restore(self, id: int) -> None:
        self._one("id", "games", id)
        self._write("UPDATE games SET deleted = NULL WHERE id = ?", id)

    def erase(self, id: int) -> None:
        """For good, if it has been deleted."""
        self._one("id", "games", id)
        self._erase_games("id = ?", id)

    def erase_deleted(self) -> None:
        """Every deleted game and tournament, for good."""
        with self.transaction():
            self._erase_games("TRUE")
            self._rows("DELETE FROM tournaments WHERE deleted IS NOT NULL")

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
        tables = "games WHERE words IS NOT NULL", "tournaments", "memory"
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
        with self._database.transaction() as db:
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
                self._erase_games("tournament = ?", id)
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

    def _erase_games(self, test: str, *values: object) -> None:
        games = f"games WHERE deleted IS NOT NULL AND {test}"
        with self.transaction():
            self._rows(f"DELETE FROM sheets WHERE id IN (SELECT id FROM {games})", *values)
            self._rows(f"DELETE FROM {games}", *values)

    def _listed(self, test: str, *values: object) -> list[Row]:
        query = f"SELECT {', '.join(Row._fields)} FROM games WHERE {test}"
        return [Row(*row) for row in self._rows(query, *values)]

    def _undeleted(self, columns: str, table: str, id: int) -> Any:
        deleted, *values = self._one(f"deleted, {columns}", table, id)
        if deleted is not None:
            raise InputError(f"{_noun(table)} {id} has been deleted, and can be brought back")
        return values

    def _one(self, columns: str, table: str, id: int) -> Any:
        query = f"SELECT {columns} FROM {table} WHERE id = ?"
        if 0 < id <= _LARGEST_INTEGER and (rows := self._rows(query, id)):
            return rows[0]
        raise InputError(f"there is no {_noun(table)} {id} in the library")


def _noun(table: str) -> str:
    return "tournament" if table == "tournaments" else "game"


def _shelf(deleted: bool) -> str:
    return "deleted IS NOT NULL" if deleted else "deleted IS NULL"


def _tournament(id: int, summary: bytes) -> TournamentEntry:
    return msgspec.structs.replace(msgspec.json.decode(summary, type=TournamentEntry), id=id)
