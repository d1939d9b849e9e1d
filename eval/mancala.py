"""What a good Kalah player looks at: stores, extra turns, captures, and stones kept at home."""

from eval.knowledge import Knowledge
from eval.margins import Margins
from movegen.contract import NOISY, MoveList
from movegen.jit import inline, kernel
from movegen.mancala import Board, encode, ends_in_store, prize, row_total, stones_in

STONE = 32
"""One stone in a store. The other terms are in the same units."""
HOARDED_STONE = 12
"""A stone in a pit too small to reach the store: it can be moved without leaving the row."""
HELD_STONE = 8
"""Any other stone in one's own row."""
SPILLED_STONE = -10
"""Added for each stone that sowing its pit would carry past the store."""
OPEN_PIT = 8
"""A pit that can be played."""
EXTRA_TURN = 14
"""A pit whose last stone would land in the store."""
THREATENED_STONE = 8
"""Each stone in the largest capture on offer."""
TEMPO = 30
MAJORITY = 1000
"""More than half of the stones are in one store, so only the margin is left to play for."""

_EXTRA_TURN_GAIN = 3 * STONE
_NEAR_STORE_ORDER = 300
_SPILL_ORDER = -400


@inline
def _row_worth(board: Board, side: int) -> int:
    worth = best_prize = 0
    for pit in range(board.pits):
        stones = stones_in(board.rows[side], pit)
        if stones == 0:
            continue
        spilled = pit + stones - board.pits
        if spilled < 0:
            worth += OPEN_PIT + HOARDED_STONE * stones
        else:
            worth += OPEN_PIT + HELD_STONE * stones + SPILLED_STONE * min(spilled, board.pits)
            worth += EXTRA_TURN * ends_in_store(board, pit, stones)
        best_prize = max(best_prize, prize(board, side, pit, stones))
    return worth + THREATENED_STONE * best_prize


@kernel
def evaluate(board: Board) -> int:
    mover = board.mover
    lead = board.stores[mover] - board.stores[1 - mover]
    score = STONE * lead + TEMPO + _row_worth(board, mover) - _row_worth(board, 1 - mover)
    if abs(lead) > row_total(board.rows[0] + board.rows[1]):
        score += MAJORITY if lead > 0 else -MAJORITY
    return score


@kernel
def noisy_moves(board: Board, moves: MoveList) -> int:
    count = 0
    for pit in range(board.pits):
        stones = stones_in(board.rows[board.mover], pit)
        move = encode(board, pit, stones)
        if stones and move & NOISY:
            taken = prize(board, board.mover, pit, stones)
            moves.moves[count] = move
            # The extra turn nearest the store goes first, because it spoils none of the others.
            moves.scores[count] = STONE * (taken + 1) if taken else _EXTRA_TURN_GAIN + pit
            count += 1
    return count


@kernel
def quiet_moves(board: Board, moves: MoveList) -> int:
    count = 0
    for pit in range(board.pits):
        stones = stones_in(board.rows[board.mover], pit)
        move = encode(board, pit, stones)
        if stones and not move & NOISY:
            spilled = max(0, min(pit + stones - board.pits, board.pits))
            moves.moves[count] = move
            moves.scores[count] = _NEAR_STORE_ORDER * pit + _SPILL_ORDER * spilled
            count += 1
    return count


class MancalaKnowledge(Knowledge):
    evaluate = evaluate
    noisy_moves = noisy_moves
    quiet_moves = quiet_moves

    margins = Margins(
        aspiration_window=STONE,
        quiescence_plies=8,
        reverse_futility_depth=6,
        reverse_futility_margin=2 * STONE,
        reduction_depth=3,
        reduction_base=300,
        reduction_scale=400,
        cut_node_reduction=512,
        not_improving_reduction=0,
        noisy_hash_move_reduction=0,
    )
