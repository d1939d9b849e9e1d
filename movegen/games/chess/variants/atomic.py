"""Atomic chess: a capture blows up the capturer and every piece but the pawns around it."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from movegen.contract import MoveList
from movegen.games.chess import exchange, legality, play
from movegen.games.chess.attacks import forward
from movegen.games.chess.board import (
    BISHOP,
    BLACK,
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    KNIGHT,
    PAWN,
    PROMOTION,
    QUEEN,
    WHITE,
    Board,
    attackers,
    castling_squares,
    encode,
    king_square,
    occupied,
    origin_of,
    piece_attacks,
    piece_of,
    pieces,
    promotion_of,
    target_of,
)
from movegen.games.chess.generate import (
    LAST_RANKS,
    NOISY_MOVES,
    QUIET_MOVES,
    has_room_to_castle,
    is_ordinary_move,
    put_en_passant,
    put_move,
    put_pawn_moves,
    put_pawn_steps,
    put_piece_moves,
)
from movegen.games.chess.geometry import (
    BETWEEN,
    KING_ATTACKS,
    LIGHT_SQUARES,
    NOWHERE,
    PAWN_ATTACKS,
    RANKS,
    SQUARE_NAMES,
)
from movegen.games.chess.legality import (
    KING_EXPOSED,
    MOST_PIECES,
    NO_KING,
    PAWN_ON_LAST_RANK,
    SOUND,
    TOO_MANY_PIECES,
    check_answers,
    en_passant_capturers,
    find_checks_and_pins,
    is_legal,
    is_safe_for_king,
    placement_fault,
    put_king_moves,
    threats,
)
from movegen.games.chess.play import lose_rights, move_pieces, remove_piece
from movegen.games.chess.variants import common
from movegen.games.chess.variants.common import clear_checks, pawns_beside
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, constant, inline, routine
from movegen.jit.intrinsics import bit, lowest, popcount, without_lowest
from movegen.scene import Scene

PIECE_WORTH = constant([100, 160, 200, 300, 600, 10000], np.int32)
"""Centipawns by kind. A piece can capture only once, so the strong ones are worth less."""


@inline
def blast(board: Board, target: int) -> U64:
    """The pieces that a capture on the square takes with it, beside the capturer."""
    return (KING_ATTACKS[target] & ~board.kinds[PAWN] | bit(target)) & occupied(board)


@routine
def worth_to(board: Board, colour: int, gone: U64) -> int:
    """What a side gains by the loss of these pieces."""
    gain = 0
    while gone:
        piece = board.squares[lowest(gone)]
        gain += -PIECE_WORTH[piece >> 1] if piece & 1 == colour else PIECE_WORTH[piece >> 1]
        gone = without_lowest(gone)
    return gain


@inline
def around_king(board: Board, colour: int) -> U64:
    return KING_ATTACKS[king_square(board, colour)]


@inline
def kings_touch(board: Board) -> bool:
    """Then neither can be in check, since its capture would blow up the other."""
    return bool(around_king(board, WHITE) & board.kinds[KING])


@inline
def _has_blown_up_king(board: Board, colour: int) -> bool:
    return not pieces(board, KING, colour ^ 1)


@inline
def _is_capture(board: Board, move: int) -> bool:
    return bool(move & EN_PASSANT or board.sides[board.mover ^ 1] >> target_of(move) & 1)


@inline
def _victims(board: Board, move: int) -> U64:
    target = target_of(move)
    passer = bit(target - forward(board.mover)) if move & EN_PASSANT else NOWHERE
    return blast(board, target) | bit(origin_of(move)) | passer


@routine
def _may_capture(board: Board, move: int) -> bool:
    """Blowing up the other king wins at once, so it outranks a check."""
    us, gone = board.mover, _victims(board, move)
    if gone & pieces(board, KING, us):
        return False
    if gone & board.kinds[KING] or kings_touch(board):
        return True
    left = occupied(board) ^ gone
    return not attackers(board, king_square(board, us), left) & board.sides[us ^ 1] & left


@inline
def _en_passant_capturers(board: Board, target: int) -> U64:
    legal, rest = NOWHERE, pawns_beside(board, target)
    while rest:
        if _may_capture(board, encode(lowest(rest), target, 0) | EN_PASSANT):
            legal |= bit(lowest(rest))
        rest = without_lowest(rest)
    return legal


@inline
def _put_captures(board: Board, out: MoveList, count: int, mode: int) -> int:
    us = board.mover
    rest = board.sides[us] & ~board.kinds[KING]
    while rest:
        origin = lowest(rest)
        rest, piece = without_lowest(rest), board.squares[origin]
        is_pawn = piece >> 1 == PAWN
        targets = board.sides[us ^ 1] & (
            PAWN_ATTACKS[us, origin]
            if is_pawn
            else piece_attacks(piece >> 1, origin, occupied(board))
        )
        while targets:
            target = lowest(targets)
            targets, move = without_lowest(targets), encode(origin, target, piece)
            if not _may_capture(board, move):
                continue
            if is_pawn:
                step = target - origin
                count = put_pawn_steps(board, out, count, mode, bit(target), step, NOWHERE)
            else:
                count = put_move(board, out, count, mode, move, NOWHERE)
    if board.en_passant:
        capturers = en_passant_capturers(board, board.en_passant)
        count = put_en_passant(board, out, count, mode, capturers)
    return count


@inline
def _generate(board: Board, out: MoveList, count: int, mode: int) -> int:
    """Moves that capture nothing obey checks and pins as in chess."""
    first, king, empty = count, king_square(board, board.mover), ~occupied(board)
    to, pinned = check_answers(board, king) & empty, board.pinned
    if mode != QUIET_MOVES:
        count = _put_captures(board, out, count, mode)
    if mode == NOISY_MOVES:
        for index in range(first, count):
            out.scores[index] = worth_to(board, board.mover, _victims(board, out.moves[index]))
        return put_pawn_moves(board, out, count, mode, to, NOWHERE, pinned, king)
    danger = threats(board)[3]
    count = put_pawn_moves(board, out, count, mode, to, danger, pinned, king)
    for kind in range(KNIGHT, KING):
        count = put_piece_moves(board, out, count, mode, kind, to, danger, NOWHERE, pinned, king)
    return put_king_moves(board, out, count, mode, empty, danger)


@inline
def _weak_spots(board: Board, colour: int) -> U64:
    """The pieces whose capture would blow up this side's king alone, and the king among them."""
    spots = around_king(board, colour) & board.sides[colour] | pieces(board, KING, colour)
    return spots & ~around_king(board, colour ^ 1)


