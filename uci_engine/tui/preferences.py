"""Dialogs that change the settings."""

import asyncio
import re

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Checkbox, Input, OptionList, Select
from textual.widgets.option_list import Option

from movegen.errors import InputError, excerpt, quoted
from uci_engine.catalogue.registry import Game
from uci_engine.client import TimeControl
from uci_engine.library.seats import ADAPTIVE, HUMAN, Seat, Seats
from uci_engine.library.settings import LONGEST_MOVE_TIME, LONGEST_PACE, SHORTEST_MOVE_TIME
from uci_engine.profile.profile import Profile
from uci_engine.table.state import read_clock
from uci_engine.tui import palette
from uci_engine.tui.dialogs import Dialog, aside, entry, picker, row

_MINUTES = re.compile(r"(\d{1,5}(?:\.\d*)?)(?::([0-5]\d))?(?:[+|](\d{1,5}(?:\.\d*)?))?", re.ASCII)
_SWITCHES = {
    "grades": "Grade each move",
    "evaluation": "Show the evaluation bar and the engine's figures",
    "engine_lines": "Show engine lines in a large window",
    "sprites": "Draw pictures of pieces in a large window",
}


def read_seconds(text: str, what: str, least: float, most: float) -> float:
    try:
        seconds = float(text.strip().removesuffix("s").replace(",", "."))
    except ValueError:
        seconds = -1
    if not least <= seconds <= most:
        raise InputError(f"{what} must be from {least:g} to {most:g} seconds, not {quoted(text)}")
    return seconds


def read_move_time(text: str) -> float:
    return read_seconds(text, "The time per move", SHORTEST_MOVE_TIME, LONGEST_MOVE_TIME)


def read_minutes(text: str) -> str:
    """A clock as the settings keep it, from minutes and an increment as players write them."""
    written = "".join(text.split()).replace(",", ".")
    if written.lower() in ("", "none", "0", "0+0"):
        return ""
    if not (match := _MINUTES.fullmatch(written)):
        raise InputError(f"A clock is minutes + seconds a move, as in 5+3, not {quoted(text)}")
    minutes, seconds, increment = map(float, match.groups("0"))
    return read_clock(f"{60 * minutes + seconds:f}+{increment:f}")


def minutes_text(clock: str) -> str:
    """The reverse of `read_minutes`. Anything else is left for that to refuse."""
    try:
        control = TimeControl.parse(clock)
    except InputError:
        return excerpt(clock)
    minutes, seconds = divmod(round(control.seconds), 60)
    return f"{minutes}{f':{seconds:02}' if seconds else ''}+{control.increment:g}"


def opponents(profile: Profile, game: Game, *chosen: Seat) -> list[tuple[str, Seat]]:
    """Each with a label. Those that are `chosen` are among them, even if they are not offered."""
    offered = profile.opponents(game, ratings=not game.rules.is_solitaire)
    seats = dict.fromkeys([*offered, *(seat for seat in chosen if not seat.is_human)])
    own_level = f"Your level ({profile.rating(game)})"
    return [(own_level if seat == ADAPTIVE else seat.title, seat) for seat in seats]


class Preferences(Dialog[bool]):
    def __init__(self, profile: Profile) -> None:
        super().__init__("Preferences", "Save")
        self._profile = profile

    def body(self) -> ComposeResult:
        settings = self._profile.settings
        for name, label in _SWITCHES.items():
            yield Checkbox(label, getattr(settings, name), id=name, compact=True)
        yield row("Seconds a move, at Max", entry(f"{settings.move_time:g}", "move_time"))
        yield row("Least seconds a move", entry(f"{settings.pace:g}", "pace"))
        yield row("Your name, in records", entry(settings.name, "name"))

    def answer(self) -> bool:
        values: dict[str, object] = {str(box.id): box.value for box in self.query(Checkbox)}
        move_time, pace, name = (field.value for field in self.query(Input))
        values["name"] = name.strip()
        values["move_time"] = read_move_time(move_time)
        values["pace"] = read_seconds(pace, "The least time", 0, LONGEST_PACE)
        keep_changes(self._profile, values)
        return True


def keep_changes(profile: Profile, values: dict[str, object]) -> None:
    """What has been left as it was is not written, since another window may have changed it."""
    if changed := {
        name: it for name, it in values.items() if it != getattr(profile.settings, name)
    }:
        profile.change_settings(**changed)


class Players(Dialog[Seats]):
    def __init__(self, profile: Profile, game: Game, seats: Seats) -> None:
        super().__init__("Players", "Change")
        self._seats = [ADAPTIVE if seat.kind == "adaptive" else seat for seat in seats]
        self._engines = opponents(profile, game, *self._seats)
        self._roles = game.rules.players[: 1 if game.rules.is_solitaire else 2]

    def body(self) -> ComposeResult:
        for side, (role, seat) in enumerate(zip(self._roles, self._seats, strict=False)):
            person = ("A person", seat if seat.is_human else HUMAN)
            yield row(role, picker([person, *self._engines], seat, f"seat{side}"))

    def answer(self) -> Seats:
        seats = [choice.selection or HUMAN for choice in self.query(Select)]
        return seats[0], seats[-1]


class Engines(Dialog[bool]):
    """The list of outside chess engines."""

    AUTO_FOCUS = "Input"

    def __init__(self, profile: Profile) -> None:
        super().__init__("Chess engines", cancel="Close")
        self._profile = profile

    def body(self) -> ComposeResult:
        yield OptionList(compact=True)
        yield aside("Add any UCI engine by its path or command:")
        yield entry("", "command", "stockfish")

    def more_buttons(self) -> ComposeResult:
        yield Button("Add", "primary", id="add", compact=True)
        yield Button("Remove", id="remove", compact=True)

    def on_mount(self) -> None:
        self._list()

    @on(Input.Submitted)
    @on(Button.Pressed, "#add")
    def _add(self) -> None:
        if command := self.query_one(Input).value.strip():
            self.complain("Waiting for it to answer…")
            self.run_worker(self._greet(command), exclusive=True)
        else:
            self.complain("Give the engine's path first.")

    @on(Button.Pressed, "#remove")
    def _remove(self) -> None:
        if (option := self.query_one(OptionList).highlighted_option) and option.id:
            try:
                self._profile.remove_engine(option.id)
            except InputError as error:
                self.complain(str(error))
            self._list()

    async def _greet(self, command: str) -> None:
        try:
            await asyncio.to_thread(self._profile.add_engine, command)
        except ValueError as error:
            self.complain(str(error))
            return
        self.query_one(Input).clear()
        self.complain("")
        self._list()

    def _list(self) -> None:
        listed = [
            Option(Text.assemble(excerpt(name), "  ", (excerpt(command, 200), palette.FAINT)), name)
            for name, command in self._profile.settings.engines.items()
        ]
        choices = self.query_one(OptionList)
        choices.set_options(listed or [Option("None yet", disabled=True)])
        choices.action_last()
