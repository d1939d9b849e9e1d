"""What one viewer has asked about the position on their board: a hint, values, live lines."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial

from msgspec.structs import replace

from eval.scales import ReportedScore
from movegen.errors import InputError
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
from uci_engine.library.analyses import Analysis
from uci_engine.library.library import Library
from uci_engine.library.seats import Seat
from uci_engine.system.workers import Job, Workers
from uci_engine.table.lines import line_of, mark_of, no_mark, reason_of
from uci_engine.table.narration import hint_in_words
from uci_engine.table.opponents import borrow_engine
from uci_engine.table.snapshot import Advice, Attempt, Line, Value

# All in seconds.
HINT_TIME = 1.0
SLICE_TIME = 0.4
"""How long a study goes on while others wait."""
LONGEST_STUDY = 120.0
"""Of one position, unless the library's owner has asked for a deep analysis."""
KEPT_AFTER = 0.3
"""Shorter analysis is found again as quickly as it is read."""

_SOLVER_MEGABYTES = 128
_REVIEWER_MEGABYTES = 48
_MOST_ESTIMATES = 256
_FULL_STRENGTH = Seat("level", "Max")


def borrow_reviewer(workers: Workers, game: Game) -> AbstractContextManager[Reviewer]:
    key = "reviewer", game.rules.spec
    return workers.tools.borrow(key, lambda: Reviewer(game), _REVIEWER_MEGABYTES)


class Adviser:
    """Each one serves one position. Its searches write their results here and call `on_change`,
    and the table reads them; none holds a lock."""

    def __init__(
        self,
        game: Game,
        position: Position,
        number: int,
        library: Library,
        workers: Workers,
        on_change: Callable[[], None],
    ) -> None:
        """`number` is that of the next move."""
        self.position = position
        self.hint: Advice | None = None
        self.attempt: Attempt | None = None
        self._values: list[Value] = []
        self.analysis: list[Line] = []
        self.depth: int | None = None
        self._game, self._workers, self._on_change = game, workers, on_change
        self._number, self._library = number, library
        self._known: Analysis | None = None
        self._hinting: Job | None = None
        self._trying: Job | None = None
        self._valuing: Job | None = None
        self._analysing: Job | None = None
        self._wanted = 0, 0.0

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

    def want(self, values: bool, lines: int, seconds: float = LONGEST_STUDY) -> None:
        if values and not self._valuing:
            self._valuing = self._workers.submit(
                "study", lambda job: self._value(job, LONGEST_STUDY)
            )
        elif self._valuing and not values:
            self._valuing.cancel()
            self._valuing = None
        if (lines, seconds) != self._wanted:
            if self._analysing:
                self._analysing.cancel()
            self._wanted, self._analysing = (lines, seconds), None
            self.analysis, self.depth = [], None
            if lines:
                self._begin_analysis(lines, seconds)

    def close(self) -> None:
        self.want(False, 0)
        for job in filter(None, (self._hinting, self._trying)):
            job.cancel()

    def _grade(self, job: Job, attempt: Attempt, move: str) -> None:
        asked, text = attempt.asked, attempt.text
        try:
            with borrow_reviewer(self._workers, self._game) as reviewer:
                review = reviewer.review_move(self.position, move, stop=job.cancelled)
            graded = Attempt(asked, text, mark_of(review), not review.is_error, reason_of(review))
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
            advice = self._advice(hint)
        except Exception as error:  # Play can go on without advice, whatever went wrong.
            advice = Advice("", f"The coach has no answer: {str(error) or type(error).__name__}")
        self.hint = advice
        self._on_change()
        if advice.move and not advice.exact and is_small(self.position):
            self._workers.submit("study", lambda job: self._prove_hint(job, LONGEST_STUDY), job)

    def _advice(self, hint: Hint) -> Advice:
        words = hint_in_words(coaching_of(self._game), self.position, hint)
        return Advice(hint.move, hint.text, hint.explanation, hint.exact, words)

    def _prove_hint(self, job: Job, seconds: float) -> None:
        solution, coaching = self._solve(job, every_move=False), coaching_of(self._game)
        if coaching.holds(self.position, solution):
            self.hint = self._advice(exact_hint(coaching, self.position, solution))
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

    def _begin_analysis(self, lines: int, seconds: float) -> None:
        try:
            known = self._known = self._known or Analysis(self._library, self._game, self.position)
        except InputError:  # The table says what is wrong with its library.
            return
        self.analysis, self.depth = self._lines_of(known, lines), 0
        began = time.monotonic()
        self._analysing = self._workers.submit(
            "study", lambda job: self._analyse(job, known, lines, began, seconds)
        )

    def _lines_of(self, known: Analysis, lines: int) -> list[Line]:
        return [
            replace(
                line_of(self._game, self.position, each.report, self._number),
                is_kept=each in known.recalled,
            )
            for each in known.findings[:lines]
        ]

    def _analyse(self, job: Job, known: Analysis, lines: int, asked: float, seconds: float) -> None:
        """It gives way to whoever waits, and finds its own work again in the engine's table."""
        control, began = job.control(), time.monotonic()
        wanted, kept = min(lines, len(self.position.codes)), known.recalled

        def give_way() -> None:
            if self._workers.is_wanted("study") or control.elapsed > seconds:
                control.stop()
            elif not control.stopped.is_set():
                self._workers.later(SLICE_TIME, give_way)

        def keep() -> None:
            nonlocal kept
            if known.findings != kept and time.monotonic() - asked >= KEPT_AFTER:
                kept = known.findings
                with suppress(InputError):  # A library that is full still shows lines.
                    known.keep()

        def hear(info: Info[ReportedScore]) -> None:
            if not job.cancelled.is_set() and known.hear(info, wanted):
                keep()
                self.analysis = self._lines_of(known, lines)
                self.depth = max(self.depth or 0, info.depth)
                self._on_change()

        self._workers.later(SLICE_TIME, give_way)
        self._search(wanted, Limits(), hear, control)
        keep()
        left = seconds - (time.monotonic() - began)
        if control.stopped.is_set() and left > 0:
            self._workers.submit(
                "study", lambda job: self._analyse(job, known, lines, asked, left), job
            )
        elif not job.cancelled.is_set():
            self.depth = None
            self._on_change()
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
