"""The games that fit a filter: a page of them in any order, each in turn, or all as a file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, get_args

import msgspec
import numpy as np

from movegen.errors import InputError, quoted
from movegen.files import replacing
from movegen.jit import Array
from uci_engine.formats.games import check_name, format_game
from uci_engine.formats.names import fold
from uci_engine.formats.printer import format_batch
from uci_engine.formats.record import Record
from uci_engine.library.catalog import Catalog, foremost, packed_entry
from uci_engine.library.filters import EVERY_GAME, Chosen, Filter, choose
from uci_engine.library.indexing import EVENT, FIRST, SECOND
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE, Entry, Page
from uci_engine.library.parallel import in_order
from uci_engine.library.shelf import has_current_codes

Sort: TypeAlias = Literal[
    "date", "first", "second", "result", "plies", "rating", "event", "game", "added"
]
SORTS: tuple[Sort, ...] = get_args(Sort)
ALPHABETICAL = "first", "second", "event", "game"

_SHOWN = {"first": FIRST, "second": SECOND, "event": EVENT}
_ALL = slice(None)
_SORTED_AT_ONCE = 1 << 15
"""Games that are written together, when they come from all over the library."""


class Found(NamedTuple):
    id: int
    record: Record
    side: int | None
    """That of the filter's player."""


def search(
    library: Library,
    wanted: Filter = EVERY_GAME,
    sort: Sort = "date",
    descending: bool | None = None,
    offset: int = 0,
    limit: int = 50,
) -> Page:
    """Unless `descending` says otherwise, names go from A to Z and all else from the largest."""

    def ask() -> Page:
        chosen, start = choose(library, wanted), max(0, offset)
        places = ordered(chosen, sort, descending, start + max(0, limit))
        total = int(np.count_nonzero(chosen.sides))
        return Page(entries_at(library, chosen.catalog, places[start:]), total)

    return library.consult(ask)


def games(library: Library, wanted: Filter = EVERY_GAME) -> Iterator[Found]:
    """In the order in which they came into the library."""
    chosen = library.consult(lambda: choose(library, wanted))
    for place in ordered(chosen, "added", descending=False).tolist():
        id = int(chosen.catalog.ids[place])
        yield Found(id, library.record(id), chosen.side_at(place))


def game_ids(library: Library, wanted: Filter = EVERY_GAME) -> list[int]:
    chosen = library.consult(lambda: choose(library, wanted))
    return sorted(chosen.catalog.ids[chosen.sides > 0].tolist())


def collections(library: Library) -> dict[str, int]:
    """How many games each has. One's own comes first."""
    library.shelf.copy_rows("TRUE")
    return {MINE: 0} | library.catalog().collections


def export_games(
    library: Library,
    path: str | os.PathLike[str],
    wanted: Filter = EVERY_GAME,
    sort: Sort = "added",
    descending: bool | None = False,
    *,
    part: slice = _ALL,
) -> int:
    """Returns how many. The file appears whole or not at all."""
    count, texts = exported(library, wanted, sort, descending, part=part)
    with replacing(check_name(Path(path))) as draft, draft.open("wb") as file:
        file.writelines(texts)
    return count


def exported(
    library: Library,
    wanted: Filter,
    sort: Sort = "added",
    descending: bool | None = False,
    threads: int | None = None,
    *,
    part: slice = _ALL,
) -> tuple[int, Iterator[bytes]]:
    """How many games there are, and their text as UTF-8, many at a time."""
    chosen = library.consult(lambda: choose(library, wanted))
    catalog, places = chosen.catalog, ordered(chosen, sort, descending)[part]
    owners: Array = np.searchsorted(catalog.firsts, places, side="right") - 1

    def text(run: slice) -> bytes:
        texts, has_row = np.empty(len(places[run]), object), catalog.has_row[places[run]]
        for owner in np.unique(owners[run][~has_row]).tolist():
            volume, is_its = catalog.volumes[owner], (owners[run] == owner) & ~has_row
            own = places[run][is_its] - catalog.firsts[owner]
            made = format_batch(volume.batch(), own, has_current_codes(volume))
            texts[is_its] = np.fromiter(made, object)
        for index in np.flatnonzero(has_row).tolist():
            record = library.record(int(catalog.ids[places[run][index]]))
            texts[index] = format_game(record).encode(errors="replace")
        return b"".join(texts.tolist())

    # A run ends where a volume first turns up, if that keeps the volumes whole.
    firsts = np.unique(owners, return_index=True)[1].tolist() if sort == "added" else []
    cuts = sorted({*firsts, *range(0, len(places), _SORTED_AT_ONCE), len(places)})
    return len(places), in_order(text, map(slice, cuts, cuts[1:]), threads)


def ordered(chosen: Chosen, sort: Sort, descending: bool | None, count: int | None = None) -> Array:
    """The places of the first so many games."""
    catalog, places = chosen.catalog, np.flatnonzero(chosen.sides)
    keys, ids = _keys(catalog, sort, places), catalog.ids[places]
    if not (sort not in ALPHABETICAL if descending is None else descending):
        keys, ids = -keys, -ids
    return places[foremost(keys, ids, len(places) if count is None else count)]


def entries_at(library: Library, catalog: Catalog, places: Array) -> list[Entry]:
    rows, entries = library.row_entries(catalog.ids[places].tolist()), []
    for place in places.tolist():
        volume, own = catalog.locate(place)
        entry = rows.get(int(catalog.ids[place])) or packed_entry(volume, own)
        ratings = tuple(volume.heads["ratings"][own].tolist())
        entries.append(msgspec.structs.replace(entry, ratings=ratings))
    return entries


def _keys(catalog: Catalog, sort: Sort, places: Array) -> Array:
    match sort:
        case "added":
            return catalog.ids[places]
        case "date" | "plies":
            return catalog.column(sort)[places].astype(np.int32, copy=False)
        case "result":
            return -catalog.column(sort)[places].astype(np.int32)
        case "rating":
            first, second = catalog.column("ratings")[places].T
            return first + second << ((first == 0) | (second == 0))
        case "game":
            specs = sorted({volume.game for volume in catalog.volumes})
            return catalog.spread([specs.index(it.game) for it in catalog.volumes])[places] + 0
        case "first" | "second" | "event":
            return _ranks(catalog, _SHOWN[sort])[places]
    raise InputError(f"games are sorted by {', '.join(SORTS)}; not by {quoted(sort)}")


def _ranks(catalog: Catalog, shown: int) -> Array:
    """Of each game's text, among those of all the games."""
    if (ranks := catalog.remembered.get(shown)) is None:
        numbers, columns = dict[str, int](), [np.empty(0, np.int32)]
        for volume in catalog.volumes:
            values, which = np.unique(volume.heads["shown"][:, shown], return_inverse=True)
            own = [numbers.setdefault(text, len(numbers)) for text in volume.values(values)]
            columns.append(np.array(own, np.int32)[which])
        order = np.empty(len(numbers), np.int32)
        order[[numbers[text] for text in sorted(numbers, key=fold)]] = np.arange(len(numbers))
        ranks = catalog.remembered[shown] = order[np.concatenate(columns)]
    return ranks
