"""Racing kings: material, how far each king has come, and how far it could go unhindered.
A table of two rows has the mover's weights first."""

import math
from dataclasses import replace

import numpy as np

from eval.games.chess.variants.common import (
    HAND_WRITTEN_MARGINS,
    WIN_IN_HAND,
    Reach,
    VariantKnowledge,
    attacked_by,
    placed,
    placements,
    survey,
    weights,
    widened,
)
from eval.games.chess.variants.features import (
    FIRST_EXTRA,
    BoardFeatures,
    see_pieces,
)
from eval.nnue.features import Sight, Symmetry
from movegen.games.chess.board import (
    BLACK,
    EMPTY,
    KING,
    KNIGHT,
    QUEEN,
    ROOK,
    WHITE,
    Board,
    king_square,
    occupied,
    pieces,
)
from movegen.games.chess.geometry import (
    NOWHERE,
    RANKS,
    bits,
)
from movegen.games.chess.variants.racingkings import FINISH
from movegen.jit import U64, Array, Shorts, address_of, constant, i64, inline, kernel, routine, u64
from movegen.jit.intrinsics import bit, clear_bytes, highest, lowest, popcount, without_lowest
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

_STAGES, _RADIUS, _STRIPS_SEEN = 4, 5, 4
_BEYOND_EDGES = 0b11_00000000_11
_FIRST_STRIP_SLOT = 3 * 64
_SLOTS = _FIRST_STRIP_SLOT + 2 * _STRIPS_SEEN


def _numbered(first: int, *shape: int) -> Array:
    return constant(first + np.arange(math.prod(shape)).reshape(shape), np.uint16)


_NEIGHBOURS = _numbered(FIRST_EXTRA, 2, EMPTY - 2, 2 * _RADIUS + 1, 2 * _RADIUS + 1)
"""The network's features for where each piece stands from each king. There are no pawns."""
_STRIPS = _numbered(FIRST_EXTRA + _NEIGHBOURS.size, 2, 7, _STRIPS_SEEN, 32)
"""Those for which of the five squares about a king's file are barred to it: by its colour, its
rank, and how many ranks ahead they are."""


def _worth(kind: int, rank: int, wing: int) -> float:
    return _CENTRAL[kind] * wing + (0 if kind == KING else _WORTH[kind] + _FORWARD[kind] * rank)


_PLACEMENT = placements(_worth, lambda kind, rank, wing: _worth(kind, 7 - rank, wing))


@inline
def _barred(board: Board, reach: Reach, us: int) -> U64:
    return attacked_by(reach, us ^ 1) | board.sides[us]


@routine
def _run(board: Board, reach: Reach, us: int) -> tuple[int, int]:
    """The steps to the finish past no attacked square, or `_BARRED`; and the side's score."""
    king, area, them = king_square(board, us), pieces(board, KING, us), us ^ 1
    allowed = ~_barred(board, reach, us)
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


@routine
def _surveyed_score(board: Board, reach: Reach) -> int:
    # If the game is not over, Black is about to draw it.
    if board.kinds[KING] & FINISH:
        return 0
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
def evaluate(board: Board) -> int:
    return _surveyed_score(board, scratch(Reach))


@inline
def _see_from_king(board: Board, reach: Reach, sight: Sight, us: int) -> None:
    king = king_square(board, us)
    rank, file = king >> 3, king & 7
    rest = occupied(board) ^ bit(king)
    while rest:
        square = lowest(rest)
        up = _RADIUS + max(-_RADIUS, min(_RADIUS, (square >> 3) - rank))
        across = _RADIUS + max(-_RADIUS, min(_RADIUS, (square & 7) - file))
        sight.slots[64 * (1 + us) + square] = _NEIGHBOURS[us, board.squares[square] - 2, up, across]
        rest = without_lowest(rest)
    barred = _barred(board, reach, us)
    for ahead in range(min(_STRIPS_SEEN, 8 - rank)):
        row = i64(barred >> u64(8 * (rank + ahead)) & u64(255)) << 2 | _BEYOND_EDGES
        sight.slots[_FIRST_STRIP_SLOT + 2 * ahead + us] = _STRIPS[us, rank, ahead, row >> file & 31]


@kernel
def describe(board: Board, sight: Sight) -> bool:
    reach = scratch(Reach)
    sight.base = _surveyed_score(board, reach)
    if board.kinds[KING] & FINISH or sight.base == WIN_IN_HAND:
        return False
    sight.stage = max(0, (highest(board.kinds[KING]) >> 3) - (7 - _STAGES))
    clear_bytes(address_of(sight.slots), 2 * _SLOTS)
    see_pieces(board, sight)
    for colour in range(2):
        _see_from_king(board, reach, sight, colour)
    return True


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
    count, slots = FIRST_EXTRA + _NEIGHBOURS.size + _STRIPS.size, _SLOTS
    stages, sums = _STAGES, 256
    margins = replace(
        RacingKingsKnowledge.margins,
        aspiration_window=26,
        delta_margin=225,
        firmness=655,
        reverse_futility_margin=97,
        reverse_futility_curve=12,
        null_move_score_divisor=124,
        probcut_depth=4,
        stored_probcut_margin=304,
        unhashed_depth=5,
        futility_margin=134,
        history_margin=6236,
        quiet_exchange_margin=95,
        noisy_exchange_margin=172,
        singular_depth=4,
        singular_margin=23,
        double_extension_margin=22,
        triple_extension_margin=85,
        extension_doubt=444,
        reduction_depth=1,
        reduction_scale=439,
        noisy_reduction=-2406,
        most_deepened=2,
        history_reduction_divisor=11,
        hindsight_margin=81,
        penalty_share=1401,
        penalty_decay=33,
        stored_cutoff_share=695,
        structure_weight=971,
        distant_weight=300,
        refutation_share=824,
        swing_bonus=5,
        tempo=57,
        correction_weight=53,
    )

    def symmetries(self) -> list[Symmetry]:
        (pieces,) = super().symmetries()
        backwards = [int(f"{strip:05b}"[::-1], 2) for strip in range(32)]
        mirrored = pieces.features, _NEIGHBOURS[..., ::-1], _STRIPS[..., backwards]
        return [Symmetry(np.concatenate(mirrored, axis=None))]
