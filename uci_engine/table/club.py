"""One person's library, settings, tables and tournaments: all that an interface opens."""

import os
import threading
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import platformdirs

from movegen.errors import FileError, InputError
from movegen.position import Position
from search.levels import LEVELS, RATINGS
from uci_engine.client import Allowance, TimeControl
from uci_engine.formats.record import Record
from uci_engine.formats.text import pasted, uploaded
from uci_engine.registry import DEFAULT_GAME, Game, game_names, load_game
from uci_engine.table import files
from uci_engine.table.contest import Contest
from uci_engine.table.library import Entry, Library
from uci_engine.table.migration import migrate
from uci_engine.table.opponents import engine_spec, introduce, takes_outside_engines
from uci_engine.table.practice import Practice
from uci_engine.table.seats import ADAPTIVE, HUMAN, Seat, Seats
from uci_engine.table.settings import DEFAULT_OPPONENT, Profile, Settings
from uci_engine.table.snapshot import Source
from uci_engine.table.state import State
from uci_engine.table.table import Table
from uci_engine.table.workshop import Workshop

LIBRARY_FILE = "library.sqlite"


def default_folder() -> Path:
    if chosen := os.environ.get("ZERMELO_DATA_DIR"):
        return Path(chosen)
    try:
        return platformdirs.user_data_path("zermelo", appauthor=False)
    except RuntimeError:
        raise InputError("this user has no home folder; name one in ZERMELO_DATA_DIR") from None


