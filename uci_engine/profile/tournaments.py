"""A tournament that runs on a thread of its own, and puts each game in the library as it ends."""

import io
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace
from rich.console import Console

from movegen.errors import InputError, quoted
from movegen.scene import Gesture, Scene
from search.report import Report
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.client import EngineSpec, Termination
from uci_engine.formats.games import format_game
from uci_engine.formats.record import Outcome
from uci_engine.library.library import Library
from uci_engine.library.scoresheet import Ending, Scoresheet, date_tag
from uci_engine.library.seats import Seat
from uci_engine.library.tournaments import Finished, Standing, TournamentEntry
from uci_engine.table.lines import line_of
from uci_engine.table.opponents import LineListener
from uci_engine.table.snapshot import Line
from uci_engine.tournament import (
    Director,
    GameEnded,
    GameStarted,
    MovePlayed,
    Standings,
    Tournament,
    choose_openings,
    render,
)
from uci_engine.tournament.events import Event
from uci_engine.tournament.pgn import record_of
from uci_engine.tournament.records import GameRecord, Verdict
from uci_engine.tournament.report import elo_text
from uci_engine.tournament.standings import Tally
from uci_engine.tournament.storage import Archive, Outputs

MOST_PAIRS = 100_000

_LATEST_GAMES = 200
_REPORT_WIDTH = 62


class Board(msgspec.Struct, frozen=True):
    number: int
    players: tuple[str, str]
    scene: Scene
    last: Gesture | None
    mover: int | None
    """None once the game has ended."""
    clocks: tuple[float | None, float | None]
    reports: tuple[Line | None, Line | None]


class TournamentSnapshot(msgspec.Struct, frozen=True, kw_only=True):
    id: int
    game: str
    title: str
    roles: tuple[str, str]
    names: tuple[str, ...]
    state: Literal["running", "over", "stopped", "failed"]
    failure: str
    played: int
    total: int
    board: Board | None
    games: tuple[Finished, ...]
    """The latest few hundred. `Library.page` lists them all."""
    standings: tuple[Standing, ...]
    report: str


