"""Results that are known without a search, put as a search would report them."""

from movegen.position import Position
from search.report import Info
from search.scores import MATE, WON, moves_to_mate
from search.solver import Solution

_SIGNS = {"win": 1, "draw": 0, "loss": -1}


def info_at_end(position: Position) -> Info:
    """For a position that has no moves."""
    value = position.rules.outcome(position.state)
    sign = (value > 0) - (value < 0)
    if position.rules.scored:
        return Info(score=sign * WON + value)
    # `mate 0` always means that the mover has lost, so a mover who has won gets a plain score.
    return Info(score=sign * MATE, mate=0 if value < 0 else None)


def info_from_solution(solution: Solution) -> Info | None:
    """None unless the solver has proved a move worth playing. In a position known only to be lost,
    every move keeps that value, and a search finds the more stubborn one."""
    is_bare_loss = solution.value == "loss" and solution.strength == "ultra-weak"
    if is_bare_loss or not (solution.is_proved and solution.move):
        return None
    size = MATE - solution.plies if solution.plies else WON + abs(solution.margin or 0)
    score = _SIGNS[solution.value] * size
    return Info(
        score=score,
        mate=moves_to_mate(score),
        pv=(solution.move,),
        depth=solution.plies or 1,
        nodes=solution.nodes,
        seconds=solution.seconds,
    )


def info_from_win(move: str, plies: int, seconds: float) -> Info:
    score = MATE - plies
    return Info(score=score, mate=moves_to_mate(score), pv=(move,), depth=plies, seconds=seconds)
