"""Noticing that a library's file is damaged, setting it aside, and reading what is left of it."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from uci_engine.library import schema
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.tournaments import TournamentEntry
from uci_engine.library.volumes import CHECK_BYTES, HEADS, PARTS, PRINTS, heads_in, if_sound

_DAMAGE_CODES = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_KEPT_COLUMNS = "key", "fingerprint", "tournament", "updated", "deleted", "collection"
_WIDEST_GAP = 20_000
"""Rows in succession that cannot be read, after which the rest of a table is given up."""
_READING_FAULTS = sqlite3.Error, ValueError, OverflowError
_QUICKLY_READ = 20_000_000
"""Bytes. In a larger file, damage to the volumes is found only when they are read."""


class Damage(sqlite3.DatabaseError):
    """To what the file holds, where SQLite sees none."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES


def examine(path: Path, *, thoroughly: bool) -> int | None:
    """The file's version, or None if it is damaged. Nothing is written to it."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.text_factory = bytes
            db.execute("BEGIN")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            checks = ["1"]
            if version == schema.VERSION and not thoroughly and path.stat().st_size > _QUICKLY_READ:
                checks = ["games", "sheets", "tournaments", "memory", "volumes"]
            is_sound = all(
                db.execute(f"PRAGMA quick_check({each})").fetchone() == (b"ok",) for each in checks
            )
            if is_sound and version == schema.VERSION and checks == ["1"]:
                volumes = db.execute("SELECT id FROM volumes").fetchall()
                is_sound = all(_part(db, id, kind) for (id,) in volumes for kind in range(PRINTS))
            return int(version) if is_sound else None
    except sqlite3.Error as error:
        if is_damage(error) or "unsupported file format" in str(error):
            return None
        raise


def set_aside(path: Path) -> Path:
    """With its log, which holds the latest moves."""
    today = time.strftime("%Y-%m-%d")
    names = (path.with_stem(f"{path.stem}-damaged-{today}-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    path.rename(aside)
    if _log_of(path).exists() and _log_of(path).stat().st_size:
        _log_of(path).rename(_log_of(aside))
    return aside


def salvage(damaged: Path, into: sqlite3.Connection) -> int:
    """Returns how many games it has saved. They keep their numbers."""
    # SQLite writes to a file as it closes it, so it is given a copy.
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(damaged, Path(folder) / damaged.name))
        if _log_of(damaged).exists():
            shutil.copyfile(_log_of(damaged), _log_of(copy))
        with closing(sqlite3.connect(copy)) as db:
            db.row_factory = sqlite3.Row
            try:
                # Without this, a file that has been cut short is refused whole.
                db.execute("PRAGMA writable_schema = ON")
                (version,) = db.execute("PRAGMA user_version").fetchone()
            except sqlite3.Error:
                return 0
            _copy_rows(db, into, version)
            ids = _copy_volumes(db, into) if version >= schema.FIRST_WITH_VOLUMES else []
    (highest,) = into.execute("SELECT coalesce(max(high), 0) FROM volumes").fetchone()
    schema.set_last_id(into, max(highest, schema.last_id(into)))
    rows = into.execute("SELECT id FROM games WHERE words IS NOT NULL").fetchall()
    return len(np.unique(np.concatenate([*ids, [id for (id,) in rows]])))


def _copy_volumes(db: sqlite3.Connection, into: sqlite3.Connection) -> list[Any]:
    """Returns the numbers of each one's games. A lost index is made again when it is needed."""
    ids = []
    for row in _readable(db, "volumes"):
        with suppress(*_READING_FAULTS, TypeError, KeyError):
            parts = {kind: part for kind in range(PARTS) if (part := _part(db, row["id"], kind))}
            if row["is_copy"] or not parts.keys() >= {*range(PRINTS)}:
                continue
            numbers = heads_in(parts[HEADS][:-CHECK_BYTES])["number"] + row["base"]
            deleted = np.frombuffer(row["deleted"] or bytes(8 * len(numbers)))
            ids.append(numbers[deleted >= 0])
            del row["place"]
            into.execute(f"INSERT INTO volumes VALUES (:{', :'.join(row)})", row)
            stored = ((row["id"] * PARTS + kind, part) for kind, part in parts.items())
            into.executemany("INSERT INTO parts VALUES (?, ?)", stored)
    return ids


def _part(db: sqlite3.Connection, volume: int, kind: int) -> bytes | None:
    """With its check, if it is sound."""
    with suppress(*_READING_FAULTS):
        for (data,) in db.execute("SELECT data FROM parts WHERE id = ?", [volume * PARTS + kind]):
            return data if if_sound(data, kind) is not None else None
    return None


def _copy_rows(db: sqlite3.Connection, into: sqlite3.Connection, version: int) -> None:
    listed = {row["id"]: row for row in _readable(db, "games")}
    for row in _readable(db, "sheets"):
        with suppress(*_READING_FAULTS, TypeError, IndexError):
            sheet = msgspec.json.decode(row["sheet"], type=Scoresheet)
            known = listed.get(row["id"], {"updated": time.time()})
            columns = {name: known[name] for name in _KEPT_COLUMNS if name in known}
            columns["id"] = row["id"]
            schema.insert_game(
                into, schema.from_version_1(sheet) if version == 1 else sheet, columns
            )
    for row in _readable(db, "tournaments"):
        with suppress(*_READING_FAULTS, TypeError):
            msgspec.json.decode(row["summary"], type=TournamentEntry)
            values = row["id"], row["summary"], row.get("deleted")
            into.execute("REPLACE INTO tournaments VALUES (?, ?, ?)", values)
    for row in _readable(db, "memory"):
        with suppress(sqlite3.IntegrityError):
            into.execute("REPLACE INTO memory VALUES (:key, :value)", row)
    # The number of a game that is lost must not go to another.
    for row in _readable(db, "sqlite_sequence"):
        into.execute("DELETE FROM sqlite_sequence WHERE name = :name", row)
        into.execute("INSERT INTO sqlite_sequence VALUES (:name, :seq)", row)


def _readable(db: sqlite3.Connection, table: str) -> Iterator[dict[str, Any]]:
    """One at a time, so that a bad page costs only its own rows."""
    query = f"SELECT rowid AS place, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
    place = failures = 0
    while failures < _WIDEST_GAP:
        try:
            if not (row := db.execute(query, [place]).fetchone()):
                return
        except _READING_FAULTS:
            place, failures = place + 1, failures + 1
        else:
            place, failures = max(place, row["place"]) + 1, 0
            yield dict(row)


def _log_of(path: Path) -> Path:
    return Path(f"{path}-wal")