class LiveTournament:
    """Any thread may use it. Subscribers are called on any thread, as those of a table are."""

    def __init__(self, entry: TournamentEntry, library: Library) -> None:
        self.id, self.game = entry.id, load_game(entry.game, files=False)
        self._entry, self._library = entry, library
        self._subscribers: list[tuple[Callable[[], object], LineListener | None]] = []
        self._director: Director | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        self._is_playing = False
        self._started: GameStarted | None = None
        self._moved: tuple[str, MovePlayed] | None = None
        """The latest move, after the position in which it was made."""
        self._reports: list[tuple[str, Report] | None] = [None, None]

    @classmethod
    def begin(
        cls, game: Game, engines: Sequence[EngineSpec], pairs: int, clock: str, library: Library
    ) -> "LiveTournament":
        if not 1 <= pairs <= MOST_PAIRS:
            raise InputError(
                f"The pairs must number from 1 to {MOST_PAIRS}, not {quoted(str(pairs))}"
            )
        if game.rules.is_solitaire:
            raise InputError("A game for one player has no tournaments.")
        spec = game.rules.spec
        tournament = _tournament(spec, engines, pairs)
        entry = TournamentEntry(
            game=spec,
            names=tuple(tournament.names),
            pairs=pairs,
            clock=clock,
            date=date_tag(),
            total=tournament.total_games,
            standings=tuple(map(Standing, tournament.names)),
        )
        library.check_room()
        live = cls(replace(entry, id=library.keep_tournament(entry)), library)
        live._start(tournament)
        return live

    def resume(self, engines: Sequence[EngineSpec]) -> None:
        """Play the games that are missing."""
        if self.is_running:
            return
        entry = self._entry = self._library.tournament(self.id)
        if entry.games >= entry.total:
            raise InputError("This tournament is over.")
        self._library.check_room()
        self._start(_tournament(entry.game, engines, entry.pairs))

    @property
    def is_running(self) -> bool:
        return self._entry.state == "running"

    def subscribe(
        self, on_change: Callable[[], object], on_line: LineListener | None = None
    ) -> Callable[[], None]:
        """Returns what ends the subscription."""
        self._subscribers.append((on_change, on_line))

        def unsubscribe() -> None:
            with suppress(ValueError):
                self._subscribers.remove((on_change, on_line))

        return unsubscribe

    def stop(self, *, wait: bool = False) -> None:
        """The game on the board is not counted."""
        if self._director and self._thread:
            self._director.stop()
            if wait:
                self._thread.join()

    def adjudicate(self, number: int, winner: int | None) -> None:
        if not (self._director and self._director.adjudicate(number, Outcome.win_for(winner))):
            raise InputError(f"Game {number} is not being played.")

    def export(self) -> str:
        games = (row for row in self._library.games_of(self.id) if row.deleted is None)
        return "".join(format_game(self._library.sheet(row.id).record()) for row in games)

    def snapshot(self) -> TournamentSnapshot:
        with self._lock:
            entry, board = self._entry, self._board()
        return TournamentSnapshot(
            id=self.id,
            game=entry.game,
            title=self.game.rules.heading,
            roles=self.game.rules.players,
            names=entry.names,
            state=entry.state,
            failure=entry.failure,
            played=entry.games,
            total=entry.total,
            board=board,
            games=entry.latest,
            standings=tuple(map(_rated, entry.standings)),
            report=entry.report,
        )

    def _board(self) -> Board | None:
        """Worked out when it is asked for, since engines can move far faster than it is drawn."""
        if not (started := self._started):
            return None
        game, last = self.game, None
        latest: GameStarted | MovePlayed = started
        if self._moved:
            before, latest = self._moved
            last = game.rules.scene(game.position(before).state).gestures.get(latest.move.move)
        position = game.position(latest.position)
        first, second = (
            line_of(game, game.position(report[0]), report[1]) if report else None
            for report in self._reports
        )
        return Board(
            started.number,
            self._names(started.players),
            game.rules.scene(position.state),
            last,
            position.mover if self._is_playing else None,
            latest.clocks,
            (first, second),
        )

    def _names(self, players: tuple[int, int]) -> tuple[str, str]:
        return self._entry.names[players[0]], self._entry.names[players[1]]

    def _start(self, tournament: Tournament) -> None:
        self._entry = replace(self._entry, state="running", failure="")
        folder = tempfile.TemporaryDirectory()
        # A director takes up a tournament from its journal, so the library's games become one.
        journal = Path(folder.name) / "journal" if self._entry.games else None
        outputs = Outputs(journal=journal, resume=bool(journal))
        director = Director(tournament, outputs, listener=self._hear, log=self._pass_on)

        def play() -> None:
            with folder:
                if journal:
                    self._write_journal(tournament, journal)
                director.run()

        self._director = director
        self._thread = threading.Thread(target=self._run, args=[play], name="tournament")
        self._thread.start()
        self._announce()

    def _write_journal(self, tournament: Tournament, path: Path) -> None:
        with closing(Archive(tournament, Outputs(journal=path))) as archive:
            archive.open()
            archive.begin()
            for record in self._earlier_games(tournament):
                archive.add(record)

    def _earlier_games(self, tournament: Tournament) -> Iterator[GameRecord]:
        """As far as the standings need them."""
        forfeits = {number: (Termination(why), side) for number, why, side in self._entry.forfeits}
        for row in self._library.games_of(self.id):
            sheet = self._library.sheet(row.id)
            assert sheet.outcome
            pair, leg = map(int, sheet.tags["Round"].split("."))
            number, (one, other) = 2 * pair + leg - 2, tournament.encounter(pair)
            ending = forfeits.get(number, (Termination.NORMAL, None))
            verdict = Verdict(Outcome.win_for(sheet.outcome.winner), sheet.outcome.reason, *ending)
            players = (one, other) if leg == 1 else (other, one)
            started = sheet.tags.get("GameStartTime", "")
            yield GameRecord(number, players, tournament.opening(pair), (), verdict, started)

    def _check_unchanged(self) -> None:
        """Another process may have deleted the tournament, or taken it up."""
        if self._library.tournament(self.id).games != self._entry.games:
            raise InputError("This tournament is being played in another window.")

    def _run(self, play: Callable[[], None]) -> None:
        failure = ""
        try:
            play()
        except Exception as error:  # Whatever went wrong, those who watch must hear of it.
            failure = str(error) or type(error).__name__
        entry = self._entry
        if failure:
            entry = replace(entry, state="failed", failure=failure)
        else:
            entry = replace(entry, state="over" if entry.games == entry.total else "stopped")
        with suppress(InputError), self._library.transaction():
            self._check_unchanged()
            self._library.keep_tournament(entry)
        with self._lock:
            self._entry, self._is_playing = entry, False
        self._announce()

    def _hear(self, event: Event) -> None:
        with self._lock:
            match event:
                case GameStarted():
                    self._started, self._moved, self._reports = event, None, [None, None]
                    self._is_playing = True
                case MovePlayed(move=move) if self._started:
                    before = (self._moved[1] if self._moved else self._started).position
                    self._moved = before, event
                    self._reports[move.side] = (before, move.info) if move.info else None
                case GameEnded():
                    self._is_playing = False
                    self._keep(event)
        self._announce()

    def _keep(self, event: GameEnded) -> None:
        assert self._director
        tournament, played = self._director.tournament, event.record
        players, verdict = self._names(played.players), played.verdict
        seats = Seat(name=players[0]), Seat(name=players[1])
        sheet = Scoresheet.of(record_of(played, tournament), seats, "tournament")
        sheet.outcome = Ending(verdict.result.winner, verdict.reason)
        sheet.nodes[sheet.head].concession = sheet.outcome
        report = Console(file=io.StringIO(), width=_REPORT_WIDTH, record=True)
        report.print(render(tournament, event.standings))
        with self._library.transaction():
            self._check_unchanged()
            id = self._library.add(sheet, tournament=self.id)
            finished = Finished(id, played.number, players, verdict.result.value, verdict.reason)
            forfeits = self._entry.forfeits
            if verdict.culprit is not None:
                forfeits += ((played.number, verdict.termination.value, verdict.culprit),)
            entry = replace(
                self._entry,
                forfeits=forfeits,
                games=event.standings.games,
                latest=(*self._entry.latest, finished)[-_LATEST_GAMES:],
                standings=_standings(tournament.names, event.standings),
                report=report.export_text().strip("\n"),
            )
            self._library.keep_tournament(replace(entry, state="stopped"))
        self._entry = entry

    def _pass_on(self, engine: str, text: str, sent: bool) -> None:
        for _, on_line in list(self._subscribers):
            if on_line:
                on_line(text, sent)

    def _announce(self) -> None:
        for on_change, _ in list(self._subscribers):
            on_change()


def _tournament(spec: str, engines: Sequence[EngineSpec], pairs: int) -> Tournament:
    return Tournament(engines, choose_openings(game=spec), pairs, game=spec)


def _rated(standing: Standing) -> Standing:
    a, b, c, d, e = standing.pentanomial
    tally = Tally(standing.wins, standing.draws, standing.losses, (a, b, c, d, e))
    return replace(standing, rating=elo_text(tally, digits=0).replace("+/-", "±"))


def _standings(names: Sequence[str], standings: Standings) -> tuple[Standing, ...]:
    tallies = map(standings.total, range(len(names)))
    return tuple(
        Standing(name, t.wins, t.draws, t.losses, t.pentanomial)
        for name, t in zip(names, tallies, strict=True)
    )