@inline
def _generate_threats(board: Board, out: MoveList) -> int:
    """Quiet moves by which a piece gives check, or threatens to blow up the king."""
    king, danger, count = king_square(board, board.mover), threats(board)[3], 0
    for kind in range(KNIGHT, KING):
        to, spots = NOWHERE, _weak_spots(board, board.mover ^ 1)
        while spots:
            to |= piece_attacks(kind, lowest(spots), occupied(board))
            spots = without_lowest(spots)
        to &= ~occupied(board) & check_answers(board, king)
        count = put_piece_moves(
            board, out, count, QUIET_MOVES, kind, to, danger, NOWHERE, board.pinned, king
        )
    return count


@inline
def _find_checks_and_pins(board: Board) -> None:
    """A threat to blow up the king is no check, but the search must answer it all the same."""
    if board.over or kings_touch(board):
        clear_checks(board)
    else:
        find_checks_and_pins(board)
    if board.over:
        return
    spots = _weak_spots(board, board.mover) & ~board.kinds[KING]
    enemies = board.sides[board.mover ^ 1] & ~board.kinds[KING]
    while spots and not board.threatened:
        board.threatened = bool(attackers(board, lowest(spots), occupied(board)) & enemies)
        spots = without_lowest(spots)


@inline
def _threats(board: Board) -> tuple[U64, U64, U64, U64]:
    by_pawns, by_minors, by_rooks, by_any = threats(board)
    return by_pawns, by_minors, by_rooks, by_any & ~around_king(board, board.mover ^ 1)


@inline
def _is_safe_for_king(board: Board, king: int, target: int) -> bool:
    is_sheltered = around_king(board, board.mover ^ 1) >> target & 1
    return bool(is_sheltered) or is_safe_for_king(board, king, target)


@inline
def _can_castle(board: Board, king: int, rook: int, danger: U64) -> bool:
    king_end, rook_end = castling_squares(king, rook)
    if (BETWEEN[king, king_end] | bit(king)) & danger or not has_room_to_castle(board, king, rook):
        return False
    them, blockers = board.mover ^ 1, occupied(board) ^ bit(king) ^ bit(rook) | bit(rook_end)
    is_sheltered = around_king(board, them) >> king_end & 1
    return bool(is_sheltered) or not attackers(board, king_end, blockers) & board.sides[them]


@inline
def _is_legal(board: Board, move: int) -> bool:
    if move & EN_PASSANT or not _is_capture(board, move):
        return is_legal(board, move)
    origin = origin_of(move)
    is_ours = board.sides[board.mover] >> origin & 1 and board.squares[origin] == piece_of(move)
    return bool(is_ours) and is_ordinary_move(board, move) and _may_capture(board, move)


@inline
def _move_pieces(parent: Board, child: Board, move: int) -> int:
    passed_square = move_pieces(parent, child, move)
    if _is_capture(parent, move):
        gone = touched = blast(child, target_of(move))
        while gone:
            square = lowest(gone)
            gone, piece = without_lowest(gone), child.squares[square]
            touched |= RANKS[7 * (piece & 1)] if piece >> 1 == KING else NOWHERE
            remove_piece(child, piece, square)
        lose_rights(child, child.castling_rooks & touched)
    return passed_square


