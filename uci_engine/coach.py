"""Hints and grades for a learner: proved where that can be done in time, and estimated if not."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Literal, TypeAlias

from eval.hints import hints_for
from eval.knowledge import MAX_EVALUATION
from movegen.errors import InputError
from movegen.position import Position
from search.alphabeta import AlphaBeta
from search.limits import Control, Limits
from search.report import Info, Settings
from search.solver import MoveValue, Solution, Solver, is_small
from uci_engine.registry import Game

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
"""Of the time that is left. The rest goes to the move being graded, or to proving a mate."""
_PROVABLE_PLAN = 4
"""Turns."""
_SCORE_PER_TURN = 100
_POLL_SECONDS = 0.005
_LOSS_LIMITS: tuple[tuple[int, Verdict], ...] = (
    (0, "best"),
    (40, "good"),
    (100, "inaccuracy"),
    (250, "mistake"),
)
"""The most score that a move of each grade loses, where 100 is a clear edge."""
_PHRASES = {"perfect": "is perfect", "slower": "keeps the win, but is slower"}
_DECISIVE_SCORE = 1000
"""Scores beyond this all mean the same: the game is decided."""


@dataclass(frozen=True, kw_only=True)
class Hint:
    move: str
    exact: bool
    """Whether the move is proved to achieve the position's value."""
    text: str
    """One line that gives the move, its worth and whether that is exact or estimated."""
    explanation: tuple[str, ...] = ()
    """More lines, for a fixed-width font: Nim's sum in binary, or a rule that was ignored."""
    line: tuple[str, ...] = ()
    """The play that is expected, starting with `move`."""
    proved: MoveValue | None = None
    score: int | None = None
    """The engine's estimate, for the mover."""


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
    """A sentence for each rule that the proof ignores."""


def plays_perfectly(game: Game) -> bool:
    """Whether the game, with its parameters, is solved quickly enough to be played perfectly."""
    return is_small(game.position())


class _Allowance:
    """The time for one hint or grade."""

    def __init__(self, seconds: float, stop: threading.Event | None) -> None:
        if not 0 <= seconds < math.inf:
            raise InputError(f"the time must be a number of seconds from 0 up, not {seconds}")
        self.stop = stop or threading.Event()
        self._deadline = time.monotonic() + seconds

    def share(self, part: float) -> float:
        return max(0.0, self._deadline - time.monotonic()) * part


class Coach:
    """Advice on one game. One thread at a time may use it; `stop` hurries it from another."""

    def __init__(self, game: Game, *, megabytes: int = _SOLVER_MEGABYTES) -> None:
        self.game = game
        self._solver = Solver(megabytes)
        self._searcher = AlphaBeta(_SEARCH_MEGABYTES)

    def hint(
        self,
        position: Position,
        *,
        seconds: float = DEFAULT_SECONDS,
        stop: threading.Event | None = None,
    ) -> Hint:
        self._check(position)
        allowance = _Allowance(seconds, stop)
        if is_small(position):
            solution = self._solve(position, allowance, _SOLVER_SHARE)
            if solution.is_proved:
                return _exact_hint(position, solution)
        if plan := self.game.knowledge.plan(position):
            hint = _planned_hint(position, plan)
            is_near_end = len(plan) <= _PROVABLE_PLAN
        else:
            info = self._search(
                position, Limits(movetime=allowance.share(_SEARCH_SHARE)), allowance
            )
            hint, is_near_end = _estimated_hint(info), info.mate is not None
        if is_near_end and (solution := self._solve(position, allowance, 1)).is_proved:
            return _exact_hint(position, solution)
        return hint

    def grade(
        self,
        position: Position,
        move: str,
        *,
        seconds: float = DEFAULT_SECONDS,
        stop: threading.Event | None = None,
    ) -> Grade:
        """Judge a move against the best one, in the position before it is played."""
        self._check(position)
        move = position.move_text(position.parse_move(move))
        allowance = _Allowance(seconds, stop)
        if len(position.codes) == 1:
            text = f"{move} is the only move."
            return Grade(move=move, verdict="perfect", exact=True, best=move, text=text, loss=0)
        if is_small(position) and (grade := self._prove(position, move, allowance, _SOLVER_SHARE)):
            return grade
        if plan := self.game.knowledge.plan(position):
            turns = 1 + len(self.game.knowledge.plan(position.play(move)) or ()) - len(plan)
            grade = _estimated_grade(move, plan[0], max(0, turns), in_turns=True)
            is_near_end = len(plan) <= _PROVABLE_PLAN
        else:
            limits = Limits(movetime=allowance.share(_SEARCH_SHARE))
            best = played = self._search(position, limits, allowance)
            if best.move != move:
                # Scores from different depths would differ even for moves that are equally good.
                limits = Limits(
                    movetime=allowance.share(1), depth=max(1, best.depth), moves=(move,)
                )
                played = self._search(position, limits, allowance)
            loss = max(0, _capped(best.score) - _capped(played.score))
            grade = _estimated_grade(move, best.pv[0], loss, in_turns=False)
            is_near_end = best.mate is not None
        return (is_near_end and self._prove(position, move, allowance, 1)) or grade

    def _check(self, position: Position) -> None:
        if position.rules.spec != self.game.rules.spec:
            raise InputError(f"the game is {self.game.rules.spec}, not {position.rules.spec}")
        if position.result:
            raise InputError(f"the game is over: {position.result.reason}")

    def _solve(self, position: Position, allowance: _Allowance, share: float) -> Solution:
        return self._solver.solve(position, seconds=allowance.share(share), stop=allowance.stop)

    def _prove(
        self, position: Position, move: str, allowance: _Allowance, share: float
    ) -> Grade | None:
        best = played = self._solve(position, allowance, share)
        if best.is_proved and best.move != move:
            seconds = allowance.share(share)
            played = self._solver.solve(
                position, moves=[move], seconds=seconds, stop=allowance.stop
            )
        return _exact_grade(move, best, played) if played.is_proved else None

    def _search(self, position: Position, limits: Limits, allowance: _Allowance) -> Info:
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


