"""What one viewer has asked about the position on their board: a hint, values, live lines."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from eval.scales import ReportedScore
from movegen.position import Position
from search.limits import Control, Limits
from search.report import Info
from search.solver import MoveValue, Solution, Solver, is_small
from uci_engine.catalogue.registry import Game
from uci_engine.coach import Coach, Reviewer
from uci_engine.coach.advice import Hint, exact_hint
from uci_engine.coach.coaching import coaching_of
from uci_engine.coach.reasons import outcome_of
from uci_engine.formats.notation import notation_of
from uci_engine.library.seats import Seat
from uci_engine.system.workers import Job, Workers
from uci_engine.table.lines import line_of, mark_of, no_mark
from uci_engine.table.opponents import borrow_engine
from uci_engine.table.snapshot import Advice, Attempt, Line, Value

# All in seconds.
HINT_TIME = 1.0
SLICE_TIME = 0.4
"""How long a study goes on while others wait."""
LONGEST_STUDY = 120.0
"""Of one position. A page that is left open does not search for ever."""

_SOLVER_MEGABYTES = 128
_REVIEWER_MEGABYTES = 48
_MOST_ESTIMATES = 256
_FULL_STRENGTH = Seat("level", "Max")


def borrow_reviewer(workers: Workers, game: Game) -> AbstractContextManager[Reviewer]:
    key = "reviewer", game.rules.spec
    return workers.tools.borrow(key, lambda: Reviewer(game), _REVIEWER_MEGABYTES)


def _advice(hint: Hint) -> Advice:
    return Advice(hint.move, hint.text, hint.explanation, hint.exact)


class Adviser:
    """Each one serves one position. Its searches write their results here and call `on_change`,
    and the table reads them; none holds a lock."""

    def __init__(
        self, game: Game, position: Position, workers: Workers, on_change: Callable[[], None]
    ) -> None:
        self.position = position
        self.hint: Advice | None = None
        self.attempt: Attempt | None = None
        self._values: list[Value] = []
        self.analysis: list[Line] = []
        self._game, self._workers, self._on_change = game, workers, on_change
        self._hinting: Job | None = None
        self._trying: Job | None = None
        self._valuing: Job | None = None
        self._analysing: Job | None = None
        self._lines = 0

    @property
    def awaiting_hint(self) -> bool:
        return self._hinting is not None and self.hint is None

    @property
    def values(self) -> list[Value] | None:
        return self._values if self._valuing else None

    def ask_for_hint(self) -> None:
        if not self._hinting or (self.hint and not self.hint.move):
            self.hint = None
            self._hinting = self._workers.submit("hints", self._find_hint)

    def try_move(self, asked: str, move: str) -> None:
        """`move` is legal, and as the protocol writes it."""
        if self._trying:
            self._trying.cancel()
        text = "".join(notation_of(self._game).spell(self.position, [move]))
        attempt = self.attempt = Attempt(asked, text)
        self._trying = self._workers.submit("hints", lambda job: self._grade(job, attempt, move))

    def want(self, values: bool, lines: int) -> None:
        if values and not self._valuing:
            self._valuing = self._workers.submit(
                "study", lambda job: self._value(job, LONGEST_STUDY)
            )
        elif self._valuing and not values:
            self._valuing.cancel()
            self._valuing = None
        if lines != self._lines:
            if self._analysing:
                self._analysing.cancel()
            self._lines, self._analysing, self.analysis = lines, None, self.analysis[:lines]
            if lines:
                self._analysing = self._workers.submit(
                    "study", lambda job: self._analyse(job, lines, LONGEST_STUDY)
                )

    def close(self) -> None:
        self.want(False, 0)
        for job in filter(None, (self._hinting, self._trying)):
            job.cancel()

    def _grade(self, job: Job, attempt: Attempt, move: str) -> None:
        asked, text = attempt.asked, attempt.text
        try:
            with borrow_reviewer(self._workers, self._game) as reviewer:
                review = reviewer.review_move(self.position, move, stop=job.cancelled)
            graded = Attempt(asked, text, mark_of(review), not review.is_error, review.reason)
        except Exception as error:  # Whoever waits must hear of it.
            graded = Attempt(asked, text, no_mark(str(error) or type(error).__name__))
        if not job.cancelled.is_set():
            self.attempt = graded
            self._on_change()

    def _find_hint(self, job: Job) -> None:
        game = self._game
        try:
            with self._workers.tools.borrow(
                ("coach", game.rules.spec),
                lambda: Coach(game, megabytes=_SOLVER_MEGABYTES),
                _SOLVER_MEGABYTES,
            ) as coach:
                hint = coach.hint(self.position, seconds=HINT_TIME, stop=job.cancelled)
            advice = _advice(hint)
        except Exception as error:  # Play can go on without advice, whatever went wrong.
            advice = Advice("", f"The coach has no answer: {str(error) or type(error).__name__}")
        self.hint = advice
        self._on_change()
        if advice.move and not advice.exact and is_small(self.position):
            self._workers.submit("study", lambda job: self._prove_hint(job, LONGEST_STUDY), job)

    def _prove_hint(self, job: Job, seconds: float) -> None:
        solution, coaching = self._solve(job, every_move=False), coaching_of(self._game)
        if coaching.holds(self.position, solution):
            self.hint = _advice(exact_hint(coaching, self.position, solution))
            self._on_change()
        elif not solution.is_proved:
            self._go_on(job, solution, seconds, self._prove_hint)

    def _solve(self, job: Job, *, every_move: bool) -> Solution:
        """The solver keeps what it has proved, so each slice goes on from the last."""
        key = "solver", self._game.rules.spec
        with self._workers.tools.borrow(
            key, lambda: Solver(_SOLVER_MEGABYTES), _SOLVER_MEGABYTES
        ) as solver:
            solution: Solution = solver.solve(
                self.position, seconds=SLICE_TIME, stop=job.cancelled, every_move=every_move
            )
        return solution

    def _go_on(
        self, job: Job, last: Solution, seconds: float, work: Callable[[Job, float], None]
    ) -> None:
        # A solver that gives up early would only give up again.
        if seconds > 0 and last.seconds >= SLICE_TIME / 2:
            self._workers.submit("study", lambda job: work(job, seconds - SLICE_TIME), job)

    def _value(self, job: Job, seconds: float, estimates: dict[str, str] | None = None) -> None:
        position, solution = self.position, self._solve(job, every_move=True)
        spell, coaching = notation_of(self._game).spell, coaching_of(self._game)
        found = [
            each if coaching.holds(position, each) else MoveValue(move=each.move)
            for each in solution.moves or [MoveValue(move=move) for move in position.moves]
        ]
        if estimates is None:
            estimates = {} if all(each.is_proved for each in found) else self._estimates(job)
        values = [
            Value(
                each.move,
                "".join(spell(position, [each.move])),
                each.value,
                outcome_of(coaching, each) if each.is_proved else estimates.get(each.move, ""),
            )
            for each in found
            if each.move
        ]
        if job.cancelled.is_set():
            return
        if values != self._values:
            self._values = values
            self._on_change()
        self._go_on(job, solution, seconds, partial(self._value, estimates=estimates))

    def _estimates(self, job: Job) -> dict[str, str]:
        labels = {}

        def hear(info: Info[ReportedScore]) -> None:
            labels[info.pv[0]] = line_of(self._game, self.position, info).own_label

        lines = min(len(self.position.codes), _MOST_ESTIMATES)
        self._search(lines, Limits(movetime=SLICE_TIME), hear, job.control())
        return labels

    def _analyse(self, job: Job, lines: int, seconds: float) -> None:
        """It gives way to whoever waits, and finds its own work again in the engine's table."""
        control, began = job.control(), time.monotonic()
        deepest = min((line.depth or 0 for line in self.analysis), default=0)
        found: dict[int, Line] = {}
        wanted = min(lines, len(self.position.codes))

        def give_way() -> None:
            if self._workers.is_wanted("study") or control.elapsed > seconds:
                control.stop()
            elif not control.stopped.is_set():
                self._workers.later(SLICE_TIME, give_way)

        def hear(info: Info[ReportedScore]) -> None:
            found[info.multipv] = line_of(self._game, self.position, info)
            is_news = info.depth >= deepest or len(self.analysis) < wanted
            if info.multipv == wanted and is_news and not job.cancelled.is_set():
                self.analysis = [found[place] for place in sorted(found)]
                self._on_change()

        self._workers.later(SLICE_TIME, give_way)
        self._search(wanted, Limits(), hear, control)
        left = seconds - (time.monotonic() - began)
        if control.stopped.is_set() and left > 0:
            self._workers.submit("study", lambda job: self._analyse(job, lines, left), job)
        control.stop()

    def _search(
        self,
        lines: int,
        limits: Limits,
        hear: Callable[[Info[ReportedScore]], None],
        control: Control,
    ) -> None:
        with borrow_engine(self._workers, self._game, large=True) as engine:
            for name, value in {**_FULL_STRENGTH.options, "MultiPV": str(lines)}.items():
                engine.set_option(name, value)
            engine.position = self.position
            engine.search(limits, hear, control)
