"""The root of the tree: the way into the alpha-beta search."""

from movegen.contract import NO_MOVE
from movegen.jit import Shorts, address_of, inline, kernel
from movegen.jit.intrinsics import clear_bytes
from search.alphabeta.history import corrected
from search.alphabeta.negamax import search
from search.alphabeta.node import promote, static_evaluation
from search.alphabeta.picker import ALL_QUIETS, BY_HISTORY, begin, next_move
from search.alphabeta.state import (
    FRAMES_BEFORE_ROOT,
    NOTED_CHANGES,
    Frame,
    History,
    Worker,
    position_of,
    relative,
    rules_of,
)
from search.alphabeta.table import NO_BOUND, UPPER, probe
from search.scores import INFINITE, MAX_PLY, NO_SCORE

_HISTORY_BYTES = History.dtype.itemsize


@inline
def _root_frame(worker: Worker) -> Frame:
    return worker.frames[FRAMES_BEFORE_ROOT]


@kernel
def prepare(worker: Worker, positions: int) -> int:
    """Set up the frames over a stack of positions that begins with the root.

    Fills the root with the moves that the game thinks worth searching, likeliest first, and returns
    the static evaluation.
    """
    frame, root = _root_frame(worker), worker.root
    for ply in range(-FRAMES_BEFORE_ROOT, MAX_PLY + 2):
        other = relative(frame, ply)
        other.ply, other.position = ply, positions + ply * rules_of(worker).position_bytes
        other.evaluation, other.move, other.excluded, other.cutoffs = NO_SCORE, NO_MOVE, NO_MOVE, 0
        other.killers[0] = other.killers[1] = 0
    position = position_of(frame)
    frame.mover, frame.plies_since_null = position.mover, worker.earlier_plies
    worker.keys[worker.earlier_plies] = position.key
    worker.nodes = worker.stopped = root.count = 0
    root.is_whole = True

    hash_move = probe(worker.table, position.key)[0]
    begin(worker, frame, NO_MOVE, ALL_QUIETS, BY_HISTORY)
    while move := next_move(worker, frame):
        root.moves[root.count], root.nodes[root.count] = move, 0
        if move == hash_move:
            promote(root, root.count, 0)
        root.count += 1
    return corrected(worker, frame, static_evaluation(worker, frame))


@kernel
def search_root(worker: Worker, first: int, alpha: int, beta: int, depth: int) -> None:
    """Search the root's moves from index `first`, and bring the best of them to that index.

    The outcome is left in `worker.root`, and the line in the root's frame. What a stopped search
    leaves there comes only from the moves that it finished.
    """
    root = worker.root
    root.first, root.score, root.bound = first, -INFINITE, NO_BOUND
    search(worker, _root_frame(worker), alpha, beta, depth, False)
    if root.bound == NO_BOUND and not worker.stopped:
        root.bound = UPPER


@kernel
def forget(history: History) -> None:
    if history.changes == NOTED_CHANGES:
        clear_bytes(address_of(history), _HISTORY_BYTES)
    for index in range(history.changes):
        Shorts(address_of(history) + history.changed[index])[0] = 0
    history.changes = 0
