"""Principal variation search: the tree, for any game.

Each technique is a bet that some part of the tree does not matter. `Margins` says which bets a game
takes, and at what odds.
"""

from movegen.contract import FORCED, NO_MOVE, NOISY
from movegen.jit import inline, routine
from movegen.jit.intrinsics import call, divide
from search.alphabeta.history import (
    corrected,
    history_bonus,
    noisy_history,
    quiet_history,
    record_cutoff,
    record_error,
    reward,
    reward_swing,
)
from search.alphabeta.node import (
    can_repeat,
    enter,
    extend_line,
    is_proof,
    look_up_ending,
    make,
    moves_again,
    note_root_move,
    recall,
    remember,
    static_evaluation,
)
from search.alphabeta.picker import (
    ALL_QUIETS,
    BY_HISTORY,
    GOOD_NOISY_ONLY,
    begin,
    begin_root,
    is_playable,
    next_move,
    wins_exchange,
)
from search.alphabeta.pruning import PLY, is_improving, should_skip
from search.alphabeta.quiescence import quiesce, quiesce_child
from search.alphabeta.state import MOVES_BLAMED, RANKED, Frame, Worker, position_of, relative
from search.alphabeta.table import EXACT, LOWER, NO_BOUND, UPPER, fetch_early, settles
from search.scores import (
    INFINITE,
    MATE,
    MAX_PLY,
    NO_SCORE,
    WON,
    final_score,
    is_decisive,
)

_PROBCUT_REDUCTION = 4
_TRIAL_PROMISE = 4
"""A trial is made only if the evaluation is already this fraction of the way to its margin."""
_NULL_LEAD_DEPTH = 12
"""The lead that a null move needs has shrunk to nothing by this depth."""
_SINGULAR_DEPTH_SLACK = 3
_LARGEST_SWING_BONUS = 1200
_MANY_CUTOFFS = 3
_HEAVY_REDUCTION = 3
_ROOT_UNREDUCED = 3
_ENDING_DEPTH = 6
"""An endgame table's answer is stored as if searched this much deeper."""