class Club:
    """Any thread may use it, and other processes may use the same folder.

    A guest's club is given the host's `engines`. A library that cannot be opened is left alone,
    and play goes on without one; `warnings` tells of that, and of old files that could not be read.
    """

    def __init__(
        self,
        folder: Path,
        shop: Workshop,
        engines: dict[str, str] | None = None,
        most_bytes: int | None = None,
    ) -> None:
        self.folder, self.shop = folder, shop
        self.warnings: list[str] = []
        try:
            self.library = Library(folder / LIBRARY_FILE, most_bytes)
        except FileError as error:
            self.library = Library(None, most_bytes)
            self.warnings.append(f"Nothing will be remembered: {error}.")
        self.warnings += migrate(folder, self.library)
        self._profile = Profile(self.library, engines)
        self.practice = Practice(self.library, self._profile, shop)
        self._lock = threading.Lock()
        self._tables = WeakValueDictionary[int, Table]()
        self._contests = WeakValueDictionary[int, Contest]()

    def close(self) -> None:
        for table in list(self._tables.values()):
            table.close()
        for contest in list(self._contests.values()):
            contest.stop(wait=True)
        self.library.close()

    # Games

    def new_game(
        self,
        spec: str,
        seats: Seats = (HUMAN, HUMAN),
        clock: str | None = None,
        start: str | None = None,
        moves: Sequence[str] = (),
        analysis: bool = False,
    ) -> int:
        """An analysis has no result to play for, and its first line stays its main one."""
        game = load_game(spec, files=False)
        seats = self._profile.seated(game.rules.name, seats)
        source: Source = "analysis" if analysis else "played"
        return self.library.add(State.new(game, seats, clock or "", start, moves, source).sheet)

    def table(self, id: int) -> Table:
        """The same one for as long as anybody holds it."""
        with self._lock:
            if not (table := self._tables.get(id)):
                table = self._tables[id] = Table(id, self.library, self._profile, self.shop)
            return table

    def delete(self, id: int) -> None:
        if table := self._tables.pop(id, None):
            table.close()
        self.library.delete(id)

    def position(self, entry: Entry) -> Position:
        """Where a listed game stands."""
        if entry.position:
            return load_game(entry.game, files=False).position(entry.position)
        state = State(self.library.sheet(entry.id))
        return state.position(state.sheet.head)

    def record(self, id: int) -> Record:
        return self.library.sheet(id).record()

    def export(self, id: int, suffix: str | None = None) -> tuple[str, str]:
        """A name for the file, and its text: JSON for `.json`, and else the game's own format."""
        return files.export(self.library.sheet(id), suffix)

    def import_games(
        self,
        data: bytes | str | Path,
        name: str = "",
        spec: str | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[int], None] | None = None,
    ) -> files.Imported:
        """From an upload, pasted text or a file. `spec` is assumed where it names no game."""
        source = pasted(data) if isinstance(data, str) else data
        if isinstance(source, bytes):
            source = uploaded(name or "the upload", source)
        return files.import_games(self.library, source, spec, stop, on_progress)

    def import_record(self, record: Record) -> int:
        return files.add_record(self.library, record)

    # Choices

    @property
    def settings(self) -> Settings:
        return self._profile.settings

    def change_settings(self, /, **values: Any) -> None:
        self._profile.change(**values)

    def rating(self, game: Game | str) -> int:
        """At which the adaptive opponent plays next."""
        name = game.partition(":")[0] if isinstance(game, str) else game.rules.name
        return self._profile.rating(name).rating

    def opponents(self, game: Game, *, ratings: bool = False) -> list[Seat]:
        """The levels, the adaptive opponent and the listed engines; the scale too, if asked."""
        seats = [Seat("level", level) for level in LEVELS]
        if not game.rules.is_solitaire:
            seats.append(ADAPTIVE)
        if takes_outside_engines(game):
            seats += [Seat("engine", name) for name in self.settings.engines]
        return seats + [Seat("rating", str(rating)) for rating in RATINGS if ratings]

    def usual_game(self, name: str | None = None) -> Game:
        """With the parameters last chosen, if they are still valid; by default the last game."""
        if name is None:
            name = self.settings.game if self.settings.game in game_names() else DEFAULT_GAME
        try:
            game = load_game(self.settings.specs.get(name, name), files=False)
        except InputError:
            return load_game(name, files=False)
        return game if game.rules.name == name else load_game(name, files=False)

    def usual_opponents(self, game: Game) -> Seats:
        """The opponent and its rival as last chosen, if they can play this game."""
        allowed = self.opponents(game)
        opponent, rival = (
            seat if seat.kind == "rating" or seat in allowed else DEFAULT_OPPONENT
            for seat in (self.settings.opponent, self.settings.rival)
        )
        return opponent, rival

    def with_own_name(self, seats: Seats) -> Seats:
        """Of two nameless people, there is no telling which is the owner of the settings."""
        person = HUMAN if seats == (HUMAN, HUMAN) else Seat(name=self.settings.name)
        first, second = (person if seat == HUMAN else seat for seat in seats)
        return first, second

    def usual_seats(self, game: Game) -> Seats:
        opponent, rival = self.usual_opponents(game)
        is_second = self.settings.side and not game.rules.is_solitaire
        seats = {
            "one": (opponent, HUMAN) if is_second else (HUMAN, opponent),
            "two": (HUMAN, HUMAN),
            "watch": (opponent, rival),
        }
        return seats[self.settings.mode]

    def add_engine(self, command: str) -> str:
        """Runs the command, to see that it is an engine and to ask its name."""
        identity = introduce(command)
        names = (f"{identity} ({number})" if number > 1 else identity for number in count(1))
        with self.library.transaction():
            engines = self._profile.reload().engines
            taken = {*engines, *(Seat("level", level).title for level in LEVELS)}
            name = next(name for name in names if name not in taken)
            self.change_settings(engines=engines | {name: command})
        return name

    def remove_engine(self, name: str) -> None:
        with self.library.transaction():
            engines = self._profile.reload().engines
            self.change_settings(engines={key: engines[key] for key in engines if key != name})

    # Tournaments

    def start_tournament(self, spec: str, seats: Sequence[Seat], pairs: int, clock: str) -> int:
        """A round robin, one game at a time."""
        game, limits = load_game(spec, files=False), Allowance(TimeControl.parse(clock))
        if any(seat.kind in ("human", "adaptive") for seat in seats):
            raise InputError("A tournament is between levels, ratings and engines.")
        engines = [engine_spec(seat, game, self.settings.engines, limits) for seat in seats]
        contest = Contest.begin(game, engines, pairs, clock, self.library)
        self._contests[contest.id] = contest
        return contest.id

    def running_tournaments(self) -> list[int]:
        return [contest.id for contest in list(self._contests.values()) if contest.is_running]

    def tournament(self, id: int) -> Contest:
        return self._contests.get(id) or Contest(self.library.tournament(id), self.library)
