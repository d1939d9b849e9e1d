"""What a node teaches the histories: about its moves, the move that led to it, and the
evaluation. `history.py` has the tables."""

from movegen.contract import NO_MOVE, NOISY
from movegen.jit import inline
from search.alphabeta.history import history_bonus, record_error, reward, reward_swing
from search.alphabeta.state import Frame, Worker, margins_of, relative
from search.alphabeta.table import UPPER, settles
from search.scores import NO_SCORE

_LARGEST_SWING_BONUS = 1200
_HEAVY_REDUCTION = 3


@inline
def _follows_quiet_move(frame: Frame) -> bool:
    """Of the opponent's."""
    parent = relative(frame, -1)
    return parent.move != NO_MOVE and not parent.move & NOISY and parent.mover != frame.mover


@inline
def learn_from_swing(worker: Worker, frame: Frame, depth: int, is_principal: bool) -> int:
    """The evaluation shows what the last move was worth. Credit it, and return a change of depth
    that takes back a reduction which it did not deserve, or adds to one that it did."""
    parent, margins = relative(frame, -1), margins_of(worker)
    if parent.evaluation == NO_SCORE or parent.mover == frame.mover:
        return 0
    swing = margins.tempo - frame.evaluation - parent.evaluation
    if margins.swing_bonus and _follows_quiet_move(frame):
        bonus = max(-_LARGEST_SWING_BONUS, min(_LARGEST_SWING_BONUS, margins.swing_bonus * swing))
        reward_swing(worker, parent, bonus)
    if not margins.hindsight_margin or is_principal or frame.is_verifying:
        return 0
    if parent.reduction >= _HEAVY_REDUCTION and swing > margins.tempo:
        return 1
    return -int(parent.reduction > 0 and depth > 1 and swing < -margins.hindsight_margin)


@inline
def learn_from_stored_cutoff(worker: Worker, frame: Frame, move: int, depth: int) -> None:
    if margins_of(worker).stored_cutoff_share and move and not move & NOISY:
        bonus = history_bonus(worker, depth) * margins_of(worker).stored_cutoff_share >> 10
        reward(worker, frame, move, bonus)


@inline
def learn_from_result(
    worker: Worker, frame: Frame, best: int, best_move: int, bound: int, depth: int
) -> None:
    parent, margins = relative(frame, -1), margins_of(worker)
    if bound == UPPER and _follows_quiet_move(frame):
        bonus = history_bonus(worker, depth) * margins.refutation_share >> 10
        reward(worker, parent, parent.move, bonus)
    # The evaluation is not expected to foresee a noisy move, or to judge a threatened position.
    is_comparable = frame.evaluation != NO_SCORE and not best_move & NOISY
    if margins.correction_weight and is_comparable and settles(bound, best, frame.evaluation):
        record_error(worker, frame, best, depth)
