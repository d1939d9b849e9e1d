"""What a list shows of a game, and the text in which a search looks."""

import hashlib
import re
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from movegen.errors import InputError, excerpt
from uci_engine.formats.names import fold
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import Packed, pack
from uci_engine.formats.record import Outcome, Record, line_of
from uci_engine.library.scoresheet import START, Scoresheet, Source
from uci_engine.library.seats import Seat

MINE = "mine"
"""The collection of one's own games."""
ENTRY_COLUMNS = (
    "id, game, first, second, source, result, plies, date, event, in_progress, position, last,"
    " updated, key, collection"
)

_LONGEST_NAME = 200
_LONGEST_SEATED_NAME = 100
_MOST_WORDS = 16
_DATE_MARK = re.compile(r"(?<=\d)\.(?=[\d?])")


class Entry(msgspec.Struct, frozen=True):
    id: int
    game: str
    title: str
    players: tuple[str, str]
    pairing: str
    """The players as a list shows them, with a word for any who has no name."""
    source: Source
    result: str
    plies: int
    date: str
    event: str
    in_progress: bool
    position: str | None
    """Where the game stands, if it has been at a table."""
    last: str
    """The move that led there."""
    updated: float
    key: str
    """Unlike `id`, it is never that of another game, in this library or any other."""
    collection: str
    ratings: tuple[int, int] = (0, 0)
    """0 for one that is not known. Only a search gives them."""


class Page(msgspec.Struct, frozen=True):
    entries: list[Entry]
    total: int


class Wording(NamedTuple):
    title: str
    roles: tuple[str, str]
    player_tags: tuple[str, str]
    is_solitaire: bool = False
    is_shuffled: bool = False


@lru_cache(maxsize=256)
def wording_of(spec: str) -> Wording:
    """A game that is no longer installed is still listed."""
    try:
        notation = notation_of(spec, files=False)
    except InputError:
        return Wording(spec, ("First", "Second"), ("White", "Black"))
    rules = notation.rules
    return Wording(
        rules.heading, rules.players, notation.player_tags, rules.is_solitaire, notation.is_shuffled
    )


def searchable(text: str) -> str:
    """For both a query and what it looks in. Files write 2026.12.26, and the page 2026-12-26."""
    return _DATE_MARK.sub("-", fold(text))


def search_words(query: str) -> list[str]:
    return searchable(query.replace("·", " ")).split()[:_MOST_WORDS]


def summary(sheet: Scoresheet) -> dict[str, Any]:
    """The game's row in the table of games."""
    outcome, wording = sheet.outcome, wording_of(sheet.game)
    first, second = _players(sheet, wording)
    result = Outcome.win_for(outcome.winner).value if outcome else "*"
    has_engine = not all(seat.is_human for seat in sheet.seats)
    in_progress = (sheet.source == "played" or has_engine) and not (outcome or sheet.is_fixed)
    shown = wording.title, _pairing(wording, first, second, sheet.source), result
    words = [sheet.game, *shown, "unfinished playing" * in_progress, *sheet.tags.values()]
    outlined = sheet.start, sheet.tags, first, second, result, sheet.main_moves()
    return {
        "name": sheet.game.partition(":")[0],
        "game": sheet.game,
        "first": first,
        "second": second,
        "result": result,
        "plies": len(sheet.onward(START)),
        "date": excerpt(sheet.tags.get("Date", "")),
        "event": excerpt(sheet.tags.get("Event", "")),
        "source": sheet.source,
        "in_progress": in_progress,
        "last": sheet.nodes[sheet.head].move,
        "likeness": hashlib.blake2b(msgspec.json.encode(outlined), digest_size=16).digest(),
        # A board with which nothing has been done has an address, but is in no list.
        "words": None if sheet.is_blank else searchable(" ".join(words)),
    }


def outline(sheet: Scoresheet) -> Packed:
    """All that a search looks at. A game that was played here is known by its seats."""
    wording, tags = wording_of(sheet.game), sheet.tags
    if sheet.source != "imported":
        tags = tags | dict(zip(wording.player_tags, _players(sheet, wording), strict=True))
    result = Outcome.win_for(sheet.outcome.winner) if sheet.outcome else None
    return pack(Record(sheet.game, sheet.start, line_of(sheet.main_moves()), result, tags), 0)


def sheet_of(record: Record) -> Scoresheet:
    """As an imported game."""
    names = (record.tags.get(tag, "").strip("?") for tag in wording_of(record.game).player_tags)
    first, second = (Seat(name=excerpt(name, _LONGEST_SEATED_NAME)) for name in names)
    return Scoresheet.of(record, (first, second), "imported")


def entry_of(id: int, game: str, first: str, second: str, source: Source, *rest: Any) -> Entry:
    """From `ENTRY_COLUMNS`."""
    result, plies, date, event, in_progress, position, last, updated, key, collection = rest
    wording = wording_of(game)
    names = wording.title, (first, second), _pairing(wording, first, second, source)
    facts = result, plies, date, event, bool(in_progress), position, last, updated, key
    return Entry(id, game, *names, source, *facts, collection)


def shown_name(name: str) -> str:
    return excerpt(name.strip("?"), _LONGEST_NAME)


def _players(sheet: Scoresheet, wording: Wording) -> tuple[str, str]:
    """Handing a side of a recorded game to an engine does not change who played it."""
    tags = sheet.tags if sheet.is_fixed else {}
    first, second = (
        shown_name(tags.get(tag, seat.title))
        for tag, seat in zip(wording.player_tags, sheet.seats, strict=True)
    )
    return first, second


def _pairing(wording: Wording, first: str, second: str, source: Source) -> str:
    if source == "analysis":
        return "Analysis"
    if wording.is_solitaire:
        return first or "You"
    is_alone = source == "played" and any(name.startswith("Zermelo ") for name in (first, second))
    roles = ("You", "You") if is_alone else wording.roles
    return f"{first or roles[0]} – {second or roles[1]}"
