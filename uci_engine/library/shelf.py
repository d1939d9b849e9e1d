"""The volumes of a library, in which imported games are packed by the thousand.

A game that is played here, or an imported one that is changed, has a row and a scoresheet instead.
So that one search finds both kinds, each row is also packed, when a search first needs it. The row
names the volume with its current `copy`, and any other packed game of its number is out of date.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import msgspec
import numpy as np

from movegen.errors import FileError, InputError
from movegen.jit import Array
from uci_engine.formats.packed import BARE, Batches, Packed
from uci_engine.formats.record import Record
from uci_engine.library.database import Database
from uci_engine.library.indexing import Print
from uci_engine.library.listing import outline
from uci_engine.library.salvage import Damage
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.volumes import (
    PARTS,
    PRINTS,
    Sealed,
    Volume,
    if_sound,
    seal,
    signature_of,
)

GONE = -1.0
"""In place of the time at which a game was deleted: it was a duplicate, and never counted."""

_COLUMNS = "id, token, game, collection, is_copy, count, base, signature"
_COPIED = "WHERE copy = ? AND words IS NOT NULL"
_SMALL, _MOST_SMALL = 512, 8
"""So many volumes of fewer games are joined, since each costs a search as much as many games."""
_COPIES_AT_ONCE = 1000


class Changed(FileError):
    """A volume was replaced while it was being read."""


class Shelf:
    """Any thread may use it."""

    def __init__(self, database: Database) -> None:
        self._database, self._rows = database, database.rows
        self._volumes: dict[int, Volume] = {}
        self.batch = lru_cache(maxsize=2)(Volume.batch)

    def volumes(self, test: str = "TRUE", *values: object) -> Iterator[tuple[Volume, Array]]:
        """Each with the times at which its games were deleted, or 0 for those that were not."""
        query = f"SELECT {_COLUMNS}, deleted FROM volumes WHERE {test} ORDER BY id"
        for *row, deleted in self._rows(query, *values):
            volume = self._volumes.get(row[1]) or Volume(tuple(row), self._part)
            volume = self._volumes.setdefault(volume.token, volume)
            yield volume, np.frombuffer(deleted) if deleted else np.broadcast_to(0.0, volume.count)

    def keep_only(self, volumes: Iterable[Volume]) -> None:
        """Forget what has been read of any others."""
        self._volumes = {volume.token: volume for volume in volumes}

    def find(self, id: int) -> tuple[Volume, int, float] | None:
        """Where an imported game is, and when it was deleted."""
        for volume, deleted in self.volumes("NOT is_copy AND ? BETWEEN low AND high", id):
            for place in np.flatnonzero(volume.ids == id).tolist():
                if deleted[place] != GONE:
                    return volume, place, float(deleted[place])
        return None

    def record(self, volume: Volume, place: int) -> Record:
        return self.batch(volume).record(place)

    def games_of(self, volume: Volume) -> Iterator[Packed]:
        batch, is_current = volume.batch(), has_current_codes(volume)
        for game in map(batch.packed, range(volume.count)):
            codes = game.codes if is_current else None
            yield game._replace(number=volume.base + game.number, codes=codes)

    def prints(self, volume: Volume) -> Array:
        prints = np.frombuffer(volume.part(PRINTS), Print.dtype).copy()
        prints["id"] += volume.base
        return prints

    def parts(self, volumes: list[Volume], kind: int) -> list[memoryview]:
        """The same part of each, which is quicker than asking each for its own."""
        ids = [volume.id * PARTS + kind for volume in volumes]
        query = "SELECT parts.id, data FROM json_each(?) JOIN parts ON parts.id = value"
        stored = dict(self._rows(query, str(ids)))
        found = (if_sound(stored.get(id), kind) for id in ids)
        return [
            volume.part(kind) if part is None else part
            for volume, part in zip(volumes, found, strict=True)
        ]

    def put(
        self, sealed: Sealed, collection: str, base: int = 0, deleted: Array | None = None
    ) -> int:
        """The games' numbers are counted from `base`. Copies have "" for a collection."""
        numbers = sealed.batch.heads["number"]
        span = base + int(numbers.min()), base + int(numbers.max())
        about = sealed.batch.game, collection, not collection, len(numbers), base, sealed.signature
        row = None, secrets.randbits(63), *about, *span, _marks(deleted)
        insert = f"INSERT INTO volumes ({_COLUMNS}, low, high, deleted) VALUES ({'?, ' * 10}?)"
        with self._database.transaction() as db:
            id = db.execute(insert, row).lastrowid
            assert id
            parts = ((id * PARTS + kind, data) for kind, data in sealed.parts.items())
            db.executemany("INSERT INTO parts VALUES (?, ?)", parts)
        return id

    def join_small(self, game: str, collection: str) -> None:
        test = "game = ? AND collection = ? AND count < ?"
        with self._database.transaction():
            if len(small := list(self.volumes(test, game, collection, _SMALL))) >= _MOST_SMALL:
                self._rewrite(small)

    def mark(self, ids: Array, moment: float) -> None:
        """As deleted then; or with 0, as not deleted."""
        with self._database.transaction():
            for volume, deleted, is_named in self._holding(ids, "NOT is_copy"):
                is_changed = is_named & (deleted == 0 if moment else deleted > 0)
                marks = _marks(np.where(is_changed, moment, deleted))
                self._rows("UPDATE volumes SET deleted = ? WHERE id = ?", marks, volume.id)

    def erase(self, ids: Array) -> None:
        """A volume at a time, so that play can go on meanwhile."""
        while True:
            with self._database.transaction():
                if not (found := next(self._holding(ids, "TRUE"), None)):
                    return
                volume, deleted, is_named = found
                self._rewrite([(volume, np.where(is_named, GONE, deleted))])

    def bring_up_to_date(self, spec: str) -> None:
        """Index anew any volume of a game whose rules no longer give the same codes and keys."""
        test = "game = ? AND signature != ?", spec, signature_of(spec)
        for volume, _ in list(self.volumes(*test)):
            with self._database.transaction():
                if same := list(self.volumes("id = ?", volume.id)):
                    self._rewrite(same)

    def copy_rows(self, test: str) -> None:
        """Pack each listed row that passes a test and has no current copy."""
        query = (
            "SELECT id, revision, updated, sheet FROM games JOIN sheets USING (id)"
            f" WHERE copy IS NULL AND words IS NOT NULL AND id > ? AND {test} ORDER BY id LIMIT ?"
        )
        last = 0
        while rows := self._rows(query, last, _COPIES_AT_ONCE):
            batches, revisions, last = Batches(), {row[0]: row[1] for row in rows}, rows[-1][0]
            for id, _, updated, stored in rows:
                # One that cannot be read costs no other game.
                with suppress(msgspec.DecodeError, UnicodeError):
                    sheet = msgspec.json.decode(stored, type=Scoresheet)
                    game = outline(sheet)._replace(number=id, updated=updated, form=BARE, notes=b"")
                    batches.add(sheet.game, game)
            for sealed in map(seal, batches):
                with self._database.transaction() as db:
                    copy, ids = self.put(sealed, ""), sealed.batch.heads["number"].tolist()
                    db.executemany(
                        "UPDATE games SET copy = ? WHERE id = ? AND revision = ?",
                        [(copy, id, revisions[id]) for id in ids],
                    )
                    self.join_small(sealed.batch.game, "")

    def _holding(self, ids: Array, test: str) -> Iterator[tuple[Volume, Array, Array]]:
        if len(ids):
            span = int(ids.min()), int(ids.max())
            for volume, deleted in self.volumes(f"{test} AND high >= ? AND low <= ?", *span):
                if (is_named := np.isin(volume.ids, ids) & (deleted != GONE)).any():
                    yield volume, deleted, is_named

    def _rewrite(self, volumes: list[tuple[Volume, Array]]) -> None:
        """Within a transaction: as one, without the games that are gone or out of date."""
        batches, moments, current = Batches(), dict[int, float](), set[int]()
        for volume, deleted in volumes:
            copied = {id for (id,) in self._rows(f"SELECT id FROM games {_COPIED}", volume.id)}
            games = self.games_of(volume) if (deleted != GONE).any() else ()
            for game, moment in zip(games, deleted.tolist(), strict=False):
                if moment != GONE and (game.number in copied or not volume.is_copy):
                    batches.add(volume.game, game)
                    moments[game.number] = moment
            current |= copied
            self._rows(f"UPDATE games SET copy = NULL {_COPIED}", volume.id)
            self._rows("DELETE FROM volumes WHERE id = ?", volume.id)
            span = volume.id * PARTS, (volume.id + 1) * PARTS
            self._rows("DELETE FROM parts WHERE id >= ? AND id < ?", *span)
            self._volumes.pop(volume.token, None)
        for batch in batches:
            ids = batch.heads["number"].tolist()
            copy = self.put(seal(batch), volume.collection, 0, np.array([moments[n] for n in ids]))
            update = "UPDATE games SET copy = ? WHERE id IN (SELECT value FROM json_each(?))"
            self._rows(update, copy, str([id for id in ids if id in current]))

    def _part(self, volume: Volume, kind: int) -> memoryview:
        """A part of the index that is missing or damaged is made again."""
        query = "SELECT data FROM volumes LEFT JOIN parts ON parts.id = ? WHERE token = ?"
        with self._database.reading():
            if not (rows := self._rows(query, volume.id * PARTS + kind, volume.token)):
                raise Changed("the library was changed meanwhile; try again")
            if (part := if_sound(rows[0][0], kind)) is not None:
                return part
            if kind < PRINTS:
                raise Damage
        batch = volume.batch()
        if not has_current_codes(volume):
            # They are not safe to play, and the volume is rewritten before its postings are used.
            batch = replace(batch, codes=np.zeros_like(batch.codes))
        made = seal(batch).parts
        with self._database.transaction() as db:
            db.executemany(
                "REPLACE INTO parts SELECT id * ? + ?, ? FROM volumes WHERE token = ?",
                [(PARTS, each, made[each], volume.token) for each in made if each >= PRINTS],
            )
        return if_sound(made[kind], kind) or memoryview(b"")


def has_current_codes(volume: Volume) -> bool:
    with suppress(InputError):
        return volume.signature == signature_of(volume.game)
    return False


def _marks(deleted: Array | None) -> bytes | None:
    return deleted.tobytes() if deleted is not None and deleted.any() else None