@inline
def _is_dead(board: Board) -> bool:
    """A bare king escapes one piece below a queen, two knights, or bishops of one colour. A bishop
    each that cannot meet can blow up nothing, but a second could shut in its own king."""
    if board.kinds[PAWN] | board.kinds[QUEEN]:
        return False
    men = occupied(board) ^ board.kinds[KING]
    light = men & LIGHT_SQUARES
    if men & board.sides[WHITE] and men & board.sides[BLACK]:
        return men == board.kinds[BISHOP] and popcount(men) == 2 and popcount(light) == 1
    if men == board.kinds[BISHOP]:
        return light == men or not light
    return popcount(men) <= (2 if men == board.kinds[KNIGHT] else 1)


@inline
def _placement_fault(board: Board) -> int:
    us = board.mover
    fault = placement_fault(board)
    # The mover's king may just have been blown up, and then nothing is a check.
    is_won = fault == NO_KING and popcount(pieces(board, KING, us ^ 1)) == 1
    if not (is_won or (fault == KING_EXPOSED and kings_touch(board))):
        return fault
    if board.kinds[PAWN] & LAST_RANKS:
        return PAWN_ON_LAST_RANK
    most = max(popcount(board.sides[WHITE]), popcount(board.sides[BLACK]))
    return TOO_MANY_PIECES if most > MOST_PIECES else SOUND


@inline
def _wins_exchange(board: Board, move: int, threshold: int) -> bool:
    """Nothing is left to recapture, so an exchange is one explosion: the move's, or the reply's."""
    us, origin, target = board.mover, origin_of(move), target_of(move)
    if _is_capture(board, move):
        return worth_to(board, us, _victims(board, move)) >= threshold
    kind = promotion_of(move) if move & PROMOTION else piece_of(move) >> 1
    if move & CASTLING or kind == KING:
        return threshold <= 0
    gain, blockers = (
        PIECE_WORTH[kind] - PIECE_WORTH[piece_of(move) >> 1],
        occupied(board) ^ bit(origin),
    )
    takers = attackers(board, target, blockers) & board.sides[us ^ 1] & ~board.kinds[KING]
    if takers:
        cheapest = PAWN
        while not takers & board.kinds[cheapest]:
            cheapest += 1
        gone = blast(board, target) & blockers | bit(lowest(takers & board.kinds[cheapest]))
        gain += min(0, worth_to(board, us, gone) - PIECE_WORTH[kind])
    return gain >= threshold


class Atomic(Variant):
    name = "atomic"
    title = "Atomic"
    tagline = "Every capture explodes"
    how_to_play = (
        "A capture explodes. It removes the captured piece, the piece that captured, and every "
        "piece next to that square, except pawns.\n"
        "Blow up the other king, and you win at once, even if your own king is in check. "
        "Checkmate wins too.\n"
        "You may not blow up your own king, so a king can never capture.\n"
        "The kings may stand side by side. While they touch, neither can be in check.\n"
        "Everything else is as in chess."
    )
    example = "g1f3 f7f6 f3d4 g8h6 d4f5 h6f5 e2e3"
    aim_reached = "king blown up"
    replacements: ClassVar = {
        common.has_won: _has_blown_up_king,
        legality.generate: _generate,
        legality.generate_checks: _generate_threats,
        legality.can_castle: _can_castle,
        is_legal: _is_legal,
        threats: _threats,
        is_safe_for_king: _is_safe_for_king,
        en_passant_capturers: _en_passant_capturers,
        find_checks_and_pins: _find_checks_and_pins,
        placement_fault: _placement_fault,
        move_pieces: _move_pieces,
        play.is_dead: _is_dead,
        exchange.wins_exchange: _wins_exchange,
    }

    def scene(self, state: Board) -> Scene:
        scene, child, before = super().scene(state), Board.new(), state.squares
        gestures = dict(scene.gestures)
        for move in self.moves(state):
            target = move & 63
            if move & EN_PASSANT or (before[target] != EMPTY and not move & CASTLING):
                self.play(state, child, move)
                gone = {target, *np.flatnonzero(before != child.squares).tolist()}
                text = self.move_text(state, move)
                names = {SQUARE_NAMES[square] for square in gone} - {text[:2]}
                gestures[text] = replace(gestures[text], blast=tuple(sorted(names)))
        return replace(scene, gestures=gestures)

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        end, us = SQUARE_NAMES.index(target), state.mover
        is_enemy = int(state.sides[1 - us]) >> end & 1
        is_capture = origin and is_enemy and self.reaches(state, SQUARE_NAMES.index(origin), end)
        if is_capture and KING_ATTACKS[end] & state.kinds[KING] & state.sides[us]:
            return "That capture would blow up your own king."
        return super().refusal(state, origin, target)
