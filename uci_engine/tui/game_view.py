"""What is on the screen during a game. `play.py` adds what the player and the engines do."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from movegen.position import Result
from uci_engine.tui import palette
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import sentence
from uci_engine.tui.history import History
from uci_engine.tui.menus import TALL, MenuBar, Page, Tool, Toolbar
from uci_engine.tui.outlook import Outlook
from uci_engine.tui.panels import EvaluationBar, LogPane, MoveList, PlayerCard, Table

if TYPE_CHECKING:
    from uci_engine.tui.app import ZermeloApp

_TOOLS = [
    ("Games", "choose_game"),
    ("New", "new_game"),
    ("Undo", "undo"),
    ("Redo", "redo"),
    ("Hint", "hint"),
    ("Best", "best"),
    ("Flip", "flip"),
    ("Pause", "pause"),
    ("Resign", "resign"),
    ("Rules", "rules"),
    ("Lines", "lines"),
]


class GameView(Page):
    app: "ZermeloApp"

    AUTO_FOCUS = ""

    def __init__(self, history: History) -> None:
        super().__init__()
        self.history = history
        self.rules = history.rules
        self.board = BoardView(self.rules.players)
        self.board.start = self.rules.scene(self.rules.start())
        self.cards = PlayerCard(0), PlayerCard(1)
        self.cards[1].display = not self.rules.is_solitaire
        self.lines = LogPane("Engine lines", "raw")
        _, _, variant = self.rules.spec.partition(":")
        self.board.border_title = Text(f"{self.rules.title} {variant}".strip())
        self.scene = self.board.start
        self.typed = ""
        self.paused = False
        self.awaiting_hint = False
        self.hint_text: Text | None = None
        self._lines_wanted: bool | None = None

    def compose(self) -> ComposeResult:
        yield MenuBar()
        yield Toolbar(_TOOLS)
        with Table():
            yield self.board
            with Vertical(id="side"):
                yield from self.cards
                yield EvaluationBar()
                yield MoveList()
                with VerticalScroll(id="coach", can_focus=False) as coach:
                    coach.border_title = "Coach"
                    yield Static(id="advice")
                yield self.lines
        with Horizontal(id="banner"):
            yield Static(id="status")
            yield Tool("Pass", "press", id="pass")
            yield Tool("New game", "new_game", id="again")

    def on_resize(self) -> None:
        self._show_panels()

    def on_screen_resume(self) -> None:
        self._show_panels()

    def action_flip(self) -> None:
        self.board.flipped = not self.board.flipped
        self._show_board()

    def action_lines(self) -> None:
        self._lines_wanted = not self.lines.display
        self._show_panels()

    def show_all(self) -> None:
        history = self.history
        self.scene = self.rules.scene(history.position.state)
        lone_person = sum(seat.is_human for seat in history.seats) == 1
        for card, seat, role in zip(self.cards, history.seats, self.rules.players, strict=True):
            to_move = history.position.mover == card.side and not history.result
            name = seat.title or ("You" if lone_person else "")
            card.introduce(self.scene, role, name, to_move=to_move)
            card.set_class(seat.is_human, "person")
            card.say("Your move" if to_move and seat.is_human else "")
            if seat.is_human:
                card.report(None)
        self.query_one("#pause", Tool).update("Resume" if self.paused else "Pause")
        self.refresh_tools()
        self._show_board()
        self.show_moves()
        self.show_advice()
        self.show_status()

    def face_the_person(self) -> None:
        people = [side for side, seat in enumerate(self.history.seats) if seat.is_human]
        near = self.board.start and self.board.start.near_player
        self.board.flipped = len(people) == 1 and near is not None and people[0] != near

    def _show_board(self) -> None:
        last = self.history.last
        gesture = last.gesture if last else None
        self.board.show(self.scene, gesture, playable=self.history.human_to_move)

    def _show_panels(self) -> None:
        settings, wanted = self.app.storage.settings, self._lines_wanted
        if wanted is None:
            engines = not all(seat.is_human for seat in self.history.seats)
            wanted = engines and settings.engine_lines and self.size.height >= TALL
        self.lines.display = wanted
        self.set_class(wanted, "with-lines")
        self.query_one(EvaluationBar).display = settings.evaluation and not self.rules.is_solitaire
        self.board.sprites = settings.sprites
        self.board.redraw()

    def show_moves(self) -> None:
        history = self.history
        first_number = history.notation.first_move_number(history.first)
        self.query_one(MoveList).show(history.plies, history.shown, first_number)
        bar = self.query_one(EvaluationBar)
        bar.colours = self.scene.colours
        recent = (ply.outlook for ply in reversed(history.plies[: history.shown]) if ply.outlook)
        bar.set(Outlook.of_result(history.result) if history.result else next(recent, None))

    def show_advice(self) -> None:
        """The hint; or else the grade of the last move that a person made."""
        history, text = self.history, self.hint_text
        plies = history.plies[: history.shown]
        if history.at_end:
            plies = [ply for ply in plies if history.seats[ply.before.mover].is_human] or plies
        if text is None and plies and self.app.storage.settings.grades:
            text = Text(plies[-1].comment or "Looking at that move…")
        self.query_one("#coach").display = text is not None
        self.query_one("#advice", Static).update(text or "")

    def show_status(self) -> None:
        history = self.history
        must_pass = history.human_to_move and self.board.pointer.must_pass
        self.query_one("#banner").set_class(history.result is not None, "over")
        self.query_one("#pass").display = must_pass
        self.query_one("#status", Static).update(self._status(must_pass), layout=False)

    def _status(self, must_pass: bool) -> Text:
        history = self.history
        role = self.rules.players[history.position.mover]
        if self.typed:
            return Text.assemble("Move: ", (self.typed, "bold"), "▏ ", ("Enter plays it", "dim"))
        if history.result:
            return Text(self._result_text(history.result), "bold")
        if self.awaiting_hint:
            return Text("Looking for the best move…")
        if must_pass:
            return Text(f"{role} has no move, and must pass. Press Space.")
        if self.hint_text:
            state, tip = "The hint is starred.", "Best plays it, and Hint shows all of its text."
        elif not history.at_end:
            place = f"Move {history.shown} of {len(history.plies)}. "
            state, tip = f"{place}{role} to move.", "Redo, or play on from here."
            tip = tip if history.human_to_move else "Redo or End returns to the game."
        elif history.human_to_move:
            state, tip = f"{role} to move.", "Click, use the arrows and Space, or type a move."
        elif self.paused:
            state, tip = "Paused.", "Resume lets the engine move."
        else:
            state, tip = f"{role} is thinking…", "Best makes it move now."
        return Text.assemble((state, "bold"), " ", (tip, palette.FAINT))

    def _result_text(self, result: Result) -> str:
        if self.rules.is_solitaire:
            return sentence(result.reason)
        if result.winner is None:
            return f"Draw: {result.reason}."
        seats, margin = self.history.seats, f" by {result.margin}" if result.margin else ""
        you = seats[result.winner].is_human and not seats[1 - result.winner].is_human
        winner = "You win" if you else f"A win for {self.rules.players[result.winner]}"
        return f"{winner}{margin}: {result.reason}."
