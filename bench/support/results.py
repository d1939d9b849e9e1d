"""Who played whom in files of games, and with what result."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from movegen.errors import InputError, excerpt
from uci_engine.formats.entries import Recognizer
from uci_engine.formats.games import read_games
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import Outcome
from uci_engine.formats.text import Skipped, text_files
from uci_engine.formats.tokens import GameText

_TAGS = re.compile(rb'\n(?:\[\w+ "[^\n]*"\][ \t\r]*\n)+')
_WANTED = re.compile(rb'\n\[(White|Black|Result|Variant|GameType) "([^\\"\n]*)"\]')
_OUTCOMES = {b"*": None} | {outcome.value.encode(): outcome for outcome in Outcome}

_Game = tuple[str, str, str, Outcome | None]
"""The game's name, players 1 and 2, and the result."""


@dataclass
class Results:
    games: Counter[_Game] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)

    def read(self, path: Path, assumed: str | None) -> None:
        if games := _from_tags(path, assumed):
            self.games += games
            return
        for record in read_games(path, assumed, largest=sys.maxsize):
            if isinstance(record, Skipped):
                self.skipped.append(record)
                continue
            notation = notation_of(record.game, files=False)
            first, second = (_name(record.tags.get(tag, "")) for tag in notation.player_tags)
            self.games[notation.rules.name, first, second, record.result] += 1


def _from_tags(path: Path, assumed: str | None) -> Counter[_Game] | None:
    """Without reading the moves, which is hundreds of times quicker. None unless all the tags are
    plain, and of a game in which White is always first."""
    games = Counter[_Game]()
    for file in text_files(path, sys.maxsize):
        found, named = Counter[tuple[tuple[bytes, bytes], ...]](), 0
        for block in file.blocks:
            found.update(map(tuple, map(_WANTED.findall, _TAGS.findall(b"\n" + block))))
            named += block.count(b"[White ")
        if not found or found.total() != named:
            return None
        for pairs, count in found.items():
            tags = {name.decode(): value for name, value in pairs}
            naming = tuple(
                (tag, tags[tag].decode()) for tag in ("Variant", "GameType") if tag in tags
            )
            game = _plain_game(file.suffix, assumed, naming)
            is_whole = len(pairs) == len(tags) and tags.keys() >= {"White", "Black"}
            if not (game and is_whole and tags.get("Result") in _OUTCOMES):
                return None
            first, second = (_name(tags[tag].decode()) for tag in ("White", "Black"))
            games[game, first, second, _OUTCOMES[tags["Result"]]] += count
    return games


@cache
def _plain_game(suffix: str, assumed: str | None, tags: tuple[tuple[str, str], ...]) -> str | None:
    try:
        notation = Recognizer(suffix, assumed).notation(GameText(1, dict(tags)), by_moves=False)
    except InputError:
        return None
    is_plain = notation.rules.players == notation.player_tags == Notation.player_tags
    return notation.rules.name if is_plain else None


def _name(text: str) -> str:
    """Empty if the player is unknown."""
    name = excerpt(" ".join(text.split()), 200)
    return "" if name in ("?", "-") else name
