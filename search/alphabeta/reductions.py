"""How much less deeply a late move is searched. Reductions are reckoned in fractions of a ply."""

from movegen.contract import NOISY
from movegen.jit import inline
from movegen.jit.intrinsics import divide
from search.alphabeta.state import RANKED, Frame, Worker, margins_of, position_of, relative

PLY = 1024
_MANY_CUTOFFS = 3


@inline
def reduction_by_rank(worker: Worker, move: int, depth: int, count: int, history: int) -> int:
    """For the move itself: how late it comes, and how it has done before. Pruning goes by this."""
    margins = margins_of(worker)
    reduction = worker.reductions[min(depth, RANKED - 1), min(count, RANKED - 1)]
    reduction += margins.noisy_reduction * bool(move & NOISY)
    return reduction - divide(history, margins.history_reduction_divisor)


@inline
def reduction_by_node(
    worker: Worker, frame: Frame, hash_move: int, is_principal: bool, expects_cut: bool
) -> int:
    """For every move of a node: more where one of the first should have sufficed."""
    margins = margins_of(worker)
    return (
        margins.cut_node_reduction * expects_cut
        + margins.not_improving_reduction * (not frame.is_improving)
        + margins.noisy_hash_move_reduction * bool(hash_move & NOISY)
        + margins.open_window_reduction * is_principal
    )


@inline
def reduction_by_entry(worker: Worker, is_stored_low: bool) -> int:
    """For every move of a node that is, or once was, on the principal variation."""
    margins = margins_of(worker)
    return margins.principal_reduction + margins.stored_low_reduction * is_stored_low


@inline
def reduction_by_child(worker: Worker, frame: Frame) -> int:
    """For the move just made: whether it threatens, and how easily its elders were refuted."""
    margins, child = margins_of(worker), relative(frame, 1)
    reduction = margins.cutoffs_reduction * (child.cutoffs > _MANY_CUTOFFS)
    return reduction + margins.threat_reduction * bool(position_of(child).threatened)
