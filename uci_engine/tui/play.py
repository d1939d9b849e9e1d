"""The screen on which a game is played. It turns keys and clicks into the table's commands."""

from typing import ClassVar

from textual import events, on
from textual.binding import Binding

from movegen.errors import InputError
from uci_engine.coach.coaching import counted
from uci_engine.engine.engine import LONGEST_GAME
from uci_engine.library.seats import Seats
from uci_engine.table.commands import (
    Abort,
    Hint,
    OfferDraw,
    Pause,
    Play,
    PlayBest,
    Redo,
    Rematch,
    Reseat,
    Resign,
    TakeBack,
)
from uci_engine.tui.annotating import AnnotatingView
from uci_engine.tui.board import BoardView
from uci_engine.tui.commentary import earlier_moves, hint_text
from uci_engine.tui.dialogs import Choose, Confirm, Notice
from uci_engine.tui.help import rule_sheet
from uci_engine.tui.preferences import Players
from uci_engine.tui.shell import BeginGame, LoadText, OpenGame

_LONGEST_TYPED_MOVE = 40
_SIGN_KEYS = {"?": "hint", "!": "best", ">": "next_mistake", "<": "previous_mistake"}
_TABLE_COMMANDS = {
    "undo": "take_back",
    "redo": "redo",
    "hint": "hint",
    "best": "play_best",
    "resign": "resign",
    "abort": "abort",
    "draw": "offer_draw",
    "pause": "pause",
}
"""By action. Each is offered whenever the table would take it."""


