"""Crazyhouse. No ending ever comes, so the game is material and the safety of the kings.
A pair of weights has the mover's first."""

from dataclasses import replace

import numpy as np

from eval.games.chess.features import STAGES, stage_of
from eval.games.chess.variants.common import (
    HAND_WRITTEN_MARGINS,
    Reach,
    VariantKnowledge,
    attacked_by,
    placed,
    placements,
    survey,
    weights,
)
from eval.games.chess.variants.features import (
    FIRST_EXTRA,
    KingsFeatures,
    see_from_kings,
)
from eval.nnue.features import Sight
from movegen.games.chess.attacks import bishop_attacks, pawn_attacks, rook_attacks
from movegen.games.chess.board import (
    KING,
    PAWN,
    Board,
    king_square,
    occupied,
    pieces,
)
from movegen.games.chess.generate import LAST_RANKS
from movegen.games.chess.geometry import (
    DISTANCE,
    KNIGHT_ATTACKS,
    bits,
)
from movegen.games.chess.variants.crazyhouse import PocketBoard, in_hand
from movegen.jit import Shorts, address_of, constant, inline, kernel, routine
from movegen.jit.intrinsics import popcount
from movegen.jit.stack import scratch

_ON_BOARD = (56, 150, 161, 176, 306, 0)
"""A capture gains about twice this, as the piece changes sides."""
_IN_HAND, _FIRST_IN_HAND = weights(70, 174, 148, 190, 298), weights(12, 8, 12, 4, 2)
_PROMOTED = 48
"""Its capture gives the opponent only a pawn."""
_PAWN_RANK, _KING_RANK = (0, 3, 3, 4, 12, 27, 42, 0), (-2, -42, -92, -170, -168)
_PAWN_WING, _KING_WING = (0, -4, 0, 8), (29, 44, 10, -10)
_CENTRAL, _FORWARD, _AT_HOME = (0, 8, 3, 3, 0), (0, 6, 2, 4, 3), (0, -8, -20, 10, 4)
_MOBILITY = weights(7, 4, 4, 4, 1)
_PAWN_THREAT, _LOOSE_PIECE = weights(51, 49), weights(22, 18)
_UNGUARDED, _PAWN_DROP_THREAT, _HOLE, _SUPPORTED_PAWN = -4, 6, 14, 8
_BESIDE_OWN_KING, _NEAR_OWN_KING, _NEAR_OTHER_KING = 4, 4, 15

# The danger to a king is the square of a sum of units, in quarters.
_RING_ATTACKED, _RING_ATTACKED_TWICE, _RING_UNGUARDED, _RING_DEFENDER = 21, 20, 31, -8
_SAFE_CHECK, _SAFE_DROP = weights(2, 88, 43, 52, 62), weights(38, 80, 45, 60, 74)
_HAND_UNITS = weights(7, 17, 14, 28, 52)
_BASE_UNITS, _RANK_UNITS, _TRAPPED_UNITS, _GAP_UNITS = 40, 8, 32, 4
_DANGER_SHARE = weights(66, 32)
_TEMPO = 22

_MOST_DANGER = 1600
_COUNTED = 6
"""A network tells apart so many of a kind in a pocket."""
_NEAR = constant([bits(np.flatnonzero(row <= 2).tolist()) for row in DISTANCE], np.uint64)
_OWN_CAMP = constant([bits(range(8, 24)), bits(range(40, 56))], np.uint64)


def _worth(kind: int, rank: int, wing: int) -> float:
    if kind == PAWN:
        return _ON_BOARD[PAWN] + _PAWN_RANK[rank] + _PAWN_WING[wing] * min(rank - 1, 2)
    if kind == KING:
        return _KING_RANK[min(rank, 4)] + _KING_WING[wing]
    centre = _CENTRAL[kind] * (wing + min(rank, 7 - rank) - 3)
    return _ON_BOARD[kind] + centre + _FORWARD[kind] * min(rank, 5) + _AT_HOME[kind] * (rank == 0)


_PLACEMENT = placements(_worth)


