"""The screen on which a game is played."""

import re
import time
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.binding import Binding
from textual.message import Message

from movegen.errors import InputError
from movegen.position import Position
from uci_engine.tournament import Info
from uci_engine.tournament.errors import excerpt
from uci_engine.tui.adviser import AdviceFailed, Adviser, Graded, Hinted
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import Choose, Confirm, Notice
from uci_engine.tui.game_view import GameView
from uci_engine.tui.help import rule_sheet
from uci_engine.tui.history import History
from uci_engine.tui.opponent import Opponent, Turn
from uci_engine.tui.outlook import Outlook
from uci_engine.tui.panels import PV_MOVES, REFRESH_TIME, EvaluationBar, MoveList
from uci_engine.tui.preferences import Players, engine_seats
from uci_engine.tui.record import HUMAN, GameRecord, Seat

_SIGNS = {
    "perfect": "✓",
    "best": "✓",
    "slower": "~",
    "keeps the result": "~",
    "inaccuracy": "?!",
    "mistake": "?",
    "blunder": "??",
    "throws away the win": "??",
    "throws away the draw": "??",
}
_LONGEST_TYPED_MOVE = 40


@dataclass
class Answered(Message):
    turn: Turn


class PlayScreen(GameView):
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
        Binding("pageup", "browse(-1)"),
        Binding("pagedown", "browse(1)"),
        Binding("home", "browse(-1000000)"),
        Binding("end", "browse(1000000)"),
    ]

    def __init__(self, history: History) -> None:
        super().__init__(history)
        self.adviser = Adviser(history.game, self.post_message)
        self.turn: Turn | None = None
        self._opponents: dict[int, Opponent] = {}
        self._reported: Info | None = None
        self._hinted_move = ""
        self._will_play_hint = False

    def on_mount(self) -> None:
        self.face_the_person()
        self.set_interval(REFRESH_TIME, self._watch_engine)
        self._update()

    def on_unmount(self) -> None:
        self._cancel_turn()
        self._dismiss_opponents()
        self.adviser.close()

    # Moves

    def make_move(self, move: str) -> None:
        self.history.play(move)
        self._changed()

    @on(BoardView.Pointed)
    def _pointed(self, event: BoardView.Pointed) -> None:
        moves, position, gestures = event.moves, self.history.position, self.scene.gestures

        def chosen(index: int | None) -> None:
            if index is not None and self.history.position is position:
                self.make_move(moves[index])

        if not self.history.human_to_move or not all(move in gestures for move in moves):
            return
        if len(moves) == 1:
            self.make_move(moves[0])
        else:
            labels = [gestures[move].label or move for move in moves]
            self.app.push_screen(Choose("Which move?", labels), chosen)

    async def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character and event.character != " ":
            event.stop()
            if event.character in "?!" and not self.typed:
                await self.action_command("hint" if event.character == "?" else "best")
            else:
                self.typed = (self.typed + event.character)[:_LONGEST_TYPED_MOVE]
                self.show_status()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if len(text := event.text.strip()) <= _LONGEST_TYPED_MOVE and self._is_move(text):
            self.typed = text
            self.show_status()
        elif text:
            self.app.load_pasted(text)

    def action_step(self, across: int, down: int) -> None:
        self.board.step(across, down)

    def action_cycle(self, direction: int) -> None:
        self.board.cycle(direction)

    def action_press(self) -> None:
        history, text, self.typed = self.history, self.typed, ""
        if not text:
            self.board.press()
            return
        try:
            if not history.human_to_move:
                raise InputError("The game is over." if history.result else "It is not your turn.")
            self.make_move(history.notation.read(history.position, text))
        except InputError as error:
            self.app.complain(str(error))
        self.show_status()

    def action_cancel(self) -> None:
        self.typed, self.board.pointer.selected = "", None
        self.board.redraw()
        self.app.clear_notifications()
        self.show_status()

    def action_erase(self) -> None:
        self.typed = self.typed[:-1]
        self.show_status()

    def _is_move(self, text: str) -> bool:
        try:
            return bool(self.history.notation.read(self.history.position, text))
        except InputError:
            return False

    # Commands

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        history = self.history
        people = [seat.is_human for seat in history.seats]
        possible = {
            "undo": history.can_undo,
            "redo": not history.at_end,
            "hint": history.human_to_move,
            "best": not history.result,
            "resign": any(people) and not history.result and not self.rules.is_solitaire,
            "pause": not all(people) and not history.result,
            "flip": self.board.start is not None and self.board.start.near_player is not None,
        }
        return possible.get(action, True)

    def action_undo(self) -> None:
        self.history.undo()
        self._changed()

    def action_redo(self) -> None:
        self.history.redo()
        self._changed()

    def action_browse(self, step: int) -> None:
        self.history.go_to(self.history.shown + step)
        self._changed()

    @on(MoveList.Chosen)
    def _move_chosen(self, event: MoveList.Chosen) -> None:
        self.action_browse(event.shown - self.history.shown)

    def action_new_game(self) -> None:
        history = self.history
        record = GameRecord(self.rules.spec, history.seats, history.notation.fresh_start())

        def begin(confirmed: bool | None) -> None:
            if confirmed:
                self.app.open_game(record, new=True)

        if history.plies and not history.final_result:
            question = "This game is not finished. Start again?"
            self.app.push_screen(Confirm("New game", question, "New game"), begin)
        else:
            begin(True)

    def action_resign(self) -> None:
        history, mover = self.history, self.history.position.mover
        side = mover if history.seats[mover].is_human else 1 - mover

        def resign(confirmed: bool | None) -> None:
            if confirmed and not history.result:
                history.resign(side)
                self._changed()

        question = f"Give up the game as {self.rules.players[side]}?"
        self.app.push_screen(Confirm("Resign", question, "Resign"), resign)

    def action_pause(self) -> None:
        self.paused = not self.paused
        self._cancel_turn()
        self._update()

    def action_players(self) -> None:
        history = self.history

        def reseat(seats: tuple[Seat, Seat] | None) -> None:
            if seats:
                history.seats, self.paused = seats, False
                self._cancel_turn()
                self._dismiss_opponents()
                self.face_the_person()
                self._changed()

        outside = history.notation.takes_outside_engines
        engines = engine_seats(self.app.storage.settings, outside=outside)
        if self.rules.is_solitaire:
            labels, seats = zip(("A person", HUMAN), *engines, strict=True)
            self.app.push_screen(
                Choose("Who plays?", labels),
                lambda index: reseat(None if index is None else (seats[index], seats[index])),
            )
        else:
            self.app.push_screen(Players(self.rules.players, history.seats, engines), reseat)

    def action_rules(self) -> None:
        self.app.push_screen(Notice(self.rules.title, rule_sheet(self.rules)))

    def action_copy_position(self) -> None:
        self.app.copy(self.history.notation.position_word, str(self.history.position))

    def action_copy_game(self) -> None:
        history = self.history
        text = history.notation.export(history.record(), history.final_result)
        self.app.copy(history.notation.record_word, text)

    def action_save(self) -> None:
        history = self.history

        def text_for(name: str) -> str:
            if name.lower().endswith(".json"):
                return history.record().to_json()
            return history.notation.export(history.record(), history.final_result)

        self.app.save_as(self.rules.name + history.notation.suffix, text_for)

    # The coach

    def action_hint(self) -> None:
        if self.hint_text:
            self.app.push_screen(Notice("Hint", self.hint_text))
        elif not self.awaiting_hint:
            self.awaiting_hint = True
            self.adviser.hint(self.history.position)
            self.show_status()

    def action_best(self) -> None:
        if self.turn:
            self.turn.hurried.set()
        elif self.hint_text:
            self.make_move(self._hinted_move)
        else:
            self._will_play_hint = True
            self.action_hint()

    @on(Hinted)
    def _hinted(self, event: Hinted) -> None:
        hint, position = event.hint, self.history.position
        if event.position is not position or not self.awaiting_hint:
            return
        self.awaiting_hint = False
        if self._will_play_hint:
            self.make_move(hint.move)
            return
        lines = [self._respelled(position, hint.text), *hint.explanation]
        self._hinted_move, self.hint_text = hint.move, Text("\n".join(lines))
        self.board.hint = self.scene.gestures.get(hint.move)
        self.board.redraw()
        self.show_advice()
        self.show_status()

    @on(Graded)
    def _graded(self, event: Graded) -> None:
        ply, grade, hint = event.ply, event.grade, event.outlook
        ply.sign = _SIGNS.get(grade.verdict, "")
        ply.comment = " ".join((self._respelled(ply.before, grade.text), *grade.caveats))
        if hint and not ply.outlook:
            ply.outlook = Outlook.of_hint(hint, ply.after.mover)
        self.show_moves()
        self.show_advice()

    @on(AdviceFailed)
    def _advice_failed(self, event: AdviceFailed) -> None:
        self.awaiting_hint = self._will_play_hint = False
        self.app.complain(f"The coach has no answer: {event.cause}")
        self.show_status()

    def _respelled(self, position: Position, text: str) -> str:
        """The coach names moves as engines do."""
        legal, spell = set(position.moves), self.history.notation.spell
        return re.sub(r"\w+", lambda m: spell(position, [m[0]])[0] if m[0] in legal else m[0], text)

    # The engines

    def _begin_turn(self) -> None:
        history, settings = self.history, self.app.storage.settings
        mover = history.position.mover
        seat = history.seats[mover]
        if self.turn or seat.is_human or self.paused or history.result or not history.at_end:
            return
        if mover not in self._opponents:
            on_line = self.lines.add_engine_line
            self._opponents[mover] = Opponent(seat, history.notation, settings.engines, on_line)
        seconds = seat.own_move_time or settings.move_time
        self.turn = Turn(history.start, history.moves, mover, seconds, settings.pace)
        self._opponents[mover].think(self.turn, lambda turn: self.post_message(Answered(turn)))

    def _cancel_turn(self) -> None:
        if self.turn:
            self.turn.cancelled.set()
            self.turn = None

    def _dismiss_opponents(self) -> None:
        while self._opponents:
            self._opponents.popitem()[1].close()

    def _watch_engine(self) -> None:
        if not (turn := self.turn):
            return
        card = self.cards[turn.mover]
        card.say(f"thinking {time.monotonic() - turn.began:.0f}s")
        if (info := turn.info) and info is not self._reported:
            self._reported = info
            if self.app.storage.settings.evaluation:
                line = self.history.notation.spell(self.history.position, info.pv[:PV_MOVES])
                card.report(info, line)
                self.query_one(EvaluationBar).set(Outlook.of_info(info, turn.mover))

    @on(Answered)
    def _answered(self, event: Answered) -> None:
        turn, history = event.turn, self.history
        if turn is not self.turn:
            return
        self._watch_engine()
        self.turn, failure = None, turn.failure
        if not failure:
            try:
                ply = history.play(turn.move)
                ply.outlook = Outlook.of_info(turn.info or Info(), turn.mover)
            except InputError:
                title = history.seats[turn.mover].title
                failure = f"{title} played the illegal move {excerpt(turn.move, 20)!r}"
        if failure:
            self.paused = True
            advice = "The game is kept. Press Resume to try again, or change the players."
            self.app.push_screen(Notice("Engine trouble", f"{failure}.\n\n{advice}"))
        self._changed()

    def _changed(self) -> None:
        """The position or the players are no longer what they were."""
        self._cancel_turn()
        self.awaiting_hint = self._will_play_hint = False
        self.hint_text = None
        self.app.keep(self.history)
        self._update()

    def _update(self) -> None:
        history, settings = self.history, self.app.storage.settings
        self._begin_turn()
        last = history.last
        # A recorded game may go on past a draw that nobody claimed.
        if settings.grades and last and last.comment is None and not last.before.result:
            people_only = all(seat.is_human for seat in history.seats)
            has_bar = settings.evaluation and not self.rules.is_solitaire
            self.adviser.grade(last, outlook=people_only and has_bar)
        self.show_all()
