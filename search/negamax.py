"""Principal variation search: the tree below the root, for any game.

Each technique is a bet that some part of the tree does not matter. `Margins` says which bets a game
takes, and at what odds.
"""

from movegen.contract import NO_MOVE, NOISY
from movegen.jit import inline, routine
from movegen.jit.intrinsics import call, divide
from search.history import (
    corrected,
    history_bonus,
    noisy_history,
    quiet_history,
    record_cutoff,
    record_error,
    reward,
    reward_swing,
)
from search.node import enter, extend_line, make, moves_again, static_evaluation
from search.picker import (
    ALL_QUIETS,
    BY_HISTORY,
    GOOD_NOISY_ONLY,
    NO_QUIETS,
    begin,
    is_past_good_noisy,
    is_playable,
    next_move,
    wins_exchange,
)
from search.quiescence import quiesce, quiesce_child
from search.scores import (
    INFINITE,
    MATE,
    MAX_PLY,
    NO_SCORE,
    WON,
    final_score,
    is_decisive,
    shift_mate,
)
from search.state import MOVES_BLAMED, RANKED, Frame, Worker, position_of, relative
from search.table import EXACT, LOWER, UPPER, fetch_early, probe, settles, store

PLY = 1024
"""Reductions are reckoned in fractions of a ply."""
_PROBCUT_REDUCTION = 4
_SINGULAR_DEPTH_SLACK = 3
_LARGEST_SWING_BONUS = 1200
_MANY_CUTOFFS = 3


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
    is_principal, depth = beta - alpha > 1, min(depth, MAX_PLY - 1)

    # 1. No line from here can beat a mate that is nearer the root.
    alpha, beta = max(alpha, frame.ply - MATE), min(beta, MATE - frame.ply - 1)
    if alpha >= beta:
        return alpha

    # 2. An earlier search of this position may answer this one.
    hash_move, stored, evaluation, stored_depth, bound, was_principal = probe(
        worker.table, position.key
    )
    stored, was_principal = shift_mate(stored, -frame.ply), was_principal or is_principal
    is_deep_enough = stored_depth >= depth if margins.deeper_entries else stored_depth == depth
    # The key does not know how near a draw by move count is.
    is_fresh = not margins.stale_plies or position.reversible_plies < margins.stale_plies
    if (
        is_deep_enough
        and is_fresh
        and not (is_principal or excluded)
        and settles(bound, stored, beta)
    ):
        return stored
    if hash_move and not is_playable(worker, frame, hash_move):
        hash_move = NO_MOVE

    # 3. Judge the position. A stored bound is a better estimate than the evaluation.
    if position.threatened:
        evaluation = estimate = frame.evaluation = NO_SCORE
    elif excluded:
        estimate = frame.evaluation
    else:
        if not bound:
            evaluation = static_evaluation(worker, frame)
        estimate = frame.evaluation = corrected(worker, frame, evaluation)
        if not is_decisive(stored) and settles(bound, stored, estimate):
            estimate = stored
        _learn_from_swing(worker, frame)
    improving = _is_improving(frame)
    child = relative(frame, 1)
    child.killers[0] = child.killers[1] = relative(frame, 2).cutoffs = 0

    # 4. Try to settle the node without searching its moves properly.
    is_rechecking = excluded or frame.is_verifying
    if not (is_principal or position.threatened or is_rechecking or is_decisive(beta)):
        score = _prune_node(worker, frame, beta, depth, estimate, improving, expects_cut)
        if score != NO_SCORE:
            return score
        raised = beta + margins.probcut_margin - margins.probcut_margin * improving // 4
        is_refuted = bound and stored_depth > depth - _PROBCUT_REDUCTION and stored < raised
        if 0 < margins.probcut_depth <= depth and not is_refuted:
            score = _probcut(worker, frame, raised, depth, hash_move, evaluation, expects_cut)
            if score != NO_SCORE:
                return score

    # 5. With no hash move the ordering is poor. A shallower search finds one for next time.
    if 0 < margins.unhashed_depth <= depth and not hash_move and (is_principal or expects_cut):
        depth -= 1

    # 6. If every other move falls well short of the hash move, it deserves a deeper look.
    extension = 0
    if (
        0 < margins.singular_depth <= depth
        and hash_move
        and not excluded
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
            extension = 1
            if not is_principal and score < bar - margins.double_extension_margin:
                is_far_ahead = score < bar - margins.triple_extension_margin
                extension = 3 if is_far_ahead and not hash_move & NOISY else 2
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
    )
    best, best_move, count, tried = -INFINITE, NO_MOVE, 0, 0
    begin(worker, frame, hash_move, ALL_QUIETS, BY_HISTORY)
    while move := next_move(worker, frame):
        if move == excluded:
            continue
        count += 1
        reduction = late_move_reduction(worker, depth, count)
        if move & NOISY:
            history = noisy_history(worker, frame, move)
            reduction += margins.noisy_reduction
        else:
            history = quiet_history(worker, frame, move)
        reduction -= divide(history, margins.history_reduction_divisor)
        if best > -WON and _prune_move(
            worker, frame, move, alpha, depth, count, reduction, history, improving
        ):
            continue

        make(worker, frame, move)
        reduction += node_reduction + margins.cutoffs_reduction * (child.cutoffs > _MANY_CUTOFFS)
        new_depth = depth - 1 + (extension if move == hash_move else 0)
        if position_of(child).threatened:
            reduction += margins.threat_reduction
            is_extended = depth <= margins.threat_extension and frame.ply < 2 * worker.root_depth
            new_depth = max(new_depth, depth) if is_extended else new_depth
        if count == 1:
            score = _descend(
                worker, frame, alpha, beta, new_depth, not (is_principal or expects_cut)
            )
        else:
            if not 0 < margins.reduction_depth <= depth:
                reduction = 0
            score = search_later_move(
                worker, frame, alpha, beta, new_depth, reduction, best, expects_cut
            )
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
        if tried < MOVES_BLAMED:
            frame.tried[tried] = move
            tried += 1
    if count == 0:
        return alpha if excluded else final_score(worker.rules, position, frame.ply)
    if excluded:
        return best

    # 8. Keep the result, and learn from it.
    bound = LOWER if best >= beta else EXACT if best_move else UPPER
    stored = shift_mate(best, frame.ply)
    store(worker.table, position.key, best_move, stored, evaluation, depth, bound, was_principal)
    parent = relative(frame, -1)
    if bound == UPPER and _is_quiet_move_of_opponent(parent, frame):
        reward(
            worker,
            parent,
            parent.move,
            history_bonus(worker, depth) * margins.refutation_share >> 10,
        )
    if (
        margins.correction_weight
        and not (position.threatened or best_move & NOISY)
        and settles(bound, best, frame.evaluation)
    ):
        record_error(worker, frame, best, depth)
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
def search_first_move(worker: Worker, frame: Frame, alpha: int, beta: int, depth: int) -> int:
    return _descend(worker, frame, alpha, beta, depth, False)


