"""Move ordering. Moves are generated in stages, since most nodes end after the first few:

1. the hash move, with nothing generated;
2. noisy moves by gain and history, putting aside those that lose the exchange;
3. quiet moves: killers, the countermove, then by history;
4. the noisy moves that were put aside.
"""

from eval.knowledge import list_moves
from movegen.contract import MAX_MOVES, NO_MOVE, NOISY, MoveList, legal_moves
from movegen.jit import address_of, inline, routine
from movegen.jit.intrinsics import call, divide, largest_of_16
from search.alphabeta.history import (
    countermove,
    fetch_histories,
    identity,
    lesser_history,
    noisy_history,
    quiet_history,
)
from search.alphabeta.node import fetch_entry_after
from search.alphabeta.state import Frame, Worker, knowledge_of, position_of, rules_of

_HASH, _LIST_NOISY, _NOISY, _LIST_QUIET, _QUIET, _LOSING, _ROOT = range(7)

ALL_QUIETS, NO_QUIETS, FORCING_QUIETS, GOOD_NOISY_ONLY = range(4)
"""Values of `Picker.skip_quiets`. The last two also drop the moves that lose the exchange."""
BY_HISTORY = 1 << 30
"""As an exchange threshold: a move may lose more, the better its history."""

_GAIN_WEIGHT = 16
_HISTORY_PER_LOSS = 64
_KILLER_BONUS = 24000
_COUNTERMOVE_BONUS = 8000

# A rank is a score above the move's index, so that the largest rank also says where the move is.
_TAKEN = -(1 << 31)
_LARGEST_SCORE = (1 << 31) // MAX_MOVES - 1
_LANES = 16


@inline
def _rank(score: int, index: int) -> int:
    return max(-_LARGEST_SCORE, min(_LARGEST_SCORE, score)) * MAX_MOVES + MAX_MOVES - 1 - index


@inline
def _blank_last_block(moves: MoveList, count: int) -> None:
    for index in range(count, count + (-count & _LANES - 1)):
        moves.scores[index] = _TAKEN


@inline
def _take_best(moves: MoveList, count: int) -> int:
    """The index of the best move not yet taken, or -1."""
    best = _TAKEN
    for block in range(0, count, _LANES):
        best = max(best, largest_of_16(address_of(moves.scores) + 4 * block))
    if best == _TAKEN:
        return -1
    index = ~best & MAX_MOVES - 1
    moves.scores[index] = _TAKEN
    return index


@inline
def _holds(listed: MoveList, count: int, move: int) -> bool:
    found = False
    for index in range(count):
        found |= listed.moves[index] == move
    return found


@inline
def wins_exchange(worker: Worker, frame: Frame, move: int, threshold: int) -> bool:
    entry = knowledge_of(worker).exchange
    return not entry or bool(call(entry, frame.position, move, threshold))


@inline
def _list_quiets(worker: Worker, frame: Frame) -> int:
    quiet, knowledge = frame.picker.quiet, knowledge_of(worker)
    if frame.picker.skip_quiets == FORCING_QUIETS:
        return list_moves(knowledge.forcing_moves, position_of(frame), quiet)
    if knowledge.quiet_moves:
        return list_moves(knowledge.quiet_moves, position_of(frame), quiet)
    count = legal_moves(rules_of(worker), position_of(frame), quiet)
    for index in range(count):
        quiet.scores[index] = 0
    return count


@inline
def _rank_noisy(worker: Worker, frame: Frame) -> None:
    picker = frame.picker
    noisy = picker.noisy
    count = list_moves(knowledge_of(worker).noisy_moves, position_of(frame), noisy)
    for index in range(count):
        gain = picker.gains[index] = noisy.scores[index]
        score = gain * _GAIN_WEIGHT + (noisy_history(worker, frame, noisy.moves[index]) >> 1)
        noisy.scores[index] = _rank(score, index)
    _blank_last_block(noisy, count)
    picker.noisy_count = count


@routine
def _rank_quiets(worker: Worker, frame: Frame) -> None:
    quiet, count = frame.picker.quiet, _list_quiets(worker, frame)
    fetch_histories(worker, frame, quiet, count)
    killer, older_killer, counter = frame.killers[0], frame.killers[1], countermove(worker, frame)
    for index in range(count):
        move = quiet.moves[index]
        score = quiet.scores[index] + quiet_history(worker, frame, move)
        score += lesser_history(worker, frame, move)
        score += _KILLER_BONUS * (identity(move) == killer)
        score += _KILLER_BONUS // 2 * (identity(move) == older_killer)
        score += _COUNTERMOVE_BONUS * (identity(move) == counter)
        quiet.scores[index] = _rank(score, index)
    _blank_last_block(quiet, count)
    frame.picker.quiet_count = count