class PlayScreen(AnnotatingView):
    BINDINGS: ClassVar = [
        Binding("left", "step(-1, 0)"),
        Binding("right", "step(1, 0)"),
        Binding("up", "step(0, -1)"),
        Binding("down", "step(0, 1)"),
        Binding("tab", "cycle(1)"),
        Binding("shift+tab", "cycle(-1)"),
        Binding("space,enter", "press"),
        Binding("escape", "cancel"),
        Binding("backspace", "erase"),
        Binding("pageup,shift+left", "browse(-1)"),
        Binding("pagedown,shift+right", "browse(1)"),
        Binding("home", f"browse({-LONGEST_GAME})"),
        Binding("end", f"browse({LONGEST_GAME})"),
    ]

    def another_game(self) -> BeginGame:
        """The players of somebody else's game are not here to play it again."""
        shown, profile = self.shown, self.app.profile
        seats = shown.seats if shown.source == "played" else profile.usual_seats(self.table.game)
        return BeginGame(shown.game, seats, shown.clocks.control if shown.clocks else "")

    # Moves

    @on(BoardView.Pointed)
    def _pointed(self, event: BoardView.Pointed) -> None:
        moves, at, gestures = event.moves, self.shown.cursor, self.shown.scene.gestures

        def chosen(index: int | None) -> None:
            if index is not None:
                self._move(Play(moves[index], at))

        if event.scene is not self.shown.scene:
            return
        if len(moves) == 1:
            chosen(0)
        else:
            labels = [gestures[move].label or move for move in moves]
            self.app.push_screen(Choose("Which move?", labels), chosen)

    @on(BoardView.Selected)
    def _selected(self) -> None:
        self.show_status()

    def _move(self, command: Play | PlayBest) -> None:
        if self.shown.playable and (plies := self.shown.sets_aside):
            question = f"Go on from here? {counted(plies, 'later move')} will become a variation."
            self.confirm(Confirm("An earlier position", question, "Go on from here"), command)
        else:
            self.send(command)

    async def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character and event.character != " ":
            event.stop()
            if event.character in _SIGN_KEYS and not self.typed:
                await self.action_command(_SIGN_KEYS[event.character])
            else:
                self.typed = (self.typed + event.character)[:_LONGEST_TYPED_MOVE]
                self.show_status()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if len(text := event.text.strip()) <= _LONGEST_TYPED_MOVE and self._is_move(text):
            self.typed = text
            self.show_status()
        elif text:
            self.post_message(LoadText(text))

    def action_step(self, across: int, down: int) -> None:
        self.board.step(across, down)

    def action_cycle(self, direction: int) -> None:
        self.board.cycle(direction)

    def action_press(self) -> None:
        text, self.typed = self.typed, ""
        if text:
            self._move(Play(text))
        else:
            self.board.press()

    def action_cancel(self) -> None:
        if not (self.typed or self.board.pointer.path):
            self.leave_variation()
        self.typed = ""
        self.board.pointer.put_down()
        self.board.redraw()
        self.app.clear_notifications()
        self.show_status()

    def action_erase(self) -> None:
        self.typed = self.typed[:-1]
        self.show_status()

    def _is_move(self, text: str) -> bool:
        try:
            return bool(self.notation.read(self.seat.position(), text))
        except InputError:
            return False

    # Commands

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shown = self.shown
        if action in _TABLE_COMMANDS:
            return _TABLE_COMMANDS[action] in shown.can
        if action == "rematch":
            return shown.source == "played" and not shown.solitaire
        if action == "play_on":
            return not shown.terminal and bool(shown.outcome or shown.source != "played")
        if action == "flip":
            return shown.scene.near_player is not None
        return super().check_action(action, parameters)

    def action_undo(self) -> None:
        self.send(TakeBack())

    def action_redo(self) -> None:
        self.send(Redo())

    def action_hint(self) -> None:
        if self.shown.hint and self.shown.hint.move:
            self.app.push_screen(Notice("Hint", hint_text(self.shown)))
        else:
            self.send(Hint())

    def action_best(self) -> None:
        self._move(PlayBest())

    def action_pause(self) -> None:
        self.send(Pause(not self.shown.paused))

    def action_resign(self) -> None:
        def resign(side: int | None) -> None:
            if side is not None:
                self.send(Resign(side))

        shown = self.shown
        if shown.own is None:
            sides = zip(shown.roles, shown.seats, strict=True)
            labels = [f"{role} ({seat.title})" if seat.title else role for role, seat in sides]
            self.app.push_screen(Choose("Who resigns?", labels), resign)
        else:
            question = f"Give up the game as {shown.roles[shown.own]}?"
            self.confirm(Confirm("Resign", question, "Resign"), Resign())

    def action_abort(self) -> None:
        self.send(Abort())

    def action_draw(self) -> None:
        if all(seat.is_human for seat in self.shown.seats):
            self.confirm(Confirm("Draw", "Do both players agree to a draw?", "Draw"), OfferDraw())
        else:
            self.send(OfferDraw())

    def action_new_game(self) -> None:
        def begin(confirmed: bool | None) -> None:
            if confirmed:
                self.post_message(self.another_game())

        if self.unfinished_business:
            question = "This game is not finished. Leave it in the library, and start another?"
            self.app.push_screen(Confirm("New game", question, "New game"), begin)
        else:
            begin(True)

    def action_play_on(self) -> None:
        request, earlier = self.another_game(), [*earlier_moves(self.shown)]
        request.start, request.moves = self.table.start, [it.move for it in reversed(earlier)]
        self.post_message(request)

    def action_rematch(self) -> None:
        if self.send(Rematch()) and self.shown.rematch:
            self.post_message(OpenGame(self.shown.rematch))

    def action_players(self) -> None:
        def reseat(seats: Seats | None) -> None:
            if seats and self.send(Reseat(seats)):
                self.face_the_person()
                self.redraw()

        self.app.push_screen(Players(self.app.profile, self.table.game, self.shown.seats), reseat)

    def action_rules(self) -> None:
        self.app.push_screen(Notice(self.rules.heading, rule_sheet(self.rules)))

    def action_copy_position(self) -> None:
        self.app.copy(self.notation.position_word, self.shown.position)

    def action_copy_game(self) -> None:
        with self.app.complaining():
            self.app.copy(self.notation.record_word, self.app.profile.export(self.table.id)[1])

    def action_save(self) -> None:
        self.save(reviewed=False)