@inline
def _attack(board: Board, reach: Reach, us: int) -> int:
    them, empty = us ^ 1, ~occupied(board)
    king, ring = king_square(board, them), reach.by[them, KING]
    once, twice, guarded = reach.once[us], reach.twice[us], reach.once[them]
    for_moves = ~(board.sides[us] | guarded) & (~ring | twice)
    for_drops = empty & ~guarded & (~ring | once)
    diagonal, straight = bishop_attacks(king, ~empty), rook_attacks(king, ~empty)
    by_pawn = pawn_attacks(pieces(board, KING, them), them) & ~LAST_RANKS
    checks = (by_pawn, KNIGHT_ATTACKS[king], diagonal, straight, diagonal | straight)
    units = power = 0
    for kind in range(KING):
        power += _HAND_UNITS[kind] * min(in_hand(board, us, kind), 2)
        if in_hand(board, us, kind) and checks[kind] & for_drops:
            units += _SAFE_DROP[kind]
        elif checks[kind] & reach.by[us, kind] & for_moves:
            units += _SAFE_CHECK[kind]
    units += (
        _BASE_UNITS
        + power
        + _RING_ATTACKED * popcount(ring & once)
        + _RING_ATTACKED_TWICE * popcount(ring & twice)
        + _RING_UNGUARDED * popcount(ring & once & ~guarded)
        + _RING_DEFENDER * popcount(ring & board.sides[them])
        + (_GAP_UNITS + power // 10) * popcount(ring & empty & ~guarded)
        + _RANK_UNITS * min(king >> 3 ^ 7 * them, 3)
        + (0 if ring & ~(once | board.sides[them]) else _TRAPPED_UNITS)
    )
    return min(max(units, 0) * units * _DANGER_SHARE[us ^ board.mover] >> 14, _MOST_DANGER)


@routine
def _side(board: Board, reach: Reach, us: int) -> int:
    them, own, empty, is_waiting = us ^ 1, board.sides[us], ~occupied(board), us ^ board.mover
    enemies, their_pawns = board.sides[them] & ~board.kinds[KING], reach.by[them, PAWN]
    officers, guarded = enemies & ~board.kinds[PAWN], attacked_by(reach, them)
    near_theirs = _NEAR[king_square(board, them)]
    score = _attack(board, reach, us)
    for kind in range(KING):
        held = in_hand(board, us, kind)
        score += _IN_HAND[kind] * held + _FIRST_IN_HAND[kind] * min(held, 1)
        score += _MOBILITY[kind] * popcount(reach.by[us, kind] & ~(own | their_pawns))
    if in_hand(board, us, PAWN):
        drops = pawn_attacks(officers, them) & empty & reach.once[us] & ~(their_pawns | LAST_RANKS)
        score += _PAWN_DROP_THREAT * min(popcount(drops), 4)
    return (
        score
        + _PAWN_THREAT[is_waiting] * popcount(reach.by[us, PAWN] & officers)
        + _LOOSE_PIECE[is_waiting] * popcount(reach.once[us] & enemies & ~guarded)
        - _UNGUARDED * popcount(enemies & ~guarded)
        + _SUPPORTED_PAWN * popcount(reach.by[us, PAWN] & own)
        + _BESIDE_OWN_KING * popcount(reach.by[us, KING] & own)
        + _NEAR_OWN_KING * popcount(_NEAR[king_square(board, us)] & own)
        + _NEAR_OTHER_KING * popcount(near_theirs & own)
        + _HOLE * popcount(_OWN_CAMP[them] & near_theirs & empty & ~reach.once[them])
        + _PROMOTED * popcount(PocketBoard(address_of(board)).promoted & own)
    )


@kernel
def evaluate(board: Board) -> int:
    us, reach = board.mover, scratch(Reach)
    survey(board, reach)
    lead = placed(board, Shorts(address_of(_PLACEMENT)))
    return _TEMPO + (-lead if us else lead) + _side(board, reach, us) - _side(board, reach, us ^ 1)


@kernel
def describe(board: Board, sight: Sight) -> bool:
    see_from_kings(board, sight)
    for piece in range(2 * KING):
        held = min(in_hand(board, piece & 1, piece >> 1), _COUNTED)
        sight.slots[64 + piece] = FIRST_EXTRA + 2 * KING * (held - 1) + piece if held else 0
    sight.base, sight.stage = evaluate(board), min(stage_of(popcount(occupied(board))), STAGES - 1)
    return True


class CrazyhouseKnowledge(VariantKnowledge):
    evaluate = evaluate
    margins = replace(
        HAND_WRITTEN_MARGINS,
        # Nothing is drawn by a count of moves.
        stale_plies=0,
        fading_plies=0,
        certain_win=0,
        hunting_score=400,
        aspiration_window=30,
        delta_margin=330,
        evasions_tried=2,
        reverse_futility_margin=110,
        razoring_depth=0,
        null_move_score_divisor=300,
        probcut_margin=320,
        stored_probcut_margin=550,
        late_move_base=6,
        futility_base=170,
        futility_margin=130,
        forcing_exchange_margin=200,
        threat_extension=2,
        singular_margin=36,
        double_extension_margin=40,
        triple_extension_margin=180,
        hindsight_margin=80,
        deeper_search_margin=80,
        swing_bonus=4,
        tempo=2 * _TEMPO,
    )


class CrazyhouseFeatures(KingsFeatures):
    describe = describe
    count, slots = FIRST_EXTRA + 2 * KING * _COUNTED, 64 + 2 * KING
    extends, stages = "chess", STAGES
    margins = replace(
        CrazyhouseKnowledge.margins,
        aspiration_window=35,
        delta_margin=318,
        reverse_futility_margin=58,
        reverse_futility_curve=6,
        probcut_margin=266,
        late_move_base=8,
        futility_base=188,
        futility_margin=133,
        quiet_exchange_margin=28,
        noisy_exchange_margin=225,
        singular_margin=38,
        double_extension_margin=33,
        reduction_base=1671,
        reduction_scale=557,
        noisy_reduction=-1995,
        cut_node_reduction=1229,
        threat_reduction=-726,
        correction_weight=76,
    )
