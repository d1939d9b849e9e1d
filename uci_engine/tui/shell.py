"""What every screen may ask of the application. `app.py` adds the ways from screen to screen."""

import asyncio
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from textual.app import App
from textual.message import Message

from movegen.errors import InputError
from uci_engine.library.seats import Seats
from uci_engine.profile.profile import Profile
from uci_engine.tui.dialogs import Cancelled, Waiting

_Found = TypeVar("_Found")

# Both in seconds.
COMPLAINT_TIME = 8
_UNNOTICED_WAIT = 0.5

_LONGEST_SHOWN_COPY = 200


@dataclass
class BeginGame(Message):
    spec: str
    seats: Seats
    clock: str
    start: str | None = None
    moves: Sequence[str] = ()


@dataclass
class OpenGame(Message):
    id: int


@dataclass
class OpenTournament(Message):
    id: int


@dataclass
class LoadText(Message):
    """A position or a game has been pasted."""

    text: str


class Shell(App[None]):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self.profile = profile

    def complain(self, cause: str) -> None:
        self.clear_notifications()
        self.notify(cause, severity="error", timeout=COMPLAINT_TIME, markup=False)

    def tell(self, news: str) -> None:
        self.notify(news, markup=False)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.complain(str(error))

    def copy(self, what: str, text: str) -> None:
        self.copy_to_clipboard(text)
        shown = f": {text}" if len(text) <= _LONGEST_SHOWN_COPY else "."
        self.tell(f"The {what} is on the clipboard{shown}")

    async def wait_for(
        self, title: str, describe: Callable[[], str], work: Callable[[threading.Event], _Found]
    ) -> _Found:
        """For a worker. `work` runs on a thread, behind a dialog if it is slow. If the user closes
        that, this raises `Cancelled`, and `work` should see its event and end."""
        stop = threading.Event()
        task = asyncio.ensure_future(asyncio.to_thread(work, stop))
        try:
            await asyncio.wait([task], timeout=_UNNOTICED_WAIT)
            if not task.done():
                await self.push_screen_wait(Waiting(title, describe, task.done))
            if not task.done():
                raise Cancelled
            return task.result()
        finally:
            stop.set()
            task.cancel()
