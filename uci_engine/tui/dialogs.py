"""Questions and notices. Escape closes any of them with no answer."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, OptionList, ProgressBar, Select, Static, TextArea
from textual.widgets.option_list import Option

from movegen.errors import InputError
from uci_engine.library.listing import search_words, searchable

Answer = TypeVar("Answer")

_CHOICES_SHOWN = 200
_CHOICES_WITHOUT_FILTER = 20


def row(label: str, control: Widget, *extra: Widget, id: str | None = None) -> Horizontal:
    """One line of a form."""
    return Horizontal(Label(Text(label), classes="caption"), control, *extra, classes="row", id=id)


def picker(choices: Iterable[tuple[str, Answer]], value: Answer, id: str) -> Select[Answer]:
    """A list to pick from; at its first entry if `value` is not in it."""
    options = [(Text(label), choice) for label, choice in choices]
    values = [choice for _, choice in options]
    value = value if value in values else values[0]
    return Select(options, value=value, allow_blank=False, compact=True, id=id)


def entry(value: object, id: str, placeholder: str = "") -> Input:
    return Input(str(value), placeholder, compact=True, id=id)


def aside(text: str) -> Static:
    return Static(Text(text), classes="aside")


class Cancelled(Exception):
    """The user has thought better of it."""


class Dialog(ModalScreen[Answer | None]):
    """A subclass gives a `body`, and an `answer` if it has a button to accept."""

    BINDINGS: ClassVar = [("escape", "dismiss")]

    def __init__(self, title: str, accept: str = "", cancel: str = "Cancel") -> None:
        super().__init__()
        self._heading, self._accept, self._cancel = title, accept, cancel

    def body(self) -> ComposeResult:
        yield from ()

    def more_buttons(self) -> ComposeResult:
        yield from ()

    def answer(self) -> Answer:
        """May raise `InputError`, which keeps the dialog open."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title = Text(self._heading)
            yield from self.body()
            yield Static(id="complaint")
            with Horizontal(id="buttons"):
                yield from self.more_buttons()
                if self._accept:
                    yield Button(self._accept, "primary", id="accept", compact=True)
                yield Button(self._cancel, id="cancel", compact=True)

    def complain(self, cause: str) -> None:
        complaint = self.query_one("#complaint", Static)
        complaint.update(Text(cause))
        complaint.display = bool(cause)

    def accept(self) -> None:
        try:
            answer = self.answer()
        except InputError as error:
            self.complain(str(error))
        else:
            self.finish(answer)

    def finish(self, answer: Answer | None) -> None:
        # A double click must not close the screen beneath as well.
        if self.is_active:
            self.dismiss(answer)

    def submit(self) -> None:
        """Enter has been pressed in a line of text."""
        if self._accept:
            self.accept()

    def on_input_submitted(self) -> None:
        self.submit()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "accept":
            self.accept()
        elif event.button.id == "cancel":
            self.finish(None)


class Notice(Dialog[None]):
    def __init__(self, title: str, content: RenderableType) -> None:
        super().__init__(title, cancel="Close")
        self.content = Text(content) if isinstance(content, str) else content

    def body(self) -> ComposeResult:
        yield VerticalScroll(Static(self.content), classes="prose")

    def key_enter(self) -> None:
        self.finish(None)


class Waiting(Dialog[None]):
    """Closes itself when the work is done."""

    def __init__(
        self, title: str, describe: Callable[[], str], is_done: Callable[[], bool]
    ) -> None:
        super().__init__(title)
        self._describe, self._is_done = describe, is_done
        self._began = time.monotonic()

    def body(self) -> ComposeResult:
        yield Static(Text(self._describe()), id="doing")
        yield ProgressBar(show_percentage=False, show_eta=False)
        yield Static(id="elapsed")

    def on_mount(self) -> None:
        self.set_interval(0.1, self._tick)

    def _tick(self) -> None:
        if not self.is_active:
            return
        self.query_one("#doing", Static).update(Text(self._describe()))
        self.query_one("#elapsed", Static).update(f"{time.monotonic() - self._began:.0f} s")
        if self._is_done():
            self.finish(None)


class Confirm(Dialog[bool]):
    def __init__(self, title: str, question: str, accept: str) -> None:
        super().__init__(title, accept)
        self._question = question

    def body(self) -> ComposeResult:
        yield Static(Text(self._question))

    def answer(self) -> bool:
        return True


class Choose(Dialog[int]):
    """Answers with an index into `labels`, or with `EVERY` for the button of that name."""

    AUTO_FOCUS = "OptionList"
    EVERY = -1

    def __init__(
        self, title: str, labels: Sequence[str], every: str = "", question: str = ""
    ) -> None:
        super().__init__(title, every)
        self.labels, self._question = labels, question
        self.set_class(max(map(len, labels)) < 30 and not (every or question), "narrow")

    def answer(self) -> int:
        return self.EVERY

    def body(self) -> ComposeResult:
        if self._question:
            yield Static(Text(self._question))
        if len(self.labels) > _CHOICES_WITHOUT_FILTER:
            yield entry("", "filter", f"Type here to search all {len(self.labels)}")
        yield OptionList(compact=True)

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value)

    def submit(self) -> None:
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(int(event.option.id or 0))

    def _list(self, wanted: str) -> None:
        words = search_words(wanted)
        texts = enumerate(map(searchable, self.labels) if words else self.labels)
        found = [n for n, text in texts if all(word in text for word in words)]
        choices = self.query_one(OptionList)
        choices.set_options(Option(Text(self.labels[n]), str(n)) for n in found[:_CHOICES_SHOWN])
        choices.action_first()


class Ask(Dialog[Answer]):
    """One line of text, which `read` turns into the answer or refuses."""

    def __init__(self, title: str, question: str, text: str, read: Callable[[str], Answer]) -> None:
        super().__init__(title, title.split()[0])
        self._question, self._text, self._read = question, text, read

    def body(self) -> ComposeResult:
        yield Static(Text(self._question))
        yield entry(self._text, "answer")

    def answer(self) -> Answer:
        return self._read(self.query_one(Input).value)


class Paste(Dialog[str]):
    def __init__(self, text: str) -> None:
        super().__init__("Paste a position or a game", "Load")
        self._text = text

    def body(self) -> ComposeResult:
        yield TextArea(self._text, compact=True, placeholder="FEN, PGN, or anything copied here")

    def answer(self) -> str:
        if text := self.query_one(TextArea).text.strip():
            return text
        raise InputError("Nothing has been pasted yet.")
