"""One person's library, settings, tables and tournaments: all that an interface opens."""

import threading
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from movegen.errors import FileError, InputError
from movegen.position import Position
from search.levels import LEVELS, RATINGS
from uci_engine.catalogue.registry import DEFAULT_GAME, Game, game_names, load_game
from uci_engine.client import Allowance, EngineSpec, TimeControl
from uci_engine.formats.record import Record
from uci_engine.formats.text import pasted, uploaded
from uci_engine.library import importing, merging
from uci_engine.library.database import DAMAGE_NOTICE
from uci_engine.library.folder import LIBRARY_FILE, default_folder
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE, Entry
from uci_engine.library.migration import migrate
from uci_engine.library.scoresheet import Source
from uci_engine.library.seats import ADAPTIVE, HUMAN, Seat, Seats
from uci_engine.library.settings import DEFAULT_OPPONENT, LONGEST_MOVE_TIME, Settings, SettingsStore
from uci_engine.profile.tournaments import LiveTournament
from uci_engine.study.practice import Practice
from uci_engine.study.repertoires import Repertoires
from uci_engine.system.workers import Workers
from uci_engine.table.export import exported
from uci_engine.table.opponents import engine_spec, introduce, takes_outside_engines
from uci_engine.table.state import State
from uci_engine.table.table import Table

__all__ = ["LIBRARY_FILE", "Profile", "default_folder"]


