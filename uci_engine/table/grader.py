"""Grades a table's moves, one at a time, so that every table gets its share of the coach."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from uci_engine.coach import MoveReview, Stopped
from uci_engine.library.scoresheet import START
from uci_engine.library.settings import Settings
from uci_engine.system.workers import Job, Workers
from uci_engine.table.adviser import borrow_reviewer
from uci_engine.table.conduct import is_rival
from uci_engine.table.state import State
from uci_engine.table.view import View

_UNASKED = 2
"""How many moves before the cursor are graded in somebody else's game, short of a review."""


class Grader:
    """`on_grade(node, review)` is called on another thread; the review is None if it failed."""

    def __init__(
        self, workers: Workers, on_grade: Callable[[int, MoveReview | None], None]
    ) -> None:
        self.failures: dict[int, str] = {}
        self._workers, self._on_grade = workers, on_grade
        self._job: Job | None = None

    def drive(self, state: State, views: Iterable[View], settings: Settings) -> None:
        """Begin on the move that is most wanted, if there is one and none is in hand."""
        nodes = state.sheet.nodes
        wanted = _wanted(state, [view for view in views if not is_rival(state, view)], settings)
        node = next((n for n in wanted if not nodes[n].review and n not in self.failures), None)
        if node is None and self._job:
            self._job.cancel()
            self._job = None
        if node is None or self._job:
            return
        game, position, move = state.game, state.position(nodes[node].parent), nodes[node].move
        goes_on = bool(state.sheet.onward(node))

        def grade(job: Job) -> None:
            review = None
            try:
                with borrow_reviewer(self._workers, game) as reviewer, suppress(Stopped):
                    review = reviewer.review_move(
                        position, move, stop=job.cancelled, goes_on=goes_on
                    )
            except Exception as error:  # Play can go on without a grade.
                self.failures[node] = str(error) or type(error).__name__
            if not job.cancelled.is_set():
                self._on_grade(node, review)

        self._job = self._workers.submit("grades", grade)

    def release(self) -> None:
        """The grade that was in hand has been dealt with."""
        if self._job:
            self._job.cancel()
        self._job = None


def _wanted(state: State, views: list[View], settings: Settings) -> Iterator[int]:
    sheet = state.sheet
    usually = settings.grades or settings.evaluation
    for view in views:
        if usually if view.wants_grades is None else view.wants_grades:
            most = None if sheet.source == "played" else _UNASKED
            yield from islice(sheet.back_from(view.cursor), most)
    if reviewers := [view for view in views if view.wants_review]:
        main = sheet.onward(START)
        for view in reviewers:
            yield from sorted({*sheet.back_from(view.cursor)} - {*main}, reverse=True)
        yield from main
        yield from sorted(sheet.reachable() - {START})