@inline
def late_move_reduction(worker: Worker, depth: int, count: int) -> int:
    return worker.reductions[min(depth, RANKED - 1), min(count, RANKED - 1)]


@inline
def search_later_move(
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
    reduced = min(depth, max(1, depth - reduction // PLY))
    score = _descend(worker, frame, alpha, alpha + 1, reduced, reduced < depth or not expects_cut)
    if score > alpha and reduced < depth:
        if margin := worker.margins.deeper_search_margin:
            depth += int(score > best + margin + depth) - int(score < best + margin // 6)
        if reduced < depth:
            score = _descend(worker, frame, alpha, alpha + 1, depth, not expects_cut)
    if score > alpha and beta - alpha > 1:
        score = _descend(worker, frame, alpha, beta, depth, False)
    return score


@inline
def _is_improving(frame: Frame) -> bool:
    """Whether the mover stands better than at its last turn, so that a fail high is likelier."""
    if frame.evaluation == NO_SCORE:
        return False
    for plies_ago in (2, 4):
        earlier = relative(frame, -plies_ago)
        if earlier.evaluation != NO_SCORE and earlier.mover == frame.mover:
            return frame.evaluation > earlier.evaluation
    return True


@inline
def _is_quiet_move_of_opponent(parent: Frame, frame: Frame) -> bool:
    return parent.move != NO_MOVE and not parent.move & NOISY and parent.mover != frame.mover


@inline
def _learn_from_swing(worker: Worker, frame: Frame) -> None:
    parent, weight = relative(frame, -1), worker.margins.swing_bonus
    if weight and parent.evaluation != NO_SCORE and _is_quiet_move_of_opponent(parent, frame):
        bonus = weight * (worker.margins.tempo - frame.evaluation - parent.evaluation)
        reward_swing(worker, parent, max(-_LARGEST_SWING_BONUS, min(_LARGEST_SWING_BONUS, bonus)))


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
    if depth <= margins.reverse_futility_depth and estimate - cushion >= beta:
        return divide(estimate + beta, 2)

    # Razoring: so far behind that only a noisy move could help.
    if depth <= margins.razoring_depth and estimate + margins.razoring_margin * depth < beta:
        score = quiesce(worker, frame, beta - 1, beta, 0)
        if score < beta:
            return score

    # Null move: if passing still holds beta, some real move will.
    child, pass_turn = relative(frame, 1), worker.knowledge.pass_turn
    if (
        0 < margins.null_move_depth <= depth
        and estimate >= beta
        and frame.evaluation >= beta
        and relative(frame, -1).move != NO_MOVE
        and pass_turn
        and call(pass_turn, frame.position, child.position, 0)
    ):
        fetch_early(worker.table, position_of(child).key)
        reduction = margins.null_move_reduction + depth // margins.null_move_depth_divisor
        reduction += min((estimate - beta) // margins.null_move_score_divisor, 3)
        frame.move = NO_MOVE
        worker.nodes += 1
        score = _descend(worker, frame, beta - 1, beta, depth - reduction, not expects_cut)
        if score >= beta and 0 < margins.null_verification_depth <= depth:
            # Zugzwang fools the null move, so a large subtree is cut only on a real move's word.
            frame.is_verifying = True
            score = search(worker, frame, beta - 1, beta, depth - reduction, False)
            frame.is_verifying = False
        if score >= beta:
            return beta if is_decisive(score) else score
    return NO_SCORE


@routine
def _probcut(
    worker: Worker,
    frame: Frame,
    bar: int,
    depth: int,
    hash_move: int,
    evaluation: int,
    expects_cut: bool,
) -> int:
    """A noisy move that clears a raised bar at low depth would clear beta at full depth."""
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
            key, stored = position_of(frame).key, shift_mate(score, frame.ply)
            store(worker.table, key, move, stored, evaluation, max(1, depth + 1), LOWER, False)
            return score
    return NO_SCORE


@inline
def _prune_move(
    worker: Worker,
    frame: Frame,
    move: int,
    alpha: int,
    depth: int,
    count: int,
    reduction: int,
    history: int,
    improving: bool,
) -> bool:
    """Whether to skip a move, at a node that is already known not to be lost."""
    margins = worker.margins
    if move & NOISY:
        allowance = margins.noisy_exchange_margin * depth
        is_suspect = depth <= margins.exchange_depth and is_past_good_noisy(frame)
        return is_suspect and not wins_exchange(worker, frame, move, -allowance)

    # Late move pruning: good moves come early, and few plies remain to show otherwise.
    enough = margins.late_move_base + depth * depth >> (0 if improving else 1)
    if depth <= margins.late_move_depth and count > enough:
        frame.picker.skip_quiets = NO_QUIETS
        return True

    # The other tests go by the depth that the move would really get.
    reduced = max(0, depth - 1 - reduction // PLY)
    hope = frame.evaluation + margins.futility_base + margins.futility_margin * reduced
    if reduced < margins.futility_depth and hope <= alpha and not is_decisive(alpha):
        frame.picker.skip_quiets = NO_QUIETS
        return True
    if depth <= margins.history_depth and history < -margins.history_margin * depth:
        return True
    allowance = margins.quiet_exchange_margin * reduced * reduced
    return reduced < margins.exchange_depth and not wins_exchange(worker, frame, move, -allowance)
