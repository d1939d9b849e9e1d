"""One iteration of iterative deepening, with its aspiration windows and MultiPV.

`advance` returns whenever there is something to report, and goes on from there when it is called
again. So a timed search in Python and a batch in compiled code drive the same loop.
"""

from typing import Annotated

import numpy as np

from movegen.contract import MAX_MOVES
from movegen.jit import Array, Record, address_of, inline, kernel
from movegen.jit.calls import call_five
from movegen.jit.intrinsics import copy_bytes
from search.alphabeta.node import promote
from search.alphabeta.state import FRAMES_BEFORE_ROOT, Root, Worker
from search.alphabeta.table import EXACT, LOWER, NO_BOUND, UPPER
from search.scores import INFINITE, MAX_PLY, WON

_FIRST_ASPIRATION_DEPTH = 4
_WINDOW_GROWTH = 1.5
_WINDOW_PER_SCORE = 40
"""Large scores are less steady: the window is wider by one for each this many units."""
_MOST_DEPTH_WAIVED = 3


class Line(Record):
    score: int
    depth: int
    seldepth: int
    bound: int
    ceiling: int
    """The most that its move is worth, by a deeper search that was stopped."""
    length: int
    moves: Annotated[Array, np.uint32, MAX_PLY]


_LINE_BYTES = Line.dtype.itemsize


class Deepening(Record):
    search_root: int
    """By address, since a game may have a copy of its own."""
    count: int
    """Of `lines`."""
    wanted: int
    found_count: int
    """The line being searched has this index, among the root's moves and in `found`."""
    has_line: int
    """Whether that line has anything in it yet."""
    alpha: int
    beta: int
    window: int
    waived: int
    outside: Line
    """The best line, with the score by which it last fell outside its window."""
    lines: Annotated[Array, Line, MAX_MOVES]
    """The best so far, best first."""
    found: Annotated[Array, Line, MAX_MOVES]
    """Those of the iteration that is under way."""


@inline
def copy_line(target: Line, source: Line) -> None:
    copy_bytes(address_of(target), address_of(source), _LINE_BYTES)


@inline
def take_root_line(worker: Worker, line: Line, score: int, seldepth: int, bound: int) -> None:
    """With the moves that the latest search has left in the root's frame."""
    frame = worker.frames[FRAMES_BEFORE_ROOT]
    line.score, line.depth, line.seldepth = score, worker.root_depth, seldepth
    line.bound, line.ceiling, line.length = bound, INFINITE, frame.line_length
    copy_bytes(address_of(line.moves), address_of(frame.line), 4 * line.length)


@inline
def bring_forward(root: Root, move: int, place: int) -> None:
    for index in range(place, root.count):
        if root.moves[index] == move:
            promote(root, index, place)


@kernel
def begin_search(state: Deepening, worker: Worker, evaluation: int) -> None:
    """Until anything has been searched, the one line is the likeliest move."""
    line, state.count = state.lines[0], 1
    line.score, line.depth, line.seldepth = evaluation, 0, 0
    line.bound, line.ceiling, line.length, line.moves[0] = EXACT, INFINITE, 1, worker.root.moves[0]


@kernel
def begin_iteration(state: Deepening, worker: Worker, depth: int, line_count: int) -> None:
    worker.root_depth, worker.seldepth = depth, 0
    state.wanted, state.found_count = min(line_count, worker.root.count), 0
    _open_window(state, worker)


@kernel
def advance(state: Deepening, worker: Worker) -> bool:
    """True if the best line has fallen outside its window, and the iteration is not over.
    Otherwise it is complete or the worker has stopped, and `lines` are up to date."""
    while state.found_count < state.wanted:
        if not _search_window(state, worker):
            _widen_window(state, worker.root.score, worker.root.bound)
            if not state.found_count:
                _note_outside(state, worker)
                return True
            continue
        if state.has_line:
            _keep_wins(state, worker.root)
            state.found_count += 1
        if worker.stopped:
            _merge_lines(state)
            return False
        _open_window(state, worker)
    _sort_lines(state)
    _order_root(state, worker.root)
    return False


@inline
def _previous(state: Deepening) -> Line:
    """What the last iteration had in the place of the line being searched."""
    return state.lines[min(state.found_count, state.count - 1)]


@inline
def _latest(state: Deepening) -> Line:
    return state.found[state.found_count] if state.has_line else _previous(state)


