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

# All are by the checks that a side has left to give. Of two rows, the mover's is first.
_GIVEN = weights((0, 181, 58, -3), (0, 232, 33, 2))
_SAFE_CHECK = weights((0, 692, 364, 150), (0, 213, 133, 54))
_COSTLY_CHECK = weights((0, 850, 71, 20), (0, 246, 59, 17))
"""One that gives up the piece. The last check wins whatever it costs."""
_MORE_CHECKS = weights(0, 1, 31, 23)
_SHIELD, _KING_RANK = weights(0, 17, 1, 1), weights(0, 2, 18, 2)
"""For each piece of the other king's own beside it, and each rank that it has come out."""
_OPEN_LINE = weights(0, 6, 9, 4)
"""For each square from which one of its sliders would give check."""
_NEAR_KING = weights(0, 34, 28, 11)
"""For each square beside the other king that it attacks."""
_QUEEN = weights(0, 31, -4, 33)
_EACH_PIECE, _EACH_KNIGHT = weights(0, -28, -50, -71), weights(0, 21, -4, 2)
_EACH_PAWN = weights(0, -8, -16, -25)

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
    is_waiting, count = us ^ board.mover, popcount(checks & ~own)
    return (
        _GIVEN[is_waiting, left] * min(4 + officers, 8) // 8
        + (_SAFE_CHECK[is_waiting, left] if is_safe else 0)
        + (_COSTLY_CHECK[is_waiting, left] if count and not is_safe else 0)
        + _MORE_CHECKS[left] * max(0, min(count - 1, 3))
        + _SHIELD[left] * popcount(KING_ATTACKS[king] & board.sides[us ^ 1])
        + _KING_RANK[left] * min(king >> 3 ^ 7 * (us ^ 1), 2)
        + _EACH_KNIGHT[left] * popcount(pieces(board, KNIGHT, us))
        + _EACH_PAWN[left] * popcount(pieces(board, PAWN, us))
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
    extends = "chess"
    sums, stages = ChessFeatures.sums, ChessFeatures.stages
