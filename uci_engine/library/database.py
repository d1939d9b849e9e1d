"""The SQLite file of a library, which any number of threads and processes may share.

A file that is damaged is never written to again. It is set aside, and a new one gets what can be
read of it. If the file is deleted or replaced while it is open, the one at its path is used.
"""

import sqlite3
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from movegen.errors import FileError
from uci_engine.coach.coaching import counted
from uci_engine.library import salvage, schema

DAMAGE_NOTICE = "damage notice"
"""The key under which the library remembers that it has been salvaged, until that is dismissed."""

_PATIENCE = 10.0
"""Seconds to wait for another process's write."""


class Database:
    """With no `path` nothing outlasts the process. With `admit`, no file is made until there is
    something to store; it is called then, and may refuse by raising `InputError`.

    Raises `FileError`, and leaves the file as it is, if it is unusable or a newer release's.
    """

    def __init__(self, path: Path | None, admit: Callable[[], None] | None = None) -> None:
        self._path, self._admit = path, admit
        self._lock = threading.RLock()
        self._inode: int | None = None
        self._is_damaged = self._is_closed = False
        self._depth = 0
        with self._explaining():
            self._db = self._connect(create=not admit)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._db.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._access() as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, while every other writer waits. One inside another is part of it."""
        with self._access(writing=True) as db:
            if db.in_transaction:
                yield db
                return
            db.execute("BEGIN IMMEDIATE")
            with db:
                yield db

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All that is read meanwhile is of one moment. Nothing may be written."""
        with self._access() as db:
            if db.in_transaction:
                yield
                return
            db.execute("BEGIN")
            with db:
                yield

    @contextmanager
    def _access(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explaining():
            if self._path and not (self._depth or self._is_closed):
                is_unmade = writing and self._inode is None
                if is_unmade and self._admit:
                    self._admit()
                if is_unmade or self._is_damaged or _inode_of(self._path) != self._inode:
                    self._reconnect(create=writing or not self._admit)
            self._depth += 1
            try:
                yield self._db
            finally:
                self._depth -= 1

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            name = self._path or "the library"
            if salvage.is_damage(error):
                self._is_damaged = True
                raise FileError(f"{name} is damaged, and will be set aside; try again") from None
            cause = getattr(error, "strerror", None) or error
            raise FileError(f"{name} cannot be used: {cause}") from None

    def _reconnect(self, *, create: bool) -> None:
        # SQLite writes its log into a file as it closes it, unless the file has been moved first.
        # Windows moves no file that is open.
        if not self._is_damaged or sys.platform == "win32":
            self._db.close()
        with closing(self._db):
            is_suspect, self._is_damaged = self._is_damaged, True  # Until there is a connection.
            self._db, self._is_damaged = self._connect(create=create, is_suspect=is_suspect), False

    def _connect(self, *, create: bool, is_suspect: bool = False) -> sqlite3.Connection:
        path = self._path
        if not path or not (create or path.exists()):
            self._inode = None
            return _opened(None, version=0)
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite does not wait for another process while it changes the kind of journal.
        with FileLock(path.with_suffix(".lock")):
            version = salvage.examine(path, thoroughly=is_suspect) if path.exists() else 0
            if version and version > schema.VERSION:
                raise FileError(f"{path} is from a newer release of Zermelo")
            damaged = salvage.set_aside(path) if version is None else None
            if not path.exists():
                for leftover in ("-wal", "-shm"):
                    Path(f"{path}{leftover}").unlink(missing_ok=True)
            db = _opened(path, version or 0, damaged)
            self._inode = _inode_of(path)
            return db


def _opened(path: Path | None, version: int, damaged: Path | None = None) -> sqlite3.Connection:
    db = sqlite3.connect(
        path or ":memory:", _PATIENCE, isolation_level=None, check_same_thread=False
    )
    try:
        db.execute("PRAGMA journal_mode = WAL").fetchall()
        # A commit then survives the end of the process, without waiting for the disk.
        db.execute("PRAGMA synchronous = NORMAL")
        if version < schema.VERSION:
            db.execute("BEGIN IMMEDIATE")
            with db:
                schema.bring_up_to_date(db)
                if damaged:
                    _take_over(damaged, db)
    except BaseException:
        db.close()
        raise
    return db


def _take_over(damaged: Path, db: sqlite3.Connection) -> None:
    saved = salvage.salvage(damaged, db)
    notice = (
        f"The library was damaged. It is kept, untouched, as {damaged}. "
        + (
            f"{counted(saved, 'game')} could be read from it, and any others are missing. "
            * bool(saved)
        )
        + ("No game could be read from it. " * (not saved))
        + "New games are stored as usual."
    )
    db.execute("REPLACE INTO memory VALUES (?, ?)", [DAMAGE_NOTICE, msgspec.json.encode(notice)])


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None
