"""Which moves are not worth searching at all, near the horizon."""

from movegen.contract import NOISY
from movegen.jit import inline
from search.alphabeta.picker import NO_QUIETS, is_past_good_noisy, narrow_to_forcing, wins_exchange
from search.alphabeta.reductions import PLY
from search.alphabeta.state import (
    Frame,
    Worker,
    margins_of,
    position_of,
    relative,
)
from search.scores import NO_SCORE, is_decisive


@inline
def is_improving(frame: Frame) -> bool:
    """Whether the mover stands better than at its last turn, so that a fail high is likelier."""
    if frame.evaluation == NO_SCORE:
        return False
    for plies_ago in (2, 4):
        earlier = relative(frame, -plies_ago)
        if earlier.evaluation != NO_SCORE and earlier.mover == frame.mover:
            return frame.evaluation > earlier.evaluation
    return True


@inline
def should_skip(
    worker: Worker, frame: Frame, move: int, alpha: int, depth: int, reduction: int, history: int
) -> bool:
    """Whether to skip a move, at a node that is already known not to be lost."""
    margins = margins_of(worker)
    if move & NOISY:
        allowance = margins.noisy_exchange_margin * depth
        is_suspect = depth <= margins.exchange_depth and is_past_good_noisy(frame)
        return is_suspect and not wins_exchange(worker, frame, move, -allowance)

    # Late move pruning: good moves come early, and few plies remain to show otherwise.
    enough = margins.late_move_base + depth * depth >> (0 if frame.is_improving else 1)
    is_late = depth <= margins.late_move_depth and frame.count > enough

    # Futility and the exchange go by the depth that the move would really get.
    reduced = max(0, depth - 1 - reduction // PLY)
    hope = frame.evaluation + margins.futility_base + margins.futility_margin * reduced
    is_futile = reduced < margins.futility_depth and hope <= alpha and not is_decisive(alpha)
    if (is_late or is_futile) and not frame.picker.is_narrowed:
        if not margins.forcing_exchange_margin or position_of(frame).threatened:
            frame.picker.skip_quiets = NO_QUIETS
            return True
        if not narrow_to_forcing(worker, frame, move):
            return True
    if frame.picker.is_narrowed:
        # The evaluation cannot see a mating attack, so a lost cause may still have its checks.
        return not wins_exchange(worker, frame, move, -margins.forcing_exchange_margin * depth)
    if depth <= margins.history_depth and history < -margins.history_margin * depth:
        return True
    allowance = margins.quiet_exchange_margin * reduced * reduced
    return reduced < margins.exchange_depth and not wins_exchange(worker, frame, move, -allowance)
