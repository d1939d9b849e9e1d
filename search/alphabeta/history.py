"""Learning during the search: which moves cause cut-offs, and how the evaluation errs."""

from eval.knowledge import MAX_EVALUATION
from movegen.contract import NOISY, MoveList
from movegen.jit import Shorts, address_of, inline, routine
from movegen.jit.intrinsics import divide, prefetch
from search.alphabeta.state import (
    ARRIVALS,
    CIRCUMSTANCES,
    CORRECTION_KEYS,
    NOTED_CHANGES,
    STRUCTURES,
    Frame,
    Worker,
    margins_of,
    position_of,
    relative,
)

_HISTORY_LIMIT = 16384
_CORRECTION_LIMIT = 1024
_MOST_FADED = 600
"""A large lead loses no more than this, so that it still looks like a win."""


@inline
def arrival(move: int) -> int:
    return move & ARRIVALS - 1


@inline
def identity(move: int) -> int:
    """The part of a move that is the same wherever it is played."""
    return move & 0xFFFF


@inline
def _note(worker: Worker, address: int) -> None:
    history = worker.history
    if history.changes < NOTED_CHANGES:
        history.changed[history.changes] = address - address_of(history)
        history.changes += 1


@inline
def _nudge(worker: Worker, row: Shorts, index: int, bonus: int, limit: int) -> None:
    """The nearer a value is to the limit, the less a bonus adds, so old news fades."""
    row[index] += bonus - divide(row[index] * abs(bonus), limit)
    _note(worker, address_of(row) + 2 * index)


@inline
def _quiet_row(worker: Worker, frame: Frame) -> Shorts:
    return Shorts(address_of(worker.history.quiet[frame.mover]))


@inline
def _quiet_index(move: int) -> int:
    return move & (4 << 16) - 1


@inline
def _noisy_row(worker: Worker, frame: Frame, move: int) -> Shorts:
    return Shorts(address_of(worker.history.noisy[frame.mover, move >> 16 & CIRCUMSTANCES - 1]))


@inline
def _continuations(worker: Worker, frame: Frame, plies_ago: int) -> Shorts:
    earlier = arrival(relative(frame, -plies_ago).move)
    return Shorts(address_of(worker.history.continuation[plies_ago & 1, earlier]))


@inline
def _structure_row(worker: Worker, frame: Frame) -> Shorts:
    key = position_of(frame).structure_keys[0] & STRUCTURES - 1
    return Shorts(address_of(worker.history.structure[key]))


@inline
def quiet_history(worker: Worker, frame: Frame, move: int) -> int:
    return (
        _quiet_row(worker, frame)[_quiet_index(move)]
        + _continuations(worker, frame, 1)[arrival(move)]
        + _continuations(worker, frame, 2)[arrival(move)]
        + (_continuations(worker, frame, 4)[arrival(move)] >> 1)
    )


@inline
def fetch_histories(worker: Worker, frame: Frame, quiet: MoveList, count: int) -> None:
    """Most of these miss the cache. In a loop this short, the misses overlap."""
    last = address_of(_continuations(worker, frame, 1))
    second = address_of(_continuations(worker, frame, 2))
    fourth = address_of(_continuations(worker, frame, 4))
    sixth = address_of(_continuations(worker, frame, 6))
    structure = address_of(_structure_row(worker, frame))
    for index in range(count):
        place = 2 * arrival(quiet.moves[index])
        prefetch(structure + place)
        prefetch(last + place)
        prefetch(second + place)
        prefetch(fourth + place)
        prefetch(sixth + place)


@inline
def lesser_history(worker: Worker, frame: Frame, move: int) -> int:
    """What is good enough to order quiet moves by, but not to prune them by."""
    margins = margins_of(worker)
    if not (margins.structure_weight or margins.distant_weight):
        return 0
    structure = _structure_row(worker, frame)[arrival(move)] * margins.structure_weight
    return (
        structure + _continuations(worker, frame, 6)[arrival(move)] * margins.distant_weight >> 10
    )


@inline
def noisy_history(worker: Worker, frame: Frame, move: int) -> int:
    return _noisy_row(worker, frame, move)[arrival(move)]


@inline
def countermove(worker: Worker, frame: Frame) -> int:
    return worker.history.countermoves[frame.mover, arrival(relative(frame, -1).move)]


@inline
def history_bonus(worker: Worker, depth: int) -> int:
    margins = margins_of(worker)
    return min(
        margins.history_bonus * depth - margins.history_bonus // 2, margins.history_bonus_limit
    )


