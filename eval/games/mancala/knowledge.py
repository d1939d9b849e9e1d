"""What a good Kalah player looks at: stores, extra turns, captures, and stones kept at home."""

import numpy as np

from eval.knowledge import Knowledge
from eval.margins import Margins
from movegen.contract import NOISY, MoveList
from movegen.games.mancala import MAX_PITS, Board, encode, pit_of, prize, row_total, stones_in
from movegen.jit import Array, inline, kernel

STONE = 32
"""One stone in a store. The other terms were rounded from a least-squares fit to self-play."""
HOARDED_STONE = 40
"""A stone in a pit too small to reach the store. It stays at home, and buys time as well."""
WAITING_ROOM = 3
"""For each such stone, times the pits that its sowing stops short of the store."""
HELD_STONE = 22
"""Any other stone in one's own row."""
SPILLING_PIT = -100
"""A pit that cannot be played without feeding the opponent."""
SPILLED_STONE = -10
"""For each stone that it would leave in the opponent's row."""
EXTRA_TURN = (40, -12)
"""A pit whose last stone would land in the store: the mover's, and the other player's."""
THREATENED_STONE = (24, 14)
"""Each stone in the largest capture on offer, likewise."""
BARE_TEMPO = -69
TEMPO_PER_STONE = 3
"""Having the move is a burden once few stones are left, since both sides would rather wait."""
MAJORITY = 1000
"""More than half of the stones are in one store, so only the margin is left to play for."""

_ROW, _CROWDED = 6, 48
"""The pits and stones of the game that was fitted; larger ones count no further."""
_EXTRA_TURN_GAIN = 3 * STONE
_NEAR_STORE_ORDER = 300
_SPILL_ORDER = -4000


def _pit_worths() -> Array:
    """By whether its owner is waiting, by its distance from the store, and by its stones."""
    distance, stones = np.ogrid[: MAX_PITS + 1, :256]
    beyond = stones - distance
    hoarded = stones * (HOARDED_STONE - WAITING_ROOM * beyond)
    spilling = HELD_STONE * stones + SPILLING_PIT + SPILLED_STONE * np.minimum(beyond, _ROW)
    exact = (HELD_STONE * stones + bonus for bonus in EXTRA_TURN)
    worths = [np.select([beyond < 0, beyond > 0], [hoarded, spilling], each) for each in exact]
    return np.array(worths, np.int16)


_PIT_WORTH = _pit_worths()


@inline
def _row_worth(board: Board, waiting: int) -> int:
    side, worth, best_prize = board.mover ^ waiting, 0, 0
    for pit in range(board.pits):
        stones = stones_in(board.rows[side], pit)
        worth += _PIT_WORTH[waiting, board.pits - pit, stones]
        best_prize = max(best_prize, prize(board, side, pit, stones))
    return worth + THREATENED_STONE[waiting] * best_prize


@kernel
def evaluate(board: Board) -> int:
    lead = board.stores[board.mover] - board.stores[1 - board.mover]
    in_play = row_total(board.rows[0] + board.rows[1])
    score = STONE * lead + _row_worth(board, 0) - _row_worth(board, 1)
    if abs(lead) > in_play:
        score += MAJORITY if lead > 0 else -MAJORITY
    return score + BARE_TEMPO + TEMPO_PER_STONE * min(in_play, _CROWDED)


@kernel
def is_legal(board: Board, move: int) -> bool:
    pit = pit_of(move)
    stones = stones_in(board.rows[board.mover], pit) if 0 <= pit < board.pits else 0
    return stones > 0 and move == encode(board, pit, stones)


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
            spills = pit + stones > board.pits
            moves.moves[count] = move
            moves.scores[count] = _NEAR_STORE_ORDER * pit + _SPILL_ORDER * spills
            count += 1
    return count


class MancalaKnowledge(Knowledge):
    evaluate = evaluate
    noisy_moves = noisy_moves
    quiet_moves = quiet_moves
    is_legal = is_legal

    point = STONE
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
