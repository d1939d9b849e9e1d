"""The screen on which a tournament is watched, or looked at again."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from movegen.errors import excerpt
from uci_engine.coach.coaching import counted
from uci_engine.profile.tournaments import LiveTournament
from uci_engine.tui import palette
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import Choose, Notice
from uci_engine.tui.files import save_as
from uci_engine.tui.menus import MenuBar, Page, Toolbar
from uci_engine.tui.panels import (
    REFRESH_TIME,
    BoardAndPanels,
    EvaluationBar,
    LogPane,
    PlayerCard,
)

_TOOLS = [
    ("Games", "choose_game"),
    ("Library", "library"),
    ("Adjudicate", "adjudicate"),
    ("Stop", "stop"),
    ("Results", "results"),
    ("Save games", "save_games"),
    ("Flip", "flip"),
    ("Lines", "lines"),
]
_ENDINGS = {"over": "is over", "stopped": "was stopped", "failed": "failed"}


class Arena(Page):
    """However fast the engines play, the board is drawn only a few times a second."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar = [("escape", "command('stop')")]

    def __init__(self, live: LiveTournament) -> None:
        super().__init__()
        self.live, self.shown = live, live.snapshot()
        rules = live.game.rules
        self.board = BoardView(rules.players)
        self.board.start = self._start = rules.scene(rules.start())
        self.cards = PlayerCard(0), PlayerCard(1)
        self.journal, self.lines = LogPane("Log", "journal"), LogPane("Engine lines", "raw")
        self._logged = 0
        """The library's number for the latest game in the log."""
        self._is_stale = True
        self._has_ended = False

    @property
    def unfinished_business(self) -> str:
        return "The tournament goes on, and is" if self.live.is_running else ""

    def compose(self) -> ComposeResult:
        yield MenuBar()
        yield Toolbar(_TOOLS)
        with BoardAndPanels():
            yield self.board
            with Vertical(id="side"):
                yield from self.cards
                yield EvaluationBar()
                yield Static(id="standings")
                yield self.journal
                yield self.lines
        with Horizontal(id="banner"):
            yield Static(id="status")

    def on_mount(self) -> None:
        self.board.border_title = Text(self.shown.title)
        self.board.sprites = self.app.profile.settings.sprites
        self.lines.display = False
        self._unsubscribe = self.live.subscribe(self._note_change, self.lines.add_engine_line)
        self._show()
        self.set_interval(REFRESH_TIME, self._tick)

    def on_unmount(self) -> None:
        self._unsubscribe()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shown = self.shown
        possible = {
            "adjudicate": shown.board is not None and shown.board.mover is not None,
            "stop": shown.state == "running",
            "resume": shown.state != "running" and shown.played < shown.total,
            "results": shown.played > 0,
            "save_games": shown.played > 0,
            "flip": self._start.near_player is not None,
        }
        return possible.get(action, True)

    def action_stop(self) -> None:
        self.live.stop()

    def action_resume(self) -> None:
        with self.app.complaining():
            self.app.profile.resume_tournament(self.live.id)
            self._has_ended = False
            self._show()

    def action_adjudicate(self) -> None:
        if not (game := self.shown.board):
            return
        first, second = (f"{excerpt(name)} wins" for name in game.players)

        def rule(index: int | None) -> None:
            if index is not None:
                with self.app.complaining():
                    self.live.adjudicate(game.number, (0, None, 1)[index])

        self.app.push_screen(
            Choose(f"Adjudicate game {game.number}", [first, "Draw", second]), rule
        )

    def action_results(self) -> None:
        self.app.push_screen(Notice("Results", self.shown.report))

    def action_save_games(self) -> None:
        self.run_worker(save_as(self.app, "tournament.pgn", self.live.export))

    def action_flip(self) -> None:
        self.board.flipped = not self.board.flipped
        self._show_game()

    def action_lines(self) -> None:
        self.lines.display = not self.lines.display
        self.set_class(self.lines.display, "with-lines")

    def _note_change(self) -> None:
        self._is_stale = True

    def _tick(self) -> None:
        if self._is_stale and not self.has_been_left:
            self._show()
        # The results wait for any other dialog to close.
        if self.shown.state != "running" and not self._has_ended and self.is_active:
            self._has_ended = True
            if self.shown.played:
                self.action_results()
            if self.shown.failure:
                self.app.push_screen(Notice("The tournament cannot go on", self.shown.failure))

    def _show(self) -> None:
        self._is_stale = False
        self.shown = self.live.snapshot()
        for game in self.shown.games:
            if game.id > self._logged:
                (first, second), result = game.players, game.result.replace("1/2", "½")
                self.journal.add(f"{game.number}. {first} {result} {second}")
                self.journal.add(f"   {game.reason}", palette.FAINT)
                self._logged = game.id
        self._show_game()
        self._show_standings()
        self.query_one("#banner").set_class(self.shown.state != "running", "over")
        self.query_one("#status", Static).update(self._status(), layout=False)
        self.refresh_tools()

    def _status(self) -> Text:
        shown = self.shown
        if shown.state != "running":
            ending = (
                f"The tournament {_ENDINGS[shown.state]}, after {counted(shown.played, 'game')}."
            )
            return Text.assemble((ending, "bold"), " Library lists them." * bool(shown.played))
        if not shown.board:
            return Text("Starting the engines…")
        tip = ("  Escape stops the tournament.", palette.FAINT)
        return Text.assemble((f"Game {shown.board.number} of {shown.total}.", "bold"), tip)

    def _show_game(self) -> None:
        game, bar = self.shown.board, self.query_one(EvaluationBar)
        scene = game.scene if game else self._start
        self.board.show(scene, game.last if game else None)
        bar.colours, bar.display = scene.colours, game is not None
        for card, role in zip(self.cards, self.shown.roles, strict=True):
            card.display = game is not None
            if game:
                side = card.side
                card.introduce(scene, role, game.players[side], to_move=game.mover == side)
                card.show_clock(game.clocks[side])
                card.report(game.reports[side])
        if game and game.mover is not None:
            report = game.reports[1 - game.mover]
            bar.set(report.outlook if report else None)

    def _show_standings(self) -> None:
        """The first engine's results, against everybody else."""
        first, panel = self.shown.standings[0], self.query_one("#standings", Static)
        panel.border_title = Text(excerpt(first.name))
        panel.update(
            Text.assemble(
                ("Games ", palette.FAINT),
                f"+{first.wins} ={first.draws} -{first.losses}\n",
                ("LL…WW ", palette.FAINT),
                " ".join(map(str, first.pentanomial)),
                ("\nElo   ", palette.FAINT),
                (first.rating, "bold"),
            ),
            layout=False,
        )
