"""Principal variation search: the tree, for any game.

Each technique is a bet that some part of the tree does not matter. `Margins` says which bets a game
takes, and at what odds.
"""

from movegen.contract import FORCED, NO_MOVE, NOISY
from movegen.jit import inline, routine
from movegen.jit.intrinsics import call, divide
from search.alphabeta.history import corrected, noisy_history, quiet_history, record_cutoff
from search.alphabeta.learning import learn_from_result, learn_from_stored_cutoff, learn_from_swing
from search.alphabeta.node import (
    can_repeat,
    count_node,
    draw_score,
    ended_score,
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
from search.alphabeta.pruning import is_improving, should_skip
from search.alphabeta.quiescence import quiesce, quiesce_child
from search.alphabeta.reductions import (
    PLY,
    reduction_by_child,
    reduction_by_entry,
    reduction_by_node,
    reduction_by_rank,
)
from search.alphabeta.state import (
    MOVES_BLAMED,
    Frame,
    Worker,
    knowledge_of,
    margins_of,
    position_of,
    relative,
)
from search.alphabeta.table import EXACT, LOWER, NO_BOUND, UPPER, fetch_early, settles
from search.scores import (
    INFINITE,
    MATE,
    MAX_PLY,
    NO_SCORE,
    WON,
    is_decisive,
)

_PROBCUT_REDUCTION = 4
_TRIAL_PROMISE = 4
"""A trial is made only if the evaluation is already this fraction of the way to its margin."""
_NULL_LEAD_DEPTH = 12
"""The lead that a null move needs has shrunk to nothing by this depth."""
_SINGULAR_DEPTH_SLACK = 3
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
    position, margins, excluded = position_of(frame), margins_of(worker), frame.excluded
    is_root, depth = frame.ply == 0, min(depth, MAX_PLY - 1)
    is_principal = is_root or beta - alpha > 1

    # 1. No line from here can beat a mate that is nearer the root.
    if not is_root:
        alpha, beta = max(alpha, frame.ply - MATE), min(beta, MATE - frame.ply - 1)
        if alpha >= beta:
            return alpha
    if beta <= draw_score(worker, frame) and not excluded and can_repeat(worker, frame):
        return draw_score(worker, frame)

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
        if stored >= beta:
            learn_from_stored_cutoff(worker, frame, hash_move, depth)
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
        depth += learn_from_swing(worker, frame, depth, is_principal)
    improving = frame.is_improving = is_improving(frame)
    child = relative(frame, 1)
    child.killers[0] = child.killers[1] = relative(frame, 2).cutoffs = 0

    # 4. Try to settle the node without searching its moves properly.
    is_rechecking = excluded or frame.is_verifying
    if not (is_principal or position.threatened or is_rechecking or is_decisive(beta)):
        score = _prune_node(worker, frame, beta, depth, estimate, expects_cut)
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
            lead = bar - score
            extension = 1 if is_principal else _singular_plies(worker, frame, hash_move, lead)
            if extension > 1 and depth < margins.singular_deepening_depth:
                depth, extension = depth + 1, extension - 1
        elif score >= beta and not is_principal and not is_decisive(score):
            return score  # Two different moves fail high.
        elif stored >= beta or expects_cut:
            extension = -2

    # 7. Search the moves, best first.
    frame.is_improving = improving
    node_reduction = reduction_by_node(worker, frame, hash_move, is_principal, expects_cut)
    if was_principal:
        node_reduction += reduction_by_entry(worker, bool(bound and stored <= alpha))
    best, best_move, count, tried = -INFINITE, NO_MOVE, 0, 0
    begin(worker, frame, hash_move, ALL_QUIETS, BY_HISTORY)
    if is_root:
        begin_root(worker, frame)
    while move := next_move(worker, frame):
        if move == excluded:
            continue
        frame.count = count = count + 1
        if move & NOISY:
            history = noisy_history(worker, frame, move)
        else:
            history = quiet_history(worker, frame, move)
        reduction = reduction_by_rank(worker, move, depth, count, history)
        is_safe = best > -WON and not is_root
        if is_safe and should_skip(worker, frame, move, alpha, depth, reduction, history):
            continue

        make(worker, frame, move)
        new_depth = depth - 1 + (extension if move == hash_move or is_forced else 0)
        is_extended = depth <= margins.threat_extension and frame.ply < 2 * worker.root_depth
        if is_extended and position_of(child).threatened:
            new_depth = max(new_depth, depth)
        if count == 1:
            expects_reply = not (is_principal or expects_cut)
            score = _descend(worker, frame, alpha, beta, new_depth, expects_reply)
        else:
            reduction += node_reduction + reduction_by_child(worker, frame)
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
        return alpha if excluded else ended_score(worker, frame)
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
    learn_from_result(worker, frame, best, best_move, bound, depth)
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
def _singular_plies(worker: Worker, frame: Frame, hash_move: int, lead: int) -> int:
    """The extension for a hash move that all others fall short of, by `lead` more than is asked."""
    margins = margins_of(worker)
    lead += frame.doubt * margins.extension_doubt >> 10
    if lead <= margins.double_extension_margin:
        return 1
    return 3 if lead > margins.triple_extension_margin and not hash_move & NOISY else 2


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
    margins = margins_of(worker)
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
def _prune_node(
    worker: Worker, frame: Frame, beta: int, depth: int, estimate: int, expects_cut: bool
) -> int:
    """A score that settles a null-window node, or `NO_SCORE`."""
    margins = margins_of(worker)

    # Reverse futility: so far ahead that the few plies left will not undo it.
    cushion = margins.reverse_futility_margin * (depth - frame.is_improving)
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
    child, pass_turn = relative(frame, 1), knowledge_of(worker).pass_turn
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
        count_node(worker)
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
    margins = margins_of(worker)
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
