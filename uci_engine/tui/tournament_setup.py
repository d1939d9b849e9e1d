"""The dialog in which a tournament is set up."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, Select, SelectionList

from movegen.errors import InputError, quoted
from uci_engine.catalogue.registry import Game, all_games
from uci_engine.client import TimeControl
from uci_engine.library.seats import ADAPTIVE, Seat
from uci_engine.profile.profile import Profile
from uci_engine.profile.tournaments import MOST_PAIRS
from uci_engine.tui.dialogs import Dialog, aside, entry, picker, row


class Programme(NamedTuple):
    game: Game
    seats: Sequence[Seat]
    pairs: int
    clock: str


class TournamentSetup(Dialog[Programme]):
    def __init__(self, profile: Profile) -> None:
        super().__init__("New tournament", "Start")
        self._profile = profile
        self._games: dict[str, Game] = {}
        for plain in all_games():
            usual = profile.usual_game(plain.rules.name)
            if not (game := plain if usual.rules.is_solitaire else usual).rules.is_solitaire:
                self._games[game.rules.name] = game

    def body(self) -> ComposeResult:
        settings = self._profile.settings
        games = [(game.rules.spec, name) for name, game in self._games.items()]
        yield row("Game", picker(games, settings.game, "game"))
        yield aside("Engines (two or more; each plays every other)")
        yield SelectionList[str](compact=True)
        yield row("Pairs of games", entry(settings.pairs, "pairs"))
        yield row("Clock (seconds+increment)", entry(settings.time_control, "clock"))

    @property
    def _game(self) -> Game:
        return self._games[str(self.query_one(Select).value)]

    @property
    def _seats(self) -> dict[str, Seat]:
        seats = self._profile.opponents(self._game, ratings=True)
        return {seat.title: seat for seat in seats if seat != ADAPTIVE}

    def on_select_changed(self) -> None:
        choices = self.query_one(SelectionList)
        ticked = choices.selected or self._profile.settings.entrants
        choices.clear_options()
        choices.add_options((Text(title), title, title in ticked) for title in self._seats)

    def answer(self) -> Programme:
        ticked = self.query_one(SelectionList).selected
        pairs, clock = (self.query_one(f"#{n}", Input).value.strip() for n in ("pairs", "clock"))
        if len(ticked) < 2:
            raise InputError("Tick at least two engines.")
        if not (pairs.isdecimal() and len(pairs) < 10 and 1 <= int(pairs) <= MOST_PAIRS):
            raise InputError(f"The pairs must number from 1 to {MOST_PAIRS}, not {quoted(pairs)}")
        TimeControl.parse(clock)
        seats = {title: seat for title, seat in self._seats.items() if title in ticked}
        self._profile.change_settings(entrants=list(seats), pairs=int(pairs), time_control=clock)
        return Programme(self._game, list(seats.values()), int(pairs), clock)