@routine
def reward(worker: Worker, frame: Frame, move: int, bonus: int) -> None:
    """Raise a move's history, or lower it with a negative bonus."""
    if move & NOISY:
        _nudge(worker, _noisy_row(worker, frame, move), arrival(move), bonus, _HISTORY_LIMIT)
        return
    _nudge(worker, _quiet_row(worker, frame), _quiet_index(move), bonus, _HISTORY_LIMIT)
    if margins_of(worker).structure_weight:
        _nudge(worker, _structure_row(worker, frame), arrival(move), bonus, _HISTORY_LIMIT)
    if margins_of(worker).distant_weight and relative(frame, -6).move:
        _nudge(worker, _continuations(worker, frame, 6), arrival(move), bonus >> 1, _HISTORY_LIMIT)
    for plies_ago in (1, 2, 4):
        if relative(frame, -plies_ago).move:
            _nudge(
                worker,
                _continuations(worker, frame, plies_ago),
                arrival(move),
                bonus,
                _HISTORY_LIMIT,
            )


@inline
def reward_swing(worker: Worker, frame: Frame, bonus: int) -> None:
    """Credit the quiet move being searched at `frame` for a change in the evaluation."""
    _nudge(worker, _quiet_row(worker, frame), _quiet_index(frame.move), bonus, _HISTORY_LIMIT)


@inline
def record_cutoff(worker: Worker, frame: Frame, move: int, depth: int, tried: int) -> None:
    """Credit the move that failed high, and blame the `tried` moves that came before it."""
    bonus = history_bonus(worker, depth)
    reward(worker, frame, move, bonus)
    penalty = bonus * margins_of(worker).penalty_share >> 10
    for index in range(tried):
        # A quiet move was not refuted by losing to a noisy one.
        if frame.tried[index] & NOISY or not move & NOISY:
            reward(worker, frame, frame.tried[index], -penalty)
            penalty -= penalty * margins_of(worker).penalty_decay >> 10
    if not move & NOISY:
        replies, last = worker.history.countermoves[frame.mover], arrival(relative(frame, -1).move)
        replies[last] = identity(move)
        _note(worker, address_of(replies) + 2 * last)
        if frame.killers[0] != identity(move):
            frame.killers[1] = frame.killers[0]
            frame.killers[0] = identity(move)


@inline
def _corrections(worker: Worker, frame: Frame, part: int) -> Shorts:
    key = position_of(frame).structure_keys[part] & CORRECTION_KEYS - 1
    return Shorts(address_of(worker.history.correction[part, key]))


@inline
def _sequence_corrections(worker: Worker, frame: Frame) -> Shorts:
    return Shorts(address_of(worker.history.sequence_correction[arrival(relative(frame, -2).move)]))


@inline
def fetch_corrections(worker: Worker, frame: Frame) -> None:
    """Ask memory for what `corrected` will read."""
    if margins_of(worker).correction_weight:
        last = arrival(relative(frame, -1).move)
        prefetch(address_of(_sequence_corrections(worker, frame)) + 2 * last)
        for part in range(3):
            prefetch(address_of(_corrections(worker, frame, part)))


@inline
def corrected(worker: Worker, frame: Frame, evaluation: int) -> int:
    """The evaluation, less the errors found in like positions, and fading towards a draw."""
    margins, frame.doubt = margins_of(worker), 0
    if 0 < margins.certain_win <= abs(evaluation):
        return evaluation
    if margins.fading_plies:
        plies = min(position_of(frame).reversible_plies, margins.fading_plies)
        fading = max(-_MOST_FADED, min(_MOST_FADED, evaluation))
        evaluation -= divide(fading * plies, margins.fading_plies)
    if not margins.correction_weight:
        return evaluation
    bias = _sequence_corrections(worker, frame)[arrival(relative(frame, -1).move)]
    for part in range(3):
        bias += _corrections(worker, frame, part)[frame.mover]
    correction = divide(bias * margins.correction_weight, 1024)
    frame.doubt = abs(correction)
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, evaluation + correction))


@inline
def record_error(worker: Worker, frame: Frame, score: int, depth: int) -> None:
    most = _CORRECTION_LIMIT // 4
    bonus = max(-most, min(most, divide((score - frame.evaluation) * depth, 4)))
    for part in range(3):
        _nudge(worker, _corrections(worker, frame, part), frame.mover, bonus, _CORRECTION_LIMIT)
    last = relative(frame, -1).move
    if last:
        _nudge(
            worker, _sequence_corrections(worker, frame), arrival(last), bonus, _CORRECTION_LIMIT
        )
