"""Hints and grades for a learner: proved where that can be done in time, and estimated if not."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from eval.hints import hints_for
from eval.scales import ReportedScore, SearchScore
from movegen.errors import InputError
from movegen.position import AnyMove, AnyPosition, Position
from search.alphabeta import AlphaBeta
from search.limits import Control, Limits
from search.report import Info, Settings
from search.solver import MoveValue, Solution, Solver, is_small
from uci_engine.catalogue.registry import AnyGame, Game, game_of
from uci_engine.coach.analyst import Stopped
from uci_engine.coach.coaching import Coaching, counted
from uci_engine.coach.reasons import outcome_of, score_in_words
from uci_engine.coach.results import MoveReview
from uci_engine.coach.reviewer import DEFAULT_NODES, SOLVER_EFFORT, Reviewer

Verdict: TypeAlias = Literal[
    "perfect",
    "slower",
    "keeps the result",
    "throws away the win",
    "throws away the draw",
    "best",
    "good",
    "inaccuracy",
    "mistake",
    "blunder",
]
"""The first five are proved, and the rest estimated."""

DEFAULT_SECONDS = 1.0

_SOLVER_MEGABYTES = 512
_SEARCH_MEGABYTES = 16
_SOLVER_SHARE = 0.7
"""Of the time, in a position that looks small enough to solve."""
_SEARCH_SHARE = 0.5
"""Of the time that is left. The rest goes to proving a mate."""
_PROVABLE_PLAN = 4
"""Turns."""
_POLL_SECONDS = 0.005
_HURRIED_NODES = 500
_AMPLE_SECONDS = 3600.0
_DECISIVE_SCORE = 1000
"""`Grade.loss` does not tell larger scores apart."""


@dataclass(frozen=True, kw_only=True)
class Hint:
    move: str
    exact: bool
    """Whether the move is proved to achieve the position's value."""
    text: str
    """One line that gives the move, its worth and whether that is exact or estimated."""
    explanation: tuple[str, ...] = ()
    """More lines, for a fixed-width font: Nim's sum in binary, or the route of a hop."""
    line: tuple[str, ...] = ()
    """The play that is expected, starting with `move`."""
    proved: MoveValue | None = None
    score: ReportedScore | None = None
    """The engine's estimate, for the mover."""
    caveats: tuple[str, ...] = ()
    """A sentence for each rule that the proof ignores."""


@dataclass(frozen=True, kw_only=True)
class Grade:
    move: str
    verdict: Verdict
    exact: bool
    best: str
    """A best move: `move` itself if none is known to be better."""
    text: str
    """One line that gives all of this."""
    loss: int | None = None
    """Against the best move, where that can be counted: plies or points if the grade is exact, and
    if not, the engine's score or a race's turns."""
    caveats: tuple[str, ...] = ()
    """A sentence for each rule that the proof ignores, even if that left only an estimate."""
    review: MoveReview | None = None
    """The same move as a review of the whole game gives it, with its reason."""


def plays_perfectly(game: Game) -> bool:
    """Whether the game, with its parameters, is solved quickly enough to be played perfectly."""
    return is_small(game.position())


class _Allowance:
    """The time for one hint."""

    def __init__(self, seconds: float, stop: threading.Event | None) -> None:
        self.stop = stop or threading.Event()
        self._deadline = time.monotonic() + seconds

    def share(self, part: float) -> float:
        return max(0.0, self._deadline - time.monotonic()) * part


