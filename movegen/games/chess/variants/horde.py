"""Horde: White has thirty-six pawns and no king, and loses when they are all gone."""

from dataclasses import replace
from typing import ClassVar

from movegen.contract import MoveList
from movegen.games.chess import kernels, play
from movegen.games.chess.board import (
    BLACK,
    KING,
    PAWN,
    WHITE,
    Board,
    attackers,
    king_square,
    occupied,
    pieces,
)
from movegen.games.chess.fen import FAULTS
from movegen.games.chess.generate import (
    LAST_RANKS,
    NOISY_MOVES,
    can_reach,
    put_pawn_moves,
    put_pawn_steps,
)
from movegen.games.chess.geometry import NOWHERE, RANKS
from movegen.games.chess.legality import (
    EXTRA_KING,
    KING_EXPOSED,
    NO_KING,
    PAWN_ON_LAST_RANK,
    SOUND,
    TOO_MANY_PIECES,
    en_passant_capturers,
    find_checks_and_pins,
    king_attacks,
    placement_fault,
    put_king_moves,
)
from movegen.games.chess.play import offer_en_passant
from movegen.games.chess.variants import common
from movegen.games.chess.variants.common import clear_checks, pawns_beside
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, inline
from movegen.jit.intrinsics import bit, popcount, rotate
from movegen.scene import Scene

_MOST_PIECES = (36, 16)


@inline
def _has_taken_all(board: Board, colour: int) -> bool:
    return not board.sides[colour ^ 1]


@inline
def _double_steps(board: Board, pawns: U64) -> U64:
    """Where those of the mover's pawns that are on White's first rank can go by two squares."""
    empty, starters = ~occupied(board), pawns & pieces(board, PAWN, board.mover) & RANKS[0]
    return rotate(rotate(starters, 8) & empty, 8) & empty


@inline
def _put_pawn_moves(
    board: Board,
    out: MoveList,
    count: int,
    mode: int,
    allowed: U64,
    danger: U64,
    pinned: U64,
    anchor: int,
) -> int:
    if mode != NOISY_MOVES:
        count = put_pawn_steps(board, out, count, mode, _double_steps(board, ~NOWHERE), 16, danger)
    return put_pawn_moves(board, out, count, mode, allowed, danger, pinned, anchor)


@inline
def _can_reach(board: Board, origin: int, target: int) -> bool:
    return _double_steps(board, bit(origin)) == bit(target) or can_reach(board, origin, target)


@inline
def _offer_en_passant(board: Board, target: int) -> None:
    """A double step from the first rank cannot be taken in passing."""
    if target >> 3 != 1:
        offer_en_passant(board, target)


@inline
def _find_checks_and_pins(board: Board) -> None:
    if board.mover == WHITE:
        clear_checks(board)
    else:
        find_checks_and_pins(board)


@inline
def _en_passant_capturers(board: Board, target: int) -> U64:
    if board.mover == WHITE:
        return pawns_beside(board, target)
    return en_passant_capturers(board, target)


@inline
def _king_attacks(board: Board, colour: int) -> U64:
    return NOWHERE if colour == WHITE else king_attacks(board, colour)


@inline
def _put_king_moves(
    board: Board, out: MoveList, count: int, mode: int, wanted: U64, danger: U64
) -> int:
    if board.mover == WHITE:
        return count
    return put_king_moves(board, out, count, mode, wanted, danger)


@inline
def _placement_fault(board: Board) -> int:
    if not pieces(board, KING, BLACK):
        return NO_KING
    if popcount(board.kinds[KING]) > 1:
        return EXTRA_KING
    if pieces(board, PAWN, WHITE) & RANKS[7] or pieces(board, PAWN, BLACK) & LAST_RANKS:
        return PAWN_ON_LAST_RANK
    checkers = attackers(board, king_square(board, BLACK), occupied(board)) & board.sides[WHITE]
    if checkers and board.mover == WHITE:
        return KING_EXPOSED
    for colour in range(2):
        if popcount(board.sides[colour]) > _MOST_PIECES[colour]:
            return TOO_MANY_PIECES
    return SOUND


class Horde(Variant):
    name = "horde"
    title = "Horde"
    tagline = "Thirty-six pawns against an army"
    how_to_play = (
        "White has thirty-six pawns and no king, and wins by checkmate.\n"
        "Black has the usual pieces, and wins by capturing every white piece, promoted ones too.\n"
        "A white pawn on the first row may go two squares, like one on the second. It cannot then "
        "be captured in passing.\n"
        "Everything else is as in chess. If White has pieces but no move, it is a draw."
    )
    example = "e4e5 d7d6 d4d5 d6e5"
    usual_start = "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1"
    shows_material = False
    aim_reached = "horde destroyed"
    faults = FAULTS | {
        NO_KING: "impossible position {}: Black has no king",
        EXTRA_KING: "impossible position {}: only Black has a king, and only one",
        PAWN_ON_LAST_RANK: "impossible position {}: a pawn stands on the last rank, or a black one "
        "on the first",
        TOO_MANY_PIECES: "impossible position {}: White has at most 36 pieces, and Black 16",
    }
    replacements: ClassVar = {
        common.has_won: _has_taken_all,
        king_square: common.king_or_corner,
        put_pawn_moves: _put_pawn_moves,
        put_king_moves: _put_king_moves,
        can_reach: _can_reach,
        king_attacks: _king_attacks,
        offer_en_passant: _offer_en_passant,
        en_passant_capturers: _en_passant_capturers,
        find_checks_and_pins: _find_checks_and_pins,
        placement_fault: _placement_fault,
        play.is_dead: common.never_dead,
        kernels.quiet_checks: None,
    }

    def shuffled_start(self, number: int) -> str:
        """Only Black has pieces to shuffle."""
        board, _, rights, *_ = super().shuffled_start(number).split()
        return f"{board[:8]}{self.usual_start.split()[0][8:]} w {rights[2:]} - 0 1"

    def scene(self, state: Board) -> Scene:
        scene = super().scene(state)
        return replace(scene, kit=[piece for piece in scene.kit if piece.letter != "K"])
