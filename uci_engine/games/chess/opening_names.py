"""The best-known openings, by position, so that any order of moves finds the name."""

from functools import cache
from pathlib import Path

from movegen.games.chess.rules import Chess
from movegen.position import Position
from uci_engine.games.chess.notation import read_move


def opening_at(fen: str) -> str | None:
    """The position's name; empty on the way to a named one, and None if it is in no opening."""
    return _names().get(_key(fen))


def _key(fen: str) -> str:
    return " ".join(fen.split()[:3])


@cache
def _names() -> dict[str, str]:
    names: dict[str, str] = {}
    text = Path(__file__).with_name("opening_names.txt").read_text(encoding="utf-8")
    for line in text.splitlines():
        if line and not line.startswith("#"):
            name, _, moves = line.partition("=")
            named, _, sequel = moves.partition("|")
            position = Position.start(Chess())
            for count, move in enumerate((named + sequel).split(), 1):
                position = position.after(read_move(position, move))
                names.setdefault(_key(str(position)), "")
                if count == len(named.split()):
                    names[_key(str(position))] = name.strip()
    return names