@routine
def search(
    worker: Worker, frame: Frame, alpha: int, beta: int, depth: int, expects_cut: bool
) -> int:
    """The position's score if that lies inside the window, and otherwise a bound on it.

    Once `worker.stopped` is set the result means nothing.
    """
    if depth <= 0:
        return quiesce(worker, frame, alpha, beta, 0)
    score = enter(worker, frame)
    if score != NO_SCORE:
        return score
    position, margins, excluded = position_of(frame), worker.margins, frame.excluded
    is_root, depth = frame.ply == 0, min(depth, MAX_PLY - 1)
    is_principal = is_root or beta - alpha > 1

    # 1. No line from here can beat a mate that is nearer the root.
    if not is_root:
        alpha, beta = max(alpha, frame.ply - MATE), min(beta, MATE - frame.ply - 1)
        if alpha >= beta:
            return alpha
    if beta <= 0 and not excluded and can_repeat(worker, frame):
        return 0

    # 2. An earlier search of this position may answer this one.
    hash_move, stored, evaluation, stored_depth, bound, was_principal = recall(worker, frame)
    was_principal |= is_principal
    is_deep_enough = stored_depth >= depth if margins.deeper_entries else stored_depth == depth
    # The key does not know how near a draw by move count is.
    is_fresh = not margins.stale_plies or position.reversible_plies < margins.stale_plies
    is_proved = is_proof(worker, bound, stored)
    if (
        (is_deep_enough or (is_proved and (stored >= beta) == (stored > 0)))
        and is_fresh
        and not (is_principal or excluded)
        and settles(bound, stored, beta)
    ):
        if margins.stored_cutoff_share and stored >= beta and hash_move and not hash_move & NOISY:
            bonus = history_bonus(worker, depth) * margins.stored_cutoff_share >> 10
            reward(worker, frame, hash_move, bonus)
        return stored
    if hash_move and not is_playable(worker, frame, hash_move):
        hash_move = NO_MOVE

    # An endgame table's win is a floor and its loss a ceiling: only a search can find the mate.
    floor, ceiling = -INFINITE, INFINITE
    if worker.prober and not (is_root or excluded or is_proved):
        floor, ceiling = look_up_ending(worker, frame, depth)
        if floor >= beta or ceiling <= alpha or floor == ceiling:
            score = floor if floor >= beta else ceiling
            bound = EXACT if floor == ceiling else LOWER if floor >= beta else UPPER
            depth = min(depth + _ENDING_DEPTH, MAX_PLY - 1)
            remember(worker, frame, NO_MOVE, score, evaluation, depth, bound, was_principal)
            return score

    # 3. Judge the position. A stored bound is a better estimate than the evaluation.
    if position.threatened:
        evaluation = estimate = frame.evaluation = NO_SCORE
        frame.doubt = 0
    elif excluded:
        estimate = frame.evaluation
    else:
        if evaluation == NO_SCORE:
            evaluation = static_evaluation(worker, frame)
            remember(worker, frame, NO_MOVE, 0, evaluation, 0, NO_BOUND, was_principal)
        estimate = frame.evaluation = corrected(worker, frame, evaluation)
        if not is_decisive(stored) and settles(bound, stored, estimate):
            estimate = stored
        depth += _learn_from_swing(worker, frame, depth, is_principal)
    improving = is_improving(frame)
    child = relative(frame, 1)
    child.killers[0] = child.killers[1] = relative(frame, 2).cutoffs = 0

    # 4. Try to settle the node without searching its moves properly.
    is_rechecking = excluded or frame.is_verifying
    if not (is_principal or position.threatened or is_rechecking or is_decisive(beta)):
        score = _prune_node(worker, frame, beta, depth, estimate, improving, expects_cut)
        if score != NO_SCORE:
            return score
        if 0 < margins.trial_depth <= depth:
            score = _trial(worker, frame, beta, depth, estimate, expects_cut)
            if score != NO_SCORE:
                return score
        raised = beta + margins.probcut_margin - margins.probcut_margin * improving // 4
        is_refuted = bound and stored_depth > depth - _PROBCUT_REDUCTION and stored < raised
        if 0 < margins.probcut_depth <= depth and not is_refuted:
            score = _probcut(worker, frame, raised, depth, hash_move, expects_cut)
            if score != NO_SCORE:
                depth = max(1, depth - _PROBCUT_REDUCTION + 1)
                remember(worker, frame, frame.move, score, evaluation, depth, LOWER, was_principal)
                return score

    if (
        margins.stored_probcut_margin
        and bound & LOWER
        and is_fresh
        and stored_depth > depth - _PROBCUT_REDUCTION
        and stored >= beta + margins.stored_probcut_margin
        and not (is_principal or is_rechecking or is_decisive(stored) or is_decisive(beta))
    ):
        return beta + margins.stored_probcut_margin

    improving |= frame.evaluation != NO_SCORE and frame.evaluation >= beta

    # 5. With no hash move the ordering is poor. A shallower search finds one for next time.
    is_unhashed = not (hash_move or is_root) and (is_principal or expects_cut)
    if 0 < margins.unhashed_depth <= depth and is_unhashed:
        depth -= 1

    # 6. If every other move falls well short of the hash move, it deserves a deeper look.
    is_forced = bool(margins.forced_extension) and position.threatened == FORCED
    extension = int(is_forced)
    if (
        0 < margins.singular_depth <= depth
        and hash_move
        and not (excluded or is_root or is_forced)
        and bound & LOWER
        and stored_depth >= depth - _SINGULAR_DEPTH_SLACK
        and not is_decisive(stored)
        and frame.ply < 2 * worker.root_depth
    ):
        bar = stored - max(1, depth * margins.singular_margin // 16)
        frame.excluded = hash_move
        score = search(worker, frame, bar - 1, bar, (depth - 1) // 2, expects_cut)
        frame.excluded = NO_MOVE
        if score < bar:
            extension, lead = 1, bar - score + (frame.doubt * margins.extension_doubt >> 10)
            if not is_principal and lead > margins.double_extension_margin:
                is_far_ahead = lead > margins.triple_extension_margin
                extension = 3 if is_far_ahead and not hash_move & NOISY else 2
                if depth < margins.singular_deepening_depth:
                    depth, extension = depth + 1, extension - 1
        elif score >= beta and not is_principal and not is_decisive(score):
            return score  # Two different moves fail high.
        elif stored >= beta or expects_cut:
            extension = -2

    # 7. Search the moves, best first.
    node_reduction = (
        margins.cut_node_reduction * expects_cut
        + margins.not_improving_reduction * (not improving)
        + margins.principal_reduction * was_principal
        + margins.noisy_hash_move_reduction * bool(hash_move & NOISY)
        + margins.open_window_reduction * is_principal
        + margins.stored_low_reduction * bool(was_principal and bound and stored <= alpha)
    )
    best, best_move, count, tried = -INFINITE, NO_MOVE, 0, 0
    begin(worker, frame, hash_move, ALL_QUIETS, BY_HISTORY)
    if is_root:
        begin_root(worker, frame)
    while move := next_move(worker, frame):
        if move == excluded:
            continue
        count += 1
        reduction = _late_move_reduction(worker, depth, count)
        if move & NOISY:
            history = noisy_history(worker, frame, move)
            reduction += margins.noisy_reduction
        else:
            history = quiet_history(worker, frame, move)
        reduction -= divide(history, margins.history_reduction_divisor)
        if (
            best > -WON
            and not is_root
            and should_skip(worker, frame, move, alpha, depth, count, reduction, history, improving)
        ):
            continue

        make(worker, frame, move)
        reduction += node_reduction + margins.cutoffs_reduction * (child.cutoffs > _MANY_CUTOFFS)
        new_depth = depth - 1 + (extension if move == hash_move or is_forced else 0)
        if position_of(child).threatened:
            reduction += margins.threat_reduction
            is_extended = depth <= margins.threat_extension and frame.ply < 2 * worker.root_depth
            new_depth = max(new_depth, depth) if is_extended else new_depth
        if count == 1:
            score = _descend(
                worker, frame, alpha, beta, new_depth, not (is_principal or expects_cut)
            )
        else:
            if not 0 < margins.reduction_depth <= depth or (is_root and count <= _ROOT_UNREDUCED):
                reduction = 0
            score = _search_later_move(
                worker, frame, alpha, beta, new_depth, reduction, best, expects_cut
            )
        if is_root:
            note_root_move(worker, score, alpha, beta)
        if worker.stopped:
            return 0

        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
            if is_principal:
                extend_line(frame, move)
            if score >= beta:
                frame.cutoffs += 1
                record_cutoff(worker, frame, move, depth, tried)
                break
            node_reduction += margins.raised_alpha_reduction
        if tried < MOVES_BLAMED:
            frame.tried[tried] = move
            tried += 1
    if count == 0:
        return alpha if excluded else final_score(worker.rules, position, frame.ply)
    if excluded or (is_root and (worker.root.first or not worker.root.is_whole)):
        return best

    # 8. A mate once proved gives way only to a quicker one, or mates would come and go.
    best = max(floor, min(best, ceiling))
    bound = LOWER if best >= beta else EXACT if best_move else UPPER
    if is_proved and not (is_proof(worker, bound, best) and abs(best) >= abs(stored)):
        best, bound = stored, EXACT
        if stored > 0:
            best_move = hash_move
            if not is_root:
                frame.line[0], frame.line_length = hash_move, 1

    # 9. Keep the result, and learn from it.
    remember(worker, frame, best_move, best, evaluation, depth, bound, was_principal)
    _learn_from_result(worker, frame, best, best_move, bound, depth)
    return best


@inline
def _descend(
    worker: Worker, frame: Frame, alpha: int, beta: int, depth: int, expects_cut: bool
) -> int:
    """Search the move just made. `expects_cut` is what an opponent's reply would expect."""
    if moves_again(frame):
        return search(worker, relative(frame, 1), alpha, beta, depth, False)
    return -search(worker, relative(frame, 1), -beta, -alpha, depth, expects_cut)


@inline
def _late_move_reduction(worker: Worker, depth: int, count: int) -> int:
    return worker.reductions[min(depth, RANKED - 1), min(count, RANKED - 1)]


@inline
def _search_later_move(
    worker: Worker,
    frame: Frame,
    alpha: int,
    beta: int,
    depth: int,
    reduction: int,
    best: int,
    expects_cut: bool,
) -> int:
    """A move after the first is probably worse. Prove that cheaply, with a null window and less
    depth, and search it properly only if the proof fails."""
    margins = worker.margins
    reduced = min(depth, max(1, depth - reduction // PLY))
    frame.reduction = depth - reduced
    if reduction <= -PLY and frame.ply < 2 * worker.root_depth:
        reduced += margins.most_deepened
    score = _descend(worker, frame, alpha, alpha + 1, reduced, reduced < depth or not expects_cut)
    frame.reduction = 0
    if score > alpha and reduced < depth:
        if margin := margins.deeper_search_margin:
            depth += int(score > best + margin + depth) - int(score < best + margin // 6)
        if reduced < depth:
            score = _descend(worker, frame, alpha, alpha + 1, depth, not expects_cut)
    if score > alpha and beta - alpha > 1:
        score = _descend(worker, frame, alpha, beta, depth, False)
    return score


@inline
def _is_quiet_move_of_opponent(parent: Frame, frame: Frame) -> bool:
    return parent.move != NO_MOVE and not parent.move & NOISY and parent.mover != frame.mover


@inline
def _learn_from_swing(worker: Worker, frame: Frame, depth: int, is_principal: bool) -> int:
    """The evaluation shows what the last move was worth. Credit it, and return a change of depth
    that takes back a reduction which it did not deserve, or adds to one that it did."""
    parent, margins = relative(frame, -1), worker.margins
    if parent.evaluation == NO_SCORE or parent.mover == frame.mover:
        return 0
    swing = margins.tempo - frame.evaluation - parent.evaluation
    if margins.swing_bonus and _is_quiet_move_of_opponent(parent, frame):
        bonus = max(-_LARGEST_SWING_BONUS, min(_LARGEST_SWING_BONUS, margins.swing_bonus * swing))
        reward_swing(worker, parent, bonus)
    if not margins.hindsight_margin or is_principal or frame.is_verifying:
        return 0
    if parent.reduction >= _HEAVY_REDUCTION and swing > margins.tempo:
        return 1
    return -int(parent.reduction > 0 and depth > 1 and swing < -margins.hindsight_margin)


@inline
def _learn_from_result(
    worker: Worker, frame: Frame, best: int, best_move: int, bound: int, depth: int
) -> None:
    parent, margins = relative(frame, -1), worker.margins
    if bound == UPPER and _is_quiet_move_of_opponent(parent, frame):
        bonus = history_bonus(worker, depth) * margins.refutation_share >> 10
        reward(worker, parent, parent.move, bonus)
    # The evaluation is not expected to foresee a noisy move, or to judge a threatened position.
    is_comparable = frame.evaluation != NO_SCORE and not best_move & NOISY
    if margins.correction_weight and is_comparable and settles(bound, best, frame.evaluation):
        record_error(worker, frame, best, depth)


@inline
def _prune_node(
    worker: Worker,
    frame: Frame,
    beta: int,
    depth: int,
    estimate: int,
    improving: bool,
    expects_cut: bool,
) -> int:
    """A score that settles a null-window node, or `NO_SCORE`."""
    margins = worker.margins

    # Reverse futility: so far ahead that the few plies left will not undo it.
    cushion = margins.reverse_futility_margin * (depth - improving)
    cushion += margins.reverse_futility_curve * depth * depth
    cushion += frame.doubt * margins.reverse_futility_doubt >> 10
    if depth <= margins.reverse_futility_depth and estimate - cushion >= beta:
        return divide(estimate + beta, 2)

    # Razoring: so far behind that only a noisy move could help.
    if depth <= margins.razoring_depth and estimate + margins.razoring_margin * depth < beta:
        score = quiesce(worker, frame, beta - 1, beta, 0)
        if score < beta:
            return score

    # Null move: if passing still holds beta, some real move will.
    child, pass_turn = relative(frame, 1), worker.knowledge.pass_turn
    lead = margins.null_move_lead * (_NULL_LEAD_DEPTH - depth) // _NULL_LEAD_DEPTH
    if (
        0 < margins.null_move_depth <= depth
        and estimate >= beta
        and frame.evaluation >= beta + lead
        and relative(frame, -1).move != NO_MOVE
        and pass_turn
        and call(pass_turn, frame.position, child.position, 0)
    ):
        fetch_early(worker.table, position_of(child).key)
        reduction = margins.null_move_reduction + depth // margins.null_move_depth_divisor
        reduction += min((estimate - beta) // margins.null_move_score_divisor, 3)
        frame.move, child.plies_since_null = NO_MOVE, 0
        worker.nodes += not worker.stopped
        score = _descend(worker, frame, beta - 1, beta, depth - reduction, not expects_cut)
        if score >= beta and 0 < margins.null_verification_depth <= depth:
            # Zugzwang fools the null move, so a large subtree is cut only on a real move's word.
            frame.is_verifying = True
            score = search(worker, frame, beta - 1, beta, depth - reduction, False)
            frame.is_verifying = False
        if score >= beta:
            return beta if is_decisive(score) else score
    return NO_SCORE


@inline
def _trial(
    worker: Worker, frame: Frame, beta: int, depth: int, estimate: int, expects_cut: bool
) -> int:
    """Multi-ProbCut: a shallow search that lands far from beta foretells the deep one. Returns a
    score that settles the node, or `NO_SCORE`."""
    margins = worker.margins
    # An evaluation favours whoever moved last, so the two depths are both odd or both even.
    left_out = depth - (depth * margins.trial_share >> 10) + 1 & ~1
    margin = margins.trial_margin + (margins.trial_margin_growth * left_out >> 4)
    shallow, bar = max(depth - left_out, 2 - depth % 2), beta + margin
    if estimate < beta:
        bar = beta - margin
    if shallow >= depth or abs(estimate - beta) < margin // _TRIAL_PROMISE:
        return NO_SCORE
    frame.is_verifying = True
    score = search(worker, frame, bar - 1, bar, shallow, expects_cut)
    frame.is_verifying = False
    if (score >= bar) != (estimate >= beta):
        return NO_SCORE
    return beta if score >= bar else beta - 1


@routine
def _probcut(
    worker: Worker,
    frame: Frame,
    bar: int,
    depth: int,
    hash_move: int,
    expects_cut: bool,
) -> int:
    """A noisy move that clears a raised bar at low depth would clear beta at full depth.

    Returns its score, with the move left in the frame, or `NO_SCORE`.
    """
    threshold, depth = bar - frame.evaluation, depth - _PROBCUT_REDUCTION
    if hash_move and not wins_exchange(worker, frame, hash_move, threshold):
        hash_move = NO_MOVE
    begin(worker, frame, hash_move, GOOD_NOISY_ONLY, threshold)
    while move := next_move(worker, frame):
        make(worker, frame, move)
        score = quiesce_child(worker, frame, bar - 1, bar, 0)
        if score >= bar and depth > 0:
            score = _descend(worker, frame, bar - 1, bar, depth, not expects_cut)
        if worker.stopped:
            return 0
        if score >= bar:
            return score
    return NO_SCORE
