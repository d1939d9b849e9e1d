"""Antichess: captures are compulsory, and whoever has no move wins."""

from typing import ClassVar

from movegen.contract import FORCED, MoveList
from movegen.games.chess import kernels, legality, play
from movegen.games.chess.attacks import pawn_attacks
from movegen.games.chess.board import (
    BISHOP,
    BLACK,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    PAWN,
    PROMOTION,
    PROMOTION_SHIFT,
    QUEEN,
    WHITE,
    Board,
    encode,
    king_square,
    occupied,
    pieces,
    promotion_of,
    target_of,
)
from movegen.games.chess.generate import (
    COUNT_ONLY,
    LAST_RANKS,
    NOISY_MOVES,
    QUIET_MOVES,
    attacks_of,
    put_en_passant,
    put_move,
    put_pawn_moves,
    put_pawn_steps,
    put_piece_moves,
)
from movegen.games.chess.geometry import LIGHT_SQUARES, NOWHERE, SQUARE_NAMES
from movegen.games.chess.legality import (
    MOST_PIECES,
    PAWN_ON_LAST_RANK,
    SOUND,
    TOO_MANY_PIECES,
    is_legal,
)
from movegen.games.chess.play import offer_en_passant
from movegen.games.chess.variants import common
from movegen.games.chess.variants.common import pawns_beside
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, inline, routine
from movegen.jit.intrinsics import lowest, popcount, without_lowest


@inline
def _has_lost_all(board: Board, colour: int) -> bool:
    return not board.sides[colour]


@inline
def _stuck_outcome(board: Board) -> int:
    return 1


@routine
def _attacked_by(board: Board, colour: int) -> U64:
    attacked = pawn_attacks(pieces(board, PAWN, colour), colour)
    for kind in range(KNIGHT, KING + 1):
        attacked |= attacks_of(board, kind, colour, occupied(board))
    return attacked


@inline
def _put_pawn_steps(
    board: Board, out: MoveList, count: int, mode: int, targets: U64, step: int, danger: U64
) -> int:
    """A pawn may also become a king."""
    crownings = targets & LAST_RANKS
    while crownings:
        target = lowest(crownings)
        crownings = without_lowest(crownings)
        if mode == COUNT_ONLY or (board.squares[target] != EMPTY) == (mode == NOISY_MOVES):
            move = encode(target - step, target, 2 * PAWN + board.mover) | PROMOTION
            count = put_move(board, out, count, mode, move | KING << PROMOTION_SHIFT, danger)
    return put_pawn_steps(board, out, count, mode, targets, step, danger)


@inline
def _put_moves_to(board: Board, out: MoveList, count: int, mode: int, to: U64, danger: U64) -> int:
    count = put_pawn_moves(board, out, count, mode, to, danger, NOWHERE, 0)
    if mode == NOISY_MOVES:
        to &= occupied(board)
    for kind in range(KNIGHT, KING + 1):
        count = put_piece_moves(board, out, count, mode, kind, to, danger, NOWHERE, NOWHERE, 0)
    if mode != QUIET_MOVES and board.en_passant:
        count = put_en_passant(board, out, count, mode, pawns_beside(board, board.en_passant))
    return count


@inline
def _generate(board: Board, out: MoveList, count: int, mode: int) -> int:
    if board.threatened and mode == QUIET_MOVES:
        return count
    to = board.sides[board.mover ^ 1] if board.threatened else ~occupied(board)
    danger = _attacked_by(board, board.mover ^ 1) if mode == QUIET_MOVES else NOWHERE
    return _put_moves_to(board, out, count, mode, to, danger)


@inline
def _generate_offers(board: Board, out: MoveList) -> int:
    """The quiet moves to squares on which the opponent must capture."""
    danger = _attacked_by(board, board.mover ^ 1)
    to = NOWHERE if board.threatened else danger & ~occupied(board)
    return _put_moves_to(board, out, 0, QUIET_MOVES, to, danger)


@routine
def _find_captures(board: Board) -> None:
    prey = board.sides[board.mover ^ 1]
    captures = _put_moves_to(board, MoveList(0), 0, COUNT_ONLY, prey, NOWHERE)
    board.threatened = FORCED if captures == 1 else min(captures, 1)


@inline
def _offer_en_passant(board: Board, target: int) -> None:
    offer_en_passant(board, target)
    if board.en_passant:
        _find_captures(board)


@inline
def _is_safe_for_king(board: Board, king: int, target: int) -> bool:
    return True


@inline
def _is_legal(board: Board, move: int) -> bool:
    is_capture = board.squares[target_of(move)] != EMPTY or move & EN_PASSANT != 0
    if promotion_of(move) == KING:
        move ^= (KING ^ QUEEN) << PROMOTION_SHIFT
    return is_capture == (board.threatened != 0) and is_legal(board, move)


@inline
def _is_dead(board: Board) -> bool:
    """Only bishops are left, and the two sides' can never meet."""
    apart = board.sides[WHITE] & LIGHT_SQUARES | board.sides[BLACK] & ~LIGHT_SQUARES
    return board.kinds[BISHOP] == occupied(board) and (apart == occupied(board) or not apart)


@inline
def _placement_fault(board: Board) -> int:
    board.castling_rooks = NOWHERE
    if board.kinds[PAWN] & LAST_RANKS:
        return PAWN_ON_LAST_RANK
    most = max(popcount(board.sides[WHITE]), popcount(board.sides[BLACK]))
    return TOO_MANY_PIECES if most > MOST_PIECES else SOUND


class Antichess(Variant):
    name = "antichess"
    title = "Antichess"
    parameters = ()
    has_castling = shows_material = False
    tagline = "Lose all your pieces"
    how_to_play = (
        "Lose all your pieces, and you win. You also win if you have no move.\n"
        "If you can capture, you must. If there are several captures, you choose.\n"
        "The pieces move as in chess, but the king is an ordinary piece: there is no check and no "
        "castling, and a pawn may become a king.\n"
        "It is a draw if the same position comes three times, after fifty moves with no capture or "
        "pawn move, or if only bishops are left and they can never meet."
    )
    example = "e2e3 b7b5 f1b5 c8b7"
    usual_start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1"
    solvability = (
        "Mark Watkins proved in 2016 that White wins with 1. e3. His proof has hundreds of "
        "millions of positions, and Zermelo does not have it."
    )
    aim_reached = "no pieces left"
    replacements: ClassVar = {
        common.has_won: _has_lost_all,
        common.stuck_outcome: _stuck_outcome,
        king_square: common.king_or_corner,
        put_pawn_steps: _put_pawn_steps,
        offer_en_passant: _offer_en_passant,
        is_legal: _is_legal,
        legality.generate: _generate,
        legality.generate_checks: _generate_offers,
        legality.find_checks_and_pins: _find_captures,
        legality.en_passant_capturers: pawns_beside,
        legality.is_safe_for_king: _is_safe_for_king,
        legality.placement_fault: _placement_fault,
        play.is_dead: _is_dead,
        kernels.exchange: None,
        kernels.pass_turn: None,
    }

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        is_own = int(state.sides[state.mover]) >> SQUARE_NAMES.index(target) & 1
        if state.threatened and (origin or is_own):
            return "You can capture, so you must."
        return super().refusal(state, origin, target)
