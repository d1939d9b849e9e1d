"""Dialogs that change the settings."""

import asyncio
from itertools import count

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Checkbox, Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from movegen.errors import InputError, quoted
from search.levels import LEVELS
from uci_engine.tournament import TournamentError
from uci_engine.tui import palette
from uci_engine.tui.dialogs import Dialog, entry, picker, row
from uci_engine.tui.opponent import introduce
from uci_engine.tui.record import HUMAN, Seat
from uci_engine.tui.storage import (
    LONGEST_MOVE_TIME,
    LONGEST_PACE,
    SHORTEST_MOVE_TIME,
    Settings,
    Storage,
)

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


def engine_seats(settings: Settings, *, outside: bool) -> list[tuple[str, Seat]]:
    """Zermelo's levels and, if the game allows them, the listed engines; each with a label."""
    seats = [Seat("level", level) for level in LEVELS]
    seats += [Seat("engine", name) for name in settings.engines if outside]
    return [(seat.title, seat) for seat in seats]


class Preferences(Dialog[bool]):
    def __init__(self, storage: Storage) -> None:
        super().__init__("Preferences", "Save")
        self._storage = storage

    def body(self) -> ComposeResult:
        settings = self._storage.settings
        for name, label in _SWITCHES.items():
            yield Checkbox(label, getattr(settings, name), id=name, compact=True)
        yield row("Seconds a move, at Max", entry(f"{settings.move_time:g}", "move_time"))
        yield row("Least seconds a move", entry(f"{settings.pace:g}", "pace"))

    def answer(self) -> bool:
        settings = self._storage.settings
        move_time = read_move_time(self.query_one("#move_time", Input).value)
        pace = read_seconds(self.query_one("#pace", Input).value, "The least time", 0, LONGEST_PACE)
        settings.move_time, settings.pace = move_time, pace
        for name in _SWITCHES:
            setattr(settings, name, self.query_one(f"#{name}", Checkbox).value)
        self._storage.save_settings()
        return True


class Players(Dialog[tuple[Seat, Seat]]):
    def __init__(
        self, roles: tuple[str, str], seats: tuple[Seat, Seat], engines: list[tuple[str, Seat]]
    ) -> None:
        super().__init__("Players", "Change")
        self._roles, self._seats, self._engines = roles, seats, engines

    def body(self) -> ComposeResult:
        for side, (role, seat) in enumerate(zip(self._roles, self._seats, strict=True)):
            person = ("A person", seat if seat.is_human else HUMAN)
            yield row(role, picker([person, *self._engines], seat, f"seat{side}"))

    def answer(self) -> tuple[Seat, Seat]:
        first, second = (choice.selection or HUMAN for choice in self.query(Select))
        return first, second


class Engines(Dialog[bool]):
    """The list of outside chess engines. A guest sees their names, and can change nothing."""

    AUTO_FOCUS = "Input, #cancel"

    def __init__(self, storage: Storage, *, guest: bool) -> None:
        super().__init__("Chess engines", cancel="Close")
        self._storage, self._guest = storage, guest
        self._engines = storage.settings.engines

    def body(self) -> ComposeResult:
        yield OptionList(compact=True)
        if self._guest:
            yield Static("Only the host of this page can add an engine.", classes="aside")
        else:
            yield Static("Add any UCI engine by its path or command:", classes="aside")
            yield entry("", "command", "stockfish")

    def more_buttons(self) -> ComposeResult:
        if not self._guest:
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
        index = self.query_one(OptionList).highlighted
        if self._engines and index is not None:
            del self._engines[list(self._engines)[index]]
            self._storage.save_settings()
            self._list()

    async def _greet(self, command: str) -> None:
        try:
            identity = await asyncio.to_thread(introduce, command)
        except (TournamentError, ValueError) as error:
            self.complain(str(error))
            return
        taken = {label for label, _ in engine_seats(self._storage.settings, outside=True)}
        names = (f"{identity} ({number})" if number > 1 else identity for number in count(1))
        self._engines[next(name for name in names if name not in taken)] = command
        self._storage.save_settings()
        self.query_one(Input).clear()
        self.complain("")
        self._list()

    def _list(self) -> None:
        listed = [
            Option(Text.assemble(name, "  ", ("" if self._guest else command, palette.FAINT)))
            for name, command in self._engines.items()
        ]
        choices = self.query_one(OptionList)
        choices.set_options(listed or [Option("None yet", disabled=True)])
        choices.action_last()
