"""A game as plain data: what is saved, and all that is needed to take it up again."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from movegen.errors import InputError, quoted
from search.levels import LEVELS
from uci_engine.engine import check_game_length
from uci_engine.tournament.errors import excerpt
from uci_engine.tournament.textfiles import TextFile, plain

VERSION = 1
_SHALLOW_SEARCH_TIME = 1.0
_LONGEST_TITLE = 200


class FileError(InputError):
    """A file, or pasted text, that cannot be read or written."""


class Seat(NamedTuple):
    """Who plays one side. An outside engine goes by its name in the list, never by a command, so
    that opening a file cannot run a program of the file's choosing."""

    kind: Literal["human", "level", "engine"] = "human"
    name: str = ""

    @property
    def is_human(self) -> bool:
        return self.kind == "human"

    @property
    def title(self) -> str:
        name = excerpt(self.name, _LONGEST_TITLE)
        return f"Zermelo {name}" if self.kind == "level" else name

    @property
    def own_move_time(self) -> float | None:
        """In seconds. The top level and outside engines have none: the player chooses it."""
        level = LEVELS[self.name] if self.kind == "level" else None
        return level.seconds or _SHALLOW_SEARCH_TIME if level and level.depth else None

    @classmethod
    def read(cls, data: object) -> "Seat":
        match data:
            case ["human" | "engine" as kind, str(name)]:
                return cls(kind, name)
            case ["level", str(name)] if name in LEVELS:
                return cls("level", name)
        raise FileError(f"{quoted(str(data))} is not a player")


HUMAN = Seat()


class Concession(NamedTuple):
    """An ending that the board does not show."""

    winner: int | None
    reason: str


@dataclass(frozen=True)
class GameRecord:
    game: str
    """With its parameters."""
    seats: tuple[Seat, Seat] = (HUMAN, HUMAN)
    start: str | None = None
    moves: tuple[str, ...] = ()
    undone: int = 0
    """How many of the last moves have been taken back."""
    concession: Concession | None = None
    finished: bool = False

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, **asdict(self)}, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, file: TextFile) -> "GameRecord":
        data = versioned(file, "saved game")
        game, moves = field(data, "game", str), field(data, "moves", list, [])
        seats = field(data, "seats", list, [HUMAN, HUMAN])
        undone = field(data, "undone", int, 0)
        check_game_length(moves)
        if not all(isinstance(move, str) for move in moves):
            raise FileError("every item of 'moves' must be text")
        if len(seats) != 2:
            raise FileError("'seats' must name two players")
        if not 0 <= undone <= len(moves):
            raise FileError(f"'undone' must be from 0 to {len(moves)}, the number of moves")
        match data.get("concession"):
            case None:
                concession = None
            case [int(0 | 1) | None as winner, str(reason)]:
                concession = Concession(winner, reason)
            case _:
                raise FileError("'concession' must be a winner (0, 1 or null) and a reason")
        return cls(
            plain(game),
            (Seat.read(seats[0]), Seat.read(seats[1])),
            None if data.get("start") is None else plain(field(data, "start", str)),
            tuple(map(plain, moves)),
            undone,
            concession,
            field(data, "finished", bool, False),
        )


def versioned(file: TextFile, what: str) -> dict[str, Any]:
    """The JSON object in one of our files, if this release can read it."""
    try:
        data = _load_json(file)
    except (ValueError, RecursionError) as error:
        raise FileError(f"it is not valid JSON ({error})") from None
    if not isinstance(data, dict) or "version" not in data:
        raise FileError(f"it is not a {what}: it has no version")
    if field(data, "version", int) != VERSION:
        found = quoted(str(data["version"]))
        raise FileError(f"it has version {found}, and this release reads version {VERSION}")
    return data


def _load_json(file: TextFile) -> Any:
    try:
        return json.loads(file.verbatim)
    except ValueError:
        # A word processor may have curled the quotation marks that JSON needs.
        return json.loads(file.text)


def field(data: dict[str, Any], name: str, kind: type, default: Any = None) -> Any:
    value = data.get(name, default)
    if type(value) is not kind and not (kind is float and type(value) is int):
        kinds = {str: "text", list: "a list", dict: "an object", bool: "true or false"}
        raise FileError(f"{name!r} must be {kinds.get(kind, 'a number')}")
    return value
