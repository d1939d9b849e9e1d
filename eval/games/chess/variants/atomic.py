"""Atomic: material, room to move, and the explosions that each side has within reach.
A pair of weights has the mover's first."""

from dataclasses import replace

import numpy as np

from eval.games.chess.variants.common import (
    HAND_WRITTEN_MARGINS,
    Reach,
    VariantKnowledge,
    beyond,
    placed,
    placements,
    survey,
    weights,
    widened,
)
from eval.games.chess.variants.features import (
    KingsFeatures,
    see_from_kings,
)
from eval.nnue.features import Sight
from movegen.games.chess.attacks import bishop_attacks, forward, rook_attacks
from movegen.games.chess.board import (
    BLACK,
    KING,
    PAWN,
    WHITE,
    Board,
    king_square,
    occupied,
    pieces,
)
from movegen.games.chess.geometry import (
    DISTANCE,
    KNIGHT_ATTACKS,
    NOWHERE,
    bits,
)
from movegen.games.chess.variants.atomic import (
    PIECE_WORTH,
    around_king,
    blast,
    kings_touch,
    worth_to,
)
from movegen.jit import Shorts, address_of, constant, inline, kernel, routine
from movegen.jit.intrinsics import divide, lowest, popcount, rotate, without_lowest
from movegen.jit.stack import scratch

_WORTH = (70, 99, 113, 171, 403, 0)
_PAWN_RANK = (0, -2, 11, 7, 25, 31, 56, 0)
_CENTRAL, _FORWARD = (-2, -6, -2, 8, 2, -4), (0, 15, 2, -7, 2, 0)
_MOBILITY, _INFILTRATION = weights(-1, 4, 6, 6, 1), weights(-2, -3, -2, 16, 14)
"""For each empty square that it attacks, and more for one in the other side's three ranks."""
_BESIDE_KING, _KING_ROOM = -10, -3
_RING_ATTACKED = weights(-1, 4, 12, 39, 50)
_THREATS_AHEAD = weights((0, 34, 23, 49, 25), (0, 29, 10, 19, 6))
"""For being one move from a check, or from a threat to blow up the king."""
_THREAT_SHARE = weights(18, 10)
"""In 64ths of what its best capture would gain."""
_PASSED_PAWN = weights(0, 11, -1, 44, 81, 129, 167, 0)
_BLOCKED_PAWN = -29
_TOUCHING_SHARE, _KINGS_APART = 31, 15
"""In an ending, the side that is ahead must keep its king from the other."""
_TEMPO = 21

_MOST_THREAT, _ENDING_PIECES = 400, 12
_FAR_RANKS = constant([bits(range(40, 64)), bits(range(24))], np.uint64)


def _worth(kind: int, rank: int, wing: int) -> float:
    forward = _PAWN_RANK[rank] if kind == PAWN else _FORWARD[kind] * min(rank, 6)
    return _WORTH[kind] + _CENTRAL[kind] * wing + forward


_PLACEMENT = placements(_worth)


@inline
def _best_blast(board: Board, reach: Reach, us: int) -> int:
    best, targets = 0, reach.once[us] & board.sides[us ^ 1] & ~around_king(board, us)
    while targets:
        target, cheapest = lowest(targets), PAWN
        targets = without_lowest(targets)
        while not reach.by[us, cheapest] >> target & 1:
            cheapest += 1
        best = max(best, worth_to(board, us, blast(board, target)) - PIECE_WORTH[cheapest])
    return min(best, _MOST_THREAT)


@routine
def _side(board: Board, reach: Reach, us: int) -> int:
    empty, them, is_waiting = ~occupied(board), us ^ 1, us ^ board.mover
    ring, pawns = around_king(board, them), pieces(board, PAWN, us)
    score = _BESIDE_KING * popcount(around_king(board, us) & board.sides[us])
    score += _KING_ROOM * popcount(around_king(board, us) & empty & ~reach.once[them])
    score += _THREAT_SHARE[is_waiting] * _best_blast(board, reach, us) >> 6
    score += _BLOCKED_PAWN * popcount(rotate(pawns, forward(us)) & board.sides[them])

    leaps = diagonal = straight = NOWHERE
    spots = ring & board.sides[them] | pieces(board, KING, them)
    while spots:
        spot = lowest(spots)
        spots = without_lowest(spots)
        leaps |= KNIGHT_ATTACKS[spot]
        diagonal |= bishop_attacks(spot, ~empty)
        straight |= rook_attacks(spot, ~empty)
    lines = (NOWHERE, leaps, diagonal, straight, diagonal | straight)
    for kind in range(KING):
        moves = reach.by[us, kind] & empty
        score += _MOBILITY[kind] * popcount(moves)
        score += _INFILTRATION[kind] * popcount(moves & _FAR_RANKS[us])
        score += _RING_ATTACKED[kind] * popcount(ring & reach.by[us, kind])
        score += _THREATS_AHEAD[is_waiting, kind] * min(popcount(moves & lines[kind]), 3)

    passers = pawns & ~widened(beyond(pieces(board, PAWN, them), them))
    while passers:
        score += _PASSED_PAWN[lowest(passers) >> 3 ^ 7 * us]
        passers = without_lowest(passers)
    return score


@kernel
def evaluate(board: Board) -> int:
    if board.over:
        return -PIECE_WORTH[KING]
    reach = scratch(Reach)
    survey(board, reach)
    lead = placed(board, Shorts(address_of(_PLACEMENT)))
    lead = (-lead if board.mover else lead) + _side(board, reach, board.mover)
    lead -= _side(board, reach, board.mover ^ 1)
    if kings_touch(board):
        lead = divide(lead * _TOUCHING_SHARE, 64)
    elif popcount(occupied(board)) <= _ENDING_PIECES:
        apart = DISTANCE[king_square(board, WHITE), king_square(board, BLACK)]
        lead += divide(max(-200, min(200, lead)) * _KINGS_APART * (apart - 3), 200)
    return _TEMPO + lead


@kernel
def describe(board: Board, sight: Sight) -> bool:
    sight.base = evaluate(board)
    if board.over:
        return False
    see_from_kings(board, sight)
    return True


class AtomicKnowledge(VariantKnowledge):
    evaluate = evaluate
    margins = replace(
        HAND_WRITTEN_MARGINS,
        certain_win=0,
        hunting_score=250,
        forcing_plies=2,
        evasions_tried=3,
        delta_margin=0,
        quiescence_exchange=120,
        reverse_futility_margin=100,
        razoring_depth=0,
        late_move_base=6,
        futility_base=170,
        futility_margin=120,
        noisy_exchange_margin=220,
        threat_extension=2,
        tempo=2 * _TEMPO,
    )


class AtomicFeatures(KingsFeatures):
    describe = describe
