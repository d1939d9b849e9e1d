"""The screen on which a tournament is watched."""

import queue
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from movegen.errors import InputError
from uci_engine.tournament import (
    Director,
    Event,
    GameEnded,
    GameStarted,
    MovePlayed,
    Outputs,
    Result,
    Standings,
    Tournament,
    TournamentError,
    TournamentStarted,
    choose_openings,
    render,
)
from uci_engine.tournament.report import with_margin
from uci_engine.tui import palette
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import Choose, Notice
from uci_engine.tui.history import History
from uci_engine.tui.menus import MenuBar, Page, Toolbar
from uci_engine.tui.notation import notation_of
from uci_engine.tui.outlook import Outlook
from uci_engine.tui.panels import PV_MOVES, REFRESH_TIME, EvaluationBar, LogPane, PlayerCard, Table
from uci_engine.tui.record import GameRecord
from uci_engine.tui.storage import Storage
from uci_engine.tui.tournament_setup import Entry

if TYPE_CHECKING:
    from uci_engine.tui.app import ZermeloApp

_TOOLS = [
    ("Games", "choose_game"),
    ("Adjudicate", "adjudicate"),
    ("Stop", "stop"),
    ("Results", "results"),
    ("Save games", "save_games"),
    ("Flip", "flip"),
    ("Lines", "lines"),
]


