"""Horde. The pawns are strong while they guard each other, and lost once a piece gets behind.
Weights are for White."""

from dataclasses import replace

from eval.games.chess.variants.common import (
    HAND_WRITTEN_MARGINS,
    Reach,
    VariantKnowledge,
    beyond,
    placed,
    placements,
    survey,
    weights,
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
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Board,
    occupied,
    pieces,
    straight_sliders,
)
from movegen.games.chess.geometry import (
    FILE_A,
    FILE_H,
    FILES,
    RANKS,
)
from movegen.jit import Shorts, address_of, inline, kernel
from movegen.jit.intrinsics import popcount
from movegen.jit.stack import scratch

_BLACK_WORTH = (73, 170, 162, 216, 505, 83)
_BLACK_CENTRAL = (4, -2, 2, -5, -1, -2)
_BLACK_FORWARD = (-2, -4, -1, 0, 6, -13)
_WHITE_WORTH = (0, 193, 115, 314, 784, 0)
_PAWN_RANK = (38, 36, 37, 45, 65, 92, 170, 0)
_PAWN_WING = (-10, -7, -9, -2)
_HORDE_SIZE = weights(-20, 57, 69, 0, -64, -75, -23, 24, 24, 10)
"""For 1, 5, 9 and so on of pawns, and in proportion between those."""
_SUPPORTED = weights(0, 12, 14, 16, 13, 17, 51)
_UNOPPOSED = weights(0, -7, -3, 9, 25, 31, 22)
"""Both by rank."""
_ABREAST, _RESERVE, _ISOLATED, _BLOCKED, _SAFE_PUSH = 20, 3, 3, 2, 7
_LOOSE, _PAWN_THREAT = weights(-27, -9), weights(34, 13)
"""Both by the side to move."""
_OUTNUMBERED, _NEAR_KING = -3, -6
_MOBILITY = weights(0, -4, -3, -1, 0)
_THIN_FILE = weights((-39, -21, -18, -2, -3), (-14, -13, -18, 0, 0))
"""While Black has a rook or a queen: for a file at the edge and another, by its pawns."""
_BREAKTHROUGH, _WAY_IN = weights(0, 0, 0, -22, -63), weights(0, 0, 0, -17, -80)
_TEMPO = 4

_HOME = RANKS[0] | RANKS[1] | RANKS[2] | RANKS[3]


def _black_worth(kind: int, rank: int, wing: int) -> float:
    return _BLACK_WORTH[kind] + _BLACK_CENTRAL[kind] * wing + _BLACK_FORWARD[kind] * rank


def _white_worth(kind: int, rank: int, wing: int) -> float:
    return _PAWN_RANK[rank] + _PAWN_WING[wing] if kind == PAWN else _WHITE_WORTH[kind]


_PLACEMENT = placements(_white_worth, _black_worth)


@inline
def _structure(board: Board, reach: Reach) -> int:
    pawns, guarded = pieces(board, PAWN, WHITE), reach.by[WHITE, PAWN]
    files = beyond(pawns, WHITE) | pawns | beyond(pawns, BLACK)
    neighboured = (files & ~FILE_A) >> 1 | (files & ~FILE_H) << 1
    unopposed = pawns & ~beyond(pieces(board, PAWN, BLACK), BLACK)
    others = max(popcount(pawns) - 1, 0)
    step, rest = others >> 2, others & 3
    score = _HORDE_SIZE[step] * (4 - rest) + _HORDE_SIZE[step + 1] * rest >> 2
    for rank in range(1, 7):
        score += _SUPPORTED[rank] * popcount(pawns & guarded & RANKS[rank])
        score += _UNOPPOSED[rank] * popcount(unopposed & RANKS[rank])
    return (
        score
        + _ABREAST * popcount(pawns & (pawns & ~FILE_H) << 1)
        + _RESERVE * popcount(pawns & pawns << 8)
        + _ISOLATED * popcount(pawns & ~neighboured)
        + _BLOCKED * popcount(pawns << 8 & board.sides[BLACK])
        + _SAFE_PUSH * popcount(pawns << 8 & ~occupied(board) & guarded)
    )


@inline
def _breaches(board: Board, reach: Reach) -> int:
    pawns, score = pieces(board, PAWN, WHITE), 0
    for file in range(8):
        score += _THIN_FILE[int(0 < file < 7), min(popcount(pawns & FILES[file]), 4)]
    # No pawn can ever attack these squares, and from them the pawns are taken from behind.
    rear = _HOME & ~(reach.by[WHITE, PAWN] | beyond(reach.by[WHITE, PAWN], WHITE))
    for kind in (ROOK, QUEEN):
        if pieces(board, kind, BLACK) & rear:
            score += _BREAKTHROUGH[kind]
        elif reach.by[BLACK, kind] & rear & ~reach.once[WHITE]:
            score += _WAY_IN[kind]
    return score


@kernel
def evaluate(board: Board) -> int:
    reach = scratch(Reach)
    survey(board, reach)
    pawns, army, guarded = pieces(board, PAWN, WHITE), board.sides[BLACK], reach.by[WHITE, PAWN]
    officers = army & ~(board.kinds[PAWN] | board.kinds[KING])
    lead = placed(board, Shorts(address_of(_PLACEMENT))) + _structure(board, reach)
    lead += _LOOSE[board.mover] * popcount(pawns & reach.once[BLACK] & ~reach.once[WHITE])
    lead += _PAWN_THREAT[board.mover] * popcount(guarded & officers)
    lead += _OUTNUMBERED * popcount(pawns & reach.twice[BLACK])
    lead += _NEAR_KING * popcount(reach.once[WHITE] & reach.by[BLACK, KING])
    for kind in range(KNIGHT, KING):
        lead += _MOBILITY[kind] * popcount(reach.by[BLACK, kind] & ~(army | guarded))
    if straight_sliders(board) & army:
        lead += _breaches(board, reach)
    return _TEMPO + (-lead if board.mover else lead)


@kernel
def describe(board: Board, sight: Sight) -> bool:
    see_pieces(board, sight)
    sight.base = evaluate(board)
    return True


class HordeKnowledge(VariantKnowledge):
    evaluate = evaluate
    margins = replace(
        HAND_WRITTEN_MARGINS,
        certain_win=0,
        forcing_plies=0,
        forcing_exchange_margin=0,
        delta_margin=220,
        quiet_exchange_margin=60,
        tempo=2 * _TEMPO,
    )


class HordeFeatures(BoardFeatures):
    describe = describe
    margins = replace(
        HordeKnowledge.margins,
        aspiration_window=16,
        delta_margin=162,
        reverse_futility_margin=46,
        reverse_futility_curve=11,
        razoring_margin=211,
        null_move_reduction=5,
        probcut_margin=150,
        late_move_base=4,
        futility_base=103,
        futility_margin=113,
        quiet_exchange_margin=41,
        noisy_exchange_margin=172,
        singular_margin=16,
        double_extension_margin=22,
        reduction_base=1672,
        reduction_scale=505,
        noisy_reduction=-943,
        cut_node_reduction=2247,
        threat_reduction=-1300,
        correction_weight=43,
    )
