"""Antichess. Forced lines decide the game, so it pays to have choices and to leave the other side
none. A table of two rows has the mover's weights first."""

from dataclasses import replace

import numpy as np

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
from eval.games.chess.variants.features import VariantFeatures
from eval.nnue.features import Sight, Symmetry
from movegen.games.chess.attacks import forward
from movegen.games.chess.board import (
    BLACK,
    EMPTY,
    KING,
    KNIGHT,
    PAWN,
    WHITE,
    Board,
    occupied,
    pieces,
)
from movegen.games.chess.geometry import (
    RANKS,
    bits,
)
from movegen.jit import Shorts, address_of, constant, i64, inline, kernel, routine, u64
from movegen.jit.intrinsics import popcount, rotate
from movegen.jit.stack import scratch

_CROWDED = weights(37, 30, -24, -27, 85, 20)
_SPARSE = weights(-79, -107, -69, -54, -236, -35)
"""A piece's worth on a full board and on an empty one."""
_PAWN_RANK = (0, -21, -29, -18, -27, -7, 16, 0)
_OUT_OF_HOME = (0, 7, -22, 14, 43, -10)
_CENTRAL = (3, 3, 2, -6, -7, 3)
_FEW_PIECES = weights(0, 26, -11, -27, -17, 12, 19)
_FREEDOM = weights(
    (467, 56, 87, 93, 103, 121, 140, 149, 168), (103, 60, 77, 84, 128, 155, 173, 190, 217)
)
"""By the moves that hand over nothing: 0, 1, 2, 3 or 4, 5 or 6, and so on by `_FREEDOM_STEP`."""
_FREEDOM_STEP = constant(np.searchsorted([0, 1, 2, 4, 6, 9, 13, 18], range(6 * 64)), np.int8)
_FEEDS = weights((-1, 8, 24, 43, 0, -14), (28, 4, 3, -7, 5, 5))
"""For each of up to three squares on which a piece can be given to one of this kind."""
_FREE_GIFTS = weights((-69, 22, 54, 72, 107), (1, 4, -6, -17, -38))
"""By the squares on which a piece can be given with no duty to take back."""
_ATTACKED = weights(13, 18, -14, 11, 11, 24)
"""For the mover's, by kind."""
_RANGE = weights(2, -14, -2, -3, 2, -5)
"""For each square that it attacks in the other half."""
_TEMPO = 109
_STAGES, _PIECES_PER_STAGE = 4, 7
_PIECE_KEPT = 30
"""Added to the network's score, and 0 while it learns. Self-play is too shallow to win by a slow
squeeze with more pieces, so the network gives them away too readily."""

_FAR_HALF = constant([bits(range(32, 64)), bits(range(32))], np.uint64)


def _worth(kind: int, rank: int, wing: int) -> float:
    if kind == PAWN:
        return _PAWN_RANK[rank] + _CENTRAL[PAWN] * wing
    return _OUT_OF_HOME[kind] * (rank > 0) + _CENTRAL[kind] * (wing + min(rank, 7 - rank))


_PLACEMENT = placements(_worth)


@inline
def _side(board: Board, reach: Reach, us: int) -> int:
    them, empty, is_waiting = us ^ 1, ~occupied(board), us ^ board.mover
    guarded, danger = attacked_by(reach, us), attacked_by(reach, them)
    pushes = rotate(pieces(board, PAWN, us), forward(us)) & empty
    pushes |= rotate(pushes & RANKS[2 + 3 * us], forward(us)) & empty
    landings, free = pushes, popcount(pushes & ~danger)
    for kind in range(KNIGHT, KING + 1):
        landings |= reach.by[us, kind] & empty
        free += popcount(reach.by[us, kind] & empty & ~danger)
    # The piece that is given no longer guards its square.
    twice = reach.twice[us] | reach.once[us] & reach.by[us, KING]
    gifts = (pushes & ~guarded | landings & ~pushes & ~twice) & danger
    score = _FREEDOM[is_waiting, _FREEDOM_STEP[free]]
    score += _FREE_GIFTS[is_waiting, min(popcount(gifts), 4)]
    score += _FEW_PIECES[min(popcount(board.sides[us]), 6)]
    crowd = popcount(~empty)
    for kind in range(KING + 1):
        own = pieces(board, kind, us)
        score += popcount(own) * (_CROWDED[kind] * crowd + _SPARSE[kind] * (32 - crowd)) >> 5
        score += _FEEDS[is_waiting, kind] * min(popcount(landings & reach.by[them, kind]), 3)
        score += _ATTACKED[kind] * popcount(own & danger)
        score += _RANGE[kind] * popcount(reach.by[us, kind] & _FAR_HALF[us])
    return score


@routine
def _surveyed_score(board: Board, reach: Reach) -> int:
    survey(board, reach)
    us, lead = board.mover, placed(board, Shorts(address_of(_PLACEMENT)))
    return _TEMPO + (-lead if us else lead) + _side(board, reach, us) - _side(board, reach, us ^ 1)


@kernel
def evaluate(board: Board) -> int:
    return _surveyed_score(board, scratch(Reach))


@kernel
def describe(board: Board, sight: Sight) -> bool:
    """Each square's feature says who attacks it as well as what stands there, since an attack is
    a duty to capture."""
    reach = scratch(Reach)
    lead = popcount(board.sides[board.mover]) - popcount(board.sides[board.mover ^ 1])
    sight.base = _surveyed_score(board, reach) + _PIECE_KEPT * lead
    sight.stage = min(popcount(occupied(board)) // _PIECES_PER_STAGE, _STAGES - 1)
    white, black = attacked_by(reach, WHITE), attacked_by(reach, BLACK)
    for square in range(64):
        attackers = i64(white >> u64(square) & u64(1)) + 2 * i64(black >> u64(square) & u64(1))
        sight.slots[square] = 1 + 64 * (4 * board.squares[square] + attackers) + square
    return True


class AntichessKnowledge(VariantKnowledge):
    evaluate = evaluate
    # Captures are duties and zugzwang is usual, so what rests on exchanges or on passing is off.
    margins = replace(
        HAND_WRITTEN_MARGINS,
        certain_win=0,
        hunting_score=120,
        aspiration_window=30,
        quiescence_plies=3,
        forcing_plies=0,
        evasions_tried=0,
        delta_margin=0,
        reverse_futility_depth=6,
        reverse_futility_margin=80,
        razoring_depth=0,
        null_move_depth=0,
        probcut_depth=0,
        stored_probcut_margin=0,
        futility_depth=6,
        futility_base=200,
        futility_margin=130,
        history_depth=0,
        exchange_depth=0,
        late_move_base=3,
        forced_extension=1,
        threat_extension=0,
        tempo=0,
    )


class AntichessFeatures(VariantFeatures):
    describe = describe
    count, slots, stages = 1 + (EMPTY + 1) * 4 * 64, 64, _STAGES

    def symmetries(self) -> list[Symmetry]:
        features = np.arange(1, self.count).reshape(EMPTY + 1, 4, 8, 8)
        swapped = features[[*np.arange(EMPTY) ^ 1, EMPTY]][:, [0, 2, 1, 3], ::-1]
        return [
            Symmetry(np.append(0, features[..., ::-1])),
            Symmetry(np.append(0, swapped), swaps_players=True),
            Symmetry(np.append(0, swapped[..., ::-1]), swaps_players=True),
        ]
