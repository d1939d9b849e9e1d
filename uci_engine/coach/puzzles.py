"""Puzzles: positions in which one move was clearly best, and was missed."""

from collections.abc import Sequence
from dataclasses import replace

from movegen.position import Position
from uci_engine.coach.analyst import Analyst, Worth
from uci_engine.coach.coaching import Coaching
from uci_engine.coach.grades import SHORT_WIN
from uci_engine.coach.results import MoveReview, Puzzle

_CLEAR_LEAD = 0.2
"""In expected score, of the solution over every other move."""
_WINNING = 0.7
_MOST_MOVES = 3
"""That the solver is asked for."""


def find_puzzle(
    analyst: Analyst, position: Position, review: MoveReview, nodes: int
) -> Puzzle | None:
    if not review.is_error or position.rules.is_solitaire or position.result:
        return None
    is_promising = review.loss >= _CLEAR_LEAD or review.before == 1
    first = _only_move(analyst, position, nodes) if is_promising else None
    if not first or first.move == review.move:
        return None
    solution, reached = [first.move], position.play(first.move)
    for _ in range(_MOST_MOVES - 1):
        replies = []
        while not reached.result and reached.mover != position.mover:
            replies.append(_best(analyst, reached, nodes).move)
            reached = reached.play(replies[-1])
        if reached.result or not (found := _only_move(analyst, reached, nodes)):
            break
        solution += [*replies, found.move]
        reached = reached.play(found.move)
    whole = (
        first
        if first.line[: len(solution)] == tuple(solution)
        else replace(first, line=tuple(solution))
    )
    line = analyst.lengthen(position, whole, nodes // _MOST_MOVES).line
    themes = themes_of(analyst.coaching, position, line, (first.mate or 0) > 0)
    if not themes and review.missed and review.best == first.move:
        themes = review.themes
    return Puzzle(
        game=position.rules.spec,
        position=str(position),
        goal=_goal(analyst, first),
        solution=tuple(solution),
        solution_text=tuple(analyst.coaching.notation.spell(position, solution)),
        played=review.move,
        themes=themes or ("defence",) * (first.expected < _WINNING and not review.missed),
    )


def themes_of(
    coaching: Coaching, position: Position, moves: Sequence[str], is_won: bool = False
) -> tuple[str, ...]:
    """Of a solution, with no search. The further its line goes, the more can be told."""
    line = coaching.follow(position, moves)
    result = line.positions[-1].result
    is_won = is_won or bool(
        result and result.winner == position.mover and not position.rules.scored
    )
    idea = (coaching.winning_idea if is_won else coaching.gaining_idea)(line, position.mover)
    return idea.themes if idea else ()


def _only_move(analyst: Analyst, position: Position, nodes: int) -> Worth | None:
    """The best move, if there is a choice and no other will do."""
    best = _best(analyst, position, nodes)
    others = [move for move in position.moves if move != best.move]
    if not others:
        return None
    second = _best(analyst, position, nodes, others)
    if best.expected - second.expected >= _CLEAR_LEAD:
        return best
    # Where other moves win too, the puzzle is to be quickest. Pruning can hide a short win, so the
    # solver looks for another as well.
    if not _is_short_win(best) or (second.mate or 0) == 1:
        return None
    if best.mate == 1:
        return best
    is_shared = (second.mate or 0) > 0 or analyst.prove_win(position, nodes, others)
    return None if is_shared else best


def _best(
    analyst: Analyst, position: Position, nodes: int, moves: list[str] | None = None
) -> Worth:
    among = moves or ()
    return analyst.solve(position, among) or analyst.confirm(
        position, analyst.search(position, nodes, among), nodes, among
    )


def _is_short_win(worth: Worth) -> bool:
    return bool(worth.solution) and 0 < (worth.mate or 0) <= SHORT_WIN


def _goal(analyst: Analyst, first: Worth) -> str:
    if _is_short_win(first):
        return f"Find {analyst.coaching.forced_win(first.mate)}"
    return "Find the winning move" if first.expected >= _WINNING else "Find the only good move"
