"""Draws the snapshots of a table. `play.py` and `study.py` add what the player can ask of it."""

import time
from contextlib import suppress

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from movegen.errors import InputError, excerpt
from uci_engine.formats.notation import notation_of
from uci_engine.table.commands import Command, ShowGrades
from uci_engine.table.snapshot import Snapshot
from uci_engine.table.table import Table
from uci_engine.table.view import View
from uci_engine.tui import commentary
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import Confirm, Notice
from uci_engine.tui.menus import TALL, MenuBar, Page, Tool, Toolbar
from uci_engine.tui.move_list import MoveList
from uci_engine.tui.panels import REFRESH_TIME, BoardAndPanels, EvaluationBar, LogPane, PlayerCard
from uci_engine.tui.review import ReviewPanel

_TOOLS = [
    ("Games", "choose_game"),
    ("Library", "library"),
    ("New", "new_game"),
    ("Undo", "undo"),
    ("Redo", "redo"),
    ("Hint", "hint"),
    ("Best", "best"),
    ("Flip", "flip"),
    ("Pause", "pause"),
    ("Resign", "resign"),
    ("Review", "review"),
    ("Rules", "rules"),
    ("Lines", "lines"),
]


class GameView(Page):
    AUTO_FOCUS = ""

    seat: View
    shown: Snapshot

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table, self.rules, self.notation = table, table.game.rules, notation_of(table.game)
        self.board = BoardView(self.rules.players)
        self.board.start = self.rules.scene(self.rules.start())
        self.cards = PlayerCard(0), PlayerCard(1)
        self.lines = LogPane("Engine lines", "raw")
        self.typed = ""
        self.is_analysing = self.shows_values = False
        self._lines_wanted: bool | None = None
        self._is_stale = False
        self._told_trouble = ""
        self._shown_at = self._turn_began = time.monotonic()
        self.seat = table.join(self._note_change, on_line=self.lines.add_engine_line)
        self.shown = self.seat.snapshot()

    @property
    def unfinished_business(self) -> str:
        is_unfinished = self.shown.source == "played" and not self.shown.outcome
        with suppress(InputError):  # It has been deleted.
            if is_unfinished and self.app.profile.library.entry(self.table.id).plies:
                return "Your unfinished game is"
        return ""

    def compose(self) -> ComposeResult:
        yield MenuBar()
        yield Toolbar(_TOOLS)
        with BoardAndPanels():
            yield self.board
            with Vertical(id="side"):
                yield from self.cards
                yield EvaluationBar()
                yield ReviewPanel()
                yield MoveList()
                for id, title in (("analysis", "Analysis"), ("coach", "Coach")):
                    with VerticalScroll(id=id, can_focus=False) as panel:
                        panel.border_title = title
                        yield Static()
                yield self.lines
        with Horizontal(id="banner"):
            yield Static(id="status")
            yield Tool("Pass", "press", id="pass")
            yield Tool("New game", "new_game", id="again")

    def on_mount(self) -> None:
        self.board.border_title = Text(self.rules.heading)
        self.face_the_person()
        self.redraw()
        self.set_interval(REFRESH_TIME, self.tick)

    def on_unmount(self) -> None:
        self.seat.leave()

    def on_resize(self) -> None:
        self._show_panels()

    def on_screen_resume(self) -> None:
        """The preferences may have changed."""
        self.board.sprites = self.app.profile.settings.sprites
        self.board.redraw()
        self.ask_for_grades()

    def send(self, command: Command) -> bool:
        """Whether the table took it. If not, the player has been told why."""
        try:
            self.seat.send(command)
        except InputError as error:
            self.app.complain(str(error))
            return False
        finally:
            self.redraw()
        return True

    def confirm(self, question: Confirm, command: Command) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self.send(command)

        self.app.push_screen(question, answered)

    def ask_for_grades(self) -> None:
        settings = self.app.profile.settings
        with suppress(InputError):  # If the table is in trouble, its snapshot says so.
            self.seat.send(
                ShowGrades(settings.grades or settings.evaluation or bool(self.shown.review))
            )
        self.redraw()

    def action_flip(self) -> None:
        self.board.flipped = not self.board.flipped
        self.redraw()

    def action_lines(self) -> None:
        self._lines_wanted = not self.lines.display
        self._show_panels()

    def face_the_person(self) -> None:
        own, near = self.shown.own, self.shown.scene.near_player
        self.board.flipped = own is not None and near is not None and own != near
        you = own if self.shown.source == "played" else None
        self.board.players = ["You" if n == you else it for n, it in enumerate(self.shown.roles)]

    def tick(self) -> None:
        if self._is_stale:
            self.redraw()
        self._show_time()
        if self.shown.trouble != self._told_trouble and self.is_active:
            self._told_trouble = self.shown.trouble
            if self.shown.trouble:
                advice = "Press Resume to try again, or change the players."
                cause = self.shown.trouble.removesuffix(".")
                self.app.push_screen(Notice("The game has stopped", f"{cause}.\n\n{advice}"))

    def redraw(self) -> None:
        if self.has_been_left:
            return
        self._is_stale, before = False, self.shown
        shown = self.shown = self.seat.snapshot()
        self._shown_at = time.monotonic()
        if (shown.head, shown.thinking) != (before.head, before.thinking):
            self._turn_began = self._shown_at
        self._told_trouble = shown.trouble and self._told_trouble
        self.board.show(shown.scene, shown.last, playable=shown.playable)
        better = shown.better if shown.review else None
        hint = shown.scene.gestures.get(shown.hint.move) if shown.hint else better
        grades = self.app.profile.settings.grades or shown.review is not None
        self.board.star(hint, commentary.marks(shown, grades=grades))

        self.query_one(MoveList).show(shown, signs=grades)
        self.query_one(ReviewPanel).show(shown)
        bar = self.query_one(EvaluationBar)
        bar.colours = shown.scene.colours
        bar.set(shown.outlook)
        is_studying = self.is_analysing or self.shows_values
        self._fill("#analysis", commentary.study(shown) if is_studying else Text())
        best = shown.analysis[0] if shown.analysis else None
        depth = f"depth {best.depth}{', kept' * best.is_kept}" if best else ""
        self.query_one("#analysis").border_subtitle = depth
        self._fill("#coach", commentary.advice(shown, grades=grades))
        self._show_cards()
        self._show_panels()
        self.query_one("#pause", Tool).relabel("Resume" if shown.paused else "Pause")
        self.refresh_tools()
        self.show_status()

    def show_status(self) -> None:
        must_pass = self.shown.playable and self.board.pointer.must_pass
        self.query_one("#banner").set_class(self.shown.result is not None, "over")
        self.query_one("#pass").display = must_pass
        is_hopping = bool(self.board.pointer.now.stop)
        status = commentary.status(
            self.shown, self.typed, must_pass=must_pass, is_hopping=is_hopping
        )
        self.query_one("#status", Static).update(status, layout=False)

    def _note_change(self) -> None:
        """Called on any thread, and far more often than the screen could be drawn."""
        self._is_stale = True

    def _fill(self, selector: str, text: Text) -> None:
        panel = self.query_one(selector)
        panel.display = bool(text)
        if (content := panel.query_one(Static)).content != text:
            content.update(text)

    def _show_cards(self) -> None:
        shown, figures = self.shown, self.app.profile.settings.evaluation
        is_alone = sum(seat.is_human for seat in shown.seats) == 1
        for card, seat, role in zip(self.cards, shown.seats, shown.roles, strict=True):
            to_move = shown.mover == card.side and not shown.result
            name = excerpt(seat.title) or "You" * is_alone
            lead = 0 if shown.scene.tallies else shown.material[card.side].lead
            card.introduce(shown.scene, role + f" +{lead}" * bool(lead), name, to_move=to_move)
            card.set_class(seat.is_human, "person")
            card.report(shown.reports[card.side] if figures and not seat.is_human else None)
            card.say("Your move" * (to_move and seat.is_human))
        self._show_time()

    def _show_time(self) -> None:
        clocks, thinking, now = self.shown.clocks, self.shown.thinking, time.monotonic()
        if thinking is not None:
            self.cards[thinking].say(f"thinking {now - self._turn_began:.0f}s")
        for card, left in zip(self.cards, clocks.remaining if clocks else (), strict=False):
            is_running = clocks and clocks.running == card.side
            card.show_clock(max(0.0, left - (now - self._shown_at)) if is_running else left)

    def _show_panels(self) -> None:
        if self.has_been_left:
            return
        shown, settings, wanted = self.shown, self.app.profile.settings, self._lines_wanted
        is_tall, has_analysis = self.size.height >= TALL, self.is_analysing or self.shows_values
        is_crowded = has_analysis or shown.review is not None
        # A small window has room for only one of them.
        self.query_one(ReviewPanel).display = bool(shown.review) and (is_tall or not has_analysis)
        if wanted is None:
            engines = not all(seat.is_human for seat in shown.seats)
            wanted = engines and settings.engine_lines and is_tall and not is_crowded
        self.lines.display = wanted
        self.set_class(wanted, "with-lines")
        self.set_class(is_crowded, "studying")
        # A clock that is running is never hidden.
        has_cards = not is_crowded or (shown.clocks is not None and not shown.outcome)
        has_cards |= is_tall and not (shown.review and has_analysis)
        self.set_class(has_cards, "with-cards")
        self.cards[0].display, self.cards[1].display = has_cards, has_cards and not shown.solitaire
        self.query_one(EvaluationBar).display = settings.evaluation and not shown.solitaire
