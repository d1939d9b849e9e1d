"""Past the horizon: play out noisy moves, so that no position is judged in mid-exchange."""

from movegen.contract import NO_MOVE, NOISY
from movegen.jit import inline, routine
from search.alphabeta.history import corrected
from search.alphabeta.node import (
    can_repeat,
    draw_score,
    ended_score,
    enter,
    extend_line,
    firmed,
    is_proof,
    make,
    moves_again,
    recall,
    remember,
    static_evaluation,
)
from search.alphabeta.picker import (
    ALL_QUIETS,
    FORCING_QUIETS,
    GOOD_NOISY_ONLY,
    begin,
    is_playable,
    next_move,
    wins_exchange,
)
from search.alphabeta.state import (
    Frame,
    Worker,
    knowledge_of,
    margins_of,
    position_of,
    relative,
)
from search.alphabeta.table import LOWER, UPPER, settles
from search.scores import INFINITE, NO_SCORE, WON, is_decisive


@inline
def quiesce_child(worker: Worker, frame: Frame, alpha: int, beta: int, plies: int) -> int:
    if moves_again(frame):
        return quiesce(worker, relative(frame, 1), alpha, beta, plies)
    return -quiesce(worker, relative(frame, 1), -beta, -alpha, plies)


@routine
def quiesce(worker: Worker, frame: Frame, alpha: int, beta: int, plies: int) -> int:
    """`plies` counts from the horizon."""
    best = enter(worker, frame)
    if best != NO_SCORE:
        return best
    position, margins, is_principal = position_of(frame), margins_of(worker), beta - alpha > 1
    if beta <= draw_score(worker, frame) and can_repeat(worker, frame):
        return draw_score(worker, frame)
    if plies >= margins.quiescence_plies or not (
        position.threatened
        or knowledge_of(worker).noisy_moves
        or knowledge_of(worker).forcing_moves
    ):
        return corrected(worker, frame, static_evaluation(worker, frame))

    hash_move, stored, evaluation, _, bound, was_principal = recall(worker, frame)
    if is_proof(worker, bound, stored) or (not is_principal and settles(bound, stored, beta)):
        return stored

    # The mover may stand on the evaluation, unless it is threatened.
    if position.threatened:
        evaluation = frame.evaluation = NO_SCORE
        best, selection = -INFINITE, ALL_QUIETS
    else:
        if evaluation == NO_SCORE:
            evaluation = static_evaluation(worker, frame)
        best = frame.evaluation = corrected(worker, frame, evaluation)
        if not is_decisive(stored) and settles(bound, stored, best):
            best = stored
        if best >= beta:
            best = firmed(worker, best, beta)
            if not bound:
                remember(worker, frame, NO_MOVE, best, evaluation, 0, LOWER, was_principal)
            return best
        alpha = max(alpha, best)
        selection = FORCING_QUIETS if plies < margins.forcing_plies else GOOD_NOISY_ONLY

    if not (
        hash_move
        and (position.threatened or hash_move & NOISY)
        and is_playable(worker, frame, hash_move)
    ):
        hash_move = NO_MOVE
    begin(worker, frame, hash_move, selection, -margins.quiescence_exchange)
    best_move, quiets_tried = NO_MOVE, 0
    while move := next_move(worker, frame):
        if best > -WON:
            if position.threatened and margins.evasions_tried:
                quiets_tried += not move & NOISY
                if quiets_tried >= margins.evasions_tried:
                    break
            if move & NOISY and not position.threatened:
                hope = _most_hoped_for(worker, frame, move, alpha)
                if hope <= alpha:
                    best = max(best, hope)
                    continue
            elif not wins_exchange(worker, frame, move, -margins.quiescence_exchange):
                continue
        make(worker, frame, move)
        score = quiesce_child(worker, frame, alpha, beta, plies + 1)
        if worker.stopped:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if is_principal:
                extend_line(frame, move)
            if score >= beta:
                best = firmed(worker, best, beta)
                break
    if best == -INFINITE:
        return ended_score(worker, frame)

    bound = LOWER if best >= beta else UPPER
    remember(worker, frame, best_move, best, evaluation, 0, bound, was_principal)
    return best


@inline
def _most_hoped_for(worker: Worker, frame: Frame, move: int, alpha: int) -> int:
    """Delta pruning: what a noisy move can reach, reckoned only if the mover is short of alpha."""
    hope = frame.evaluation + margins_of(worker).delta_margin
    if not margins_of(worker).delta_margin or hope > alpha:
        return INFINITE
    if hope + frame.picker.gain > alpha and not wins_exchange(worker, frame, move, 1):
        return hope
    return hope + frame.picker.gain
