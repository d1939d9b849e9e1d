"""The library's tables, and bringing those of an earlier release up to date.

A scoresheet is stored whole, as JSON. What a list shows of it is repeated in a table of short rows.
Imported games are packed into volumes instead, as `shelf.py` tells. Both kinds share one series of
numbers.
"""

import secrets
import sqlite3
from contextlib import suppress
from typing import Any

import msgspec

from uci_engine.library.listing import MINE, summary, wording_of
from uci_engine.library.scoresheet import Scoresheet

VERSION = 3
FIRST_WITH_VOLUMES = 3

_VERSION_1 = """
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL DEFAULT 0,
    fingerprint BLOB UNIQUE,
    tournament INTEGER,
    updated REAL,
    position TEXT,
    name TEXT, game TEXT, first TEXT, second TEXT, result TEXT, plies INTEGER, date TEXT,
    event TEXT, source TEXT, in_progress INTEGER, last TEXT, words TEXT
);
CREATE INDEX by_age ON games (updated, id) WHERE words IS NOT NULL;
CREATE TABLE sheets (id INTEGER PRIMARY KEY, sheet BLOB NOT NULL);
CREATE TABLE tournaments (id INTEGER PRIMARY KEY AUTOINCREMENT, summary BLOB NOT NULL);
CREATE TABLE memory (key TEXT PRIMARY KEY, value BLOB NOT NULL)
"""
_VERSION_2 = """
ALTER TABLE games ADD key TEXT;
ALTER TABLE games ADD deleted REAL;
ALTER TABLE games ADD likeness BLOB;
ALTER TABLE tournaments ADD deleted REAL;
UPDATE games SET key = lower(hex(randomblob(16)));
DROP INDEX by_age;
CREATE INDEX by_age ON games (updated, id) WHERE words IS NOT NULL AND deleted IS NULL;
CREATE UNIQUE INDEX by_key ON games (key);
CREATE INDEX by_likeness ON games (likeness) WHERE likeness IS NOT NULL;
UPDATE memory SET key = 'setting sides', value = json_object(
    coalesce(
        (SELECT json_extract(CAST(value AS TEXT), '$') FROM memory WHERE key = 'setting game'),
        'chess'
    ),
    CAST(CAST(value AS TEXT) AS INTEGER)
) WHERE key = 'setting side'
"""
_VERSION_3 = f"""
ALTER TABLE games ADD collection TEXT NOT NULL DEFAULT '{MINE}';
ALTER TABLE games ADD copy INTEGER;
DROP INDEX by_likeness;
CREATE INDEX by_copy ON games (copy, id) WHERE words IS NOT NULL;
CREATE TABLE volumes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, token INTEGER NOT NULL UNIQUE,
    game TEXT NOT NULL, collection TEXT NOT NULL, is_copy INTEGER NOT NULL, count INTEGER NOT NULL,
    base INTEGER NOT NULL, signature INTEGER NOT NULL, low INTEGER NOT NULL, high INTEGER NOT NULL,
    deleted BLOB
);
CREATE TABLE parts (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE edition (token INTEGER NOT NULL);
INSERT INTO edition VALUES (random())
"""
_NEW_EDITIONS = (
    "INSERT ON volumes",
    "UPDATE ON volumes",
    "DELETE ON volumes",
    "INSERT ON games WHEN new.source = 'imported'",
    "UPDATE ON games WHEN new.copy IS NOT old.copy OR new.deleted IS NOT old.deleted",
    "DELETE ON games",
)
"""After these, what a process holds in memory for searching is out of date."""


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Within a transaction. An empty file has version 0."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for script in (_VERSION_1, _VERSION_2, _VERSION_3)[version:]:
        for statement in script.split(";"):
            db.execute(statement)
    for number, event in enumerate(_NEW_EDITIONS):
        renewal = "BEGIN UPDATE edition SET token = random(); END"
        db.execute(f"CREATE TRIGGER IF NOT EXISTS edition_{number} AFTER {event} {renewal}")
    if version == 1:
        for (id,) in db.execute("SELECT id FROM sheets").fetchall():
            (stored,) = db.execute("SELECT sheet FROM sheets WHERE id = ?", [id]).fetchone()
            # A scoresheet that cannot be read stays as it is, and costs no other game.
            with suppress(msgspec.DecodeError):
                sheet = from_version_1(msgspec.json.decode(stored, type=Scoresheet))
                update_game(db, id, sheet, {})
    db.execute(f"PRAGMA user_version = {VERSION}")


def from_version_1(sheet: Scoresheet) -> Scoresheet:
    sheet.fix_main_line()
    sheet.is_set_up = sheet.start is not None and not wording_of(sheet.game).is_shuffled
    return sheet


def last_id(db: sqlite3.Connection) -> int:
    query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'games'"
    return int(db.execute(query).fetchone()[0])


def set_last_id(db: sqlite3.Connection, id: int) -> None:
    """No new row is given a number up to this."""
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'games'")
    db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", [id])


def insert_game(db: sqlite3.Connection, sheet: Scoresheet, columns: dict[str, Any]) -> int:
    row = summary(sheet) | columns | {"key": columns.get("key") or secrets.token_hex(16)}
    insert = f"INSERT INTO games ({', '.join(row)}) VALUES (:{', :'.join(row)})"
    id = db.execute(insert, row).lastrowid
    assert id
    db.execute("INSERT INTO sheets VALUES (?, ?)", [id, msgspec.json.encode(sheet)])
    return id


def update_game(
    db: sqlite3.Connection, id: int, sheet: Scoresheet, columns: dict[str, Any]
) -> None:
    row = summary(sheet) | columns
    changes = ", ".join(f"{column} = :{column}" for column in row)
    copy = "copy = iif(likeness = :likeness AND :words IS NOT NULL, copy, NULL)"
    update = f"UPDATE games SET revision = revision + 1, {copy}, {changes} WHERE id = :id"
    db.execute(update, row | {"id": id})
    db.execute("UPDATE sheets SET sheet = ? WHERE id = ?", [msgspec.json.encode(sheet), id])
