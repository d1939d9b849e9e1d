"""A board on which the person is asked for a move, as drills and puzzles do."""

import time
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Input, Static

from movegen.errors import InputError
from movegen.position import Position
from uci_engine.formats.notation import notation_of
from uci_engine.tui.board import BoardView
from uci_engine.tui.dialogs import Choose, Dialog, entry
from uci_engine.tui.shell import Shell


class Quiz(Dialog[bool]):
    """A subclass calls `show` when it is mounted, and gives `attempt`."""

    app: Shell

    AUTO_FOCUS = "Input"
    CSS: ClassVar = """
    Quiz #dialog { width: 100%; height: 100%; padding: 0 1; }
    Quiz BoardView { border: none; }
    Quiz #asked, Quiz #said { max-height: 2; }
    """
    SCOPED_CSS = False

    def __init__(self, title: str, start: Position, side: int) -> None:
        super().__init__(title, cancel="Close")
        self.board = BoardView(start.rules.players)
        self.board.flipped = start.rules.scene(start.state).near_player not in (None, side)
        self._asked: Position | None = None

    def attempt(self, move: str | None) -> None:
        """With no move, the person has given up."""
        raise NotImplementedError

    def body(self) -> ComposeResult:
        self.board.sprites = self.app.profile.settings.sprites
        yield self.board
        yield Static(id="asked")
        yield Static(id="said")
        yield entry("", "move", "Click your move, or type it")

    def more_buttons(self) -> ComposeResult:
        yield Button("Show the move", id="show", compact=True)

    def show(self, before: Position, last: str | None, *, is_asked: bool = True) -> None:
        """The position after the `last` move, if there is one."""
        rules, position = before.rules, before.play(last) if last else before
        gesture = rules.scene(before.state).gestures.get(last or "")
        self._asked = position if is_asked else None
        self.board.star(None)
        self.board.show(rules.scene(position.state), gesture, playable=is_asked)
        self.query_one("#show").display = self.query_one(Input).display = is_asked

    def ask(self, text: str) -> None:
        self.query_one("#asked", Static).update(printable(text))

    def say(self, text: str) -> None:
        self.query_one("#said", Static).update(printable(text))

    def submit(self) -> None:
        typed = self.query_one(Input)
        text, typed.value = typed.value, ""
        if text:
            self._try(text)

    @on(BoardView.Pointed)
    def _pointed(self, event: BoardView.Pointed) -> None:
        def chosen(index: int | None) -> None:
            if index is not None:
                self._try(event.moves[index])

        if event.moves[1:] and event.scene:
            labels = [event.scene.gestures[move].label or move for move in event.moves]
            self.app.push_screen(Choose("Which move?", labels), chosen)
        else:
            chosen(0)

    @on(Button.Pressed, "#show")
    def _give_up(self) -> None:
        self.query_one(Input).focus()
        self._try(None)

    def _try(self, text: str | None) -> None:
        if position := self._asked:
            try:
                notation = notation_of(position.rules.spec, files=False)
                self.attempt(text and notation.read(position, text))
            except InputError as error:
                self.say(str(error))


def printable(text: str) -> Text:
    return Text("".join(letter if letter.isprintable() else " " for letter in text))


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d at %H:%M", time.localtime(seconds))
