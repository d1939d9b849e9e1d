"""Racing kings: the first king on the eighth rank wins, and nobody may give check."""

from dataclasses import replace
from typing import ClassVar

from movegen.games.chess import kernels, legality, play
from movegen.games.chess.board import (
    BLACK,
    KING,
    PAWN,
    WHITE,
    Board,
    attackers,
    king_square,
    occupied,
    piece_attacks,
    pieces,
)
from movegen.games.chess.fen import FAULTS
from movegen.games.chess.generate import targets_of
from movegen.games.chess.geometry import KING_ATTACKS, LINE, NOWHERE, RANKS, SQUARE_NAMES
from movegen.games.chess.legality import KING_EXPOSED, PAWN_ON_LAST_RANK, SOUND, placement_fault
from movegen.games.chess.variants import common
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, inline, routine
from movegen.jit.intrinsics import bit, lowest, without_lowest
from movegen.scene import Scene

FINISH = RANKS[7]


@inline
def _has_finished(board: Board, colour: int) -> bool:
    return bool(pieces(board, KING, colour) & FINISH)


@routine
def _can_black_finish(board: Board) -> bool:
    targets = KING_ATTACKS[king_square(board, BLACK)] & FINISH & ~board.sides[BLACK]
    while targets:
        if not attackers(board, lowest(targets), occupied(board)) & board.sides[WHITE]:
            return True
        targets = without_lowest(targets)
    return False


@inline
def _is_over(board: Board) -> bool:
    """White began, so Black has one more move if that could finish too."""
    if not board.kinds[KING] & FINISH:
        return False
    return board.mover == WHITE or _has_finished(board, BLACK) or not _can_black_finish(board)


@inline
def _targets_without_check(board: Board, kind: int, origin: int) -> U64:
    king, blockers = king_square(board, board.mover ^ 1), occupied(board) ^ bit(origin)
    targets = targets_of(board, kind, origin) & ~piece_attacks(kind, king, blockers)
    if LINE[king, origin] and attackers(board, king, blockers) & board.sides[board.mover]:
        targets &= LINE[king, origin]
    return targets


@inline
def _placement_fault(board: Board) -> int:
    board.castling_rooks = NOWHERE
    if fault := placement_fault(board):
        return fault
    if board.kinds[PAWN]:
        return PAWN_ON_LAST_RANK
    king, enemies = king_square(board, board.mover), board.sides[board.mover ^ 1]
    return KING_EXPOSED if attackers(board, king, occupied(board)) & enemies else SOUND


class RacingKings(Variant):
    name = "racingkings"
    title = "Racing Kings"
    parameters = ()
    has_castling = shows_material = False
    tagline = "Race your king to the far row"
    how_to_play = (
        "Both sides start on the same edge. The first king to reach the far row wins.\n"
        "The pieces move and capture as in chess. There are no pawns.\n"
        "You may never give check, nor move your king into check.\n"
        "White moves first, so Black gets one last move. If both kings finish, it is a draw.\n"
        "It is also a draw if a player has no move, if the same position comes three times, or "
        "after fifty moves with no capture."
    )
    example = "h2g3 a2b3 g3f4 b3c4 f2d4"
    usual_start = "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1"
    aim_reached = "king at the finish"
    faults = FAULTS | {
        PAWN_ON_LAST_RANK: "impossible position {}: this game has no pawns",
        KING_EXPOSED: "impossible position {}: a king is in check",
    }
    replacements: ClassVar = {
        common.has_won: _has_finished,
        common.is_over: _is_over,
        targets_of: _targets_without_check,
        legality.placement_fault: _placement_fault,
        play.is_dead: common.never_dead,
        kernels.quiet_checks: None,
    }

    def ending(self, state: Board) -> str:
        is_tied = state.over and not self.outcome(state)
        return "both kings at the finish" if is_tied else super().ending(state)

    def scene(self, state: Board) -> Scene:
        scene, kings = super().scene(state), int(state.kinds[KING]) if state.over else 0
        winning = [SQUARE_NAMES[square] for square in range(56, 64) if kings >> square & 1]
        kit = [piece for piece in scene.kit if piece.letter not in "Pp"]
        return replace(scene, goals=SQUARE_NAMES[56:], winning=winning, kit=kit)

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        if origin:
            squares = SQUARE_NAMES.index(origin), SQUARE_NAMES.index(target)
            if kernels.reaches(state, *squares) and not self.reaches(state, *squares):
                return "You may not give check."
        return super().refusal(state, origin, target)
