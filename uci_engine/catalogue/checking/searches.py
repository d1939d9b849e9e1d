"""What the searches must make of a game."""

import copy
from collections.abc import Iterator
from typing import Any

from eval.knowledge import Knowledge
from eval.margins import Margins
from movegen.position import Position
from search.alphabeta import AlphaBeta
from search.limits import Control, Limits
from search.report import Info, Settings
from search.scores import MATE, WON
from search.solver import Solver
from uci_engine.catalogue.checking.trial import Trial, candidates, require, requirement

_MOST_LEAVES = 700
_DEEPEST = 4
"""Any deeper and a line could repeat itself, which makes a value depend on its path."""
_SOLVED_PLIES = 3
_MOST_SOLVED_POSITIONS = 300
_SOLVER_SECONDS = 30


def searched(knowledge: Knowledge, position: Position, **limits: Any) -> Info:
    """What a new searcher makes of a position."""
    return AlphaBeta(1).search(
        knowledge, position, Limits(**limits), Settings(), Control(), lambda info: None
    )


@requirement("Alpha-beta without pruning gives the minimax value", at_extremes=False)
def search_equals_minimax(trial: Trial) -> None:
    knowledge = copy.copy(trial.knowledge)
    knowledge.margins = Margins(quiescence_plies=0, deeper_entries=0)
    for position in trial.each(_early_middle_and_late(trial)):
        depth, moves = _affordable_depth(knowledge, position), candidates(knowledge, position)
        values = {position.move_text(m): _value_of(knowledge, position, m, depth) for m in moves}
        info, best = searched(knowledge, position, depth=depth), max(values.values())
        require(
            info.score == values[info.pv[0]] == best,
            f"at depth {depth} it gives {info.move} and {info.score}, where minimax gives {best}; "
            "the key may leave something out, or over may be unset when the game has ended",
        )


@requirement("The game's own margins give a legal line", at_extremes=False)
def search_gives_a_legal_line(trial: Trial) -> None:
    for position in trial.each(_early_middle_and_late(trial)):
        info = searched(trial.knowledge, position, nodes=3000)
        require(info.move in position.moves, f"the search plays {info.move}")
        position.play(*info.pv)


@requirement("The solver's hints change no result", at_extremes=False)
def hints_are_sound(trial: Trial) -> None:
    late = (game[-1 - back] for game in trial.games for back in (1, 2, 3) if back < len(game))
    for position in trial.each(trial.game.position(str(position)) for position in late):
        budget = iter(range(_MOST_SOLVED_POSITIONS))
        if not position.result and (value := _proved(position, _SOLVED_PLIES, budget)):
            solution = Solver(4).solve(
                position, seconds=_SOLVER_SECONDS, value_only=True, method="alphabeta"
            )
            is_sound = solution.value in (value, "unknown")
            require(is_sound, f"the solver finds a {solution.value}, but the rules give a {value}")


def _proved(position: Position, depth: int, budget: Iterator[int]) -> str | None:
    """A win or a loss that shows within so many plies, and so many positions."""
    if result := position.result:
        return {position.mover: "win", None: None}.get(result.winner, "loss")
    is_lost = True
    for code in position.codes:
        if not depth or next(budget, None) is None:
            return None
        child = position.after(code)
        value = _proved(child, depth - 1, budget)
        if value and (value == "win") == (child.mover == position.mover):
            return "win"
        is_lost &= value is not None
    return "loss" if is_lost else None


def _minimax(knowledge: Knowledge, position: Position, depth: int, ply: int) -> int:
    moves = candidates(knowledge, position) if depth and not position.state.over else []
    if position.state.over or (depth and not moves and not position.state.drawn):
        value = position.rules.outcome(position.state)
        size = WON + abs(value) if position.rules.scored else MATE - ply
        return int(size * ((value > 0) - (value < 0)))
    if position.state.drawn:
        return 0
    if not depth:
        return knowledge.score(position)
    return max(_value_of(knowledge, position, move, depth, ply) for move in moves)


def _value_of(knowledge: Knowledge, position: Position, move: int, depth: int, ply: int = 0) -> int:
    child = position.after(move)
    value = _minimax(knowledge, child, depth - 1, ply + 1)
    return value if child.mover == position.mover else -value


def _affordable_depth(knowledge: Knowledge, position: Position) -> int:
    child = position.after(position.codes[0])
    width = max(len(candidates(knowledge, position)), len(child.codes))
    return max(
        depth for depth in range(1, _DEEPEST + 1) if depth == 1 or width**depth < _MOST_LEAVES
    )


def _early_middle_and_late(trial: Trial) -> Iterator[Position]:
    """Read afresh, so that they have no past to repeat."""
    for positions in trial.games[:2]:
        last = len(positions) - 2
        for ply in {last // 8, last // 2, max(0, last - 2), last} if last >= 0 else ():
            yield trial.game.position(str(positions[ply]))
