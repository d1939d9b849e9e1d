"""The dialog in which a tournament is set up."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input, Select, SelectionList, Static

from movegen.errors import InputError, quoted
from uci_engine.registry import Game, game_names, load_game
from uci_engine.tournament import EngineSpec, Limits, TimeControl
from uci_engine.tui.choices import remembered_game
from uci_engine.tui.dialogs import Dialog, entry, picker, row
from uci_engine.tui.notation import notation_of
from uci_engine.tui.opponent import engine_spec
from uci_engine.tui.preferences import engine_seats
from uci_engine.tui.storage import Settings, Storage

_MOST_PAIRS = 100_000


class Entry(NamedTuple):
    game: Game
    engines: Sequence[EngineSpec]
    pairs: int


def _contested_game(name: str, settings: Settings) -> Game:
    """The variant that was last chosen, unless it is for one player."""
    game = remembered_game(name, settings)
    return load_game(name) if game.rules.is_solitaire else game


class TournamentSetup(Dialog[Entry]):
    def __init__(self, storage: Storage) -> None:
        super().__init__("New tournament", "Start")
        self._storage, self._settings = storage, storage.settings
        self._games = {name: _contested_game(name, self._settings) for name in game_names()}

    def body(self) -> ComposeResult:
        settings = self._settings
        games = [(game.rules.spec, name) for name, game in self._games.items()]
        yield row("Game", picker(games, settings.game, "game"))
        yield Static("Engines (two or more; each plays every other)", classes="aside")
        yield SelectionList[str](compact=True)
        yield row("Pairs of games", entry(settings.pairs, "pairs"))
        yield row("Clock (seconds+increment)", entry(settings.time_control, "clock"))

    @property
    def _game(self) -> Game:
        return self._games[str(self.query_one(Select).value)]

    def on_select_changed(self) -> None:
        choices = self.query_one(SelectionList)
        ticked = choices.selected or self._settings.entrants
        outside = notation_of(self._game.rules).takes_outside_engines
        titles = [title for title, _ in engine_seats(self._settings, outside=outside)]
        choices.clear_options()
        choices.add_options(
            (Text(title), title, title in ticked) for title in dict.fromkeys(titles)
        )

    def answer(self) -> Entry:
        settings, game, notation = self._settings, self._game, notation_of(self._game.rules)
        ticked = self.query_one(SelectionList).selected
        pairs, clock = (self.query_one(f"#{n}", Input).value.strip() for n in ("pairs", "clock"))
        if len(ticked) < 2:
            raise InputError("Tick at least two engines.")
        if not (pairs.isdecimal() and len(pairs) < 10 and 1 <= int(pairs) <= _MOST_PAIRS):
            raise InputError(f"The pairs must number from 1 to {_MOST_PAIRS}, not {quoted(pairs)}")
        limits = Limits(TimeControl.parse(clock))
        seats = dict(engine_seats(settings, outside=True))
        entrants = [title for title in seats if title in ticked]
        engines = [engine_spec(seats[t], notation, settings.engines, limits) for t in entrants]
        settings.entrants, settings.pairs, settings.time_control = entrants, int(pairs), clock
        self._storage.save_settings()
        return Entry(game, engines, int(pairs))