@inline
def _open_window(state: Deepening, worker: Worker) -> None:
    """A narrow one, round the last score."""
    score, window = _previous(state).score, worker.margins.aspiration_window
    state.alpha, state.beta = -INFINITE, INFINITE
    if window and worker.root_depth >= _FIRST_ASPIRATION_DEPTH and abs(score) < WON:
        window += abs(score) // _WINDOW_PER_SCORE
        state.alpha, state.beta = score - window, score + window
    state.window, state.waived, state.has_line = window, 0, False


@inline
def _search_window(state: Deepening, worker: Worker) -> bool:
    """Whether the score fits, or the worker has stopped.

    After a stop, the line is the latest that raised alpha, or else the one before, if it is the
    best line, with what has been learned against it.
    """
    index, depth = state.found_count, max(1, worker.root_depth - state.waived)
    call_five(state.search_root, address_of(worker), index, state.alpha, state.beta, depth)
    score, bound = worker.root.score, worker.root.bound
    line, previous = state.found[index], _previous(state)
    if bound != NO_BOUND and bound != UPPER:
        # After a stop, the moves not yet searched may hold out longer, or even escape.
        is_sure = not (worker.stopped and score <= -WON)
        is_new = worker.frames[FRAMES_BEFORE_ROOT].line[0] != previous.moves[0]
        if is_sure or is_new or not previous.depth:
            take_root_line(worker, line, score, worker.seldepth, bound if is_sure else LOWER)
            state.has_line = True
    if -INFINITE < score < _latest(state).score and (state.has_line or not index):
        if not state.has_line:
            copy_line(line, previous)
        line.ceiling, state.has_line = score, True
    return bool(bound == EXACT or worker.stopped)


@inline
def _widen_window(state: Deepening, score: int, bound: int) -> None:
    if bound == LOWER:
        # The move is better than thought; a shallower search is enough to learn how much.
        state.beta = min(score + state.window, INFINITE) if score < WON else INFINITE
        state.waived = min(state.waived + 1, _MOST_DEPTH_WAIVED) if score < WON else 0
    else:
        state.beta = (state.alpha + state.beta) // 2 + 1
        state.alpha, state.waived = score - state.window if score > -WON else -INFINITE, 0
    state.window = int(state.window * _WINDOW_GROWTH) + 1


@inline
def _note_outside(state: Deepening, worker: Worker) -> None:
    line = state.outside
    copy_line(line, _latest(state))
    line.score, line.depth, line.bound = worker.root.score, worker.root_depth, worker.root.bound


@inline
def _keep_wins(state: Deepening, root: Root) -> None:
    """A deeper search can prune away a win that a shallower one proved."""
    line, previous = state.found[0], state.lines[0]
    if not state.found_count and previous.score >= WON and line.score < previous.score:
        depth, seldepth = line.depth, line.seldepth
        copy_line(line, previous)
        line.depth, line.seldepth = depth, seldepth
        bring_forward(root, line.moves[0], 0)


@inline
def _merge_lines(state: Deepening) -> None:
    """Those of a stopped iteration, and then the earlier ones that begin with other moves."""
    for earlier in range(state.count):
        is_superseded = state.found_count >= state.count
        for index in range(state.found_count):
            is_superseded |= state.found[index].moves[0] == state.lines[earlier].moves[0]
        if not is_superseded:
            copy_line(state.found[state.found_count], state.lines[earlier])
            state.found_count += 1
    state.count = state.found_count
    copy_bytes(address_of(state.lines), address_of(state.found), state.count * _LINE_BYTES)


@inline
def _sort_lines(state: Deepening) -> None:
    state.count = state.found_count
    for index in range(state.count):
        place = index
        while place and state.lines[place - 1].score < state.found[index].score:
            copy_line(state.lines[place], state.lines[place - 1])
            place -= 1
        copy_line(state.lines[place], state.found[index])


@inline
def _order_root(state: Deepening, root: Root) -> None:
    """The lines' moves first; then the others by the work that refuting them has taken."""
    for index in range(state.count):
        bring_forward(root, state.lines[index].moves[0], index)
    for index in range(state.count + 1, root.count):
        place = index
        while place > state.count and root.nodes[place - 1] < root.nodes[index]:
            place -= 1
        promote(root, index, place)
