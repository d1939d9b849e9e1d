"""Saying which games are meant, and finding them in a catalog."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from movegen.errors import InputError, quoted
from movegen.jit import Array
from movegen.position import Position
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.coach.selection import refusal
from uci_engine.formats.archiving import archiving_of
from uci_engine.formats.movetext import read_outcome
from uci_engine.formats.names import find_player, name_key
from uci_engine.formats.notation import notation_of
from uci_engine.formats.packed import RESULTS, UNFINISHED
from uci_engine.library.catalog import DELETED, LISTED, Catalog
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE
from uci_engine.library.positions import visits, with_material
from uci_engine.library.scoresheet import Source
from uci_engine.library.volumes import plainest

BOTH_SIDES = 3
SIDES: dict[str, Literal[0, 1]] = {"first": 0, "second": 1}

_REMEMBERED = 8
_HIGHEST_RATING = 9999
_MOVE_NUMBER = re.compile(r"^[0-9]+\.+")


class Filter(msgspec.Struct, frozen=True, kw_only=True):
    """A game must fit every part that is given."""

    game: str | None = None
    """By default any; but chess where a position or its material is asked about."""
    position: str | None = None
    moves: Sequence[str] = ()
    """From `position` or from the start. The main line must reach the result, by any order."""
    material: str | None = None
    """Such as `rook and pawn against rook`, at any point in the game."""
    player: str | None = None
    """A name, or a part that only one player's has, whatever the case, accents and word order."""
    side: Literal[0, 1] | None = None
    """The player's."""
    opponent: str | None = None
    since: str | None = None
    until: str | None = None
    """Such as `2024`, `2024-03` or `2024.03.31`, and inclusive."""
    result: str | None = None
    """`1-0`, `1/2-1/2`, `0-1` or `*`; or the player's `win`, `draw` or `loss`."""
    rating: tuple[int, int] | None = None
    """Bounds on the mean of the players' ratings, or on the only one that is known."""
    collection: str | None = None
    tags: Mapping[str, str] = {}
    """Text that each of these tags must hold."""
    words: str = ""
    """Each must be in some tag, the result or the game's title."""
    source: Source | None = None
    ids: Sequence[int] | None = None
    deleted: bool = False

    @property
    def has_position(self) -> bool:
        return bool(self.position or self.moves)

    def board(self) -> Position:
        start, moves = self.line()
        return start.play(*moves)

    def line(self) -> tuple[Position, list[str]]:
        """`position`, and `moves` as the protocol has them, however a person wrote them."""
        notation = notation_of(self.game or DEFAULT_GAME, files=False)
        notation, board = (
            notation.read_start(self.position) if self.position else (notation, notation.board())
        )
        start = position = Position.parse(notation.rules, board.position())
        moves = []
        for text in filter(None, (_MOVE_NUMBER.sub("", move) for move in self.moves)):
            moves.append(notation.read(position, text))
            position = position.play(moves[-1])
        return start, moves


EVERY_GAME = Filter()


def read_ratings(text: str) -> tuple[int, int]:
    """`1800-2200`, of which either end may be left out."""
    found = re.fullmatch(r"([0-9]{1,4})?[-–]([0-9]{1,4})?", text.replace(" ", ""))
    if not found or not any(found.groups()):
        raise InputError(f"ratings are written 1800-2200, or 2200- for no top; not {quoted(text)}")
    return int(found[1] or 0), int(found[2] or _HIGHEST_RATING)


def read_ids(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,18}", word) for word in words):
        raise InputError(f"games are named by their numbers, such as 12,15; not {quoted(text)}")
    return list(map(int, words))


def read_tag(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name.strip() and value.strip()):
        raise InputError(f"a tag is asked for as NAME=TEXT, such as ECO=B90; not {quoted(text)}")
    return name.strip(), value.strip()