class Profile:
    """Any thread may use it, and other processes may use the same folder.

    A guest's profile is given the host's `engines`, its limits, and `admit` (see `Database`). A
    library that cannot be opened is left alone, and play goes on without one; `fault` then says
    so. `warnings` holds passing news, such as of old files that could not be read.
    """

    def __init__(
        self,
        folder: Path,
        workers: Workers,
        engines: dict[str, str] | None = None,
        most_bytes: int | None = None,
        longest_move: float = LONGEST_MOVE_TIME,
        admit: Callable[[], None] | None = None,
    ) -> None:
        self.folder, self.workers, self.fault = folder, workers, ""
        try:
            self.library = Library(folder / LIBRARY_FILE, most_bytes, admit)
        except FileError as error:
            self.library = Library(None, most_bytes)
            self.fault = f"Your games are not being stored: {error}."
        self.warnings = migrate(folder, self.library)
        self._settings_store = SettingsStore(self.library, engines, longest_move)
        self.practice = Practice(self.library, self._settings_store, workers)
        self.repertoires = Repertoires(self.library)
        self._lock = threading.Lock()
        self._tables = WeakValueDictionary[int, Table]()
        self._tournaments = WeakValueDictionary[int, LiveTournament]()

    def close(self) -> None:
        for table in list(self._tables.values()):
            table.close()
        for live in list(self._tournaments.values()):
            live.stop(wait=True)
        self.library.close()

    @property
    def damage(self) -> str:
        """What became of a library that was damaged, until `dismiss_damage`."""
        return self.library.recall(DAMAGE_NOTICE, str, "")

    def dismiss_damage(self) -> None:
        self.library.forget(DAMAGE_NOTICE)

    def take_in(self, other: "Profile", *, is_own: bool) -> int:
        """Copy another library's games, and say how many were new. If it is the same person's, its
        puzzles and repertoires come too, and any setting or rating that this one lacks."""
        if fault := self.fault or other.fault:
            raise FileError(f"the games cannot be taken in: {fault.partition(': ')[2]}")
        numbers, added = merging.copy_games(other.library, self.library)
        if is_own:
            merging.copy_choices(other.library, self.library)
            self._settings_store.reload()
            self.practice.take_in(other.practice, numbers)
            self.repertoires.take_in(other.repertoires)
        return added

    # Games

    def new_game(
        self,
        spec: str,
        seats: Seats = (HUMAN, HUMAN),
        clock: str | None = None,
        start: str | None = None,
        moves: Sequence[str] = (),
        analysis: bool = False,
        own: int | None = None,
    ) -> int:
        """An analysis has no result to play for, and its first line stays its main one. `own` is
        the person's side, if a friend elsewhere is to take the other."""
        game = load_game(spec, files=False)
        seats = self._settings_store.seated(game.rules.name, seats)
        source: Source = "analysis" if analysis else "played"
        sheet = State.new(game, seats, clock or "", start, moves, source).sheet
        sheet.own = own
        return self.library.add(sheet)

    def table(self, id: int) -> Table:
        """The same one for as long as anybody holds it."""
        with self._lock:
            table = self._tables.get(id)
            if not table or table.key != self.library.stamp(id).key:
                table = self._tables[id] = Table(
                    id, self.library, self._settings_store, self.workers
                )
            return table

    def delete(self, id: int) -> None:
        """`Library.restore` brings it back."""
        self.library.stamp(id)
        self.delete_many([id])

    def delete_many(self, ids: Sequence[int]) -> None:
        for id in set(self._tables).intersection(ids):
            if table := self._tables.pop(id, None):
                table.close()
        self.library.delete_many(ids)

    def position(self, entry: Entry) -> Position:
        """Where a listed game stands."""
        if entry.position:
            return load_game(entry.game, files=False).position(entry.position)
        state = State(self.library.sheet(entry.id))
        return state.position(state.sheet.head)

    def record(self, id: int) -> Record:
        return self.library.record(id)

    def export(self, id: int, *, reviewed: bool = False) -> tuple[str, str]:
        """A name for the file, and its text in the game's own format."""
        return exported(self.library.sheet(id), reviewed=reviewed)

    def import_games(
        self,
        data: bytes | str | Path,
        name: str = "",
        spec: str | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[int], None] | None = None,
        bounds: importing.Bounds = importing.UNBOUNDED,
        encoding: str | None = None,
        collection: str | None = MINE,
    ) -> importing.Imported:
        """From an upload, pasted text or a file. `spec` is assumed where it names no game."""
        source = pasted(data) if isinstance(data, str) else data
        if isinstance(source, bytes):
            source = uploaded(name or "the upload", source)
        importer = importing.Importer(self.library, collection, spec, encoding, stop, bounds)
        importer.add(source, on_progress)
        return importer.imported

    def import_record(self, record: Record) -> int:
        return importing.add_record(self.library, record)

    # Choices

    @property
    def settings(self) -> Settings:
        return self._settings_store.settings

    def reload_settings(self) -> Settings:
        """With whatever another process has changed."""
        return self._settings_store.reload()

    def change_settings(self, /, **values: Any) -> None:
        self._settings_store.change(**values)

    def rating(self, game: Game | str) -> int:
        """At which the adaptive opponent plays next."""
        name = game.partition(":")[0] if isinstance(game, str) else game.rules.name
        return self._settings_store.rating(name).rating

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
        side = self.settings.sides.get(game.rules.name, game.rules.favoured_side)
        is_second = side and not game.rules.is_solitaire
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
            engines = self._settings_store.reload().engines
            taken = {*engines, *(Seat("level", level).title for level in LEVELS)}
            name = next(name for name in names if name not in taken)
            self.change_settings(engines=engines | {name: command})
        return name

    def remove_engine(self, name: str) -> None:
        with self.library.transaction():
            engines = self._settings_store.reload().engines
            self.change_settings(engines={key: engines[key] for key in engines if key != name})

    # Tournaments

    def start_tournament(self, spec: str, seats: Sequence[Seat], pairs: int, clock: str) -> int:
        """A round robin, one game at a time."""
        game = load_game(spec, files=False)
        if any(seat.kind in ("human", "adaptive") for seat in seats):
            raise InputError("A tournament is between levels, ratings and engines.")
        live = LiveTournament.begin(
            game, self._entrants(game, seats, clock), pairs, clock, self.library
        )
        self._tournaments[live.id] = live
        return live.id

    def resume_tournament(self, id: int) -> None:
        entry, live = self.library.tournament(id), self.tournament(id)
        listed = self.settings.engines
        seats = [Seat("engine", it) if it in listed else Seat.titled(it) for it in entry.names]
        live.resume(self._entrants(live.game, seats, entry.clock))

    def delete_tournament(self, id: int) -> None:
        """With its games. `Library.restore_tournament` brings them back."""
        if live := self._tournaments.pop(id, None):
            live.stop(wait=True)
        self.library.delete_tournament(id)

    def running_tournaments(self) -> list[int]:
        return [live.id for live in list(self._tournaments.values()) if live.is_running]

    def tournament(self, id: int) -> LiveTournament:
        """The same one for as long as anybody holds it."""
        with self._lock:
            if not (live := self._tournaments.get(id)):
                live = self._tournaments[id] = LiveTournament(
                    self.library.tournament(id), self.library
                )
            return live

    def _entrants(self, game: Game, seats: Sequence[Seat], clock: str) -> list[EngineSpec]:
        limits = Allowance(TimeControl.parse(clock))
        return [engine_spec(seat, game, self.settings.engines, limits) for seat in seats]
