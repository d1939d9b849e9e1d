"""Racing kings: material, how far each king has come, and how far it could go unhindered.
A table of two rows has the mover's weights first."""

from dataclasses import replace

import numpy as np

from eval.games.chess.variants.common import (
    HAND_WRITTEN_MARGINS,
    WIN_IN_HAND,
    Reach,
    VariantKnowledge,
    placed,
    placements,
    survey,
    weights,
    widened,
)
from eval.games.chess.variants.features import (
    BoardFeatures,
    see_pieces,
)
from eval.nnue.features import Sight
from movegen.games.chess.board import (
    BLACK,
    KING,
    KNIGHT,
    QUEEN,
    ROOK,
    WHITE,
    Board,
    king_square,
    pieces,
)
from movegen.games.chess.geometry import (
    NOWHERE,
    RANKS,
    bits,
)
from movegen.games.chess.variants.racingkings import FINISH
from movegen.jit import Shorts, address_of, constant, kernel, routine
from movegen.jit.intrinsics import highest, popcount
from movegen.jit.stack import scratch

_WORTH = (0, 127, 164, 312, 483)
_CENTRAL, _FORWARD = (0, 11, 11, 7, 3, 17), (0, 8, -2, 7, 0)
_KING_RANK = weights((1, 73, 138, 224, 348, 492, 677), (0, 85, 146, 221, 339, 482, 663))
_CLEAR_RUN = weights(
    (0, 520, 315, 162, 90, 40, 25, 18, 16, 20), (0, 447, 193, 106, 63, 32, 27, 19, 19, 23)
)
"""By the steps in which the king could finish if nothing else moved."""
_WAYS_FORWARD = weights((-11, 32, 48, 56), (5, 24, 41, 39))
_OPEN_RANK, _GUARDED_PATH = 4, 0
_MOBILITY = weights(0, -4, 1, 0, 1)
_LOOSE, _ATTACKED = weights(3, 6), weights((0, 3, 20, 19, 25), (0, 1, 16, 29, 38))
_IN_FRONT = weights(0, 14, 6, -2, -9)
"""For a piece on a higher rank than the other king."""
_COULD_BAR = weights((7, 9, 10), (7, 14, 9))
"""For a rook or queen that could come to a rank ahead of the other king, by how far ahead."""
_ESCORT, _LATE_PIECE = 18, -7
"""For a piece beside its own king, and for each rank that the other king has come."""
_TEMPO, _LAST_REPLY = 43, 32

_BARRED = 9
_AHEAD = constant(
    [
        bits(at for at in range(64) if at // 8 - king // 8 >= max(1, abs(at % 8 - king % 8)))
        for king in range(64)
    ],
    np.uint64,
)
"""The squares on a king's shortest ways to the finish."""


def _worth(kind: int, rank: int, wing: int) -> float:
    return _CENTRAL[kind] * wing + (0 if kind == KING else _WORTH[kind] + _FORWARD[kind] * rank)


_PLACEMENT = placements(_worth, lambda kind, rank, wing: _worth(kind, 7 - rank, wing))


@routine
def _run(board: Board, reach: Reach, us: int) -> tuple[int, int]:
    """The steps to the finish past no attacked square, or `_BARRED`; and the side's score."""
    king, area, them = king_square(board, us), pieces(board, KING, us), us ^ 1
    allowed = ~(reach.once[them] | reach.by[them, KING] | board.sides[us])
    steps, is_waiting = 0, us ^ board.mover
    while steps < _BARRED and not area & FINISH:
        row = widened(area)
        area |= (row | row << 8 | row >> 8) & allowed
        steps += 1
    score = _KING_RANK[is_waiting, king >> 3] + _CLEAR_RUN[is_waiting, steps]
    score += _WAYS_FORWARD[is_waiting, popcount(reach.by[us, KING] & _AHEAD[king] & allowed)]
    score += _OPEN_RANK * ((highest(area) >> 3) - (king >> 3))
    score += _GUARDED_PATH * popcount(_AHEAD[king] & reach.once[them])
    score += _LOOSE[is_waiting] * popcount(board.sides[them] & reach.once[us] & ~reach.once[them])
    rival, army = king_square(board, them) >> 3, board.sides[us] & ~board.kinds[KING]
    in_front = ~NOWHERE << 8 * rival << 8
    score += _ESCORT * popcount(army & reach.by[us, KING]) + _LATE_PIECE * popcount(army) * rival
    posts = (reach.by[us, ROOK] | reach.by[us, QUEEN]) & ~(reach.once[them] | board.sides[us])
    for ahead in range(3):
        if posts & RANKS[rival] << 8 * (ahead + 1):
            score += _COULD_BAR[is_waiting, ahead]
    for kind in range(KNIGHT, KING):
        score += _MOBILITY[kind] * popcount(reach.by[us, kind] & ~board.sides[us])
        score += _ATTACKED[is_waiting, kind] * popcount(pieces(board, kind, them) & reach.once[us])
        score += _IN_FRONT[kind] * popcount(pieces(board, kind, us) & in_front)
    return steps, score


@kernel
def evaluate(board: Board) -> int:
    # If the game is not over, Black is about to draw it.
    if board.kinds[KING] & FINISH:
        return 0
    reach = scratch(Reach)
    survey(board, reach)
    white_steps, white = _run(board, reach, WHITE)
    black_steps, black = _run(board, reach, BLACK)
    if board.mover == BLACK and black_steps == 1:
        return WIN_IN_HAND
    if board.mover == WHITE and white_steps == 1:
        return 0 if black_steps == 1 else WIN_IN_HAND
    lead = placed(board, Shorts(address_of(_PLACEMENT))) + white - black - _LAST_REPLY
    return _TEMPO + (-lead if board.mover else lead)


@kernel
def describe(board: Board, sight: Sight) -> bool:
    see_pieces(board, sight)
    sight.base = evaluate(board)
    return not board.kinds[KING] & FINISH and sight.base != WIN_IN_HAND


class RacingKingsKnowledge(VariantKnowledge):
    evaluate = evaluate
    margins = replace(
        HAND_WRITTEN_MARGINS,
        aspiration_window=30,
        forcing_plies=0,
        forcing_exchange_margin=0,
        delta_margin=400,
        reverse_futility_margin=130,
        razoring_depth=0,
        futility_base=260,
        futility_margin=150,
        quiet_exchange_margin=70,
        hindsight_margin=90,
        swing_bonus=4,
        tempo=2 * _TEMPO,
    )


class RacingKingsFeatures(BoardFeatures):
    describe = describe
