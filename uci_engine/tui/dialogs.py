"""Questions and notices. Escape closes any of them with no answer."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, OptionList, Select, Static, TextArea
from textual.widgets.option_list import Option

from movegen.errors import InputError
from uci_engine.tournament import TournamentError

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


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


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
        """May raise `InputError` or `TournamentError`, which keeps the dialog open."""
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
        except (InputError, TournamentError) as error:
            self.complain(str(error))
        else:
            self.finish(answer)

    def finish(self, answer: Answer | None) -> None:
        # A double click must not close the screen beneath as well.
        if self.is_active:
            self.dismiss(answer)

    def on_input_submitted(self) -> None:
        if self._accept:
            self.accept()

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


class Confirm(Dialog[bool]):
    def __init__(self, title: str, question: str, accept: str) -> None:
        super().__init__(title, accept)
        self._question = question

    def body(self) -> ComposeResult:
        yield Static(Text(self._question))

    def answer(self) -> bool:
        return True


class Choose(Dialog[int]):
    """Answers with an index into `labels`."""

    AUTO_FOCUS = "OptionList"

    def __init__(self, title: str, labels: Sequence[str]) -> None:
        super().__init__(title)
        self.labels = labels
        self.set_class(max(map(len, labels)) < 30, "narrow")

    def body(self) -> ComposeResult:
        if len(self.labels) > _CHOICES_WITHOUT_FILTER:
            yield entry("", "filter", f"Type here to search all {len(self.labels)}")
        yield OptionList(compact=True)

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value.lower())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.finish(int(event.option.id or 0))

    def _list(self, wanted: str) -> None:
        found = [n for n, label in enumerate(self.labels) if wanted in label.lower()]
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