@inline
def begin(worker: Worker, frame: Frame, hash_move: int, skip_quiets: int, threshold: int) -> None:
    """A noisy move is put aside unless it gains `threshold` in the exchange."""
    picker = frame.picker
    if skip_quiets and not hash_move & NOISY:
        hash_move = NO_MOVE
    picker.stage = _HASH if hash_move else _LIST_NOISY
    picker.hash_move = hash_move
    picker.skip_quiets = skip_quiets
    picker.threshold = threshold
    picker.losing_count = picker.losing_taken = picker.is_narrowed = 0


@inline
def begin_root(worker: Worker, frame: Frame) -> None:
    """The root's moves are kept in order from one iteration to the next."""
    frame.picker.stage, worker.root.current = _ROOT, worker.root.first - 1


@routine
def is_playable(worker: Worker, frame: Frame, move: int) -> bool:
    """Whether a move from the table belongs here, and not to a position with a like key."""
    if knowledge_of(worker).is_legal:
        is_legal = bool(call(knowledge_of(worker).is_legal, frame.position, move, 0))
        if is_legal:
            fetch_entry_after(worker, frame, move)
        return is_legal
    listed, frame.picker.skip_quiets = frame.picker.quiet, ALL_QUIETS
    if move & NOISY:
        count = list_moves(knowledge_of(worker).noisy_moves, position_of(frame), listed)
    else:
        count = _list_quiets(worker, frame)
    return _holds(listed, count, move)


@inline
def next_move(worker: Worker, frame: Frame) -> int:
    """The best move left, or `NO_MOVE`."""
    picker = frame.picker
    if picker.stage == _HASH:
        picker.stage, picker.gain = _LIST_NOISY, BY_HISTORY
        return picker.hash_move
    if picker.stage == _ROOT:
        root = worker.root
        root.current, root.nodes_before = root.current + 1, worker.nodes
        return root.moves[root.current] if root.current < root.count else NO_MOVE
    if picker.stage == _LIST_NOISY:
        _rank_noisy(worker, frame)
        picker.stage = _NOISY
    if picker.stage == _NOISY:
        while (index := _take_best(picker.noisy, picker.noisy_count)) >= 0:
            move, threshold = picker.noisy.moves[index], picker.threshold
            if move == picker.hash_move:
                continue
            fetch_entry_after(worker, frame, move)
            if threshold == BY_HISTORY:
                threshold = -divide(noisy_history(worker, frame, move), _HISTORY_PER_LOSS) - 20
            if wins_exchange(worker, frame, move, threshold):
                picker.gain = picker.gains[index]
                return move
            picker.losing[picker.losing_count] = move
            picker.losing_count += 1
        picker.stage = _LIST_QUIET
    if picker.skip_quiets == ALL_QUIETS or picker.skip_quiets == FORCING_QUIETS:
        if picker.stage == _LIST_QUIET:
            _rank_quiets(worker, frame)
            picker.stage = _QUIET
        while (
            picker.stage == _QUIET and (index := _take_best(picker.quiet, picker.quiet_count)) >= 0
        ):
            if (move := picker.quiet.moves[index]) != picker.hash_move:
                fetch_entry_after(worker, frame, move)
                return move
    picker.stage = _LOSING
    if picker.skip_quiets >= FORCING_QUIETS or picker.losing_taken == picker.losing_count:
        return NO_MOVE
    picker.losing_taken += 1
    return picker.losing[picker.losing_taken - 1]


@routine
def narrow_to_forcing(worker: Worker, frame: Frame, current: int) -> bool:
    """Drop the quiet moves still to come, but for the forcing ones. Returns whether the move just
    taken is one of those."""
    picker = frame.picker
    picker.is_narrowed = True
    # The noisy moves are done with, so their list is free.
    quiet, forcing = picker.quiet, picker.noisy
    count = list_moves(knowledge_of(worker).forcing_moves, position_of(frame), forcing)
    if not count:
        picker.skip_quiets = NO_QUIETS
        return False
    for index in range(picker.quiet_count):
        if not _holds(forcing, count, quiet.moves[index]):
            quiet.scores[index] = _TAKEN
    return _holds(forcing, count, current)


@inline
def is_past_good_noisy(frame: Frame) -> bool:
    return frame.picker.stage > _NOISY
