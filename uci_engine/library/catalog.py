"""Every packed game of a library at one moment, as columns. A game's index in them is its place."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from movegen.errors import excerpt
from movegen.jit import Array, address_of, kept_property
from uci_engine.formats.packed import RESULTS, Head
from uci_engine.library.database import Database
from uci_engine.library.indexing import Games
from uci_engine.library.listing import Entry, entry_of, search_words, shown_name, wording_of
from uci_engine.library.lookup import mark_games
from uci_engine.library.shelf import Shelf
from uci_engine.library.volumes import Volume, plainest

OUT_OF_DATE, LISTED, DELETED = range(3)
RESULT_TEXTS = tuple(result.value if result else "*" for result in RESULTS)

_ROW = [("id", int), ("copy", int), ("deleted", float), ("source", object), ("collection", object)]


class Catalog:
    """It is made while the database is held still."""

    def __init__(self, edition: int, shelf: Shelf, database: Database) -> None:
        self.edition, self._database = edition, database
        marked = list(shelf.volumes())
        self.volumes = [volume for volume, _ in marked]
        shelf.keep_only(self.volumes)
        self._counts = [volume.count for volume in self.volumes]
        self.firsts: list[int] = np.cumsum([0, *self._counts]).tolist()
        self.size = self.firsts[-1]
        self.ids = np.concatenate([np.empty(0, np.int32), *(it.ids for it in self.volumes)])
        self._columns: dict[str, Array] = {}
        self.remembered: dict[object, object] = {}
        """What searches have worked out, and may want again."""

        self.states = self.spread([OUT_OF_DATE if it.is_copy else LISTED for it in self.volumes])
        self.states, self._deleted = self.states.astype(np.uint8), marked
        for (volume, deleted), first in zip(marked, self.firsts, strict=False):
            if deleted.strides[0] and not volume.is_copy:
                states = np.select([deleted > 0, deleted == 0], [DELETED, LISTED], OUT_OF_DATE)
                self.states[first : first + volume.count] = states

        columns = "id, coalesce(copy, 0), coalesce(deleted, 0), source, collection"
        rows = np.array(database.rows(f"SELECT {columns} FROM games ORDER BY id"), _ROW)
        self.has_row = np.isin(self.ids, rows["id"], kind="table")
        places = np.flatnonzero(self.has_row)
        rows = rows[np.searchsorted(rows["id"], self.ids[places])]
        owners = np.searchsorted(self.firsts, places, side="right") - 1
        is_current = rows["copy"] == np.array([it.id for it in self.volumes], int)[owners]
        self.states[places] = is_current * np.where(rows["deleted"] > 0, DELETED, LISTED)
        self._rows, self._row_places = rows, places

    def column(self, name: str) -> Array:
        """A field of the heads; or `deleted`, which is right for games that have no row."""
        if name not in self._columns:
            if name == "deleted":
                parts = [np.empty(0), *(deleted for _, deleted in self._deleted)]
            else:
                heads = np.empty(0, Head.dtype), *(volume.heads for volume in self.volumes)
                parts = [each[name] for each in heads]
            self._columns[name] = np.concatenate(parts)
        return self._columns[name]

    def spread(self, values: list[bool] | list[int]) -> Array:
        """From one for each volume to one for each game."""
        return np.repeat(np.array(values, np.asarray(values or [False]).dtype), self._counts)

    def locate(self, place: int) -> tuple[Volume, int]:
        index = bisect_right(self.firsts, place) - 1
        return self.volumes[index], place - self.firsts[index]

    def spans(self, among: Array) -> Iterator[tuple[Volume, slice]]:
        """The volumes that have any of some games, each with its places."""
        is_wanted: Array = np.logical_or.reduceat(among, self.firsts[:-1]) if self.size else []
        for index in np.flatnonzero(is_wanted).tolist():
            yield self.volumes[index], slice(*self.firsts[index : index + 2])

    def of_game(self, game: str | None) -> Array:
        """By its name, whatever its parameters; or by all of its spec."""
        return self.spread(
            [game in (None, it.game, it.game.partition(":")[0]) for it in self.volumes]
        )

    def in_collection(self, name: str) -> Array:
        is_in = self.spread([volume.collection == name for volume in self.volumes])
        is_in[self._row_places] = self._rows["collection"] == name
        return is_in

    def from_source(self, source: str) -> Array:
        is_from = np.full(self.size, source == "imported")
        is_from[self._row_places] = self._rows["source"] == source
        return is_from

    @kept_property
    def collections(self) -> dict[str, int]:
        """How many games each has."""
        names = {volume.collection for volume in self.volumes} | {*self._rows["collection"]}
        is_listed = self.states == LISTED
        counts = (
            (it, np.count_nonzero(self.in_collection(it) & is_listed)) for it in sorted(names)
        )
        return {name: int(count) for name, count in counts if count}

    def with_words(self, query: str, among: Array) -> Array:
        """Which of some games have all the words in their tags, their result or their title."""
        for word in search_words(query):
            # Files write a date with stops.
            spellings = {plainest(word), plainest(word).replace("-", ".")}
            found = self.with_text(spellings, "", among)
            titles = (f"{it.game} {wording_of(it.game).title}" for it in self.volumes)
            found |= self.spread([word in plainest(title) for title in titles])
            for result, text in enumerate(RESULT_TEXTS):
                if word in text:
                    found |= self.column("result") == result
            if len(self._rows):
                rows = self._database.rows("SELECT id FROM games WHERE instr(words, ?)", word)
                found[self._row_places] = np.isin(self._rows["id"], [id for (id,) in rows])
            among = among & found
        return among

    def with_text(self, spellings: set[str], tag: str, among: Array) -> Array:
        found = np.zeros(self.size, np.uint8)
        for volume, span in self.spans(among):
            marked = [marks for it in spellings if (marks := volume.marks(it, tag)) is not None]
            if marked:
                games = Games.new()
                games.count, games.heads = volume.count, address_of(volume.heads)
                mark_games(games, volume.tags, np.bitwise_or.reduce(marked), found[span])
        return found.view(bool)


def foremost(keys: Array, ids: Array, count: int) -> Array:
    """The indices of so many of the largest keys, largest first; among equals, by their ids."""
    chosen = np.arange(len(keys)) if count else np.arange(0)
    if 0 < count < len(keys):
        least = np.partition(keys, -count)[-count]
        above, equal = np.flatnonzero(keys > least), np.flatnonzero(keys == least)
        wanted = count - len(above)
        chosen = np.concatenate([above, equal[np.argpartition(ids[equal], -wanted)[-wanted:]]])
    return chosen[np.lexsort((ids[chosen], keys[chosen]))[::-1]]


def key_of(id: int, updated: float) -> str:
    """A packed game's `Entry.key`."""
    return hashlib.blake2b(f"{id} {updated!r}".encode(), digest_size=16).hexdigest()


def packed_entry(volume: Volume, place: int) -> Entry:
    head, id = volume.heads[place], int(volume.ids[place])
    first, second, event, date = volume.values(head["shown"])
    players, updated = (shown_name(first), shown_name(second)), float(head["updated"])
    facts = RESULT_TEXTS[head["result"]], int(head["plies"]), excerpt(date), excerpt(event)
    rest = False, None, "", updated, key_of(id, updated), volume.collection
    return entry_of(id, volume.game, *players, "imported", *facts, *rest)
