"""The scale on which the search keeps scores. Every score is for the player to move.

up to MAX_EVALUATION    a judgement
WON + margin            a finished game that keeps a score, won by that margin
MATE - ply              any other game, won that many plies from the root
"""

from movegen.contract import Header, RulesTable, outcome
from movegen.jit import inline

MAX_PLY = 128
WON = 20000
MATE = 32000
SLOWEST_MATE = MATE - 2 * MAX_PLY
INFINITE = MATE + 1
NO_SCORE = MATE + 2


@inline
def is_decisive(score: int) -> bool:
    return abs(score) >= WON


@inline
def final_score(rules: RulesTable, position: Header, ply: int) -> int:
    """The score of a position that has no moves."""
    value = outcome(rules, position)
    if value == 0:
        return 0
    size = WON + abs(value) if rules.scored else MATE - ply
    return size if value > 0 else -size


@inline
def shift_mate(score: int, plies: int) -> int:
    """Bring a mate `plies` nearer. The table counts from the position, the search from the root."""
    if abs(score) < SLOWEST_MATE:
        return score
    return score + plies if score > 0 else score - plies


def moves_to_mate(score: int) -> int | None:
    """As UCI counts: the winner's moves, negative if the mover is the loser."""
    if abs(score) < SLOWEST_MATE:
        return None
    moves = (MATE - abs(score) + 1) // 2
    return moves if score > 0 else -moves