def _exact_hint(position: Position, solution: Solution) -> Hint:
    assert solution.move
    lesson = hints_for(position.rules).explain(position)
    return Hint(
        move=solution.move,
        exact=True,
        text=f"{solution.move}: {solution.summary} (exact)",
        explanation=(*lesson, *_route(position, solution.move), *solution.caveats),
        line=(solution.move,),
        proved=solution,
    )


def _estimated_hint(info: Info) -> Hint:
    worth = f"{info.score / 100:+.2f}"
    if info.mate is not None:
        worth = f"looks {'won' if info.mate > 0 else 'lost'} in {_count(abs(info.mate), 'move')}"
    elif abs(info.score) > MAX_EVALUATION:
        worth = f"looks {'won' if info.score > 0 else 'lost'}"
    text = f"{info.move}: {worth} (estimated, depth {info.depth})"
    return Hint(move=info.pv[0], exact=False, text=text, line=info.pv, score=info.score)


def _planned_hint(position: Position, plan: list[str]) -> Hint:
    text = f"{plan[0]}: finishes in {_count(len(plan), 'turn')} (estimated)"
    route = _route(position, plan[0])
    return Hint(move=plan[0], exact=False, text=text, explanation=route, line=tuple(plan))


def _route(position: Position, move: str) -> tuple[str, ...]:
    """The landings of a piece that gets there by several hops."""
    gesture = position.rules.scene(position.state).gestures[move]
    if not (gesture.origin and gesture.target and gesture.route):
        return ()
    stops = dict.fromkeys((gesture.origin, *gesture.route, gesture.target))
    return (f"Route: {' '.join(stops)}",) if len(stops) > 2 else ()


def _exact_grade(move: str, best: Solution, played: Solution) -> Grade:
    assert best.move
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
    text = f"{move} {_PHRASES.get(verdict, verdict)}: {played.summary}."
    # If the value is all that was proved, any move that keeps it may be the best.
    is_level = loss == 0 or (played.value == best.value and best.strength == "ultra-weak")
    better = move if is_level else best.move
    if better != move:
        text += f" Best was {better}: {best.summary}."
    return Grade(
        move=move,
        verdict=verdict,
        exact=True,
        best=better,
        text=text,
        loss=loss,
        caveats=best.caveats,
    )


def _estimated_grade(move: str, best: str, loss: int, *, in_turns: bool) -> Grade:
    score = loss * _SCORE_PER_TURN if in_turns else loss
    verdicts = (verdict for most, verdict in _LOSS_LIMITS if score <= most)
    verdict: Verdict = next(verdicts, "blunder")
    if verdict == "best":
        best, text = move, f"{move} looks best (estimated)."
    else:
        amount = _count(loss, "turn") if in_turns else f"{loss / 100:.2f}"
        text = f"{move}: {verdict}, about {amount} worse than {best} (estimated)."
    return Grade(move=move, verdict=verdict, exact=False, best=best, text=text, loss=loss)


def _capped(score: int) -> int:
    return max(-_DECISIVE_SCORE, min(_DECISIVE_SCORE, score))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
