"""King of the hill: chess's evaluations, plus how near each king is to the hill."""

from dataclasses import replace

from eval.games.chess.classical import Workspace
from eval.games.chess.classical import evaluate as evaluate_chess
from eval.games.chess.features import ChessFeatures
from eval.games.chess.features import describe as describe_chess
from eval.games.chess.terms import FULL_PHASE, PHASE
from eval.games.chess.variants.common import LEARNED_MARGINS, WIN_IN_HAND, VariantKnowledge, weights
from eval.games.chess.variants.features import KingsFeatures
from eval.nnue.features import Sight
from movegen.games.chess.attacks import pawn_attacks
from movegen.games.chess.board import (
    KING,
    KNIGHT,
    PAWN,
    Board,
    attackers,
    king_square,
    occupied,
    pieces,
)
from movegen.games.chess.geometry import DISTANCE
from movegen.games.chess.variants.kingofthehill import HILL, HILL_SQUARES
from movegen.jit import kernel, routine
from movegen.jit.intrinsics import popcount

_NEARNESS = weights((0, 330, 103, 34, 10, 0, -4, 0, 3), (0, 396, 93, 31, 11, 1, -3, 4, 3))
"""For each square of the hill, by the king's steps to it plus the pieces that bar it. The mover's
row is first."""
_BARRED_BY_PAWN = -9
_CROWDED_SHARE, _EMPTY_SHARE = 60, 140
"""In hundredths: what that is worth against a full army, and against none."""


@routine
def _climb(board: Board, colour: int) -> int:
    king, them, score = king_square(board, colour), colour ^ 1, 0
    for square in HILL_SQUARES:
        guards = popcount(attackers(board, square, occupied(board)) & board.sides[them])
        steps = DISTANCE[king, square] + guards + int(board.sides[colour] >> square & 1)
        if steps == 1 and colour == board.mover:
            return WIN_IN_HAND
        score += _NEARNESS[colour ^ board.mover, min(steps, 8)]
    score += _BARRED_BY_PAWN * popcount(pawn_attacks(pieces(board, PAWN, them), them) & HILL)
    army = 0
    for kind in range(KNIGHT, KING):
        army += 2 * PHASE[kind] * popcount(pieces(board, kind, them))
    share = _EMPTY_SHARE - (_EMPTY_SHARE - _CROWDED_SHARE) * min(army, FULL_PHASE) // FULL_PHASE
    return score * share // 100


@kernel
def evaluate(board: Board, workspace: Workspace) -> int:
    if (own := _climb(board, board.mover)) == WIN_IN_HAND:
        return own
    return evaluate_chess(board, workspace) + own - _climb(board, board.mover ^ 1)


@kernel
def describe(board: Board, sight: Sight) -> bool:
    if (own := _climb(board, board.mover)) == WIN_IN_HAND:
        sight.base = own
        return False
    is_needed = describe_chess(board, sight)
    sight.base += own - _climb(board, board.mover ^ 1)
    return is_needed


class KingOfTheHillKnowledge(VariantKnowledge):
    evaluate = evaluate

    def workspace(self) -> Workspace:
        return Workspace.new()


class KingOfTheHillFeatures(KingsFeatures):
    describe = describe
    extends = "chess"
    sums, stages = ChessFeatures.sums, ChessFeatures.stages
    margins = replace(
        LEARNED_MARGINS,
        reverse_futility_margin=40,
        razoring_depth=2,
        razoring_margin=260,
        futility_base=90,
        futility_margin=60,
    )