def read_moves(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


class Chosen(NamedTuple):
    catalog: Catalog
    sides: Array
    """For each game 0 if it is not chosen. Or else a bit for the side of the player who was asked
    for; and both if nobody was."""
    player: str = ""
    """The commonest spelling of the name."""

    def side_at(self, place: int) -> int | None:
        return None if self.sides[place] == BOTH_SIDES else int(self.sides[place]) >> 1


def choose(library: Library, wanted: Filter, played: str | None = None) -> Chosen:
    """Raises `InputError` for a filter that means nothing. With a spec for `played`, only games of
    just that are chosen, and no analysis."""
    position = wanted.board() if wanted.has_position else None
    spec = position.rules.spec if position else played
    if wanted.material or wanted.game:
        spec = spec or notation_of(wanted.game or DEFAULT_GAME, files=False).rules.spec
    exactly = bool(position or wanted.material or played)
    chosen = _choose_anywhere(library, wanted, spec, exactly=exactly, analyses=not played)
    if not position:
        return chosen
    catalog, sides, _ = chosen
    return chosen._replace(sides=sides * visits(library.shelf, catalog, sides, position).reached)


def _choose_anywhere(
    library: Library, wanted: Filter, spec: str | None, *, exactly: bool, analyses: bool
) -> Chosen:
    """Leaves the position aside. `exactly` asks for games of just this spec, which are then safe to
    replay. Otherwise a game's bare name means it with any parameters."""
    library.shelf.copy_rows("TRUE" if analyses else "source != 'analysis'")
    if spec and exactly:
        library.shelf.bring_up_to_date(spec)
    catalog = library.catalog()
    key = repr((msgspec.structs.replace(wanted, position=None, moves=()), spec, exactly, analyses))
    # A row's words can change within an edition.
    if (chosen := catalog.remembered.get(key)) is None or wanted.words:
        among = catalog.states == (DELETED if wanted.deleted else LISTED)
        if spec and exactly:
            among &= catalog.spread([volume.game == spec for volume in catalog.volumes])
        elif spec:
            among &= catalog.of_game(spec)
        if not analyses:
            among &= ~catalog.from_source("analysis")
        _, sides, _ = chosen = _sift(catalog, wanted, among)
        if wanted.material and spec:
            material = archiving_of(spec).material(wanted.material)
            chosen = chosen._replace(sides=sides * with_material(catalog, sides, spec, *material))
        kept = list(catalog.remembered.items())[-_REMEMBERED:]
        catalog.remembered = dict([*kept, (key, chosen)])
    assert isinstance(chosen, Chosen)
    return chosen


def _sift(catalog: Catalog, wanted: Filter, among: Array) -> Chosen:
    if wanted.collection is not None:
        among &= _in_collection(catalog, wanted.collection)
    if wanted.source:
        among &= catalog.from_source(wanted.source)
    if wanted.ids is not None:
        among &= np.isin(catalog.ids, [id for id in wanted.ids if 0 < id < 2**31])
    if wanted.side not in (None, 0, 1):
        raise InputError(f"a side is 0 for player 1 or 1 for player 2, not {wanted.side!r}")
    sides = np.full(catalog.size, BOTH_SIDES if wanted.side is None else 1 << wanted.side, np.uint8)
    name = ""
    if wanted.player:
        seats, name = _seats_of(catalog, wanted.player, among)
        sides &= seats
    if wanted.opponent:
        seats, _ = _seats_of(catalog, wanted.opponent, among)
        sides &= seats >> 1 | seats << 1
    if wanted.result:
        is_sided = bool(wanted.player or wanted.opponent) or wanted.side is not None
        sides &= _sides_by_result(wanted.result, is_sided)[catalog.column("result")]
    if wanted.since or wanted.until:
        dates = catalog.column("date")
        among &= dates >= (_date(wanted.since, 0) if wanted.since else 1)
        among &= dates <= _date(wanted.until or "9999", 99)
    if wanted.rating:
        (low, high), (first, second) = wanted.rating, catalog.column("ratings").T
        if not 0 <= low <= high:
            raise InputError(f"ratings go from the lower to the higher, not from {low} to {high}")
        twice = first + second << ((first == 0) | (second == 0))
        among &= (twice >= max(1, 2 * low)) & (twice <= 2 * high)
    among &= sides > 0
    for tag, text in wanted.tags.items():
        if not plainest(text):
            raise InputError(f"give some text that the tag {quoted(tag)} is to hold")
        among &= catalog.with_text({plainest(text)}, tag, among)
    return Chosen(catalog, sides * catalog.with_words(wanted.words, among), name)


def _in_collection(catalog: Catalog, text: str) -> Array:
    name = " ".join(text.lower().split())
    if not (found := catalog.in_collection(name)).any() and name != MINE:
        names = ", ".join({MINE: 0} | catalog.collections)
        raise InputError(f"there is no collection {quoted(text)}; the library has {names}")
    return found


def _seats_of(catalog: Catalog, wanted: str, among: Array) -> tuple[Array, str]:
    """For each game, a bit for each side that the player had; and the player's name.

    A name that nobody has finds no game. One that several people share is refused."""
    seats, games = np.zeros(catalog.size, np.uint8), Counter[str]()
    words, found = name_key(wanted).split(), []
    for volume, span in catalog.spans(among):
        marks = None
        for word in sorted(words, key=len, reverse=True):
            more = volume.marks(word, is_whole=True)
            marks = more if marks is None or more is None else marks & more
            if marks is None:
                break
        if marks is not None:
            players = volume.heads["shown"][:, :2]
            places, sides = np.nonzero(marks[players])
            is_among = among[span][places]
            places, sides = places[is_among], sides[is_among]
            values, which, counts = np.unique(
                players[places, sides], return_inverse=True, return_counts=True
            )
            names = volume.values(values)
            for name, count in zip(names, counts.tolist(), strict=True):
                games[name] += count
            found.append((span.start + places, sides, names, which))
    spellings = find_player(wanted, games)
    if not spellings and any(set(words) <= set(name_key(name).split()) for name in games):
        raise InputError(refusal(wanted, games))
    for places, sides, names, which in found:
        is_theirs = np.array([name in spellings for name in names], bool)[which]
        np.bitwise_or.at(seats, places[is_theirs], (1 << sides[is_theirs]).astype(np.uint8))
    return seats, max(spellings, key=games.__getitem__, default=wanted)


def _sides_by_result(text: str, is_sided: bool) -> Array:
    """For each of `RESULTS`, the sides for which it is the wanted one."""
    sides, word = np.zeros(len(RESULTS), np.uint8), text.strip().lower().replace("–", "-")
    if word in ("win", "loss"):
        if not is_sided:
            raise InputError(f"whose {word}? Name a player or a side, or write 1-0 or 0-1")
        sides[[0, 2]] = (1, 2) if word == "win" else (2, 1)
    elif word == "*":
        sides[UNFINISHED] = BOTH_SIDES
    elif outcome := read_outcome("1/2" if word == "draw" else word):
        sides[RESULTS.index(outcome)] = BOTH_SIDES
    else:
        raise InputError(f"a result is 1-0, 1/2-1/2, 0-1, *, win, draw or loss; not {quoted(text)}")
    return sides


def _date(text: str, unknown: int) -> int:
    found = re.fullmatch(r"([0-9]{4})(?:[-./]([0-9]{1,2})(?:[-./]([0-9]{1,2}))?)?", text.strip())
    if not found or not (0 < int(found[2] or 1) <= 12 and 0 < int(found[3] or 1) <= 31):
        raise InputError(f"a date is written 2024, 2024-03 or 2024-03-31; not {quoted(text)}")
    year, month, day = (int(part or unknown) for part in found.groups())
    return 10000 * year + 100 * month + day
