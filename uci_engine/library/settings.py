"""One person's choices and ratings.

Each setting is stored by itself. So a value that this release does not understand costs only that
setting, and two windows do not undo each other's changes.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from movegen.errors import InputError, quoted
from search.levels import FollowingRating
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.library.library import Library
from uci_engine.library.seats import Seat, Seats

DEFAULT_OPPONENT = Seat("level", "Knight")
SHORTEST_MOVE_TIME, LONGEST_MOVE_TIME = 0.01, 3600.0
LONGEST_PACE = 10.0

_Text = Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=4096)]


class Settings(msgspec.Struct, frozen=True):
    name: Annotated[str, Meta(pattern=r"^[^\x00-\x1f]*$", max_length=60)] = ""
    """The person's own, as the records of their games give it."""
    game: _Text = DEFAULT_GAME
    specs: dict[_Text, _Text] = {}
    """Each game's parameters as last chosen, by its name."""
    mode: Literal["one", "two", "watch"] = "one"
    sides: dict[_Text, Literal[0, 1]] = {}
    """The side last chosen in each game, by its name."""
    opponent: Seat = DEFAULT_OPPONENT
    rival: Seat = DEFAULT_OPPONENT
    """The opponent's opponent, when engines play each other."""
    clock: _Text = ""
    """Seconds and increment for a game, such as `300+2`; blank for none."""
    move_time: Annotated[float, Meta(ge=SHORTEST_MOVE_TIME, le=LONGEST_MOVE_TIME)] = 1.0
    pace: Annotated[float, Meta(ge=0, le=LONGEST_PACE)] = 0.3
    """The least time between an engine's moves, so that they can be followed. Both in seconds."""
    grades: bool = True
    evaluation: bool = True
    engine_lines: bool = True
    """Show them unasked, when the window is large."""
    sprites: bool = True
    engines: dict[_Text, _Text] = {}
    """The commands of outside engines, by name."""
    entrants: tuple[_Text, ...] = ("Zermelo Rook", "Zermelo Queen")
    pairs: int = 5
    time_control: _Text = "10+0.1"
    """These three are for tournaments."""


_FIELDS = {field.name: field for field in msgspec.structs.fields(Settings)}


class SettingsStore:
    """`engines`, if given, is somebody else's list, which stands in for this person's own.
    No engine thinks for more than `longest_move` seconds against them."""

    def __init__(
        self,
        library: Library,
        engines: dict[str, str] | None = None,
        longest_move: float = LONGEST_MOVE_TIME,
    ) -> None:
        self._library, self._engines, self.longest_move = library, engines, longest_move
        self.reload()

    def reload(self) -> Settings:
        usual = Settings()
        values = {
            name: self._library.recall(f"setting {name}", field.type, getattr(usual, name))
            for name, field in _FIELDS.items()
        }
        if self._engines is not None:
            values["engines"] = self._engines
        self.settings = Settings(**values)
        return self.settings

    def change(self, /, **values: Any) -> None:
        """Takes values as they are in `Settings` or in JSON, and either all of them or none."""
        checked = {}
        for name, value in values.items():
            if name not in _FIELDS:
                raise InputError(f"there is no setting {quoted(name)}")
            try:
                checked[name] = msgspec.convert(msgspec.to_builtins(value), _FIELDS[name].type)
            except msgspec.ValidationError as error:
                raise InputError(f"the setting {name} cannot take that value: {error}") from None
        stored = self.reload()
        if changed := {name: it for name, it in checked.items() if it != getattr(stored, name)}:
            with self._library.transaction():
                for name, value in changed.items():
                    self._library.remember(f"setting {name}", value)
                self.reload()

    def rating(self, name: str) -> FollowingRating:
        """Where the adaptive opponent stands in the game of this name."""
        return self._library.recall(f"rating {name}", FollowingRating, FollowingRating())

    def count(self, name: str, score: float) -> None:
        with self._library.transaction():
            self._library.remember(f"rating {name}", self.rating(name).after(score))

    def seated(self, name: str, seats: Seats) -> Seats:
        """With today's rating in any adaptive seat."""
        adaptive = Seat("adaptive", str(self.rating(name).rating))
        first, second = (adaptive if seat.kind == "adaptive" else seat for seat in seats)
        return first, second
