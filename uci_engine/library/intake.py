"""Storing batches of games, less those that some collections have already."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np

from movegen.jit import Array, address_of
from uci_engine.formats.packed import Batches, Packer
from uci_engine.library import schema
from uci_engine.library.indexing import Print, alike, enter_prints, prints_of
from uci_engine.library.library import Library
from uci_engine.library.listing import outline, sheet_of, wording_of
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.shelf import GONE
from uci_engine.library.volumes import Sealed, seal

_ALIKE = -2
_MOST_WASTED = 1 / 4
"""The share of a batch that may be duplicates before it is packed again without them."""


class Intake:
    """For one thread. It holds 24 bytes for each game of the `collections`.

    A game is a duplicate if an imported one has its moves, result and tags, and all of its notes.
    If that one has been deleted, `restores` brings it back."""

    def __init__(
        self, library: Library, collections: Sequence[str], *, restores: bool = True
    ) -> None:
        self.library, self._collections, self._restores = library, collections, restores
        self._edition: int | None = None
        self._deleted: Array
        self._forget()

    def store(self, batches: Sequence[Sealed], collection: str) -> tuple[Array, Array]:
        """All or nothing. The games must be numbered from 0. Returns each one's number in the
        library, and whether it is new to the list."""
        library, count = self.library, sum(len(sealed.prints) for sealed in batches)
        if not count:
            return np.empty(0, np.int32), np.empty(0, bool)
        # Comparing may be slow, so it is done before play is held up, and seldom has to be redone.
        self.catch_up()
        first, holders = self._count, self._sift(batches)
        try:
            with library.database.transaction() as db:
                if self._latest_edition() != self._edition:
                    self.catch_up()
                    first, holders = self._count, self._sift(batches)
                is_new = holders == ~np.arange(count)
                base = schema.last_id(db) + 1 - int(is_new.argmax())
                if is_new.any():
                    library.check_room()
                    schema.set_last_id(db, base + int(np.flatnonzero(is_new)[-1]))
                for sealed in batches:
                    self._put(sealed, collection, base, is_new[sealed.prints["id"]])
                for ids in (holders, self._prints["id"][first : self._count]):
                    ids[ids < 0] = base + ~ids[ids < 0]
                if self._restores and len(self._deleted):
                    back, earliest = np.unique(holders, return_index=True)
                    is_back = np.isin(back, self._deleted)
                    library.restore_many(back[is_back])
                    is_new[earliest[is_back]] = True
                    self._deleted = np.setdiff1d(self._deleted, back)
                edition = self._latest_edition()
        except BaseException:
            self._edition = None
            raise
        self._edition = edition
        return holders, is_new

    def holder(self, sheet: Scoresheet) -> int | None:
        """The number of a game that had all that this one has, as of the last `catch_up`."""
        packer = Packer(sheet.game)
        packer.add(outline(sheet)._replace(codes=[0] * len(sheet.main_moves())))
        (likeness,) = prints_of(packer.batch(), wording_of(sheet.game).player_tags)["likeness"]
        ids = self._prints["id"][alike(self._slots, self._prints, int(likeness))].tolist()
        return next((id for id in ids if self.library.holds(id, sheet)), None)

    def unlike(self, prints: Array, ids: Array) -> list[int]:
        """The places of the prints that are like none of some stored games."""
        known = self._prints[: self._count]
        likenesses = known["likeness"][np.isin(known["id"], ids)]
        places: list[int] = np.flatnonzero(~np.isin(prints["likeness"], likenesses)).tolist()
        return places

    def catch_up(self) -> None:
        """With whatever anybody else has done to the library."""
        if self._latest_edition() != self._edition:
            self.library.consult(self._load)

    def _load(self) -> None:
        library, shelf = self.library, self.library.shelf
        shelf.copy_rows("source = 'imported'")
        self._forget()
        edition = self._latest_edition()
        names = self._collections
        is_ours = f"collection IN ({', '.join('?' * len(names))})"
        query = f"SELECT id FROM games WHERE source = 'imported' AND {is_ours}"
        rows = [id for (id,) in library.database.rows(query, *names)]
        for volume, deleted in shelf.volumes(f"{is_ours} OR is_copy", *names):
            prints = shelf.prints(volume)[deleted != GONE]
            has_row = np.isin(prints["id"], rows)
            prints["notes"][has_row] = 2 * prints["id"][has_row]
            self._enter(prints[has_row] if volume.is_copy else prints)
        self._deleted, self._edition = library.deleted_ids(), edition

    def _forget(self) -> None:
        self._prints, self._count = np.zeros(0, Print.dtype), 0
        self._slots, self._deleted = np.zeros(1, np.int32), np.empty(0, np.int64)

    def _latest_edition(self) -> int:
        return int(self.library.database.rows("SELECT token FROM edition")[0][0])

    def _sift(self, batches: Sequence[Sealed]) -> Array:
        """For each game the number of its holder. Until they are stored, game `n` of these has the
        number `~n`, and one that is new holds itself."""
        prints = np.concatenate([sealed.prints for sealed in batches], dtype=Print.dtype)
        firsts = np.cumsum([0, *(len(sealed.prints) for sealed in batches)]).tolist()
        order = np.argsort(prints["id"], kind="stable")
        prints = prints[order]
        prints["id"] = ~prints["id"]
        first, found = self._count, self._enter(prints)
        ids = self._prints["id"]

        @cache
        def sheet(id: int) -> Scoresheet:
            index = bisect_right(firsts, place := int(order[~id])) - 1
            return sheet_of(batches[index].batch.record(place - firsts[index]))

        for number in np.flatnonzero(found == _ALIKE).tolist():
            places = alike(self._slots, self._prints, int(prints["likeness"][number]))
            for id in ids[places[places < first + number]].tolist():
                new = sheet(~number)
                if sheet(id).holds(new) if id < 0 else self.library.holds(id, new):
                    ids[first + number] = id
                    break
        own = ids[first : self._count]
        own[found >= 0] = ids[found[found >= 0]]
        return own.copy()

    def _enter(self, prints: Array) -> Array:
        first, found = self._count, np.empty(len(prints), np.int32)
        self._count += len(prints)
        if 2 * self._count > len(self._slots):
            earlier, size = self._prints[:first], 1 << (2 * self._count).bit_length()
            self._slots, self._prints = np.zeros(size, np.int32), np.empty(size // 2, Print.dtype)
            self._prints[:first] = earlier
            del earlier
            self._place(0, np.empty(first, np.int32))
        self._prints[first : self._count] = prints
        self._place(first, found)
        return found

    def _place(self, first: int, found: Array) -> None:
        mask = len(self._slots) - 1
        enter_prints(self._slots, mask, address_of(self._prints), first, len(found), found)

    def _put(self, sealed: Sealed, collection: str, base: int, is_new: Array) -> None:
        shelf, batch = self.library.shelf, sealed.batch
        if 1 - is_new.mean() <= _MOST_WASTED:
            shelf.put(sealed, collection, base, np.where(is_new, 0.0, GONE))
        else:
            fewer = Batches()
            for place in np.flatnonzero(is_new).tolist():
                fewer.add(batch.game, batch.packed(place))
            for each in fewer:
                shelf.put(seal(each), collection, base)
        shelf.join_small(batch.game, collection)
