"""Who plays one side."""

from contextlib import suppress
from typing import Literal, TypeAlias

import msgspec

from movegen.errors import InputError, excerpt, quoted
from search.levels import HIGHEST_ELO, LEVELS, LOWEST_ELO

_LONGEST_NAME = 200


class Seat(msgspec.Struct, frozen=True):
    """An outside engine goes by its name in the list, never by a command, so that opening a file
    cannot run a program of the file's choosing."""

    kind: Literal["human", "level", "rating", "adaptive", "engine"] = "human"
    """An adaptive seat is a rating that follows the person's results."""
    name: str = ""
    """A person's or an engine's name, a level or a rating. An adaptive seat is given its rating
    when it sits down."""

    def __post_init__(self) -> None:
        name = self.name
        if len(name) > _LONGEST_NAME:
            raise InputError(f"a player's name has at most {_LONGEST_NAME} characters")
        if self.kind == "level" and name not in LEVELS:
            raise InputError(f"the levels are {', '.join(LEVELS)}, not {quoted(name)}")
        is_rated = self.kind == "rating" or (self.kind == "adaptive" and name)
        if is_rated and not (name.isdecimal() and LOWEST_ELO <= int(name) <= HIGHEST_ELO):
            raise InputError(f"a rating is from {LOWEST_ELO} to {HIGHEST_ELO}, not {quoted(name)}")

    @classmethod
    def titled(cls, title: str) -> "Seat":
        """The level, the rating or else the outside engine that has this title."""
        if (name := title.removeprefix("Zermelo ")) != title:
            with suppress(InputError):
                return cls("level" if name in LEVELS else "rating", name)
        return cls("engine", title)

    @property
    def is_human(self) -> bool:
        return self.kind == "human"

    @property
    def title(self) -> str:
        if self.kind in ("human", "engine"):
            return excerpt(self.name, _LONGEST_NAME)
        return f"Zermelo {self.name or 'at your level'}"

    @property
    def thinks_long(self) -> bool:
        """Whether a move can take seconds."""
        return self.kind == "engine" or (self.kind == "level" and LEVELS[self.name].is_serious)

    @property
    def needs_move_time(self) -> bool:
        """The top level and outside engines have no limit of their own."""
        return self.kind == "engine" or (self.kind == "level" and not LEVELS[self.name].depth)

    @property
    def options(self) -> dict[str, str]:
        """What makes Zermelo play as this seat."""
        if self.kind == "level":
            return {"UCI_LimitStrength": "false", "Level": self.name}
        return {"UCI_LimitStrength": "true", "UCI_Elo": self.name}


Seats: TypeAlias = tuple[Seat, Seat]

HUMAN = Seat()
ADAPTIVE = Seat("adaptive")