class Coach:
    """Advice on one game. One thread at a time may use it; `stop` hurries it from another."""

    def __init__(self, game: AnyGame, *, megabytes: int = _SOLVER_MEGABYTES) -> None:
        self.game = game_of(game)
        self._solver = Solver(megabytes)
        self._searcher = AlphaBeta(_SEARCH_MEGABYTES)
        self._reviewer = Reviewer(self.game, megabytes=megabytes)
        self._coaching = self._reviewer.coaching

    def hint(
        self,
        position: AnyPosition,
        *,
        seconds: float = DEFAULT_SECONDS,
        stop: threading.Event | None = None,
    ) -> Hint:
        position = self._checked(position, seconds)
        allowance = _Allowance(seconds, stop)
        if is_small(position):
            solution = self._solve(position, allowance, _SOLVER_SHARE)
            if self._coaching.holds(position, solution):
                return exact_hint(self._coaching, position, solution)
        if plan := self.game.knowledge.plan(position):
            hint = _planned_hint(self._coaching, position, plan)
            is_near_end = len(plan) <= _PROVABLE_PLAN
        else:
            info = self._search(
                position, Limits(movetime=allowance.share(_SEARCH_SHARE)), allowance
            )
            hint, is_near_end = (
                _estimated_hint(self._coaching, position, info),
                info.mate is not None,
            )
        if is_near_end:
            solution = self._solve(position, allowance, 1)
            if self._coaching.holds(position, solution):
                return exact_hint(self._coaching, position, solution)
        return hint

    def grade(
        self,
        position: AnyPosition,
        move: AnyMove,
        *,
        seconds: float = DEFAULT_SECONDS,
        stop: threading.Event | None = None,
    ) -> Grade:
        """Judge a move against the best one, in the position before it is played.

        `seconds` sets an amount of work that seldom takes longer, so the grade is the same on any
        machine. The default does the work of a review.
        """
        position = self._checked(position, seconds)
        reviewer, effort = self._reviewer, min(seconds, _AMPLE_SECONDS) / DEFAULT_SECONDS
        reviewer.nodes = max(_HURRIED_NODES, round(DEFAULT_NODES * min(1, effort)))
        reviewer.analyst.proof_nodes = round(DEFAULT_NODES * SOLVER_EFFORT * effort)
        try:
            review, best, played = reviewer.judge(position, move, stop)
        except Stopped:
            reviewer.nodes = reviewer.analyst.proof_nodes = _HURRIED_NODES
            review, best, played = reviewer.judge(position, move, None)
        if best.solution and played.solution:
            return _exact_grade(review, best.solution, played.solution)
        if len(position.codes) == 1:
            text = f"{review.move_text} is the only move."
            return replace(_estimated_grade(review, 0), verdict="perfect", exact=True, text=text)
        estimate = _estimated_grade(review, max(0, _capped(best.score) - _capped(played.score)))
        return replace(estimate, caveats=reviewer.analyst.caveats)

    def _checked(self, given: AnyPosition, seconds: float) -> Position:
        if not 0 <= seconds < math.inf:
            raise InputError(f"the time must be a number of seconds from 0 up, not {seconds}")
        position = self.game.position(given)
        if position.result:
            raise InputError(f"the game is over: {position.result.reason}")
        return position

    def _solve(self, position: Position, allowance: _Allowance, share: float) -> Solution:
        return self._solver.solve(position, seconds=allowance.share(share), stop=allowance.stop)

    def _search(
        self, position: Position, limits: Limits, allowance: _Allowance
    ) -> Info[SearchScore]:
        control = Control()
        arguments = self.game.knowledge, position, limits, Settings(overhead=0), control
        with ThreadPoolExecutor(1, "coach") as pool:
            try:
                future = pool.submit(self._searcher.search, *arguments, lambda info: None)
                while not (allowance.stop.is_set() or wait([future], _POLL_SECONDS).done):
                    pass
            finally:
                control.stop()
        return future.result()


def exact_hint(coaching: Coaching, position: Position, solution: Solution) -> Hint:
    assert solution.move
    lesson = hints_for(position.rules).explain(position)
    move = coaching.spell(position, [solution.move])
    return Hint(
        move=solution.move,
        exact=True,
        text=f"{move}: {outcome_of(coaching, solution)} (exact)",
        explanation=(*lesson, *_route(position, solution.move)),
        line=(solution.move,),
        proved=solution,
        caveats=solution.caveats,
    )


def _estimated_hint(coaching: Coaching, position: Position, info: Info[SearchScore]) -> Hint:
    score = coaching.game.knowledge.reported(position, info.score)
    worth = score_in_words(coaching, score, info.mate)
    text = f"{coaching.spell(position, info.pv[:1])}: {worth} (estimated)"
    return Hint(move=info.pv[0], exact=False, text=text, line=info.pv, score=score)


def _planned_hint(coaching: Coaching, position: Position, plan: list[str]) -> Hint:
    move, route = coaching.spell(position, plan[:1]), _route(position, plan[0])
    text = f"{move}: finishes in {counted(len(plan), 'turn')} (estimated)"
    return Hint(move=plan[0], exact=False, text=text, explanation=route, line=tuple(plan))


def _route(position: Position, move: str) -> tuple[str, ...]:
    """The landings of a piece that gets there by several hops."""
    gesture = position.rules.scene(position.state).gestures[move]
    if not (gesture.origin and gesture.target and gesture.route):
        return ()
    stops = dict.fromkeys((gesture.origin, *gesture.route, gesture.target))
    return (f"Route: {' '.join(stops)}",) if len(stops) > 2 else ()


def _exact_grade(review: MoveReview, best: Solution, played: Solution) -> Grade:
    verdict: Verdict = "keeps the result"
    loss = None
    if played.value != best.value:
        verdict = "throws away the win" if best.value == "win" else "throws away the draw"
    if best.margin is not None and played.margin is not None:
        loss = best.margin - played.margin
    elif played.value == best.value and "ultra-weak" not in (best.strength, played.strength):
        loss = abs((played.plies or 0) - (best.plies or 0))
        verdict = "slower" if best.value == "win" else verdict
    verdict = "perfect" if loss == 0 else verdict
    return Grade(
        move=review.move,
        verdict=verdict,
        exact=True,
        best=review.best,
        text=review.text,
        loss=loss,
        caveats=best.caveats,
        review=review,
    )


def _estimated_grade(review: MoveReview, loss: int) -> Grade:
    grade = review.grade
    if grade == "book" or grade == "great":
        grade = "best" if review.best == review.move else "good"
    return Grade(
        move=review.move,
        verdict=grade,
        exact=False,
        best=review.best,
        text=f"{review.text.removesuffix('.')} (estimated).",
        loss=loss,
        review=review,
    )


def _capped(score: int) -> int:
    return max(-_DECISIVE_SCORE, min(_DECISIVE_SCORE, score))
