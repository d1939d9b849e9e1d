"""Which of a file's games are to be reviewed: all of them, or one player's."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from movegen.errors import InputError, quoted
from uci_engine.coach.coaching import known
from uci_engine.formats.games import GameEntry
from uci_engine.formats.names import find_player, name_key
from uci_engine.formats.notation import Notation
from uci_engine.formats.text import BadEntry

_NAMES_OFFERED = 5


class Selection(NamedTuple):
    games: int
    """At most, since some may turn out to be bad."""
    first: str | None
    """What the first of them is a game of."""
    names: frozenset[str] | None
    """The file's spellings of the player who was asked for."""


def select(entries: Iterable[GameEntry], player: str | None) -> Selection:
    """Raises `InputError` unless `player` is None or means one person."""
    pairings, first = Counter[tuple[str, ...] | None](), None
    for entry in entries:
        pairings[None if player is None else _players(entry)] += 1
        with suppress(BadEntry):
            first = first or entry.setup()[0].rules.spec
    if player is None:
        return Selection(pairings.total(), first, None)
    games = Counter[str]()
    for players, count in pairings.items():
        games.update(dict.fromkeys(filter(None, players or ()), count))
    if not (names := frozenset(find_player(player, games))):
        raise InputError(refusal(player, games))
    count = sum(count for players, count in pairings.items() if _may_hold(players, names))
    return Selection(count, first, names)


def is_selected(entry: GameEntry, names: frozenset[str] | None) -> bool:
    return names is None or _may_hold(_players(entry), names)


def _players(entry: GameEntry) -> tuple[str, ...] | None:
    """None if the game is too broken to say."""
    players = tuple(known(entry.tags, tag) for tag in Notation.player_tags)
    return None if entry.text.fault and not all(players) else players


def _may_hold(players: tuple[str, ...] | None, names: frozenset[str]) -> bool:
    return players is None or not names.isdisjoint(players)


def refusal(player: str, games: Counter[str]) -> str:
    """It offers those who share most of the name, and then the busiest."""
    words = set(name_key(player).split())
    missing = {name: len(words - set(name_key(name).split())) for name in games}
    names = sorted(games, key=lambda name: (missing[name], -games[name]))
    if not names:
        return f"nobody called {quoted(player)} plays in these games, which name nobody"
    if words and (fitting := [name for name in names if not missing[name]]):
        offered = ", ".join(map(quoted, fitting[:_NAMES_OFFERED]))
        return f"several players are called {quoted(player)}; try {offered}"
    offered = ", ".join(map(quoted, names[:_NAMES_OFFERED]))
    return f"nobody called {quoted(player)} plays in these games; try {offered}"
