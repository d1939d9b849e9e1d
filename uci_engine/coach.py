"""Hints and grades for a learner: proved where that can be done in time, and estimated if not."""

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from eval.hints import hints_for
from movegen.errors import InputError
from movegen.position import Position
from search.limits import Control, Limits
from search.report import Info
from search.solver import MoveValue, Solution, Solver, is_small
from search.solver.solution import value_between
from uci_engine.registry import Game

if TYPE_CHECKING:
    from uci_engine.engine import Engine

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

_MEGABYTES = 512
_SOLVER_SHARE = 0.7
"""Of the time, in a position that looks small enough to solve."""
_LONG_SHOT_SHARE = 0.3
"""Of the time, for proving a win or a loss that the engine believes it has found."""
_LEAST_SEARCH_SECONDS = 0.01
_POLL_SECONDS = 0.005
_LOSS_LIMITS: tuple[tuple[int, Verdict], ...] = (
    (0, "best"),
    (40, "good"),
    (100, "inaccuracy"),
    (250, "mistake"),
)
"""The most score that a move of each grade loses, where 100 is a clear edge."""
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
    """A best move: `move` itself if none is better."""
    text: str
    """One line that gives all of this."""
    loss: int | None = None
    """Against the best move. Plies or points if exact, and the engine's score if not."""


def plays_perfectly(game: Game) -> bool:
    """Whether the game, with its parameters, is solved quickly enough to be played perfectly."""
    return is_small(game.position())


class Coach:
    """Advice on one game. One thread at a time may use it; `stop` hurries it from another."""

    def __init__(self, game: Game, *, megabytes: int = _MEGABYTES) -> None:
        self.game = game
        self._hints = hints_for(game.rules)
        self._solver = Solver(megabytes)
        self._engine: Engine | None = None

    def hint(
        self,
        position: Position,
        *,
        seconds: float = DEFAULT_SECONDS,
        stop: threading.Event | None = None,
    ) -> Hint:
        raise NotImplementedError

    def grade(
        self,
        position: Position,
        move: str,
        *,
        seconds: float = DEFAULT_SECONDS,
        stop: threading.Event | None = None,
    ) -> Grade:
        """Judge a move against the best one, in the position before it is played."""
        raise NotImplementedError
