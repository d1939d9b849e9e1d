"""Three-check: chess's evaluations, plus the checks that each side has given and can give."""

from dataclasses import replace

from eval.games.chess.classical import Workspace
from eval.games.chess.classical import evaluate as evaluate_chess
from eval.games.chess.features import ChessFeatures
from eval.games.chess.features import describe as describe_chess
from eval.games.chess.variants.common import (
    HAND_WRITTEN_MARGINS,
    Reach,
    VariantKnowledge,
    survey,
    weights,
)
from eval.games.chess.variants.features import FIRST_EXTRA, KingsFeatures
from eval.nnue.features import Sight
from movegen.games.chess.attacks import bishop_attacks, rook_attacks
from movegen.games.chess.board import (
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    Board,
    diagonal_sliders,
    king_square,
    occupied,
    pieces,
    straight_sliders,
)
from movegen.games.chess.geometry import KING_ATTACKS, KNIGHT_ATTACKS
from movegen.games.chess.variants.threecheck import CHECKS, checks_left
from movegen.jit import inline, kernel, routine
from movegen.jit.intrinsics import popcount
from movegen.jit.stack import scratch

# All are by the checks that a side has left to give.
_GIVEN = weights(0, 430, 150, 0)
_SAFE_CHECK = weights(0, 330, 130, 65)
_COSTLY_CHECK = weights(0, 330, 45, 14)
"""One that gives up the piece. The last check wins whatever it costs."""
_OPEN_LINE = weights(0, 22, 13, 8)
"""For each square from which one of its sliders would give check."""
_NEAR_KING = weights(0, 26, 18, 12)
"""For each square beside the other king that it attacks."""
_QUEEN = weights(0, 130, 110, 70)
_EACH_PIECE = weights(0, 45, 30, 20)

_MARGINS = replace(HAND_WRITTEN_MARGINS, delta_margin=320, forcing_plies=2, threat_extension=2)


@routine
def _prospects(board: Board, reach: Reach, us: int) -> int:
    left, king, own = checks_left(board, us), king_square(board, us ^ 1), board.sides[us]
    diagonal, straight = bishop_attacks(king, occupied(board)), rook_attacks(king, occupied(board))
    checks = KNIGHT_ATTACKS[king] & reach.by[us, KNIGHT] | diagonal & reach.by[us, BISHOP]
    checks |= straight & reach.by[us, ROOK] | (diagonal | straight) & reach.by[us, QUEEN]
    is_safe = bool(checks & ~(own | reach.once[us ^ 1]) & (~KING_ATTACKS[king] | reach.twice[us]))
    lines = popcount(diagonal & ~occupied(board)) * bool(diagonal_sliders(board) & own)
    lines += popcount(straight & ~occupied(board)) * bool(straight_sliders(board) & own)
    officers = popcount(own & ~(board.kinds[PAWN] | board.kinds[KING]))
    return (
        _GIVEN[left] * min(4 + officers, 8) // 8
        + (_SAFE_CHECK[left] if is_safe else _COSTLY_CHECK[left] * bool(checks & ~own))
        + _OPEN_LINE[left] * lines
        + _NEAR_KING[left] * popcount(KING_ATTACKS[king] & reach.once[us])
        + _QUEEN[left] * bool(pieces(board, QUEEN, us))
        + _EACH_PIECE[left] * officers
    )


@inline
def _lead_in_checks(board: Board) -> int:
    reach = scratch(Reach)
    survey(board, reach)
    return _prospects(board, reach, board.mover) - _prospects(board, reach, board.mover ^ 1)


@kernel
def evaluate(board: Board, workspace: Workspace) -> int:
    return evaluate_chess(board, workspace) + _lead_in_checks(board)


@kernel
def describe(board: Board, sight: Sight) -> bool:
    is_needed = describe_chess(board, sight)
    sight.base += _lead_in_checks(board)
    for colour in range(2):
        given = CHECKS - checks_left(board, colour)
        sight.slots[64 + colour] = FIRST_EXTRA + 2 * (given - 1) + colour if given else 0
    return is_needed


class ThreeCheckKnowledge(VariantKnowledge):
    evaluate = evaluate
    margins = _MARGINS

    def workspace(self) -> Workspace:
        return Workspace.new()


class ThreeCheckFeatures(KingsFeatures):
    describe = describe
    count, slots = FIRST_EXTRA + 2 * CHECKS, 64 + 2
    extends, network, sums = "chess", ChessFeatures.network, ChessFeatures.sums