class Arena(Page):
    """The director runs on a thread. Its events are taken in batches, so that however fast the
    engines play, the board is drawn only a few times a second."""

    app: "ZermeloApp"

    AUTO_FOCUS = ""
    BINDINGS: ClassVar = [("escape", "command('stop')")]

    def __init__(self, entry: Entry, storage: Storage) -> None:
        super().__init__()
        self._storage = storage
        self.entry, self.rules = entry, entry.game.rules
        self.names = [engine.name for engine in entry.engines]
        self.board = BoardView(self.rules.players)
        self.board.start = self.rules.scene(self.rules.start())
        self.cards = PlayerCard(0), PlayerCard(1)
        self.journal, self.lines = LogPane("Log", "journal"), LogPane("Engine lines", "raw")
        self.history = History(GameRecord(self.rules.spec))
        self.standings = Standings(len(entry.engines))
        self.tournament: Tournament | None = None
        self.current: GameStarted | None = None
        self.running = True
        self._director: Director | None = None
        self._stopping = threading.Event()
        self._events: queue.SimpleQueue[Event | str] = queue.SimpleQueue()
        """A string comes last: what went wrong, or nothing."""
        self._pgn = ""
        self._players = self.names[:2]

    def compose(self) -> ComposeResult:
        yield MenuBar()
        yield Toolbar(_TOOLS)
        with Table():
            yield self.board
            with Vertical(id="side"):
                yield from self.cards
                yield EvaluationBar()
                yield Static(id="standings")
                yield self.journal
                yield self.lines
        with Horizontal(id="banner"):
            yield Static("Starting the engines…", id="status")

    def on_mount(self) -> None:
        self.board.border_title = Text(self.rules.title)
        self.board.sprites = self._storage.settings.sprites
        self.lines.display = False
        self._show_game()
        self._show_standings()
        self.refresh_tools()
        self.set_interval(REFRESH_TIME, self._take_events)
        threading.Thread(target=self._direct, name="tournament").start()

    def on_unmount(self) -> None:
        self.action_stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        possible = {
            "adjudicate": self.current is not None,
            "stop": self.running,
            "results": self.standings.games > 0,
            "save_games": not self.running and bool(self._pgn),
            "flip": self.board.pointer.scene.near_player is not None,
        }
        # Leaving would end the tournament, so it has to be stopped first.
        leaves = action in ("choose_game", "tournament", "open", "paste")
        return not self.running if leaves else possible.get(action, True)

    def action_stop(self) -> None:
        self._stopping.set()
        if self._director:
            self._director.stop()

    def action_adjudicate(self) -> None:
        if not (game := self.current):
            return
        first, second = (f"{self.names[player]} wins" for player in game.players)
        results = [Result.FIRST_WINS, Result.DRAW, Result.SECOND_WINS]

        def rule(index: int | None) -> None:
            director = self._director
            if (
                index is not None
                and director
                and not director.adjudicate(game.number, results[index])
            ):
                self.app.complain(f"Game {game.number} had already ended.")

        self.app.push_screen(
            Choose(f"Adjudicate game {game.number}", [first, "Draw", second]), rule
        )

    def action_results(self) -> None:
        if self.tournament:
            self.app.push_screen(Notice("Results", render(self.tournament, self.standings)))

    def action_save_games(self) -> None:
        self.app.save_as("tournament.pgn", lambda _: self._pgn)

    def action_flip(self) -> None:
        self.board.flipped = not self.board.flipped
        self._show_game()

    def action_lines(self) -> None:
        self.lines.display = not self.lines.display
        self.set_class(self.lines.display, "with-lines")

    def _direct(self) -> None:
        notation, failure = notation_of(self.rules), ""
        try:
            openings = choose_openings(game=notation.engine_game, chess960=notation.chess960)
            engines, pairs = self.entry.engines, self.entry.pairs
            self.tournament = Tournament(engines, openings, pairs, game=notation.engine_game)
            with tempfile.TemporaryDirectory() as folder:
                pgn = Path(folder, "games.pgn")
                self._director = Director(
                    self.tournament,
                    Outputs(pgn=pgn),
                    listener=self._events.put,
                    log=lambda _, text, sent: self.lines.add_engine_line(text, sent),
                )
                try:
                    if not self._stopping.is_set():
                        self._director.run()
                finally:
                    self._pgn = pgn.read_text(encoding="utf-8") if pgn.exists() else ""
                    if self._pgn:
                        self._storage.keep_tournament(self._pgn)
        except (TournamentError, InputError, OSError) as error:
            failure = str(error)
        finally:
            self._events.put(failure)

    def _take_events(self) -> None:
        if self._events.empty():
            return
        for _ in range(self._events.qsize()):
            match event := self._events.get():
                case TournamentStarted():
                    self.journal.add("The engines are ready.", palette.FAINT)
                case GameStarted():
                    self._game_started(event)
                case MovePlayed():
                    self._move_played(event)
                case GameEnded():
                    self._game_ended(event)
                case str():
                    self._finished(event)
        self._show_game()
        self.refresh_tools()

    def _game_started(self, event: GameStarted) -> None:
        self.current, opening = event, event.opening
        self.history = History(
            GameRecord(self.rules.spec, start=opening.start, moves=opening.moves)
        )
        self._players = [self.names[player] for player in event.players]
        for card in self.cards:
            card.report(None)
        self.query_one(EvaluationBar).set(None)
        self._show_clocks(event.clocks)
        total = self.tournament.total_games if self.tournament else 0
        tip = ("  Escape stops the tournament.", palette.FAINT)
        self._say(Text.assemble((f"Game {event.number} of {total}.", "bold"), tip))

    def _move_played(self, event: MovePlayed) -> None:
        move = event.move
        ply = self.history.play(move.move)
        self._show_clocks(event.clocks)
        if move.info:
            line = self.history.notation.spell(ply.before, move.info.pv[:PV_MOVES])
            self.cards[move.side].report(move.info, line)
            self.query_one(EvaluationBar).set(Outlook.of_info(move.info, move.side))

    def _game_ended(self, event: GameEnded) -> None:
        record, self.standings, self.current = event.record, event.standings, None
        first, second = (self.names[player] for player in record.players)
        result = record.verdict.result.replace("1/2", "½")
        self.journal.add(f"{record.number}. {first} {result} {second}")
        self.journal.add(f"   {record.verdict.reason}", palette.FAINT)
        self._show_standings()

    def _finished(self, failure: str) -> None:
        self.running, self.current = False, None
        how = "failed" if failure else "was stopped" if self._stopping.is_set() else "is over"
        games = self.standings.games
        self._say(Text(f"The tournament {how}, after {games} game{'s' * (games != 1)}.", "bold"))
        self.query_one("#banner").add_class("over")
        if games:
            self.action_results()
        if failure:
            self.app.push_screen(Notice("The tournament cannot go on", failure))

    def _say(self, text: Text) -> None:
        self.query_one("#status", Static).update(text)

    def _show_clocks(self, clocks: Sequence[float | None]) -> None:
        for card, seconds in zip(self.cards, clocks, strict=True):
            card.clock = "" if seconds is None else f"{int(seconds // 60)}:{seconds % 60:04.1f}"

    def _show_game(self) -> None:
        position, last = self.history.position, self.history.last
        scene = self.rules.scene(position.state)
        self.board.show(scene, last.gesture if last else None)
        self.query_one(EvaluationBar).colours = scene.colours
        for card, role, name in zip(self.cards, self.rules.players, self._players, strict=True):
            to_move = self.current is not None and position.mover == card.side
            card.introduce(scene, role, name, to_move=to_move)

    def _show_standings(self) -> None:
        """The first engine's results, against everybody else."""
        tally, panel = self.standings.total(0), self.query_one("#standings", Static)
        elo = with_margin(tally.estimate.elo, tally.estimate.margin, digits=0)
        panel.border_title = Text(self.names[0])
        panel.update(
            Text.assemble(
                ("Games ", palette.FAINT),
                f"+{tally.wins} ={tally.draws} -{tally.losses}\n",
                ("LL…WW ", palette.FAINT),
                " ".join(map(str, tally.pentanomial)),
                ("\nElo   ", palette.FAINT),
                (elo.replace("+/-", "±").replace(", margin undefined", " ± ?"), "bold"),
            )
        )
