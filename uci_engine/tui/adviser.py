"""Hints and grades, worked out on a thread while the screen carries on."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from movegen.position import Position
from uci_engine.coach import Coach, Grade, Hint
from uci_engine.registry import Game
from uci_engine.tui.history import Ply

# In seconds.
HINT_TIME = 1.0
GRADE_TIME = 0.4

_MEGABYTES = 128
_GRADES_QUEUED = 16
"""When moves come faster than grades, the oldest wait until somebody looks at them."""


@dataclass
class Hinted(Message):
    position: Position
    hint: Hint


@dataclass
class Graded(Message):
    ply: Ply
    grade: Grade
    outlook: Hint | None
    """For the position after the move, if that was asked for."""


@dataclass
class AdviceFailed(Message):
    cause: str


class Adviser:
    """A hint goes before every grade, and interrupts the one in hand."""

    def __init__(self, game: Game, post: Callable[[Message], object]) -> None:
        self._game, self._post = game, post
        self._changed = threading.Condition()
        self._stop = threading.Event()
        self._hint_for: Position | None = None
        self._ungraded: deque[tuple[Ply, bool]] = deque(maxlen=_GRADES_QUEUED)
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="adviser")

    def hint(self, position: Position) -> None:
        with self._changed:
            self._hint_for = position
            self._stop.set()
            self._wake()

    def grade(self, ply: Ply, *, outlook: bool) -> None:
        with self._changed:
            if (ply, outlook) not in self._ungraded:
                self._ungraded.append((ply, outlook))
            self._wake()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._stop.set()
            self._changed.notify()

    def _wake(self) -> None:
        if self._thread.ident is None:
            self._thread.start()
        self._changed.notify()

    def _serve(self) -> None:
        coach = Coach(self._game, megabytes=_MEGABYTES)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._hint_for or self._ungraded)
                if self._closed:
                    return
                position, self._hint_for = self._hint_for, None
                job = None if position else self._ungraded[-1]
                stop = self._stop = threading.Event()
            try:
                if position:
                    hint = coach.hint(position, seconds=HINT_TIME, stop=stop)
                    if not stop.is_set():
                        self._post(Hinted(position, hint))
                elif job:
                    self._grade(coach, *job, stop)
            except Exception as error:  # Play can go on without advice, whatever went wrong.
                self._post(AdviceFailed(str(error) or type(error).__name__))
            with self._changed:
                if job and job in self._ungraded and not stop.is_set():
                    self._ungraded.remove(job)

    def _grade(self, coach: Coach, ply: Ply, wants_outlook: bool, stop: threading.Event) -> None:
        grade = coach.grade(ply.before, ply.move, seconds=GRADE_TIME, stop=stop)
        outlook = None
        if wants_outlook and not ply.after.result:
            outlook = coach.hint(ply.after, seconds=GRADE_TIME, stop=stop)
        if not stop.is_set():
            self._post(Graded(ply, grade, outlook))
