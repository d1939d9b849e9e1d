"""Crazyhouse: captured pieces change sides, and can be dropped on any empty square.

A drop is a move whose origin is its target.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import filterfalse
from typing import Annotated, ClassVar

import numpy as np

from movegen.contract import MoveList
from movegen.errors import PositionError, quoted
from movegen.games.chess import play
from movegen.games.chess.board import (
    CASTLING,
    EMPTY,
    EN_PASSANT,
    KING,
    LETTERS,
    ORIGIN_SHIFT,
    PAWN,
    PIECE_SHIFT,
    PROMOTION,
    ROOK,
    Board,
    encode,
    king_square,
    occupied,
    origin_of,
    piece_attacks,
    piece_of,
    straight_sliders,
    target_of,
)
from movegen.games.chess.generate import COUNT_ONLY, LAST_RANKS, NOISY_MOVES, QUIET_MOVES, put_move
from movegen.games.chess.geometry import KING_ATTACKS, NOWHERE, PAWN_ATTACKS, SQUARE_NAMES
from movegen.games.chess.legality import (
    SOUND,
    TOO_MANY_PIECES,
    check_answers,
    generate_checks,
    is_legal,
    placement_fault,
    put_king_moves,
    threats,
)
from movegen.games.chess.letters import LETTER_OF, PIECE_OF, read_square, write_letter, write_square
from movegen.games.chess.play import LONGEST_COUNT, add_piece, hand_over, key_rights, move_pieces
from movegen.games.chess.san import ILLEGAL, MALFORMED, match_san, write_san
from movegen.games.chess.scene import chess_scene
from movegen.games.chess.variants import common
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, Array, Bytes, Words, address_of, inline, routine
from movegen.jit.intrinsics import bit, lowest, popcount, scramble, without_lowest
from movegen.position import REMEMBERED_PLIES
from movegen.scene import Cell, Gesture, Ground, Scene

_MOST_PIECES = 64
_AT, _CHECK, _MATE = b"@+#"
_CHECK_SCORE, _ATTACK_SCORE, _DEFENCE_SCORE, _EXPOSED_SCORE = 6000, 3000, 2000, -4000
"""For ordering drops: one that checks, is beside either king, or can be taken."""

_FEN = re.compile(r"(?s)((?:[^/\s]*/){7}[^/\[\s]*)(?:\[([^\]\s]*)\]|/(\S*))?(\s.*)")
_POCKET_ROWS = (9, 0)


class PocketBoard(Board):
    pockets: Annotated[Array, np.int8, 2, 8]
    """By colour and kind."""
    promoted: U64
    """The pieces that go back to a pocket as pawns."""
    halfmove_clock: int
    """Only FEN has a use for it. `reversible_plies` is never reset, as a capture can be undone."""


@inline
def in_hand(board: Board, colour: int, kind: int) -> int:
    return int(PocketBoard(address_of(board)).pockets[colour, kind])


@inline
def _pocket_key(board: PocketBoard) -> U64:
    pockets = Words(address_of(board.pockets))
    return scramble(pockets[0] ^ scramble(pockets[1] ^ scramble(board.promoted)))


@inline
def _key_rights(board: Board) -> None:
    key_rights(board)
    whole = PocketBoard(address_of(board))
    whole.promoted &= ~(board.kinds[PAWN] | board.kinds[KING] | board.castling_rooks)
    whole.halfmove_clock, board.reversible_plies = board.reversible_plies, 0
    board.key ^= _pocket_key(whole)


@inline
def _move_pieces(parent: Board, child: Board, move: int) -> int:
    before, after = PocketBoard(address_of(parent)), PocketBoard(address_of(child))
    us, origin, target, piece = parent.mover, origin_of(move), target_of(move), piece_of(move)
    is_capture = bool(move & EN_PASSANT or parent.sides[us ^ 1] >> target & 1)
    passed_square = 0
    if origin == target:
        hand_over(parent, child)
        add_piece(child, piece, target)
        after.pockets[us, piece >> 1] -= 1
    else:
        passed_square = move_pieces(parent, child, move)
        if is_capture:
            was_pawn = move & EN_PASSANT or before.promoted >> target & 1
            after.pockets[us, PAWN if was_pawn else parent.squares[target] >> 1] += 1
        after.promoted &= ~(bit(origin) | bit(target))
        if move & PROMOTION or before.promoted >> origin & 1:
            after.promoted |= bit(target)
    if origin == target or is_capture or after.promoted != before.promoted:
        child.key ^= _pocket_key(before) ^ _pocket_key(after)
    is_zeroing = is_capture or piece >> 1 == PAWN
    after.halfmove_clock = 0 if is_zeroing else min(before.halfmove_clock + 1, LONGEST_COUNT)
    child.reversible_plies = min(parent.reversible_plies + 1, REMEMBERED_PLIES)
    return passed_square


@inline
def _drop_squares(board: Board, kind: int) -> U64:
    if not in_hand(board, board.mover, kind):
        return NOWHERE
    squares = check_answers(board, king_square(board, board.mover)) & ~occupied(board)
    return squares & ~LAST_RANKS if kind == PAWN else squares


@inline
def checking_squares(board: Board, colour: int, kind: int) -> U64:
    king = king_square(board, colour ^ 1)
    if kind == PAWN:
        return PAWN_ATTACKS[colour ^ 1, king]
    return piece_attacks(kind, king, occupied(board))


@routine
def _put_drops(board: Board, out: MoveList, count: int, danger: U64, only_checks: bool) -> int:
    us = board.mover
    attack, defence = KING_ATTACKS[king_square(board, us ^ 1)], KING_ATTACKS[king_square(board, us)]
    for kind in range(KING):
        targets = _drop_squares(board, kind)
        checks = checking_squares(board, us, kind) if targets else NOWHERE
        if only_checks:
            targets &= checks
        while targets:
            target = lowest(targets)
            targets = without_lowest(targets)
            move = encode(target, target, 2 * kind + us)
            count = put_move(board, out, count, QUIET_MOVES, move, danger)
            out.scores[count - 1] = (
                _CHECK_SCORE * (checks >> target & 1)
                + _ATTACK_SCORE * (attack >> target & 1)
                + _DEFENCE_SCORE * (defence >> target & 1)
                + (_EXPOSED_SCORE * (danger >> target & 1) if kind != PAWN else 0)
            )
    return count


@inline
def _put_king_moves_and_drops(
    board: Board, out: MoveList, count: int, mode: int, wanted: U64, danger: U64
) -> int:
    """The king's moves are the last of chess's, and are generated even in double check."""
    count = put_king_moves(board, out, count, mode, wanted, danger)
    if mode == COUNT_ONLY:
        for kind in range(KING):
            count += popcount(_drop_squares(board, kind))
        return count
    return count if mode == NOISY_MOVES else _put_drops(board, out, count, danger, False)


@inline
def _generate_checks(board: Board, out: MoveList) -> int:
    return _put_drops(board, out, generate_checks(board, out), threats(board)[3], True)


@inline
def _is_legal(board: Board, move: int) -> bool:
    target, piece = target_of(move), piece_of(move)
    if origin_of(move) != target:
        return is_legal(board, move)
    if move & (CASTLING | EN_PASSANT | PROMOTION) or piece >> 1 >= KING or piece & 1 != board.mover:
        return False
    return bool(_drop_squares(board, piece >> 1) >> target & 1)


@inline
def _is_drawn(board: Board) -> bool:
    """Nothing leaves the game, so only a position that was set up can lack material."""
    whole = PocketBoard(address_of(board))
    if (
        popcount(occupied(board)) > 3
        or board.kinds[PAWN] | straight_sliders(board) | whole.promoted
    ):
        return False
    men = popcount(occupied(board))
    for colour in range(2):
        for kind in range(KING):
            weight = 2 if kind == PAWN or kind >= ROOK else 1
            men += weight * in_hand(board, colour, kind)
    return men <= 3


@inline
def _placement_fault(board: Board) -> int:
    fault = placement_fault(board)
    return SOUND if fault == TOO_MANY_PIECES else fault


@routine
def _match_san(board: Board, text: Bytes, start: int, end: int) -> int:
    """A drop is `N@f3`, and a pawn's may leave out its letter."""
    sign = start + 1 if start < end and text[start] != _AT else start
    if sign >= end or text[sign] != _AT:
        return match_san(board, text, start, end)
    if text[end - 1] == _CHECK or text[end - 1] == _MATE:
        end -= 1
    piece = PIECE_OF[text[start]] if sign > start else 2 * PAWN
    if end - sign != 3 or piece == EMPTY or (target := read_square(text, sign + 1)) < 0:
        return MALFORMED
    move = encode(target, target, piece & ~1 | board.mover)
    return move if is_legal(board, move) else ILLEGAL


@routine
def _write_san(board: Board, child: Board, move: int, out: Bytes, at: int) -> int:
    if origin_of(move) != target_of(move):
        return write_san(board, child, move, out, at)
    if piece_of(move) >> 1 != PAWN:
        at = write_letter(out, at, LETTER_OF[piece_of(move) & ~1])
    return write_square(out, write_letter(out, at, _AT), target_of(move))


def _is_drop(move: int) -> bool:
    return move >> ORIGIN_SHIFT & 63 == move & 63


def _pocket_name(piece: int) -> str:
    return f"{LETTERS[piece]}@"


class Crazyhouse(Variant):
    name = "crazyhouse"
    title = "Crazyhouse"
    tagline = "Captured pieces join your side"
    how_to_play = (
        "A piece that you capture changes colour and goes into your pocket.\n"
        "In place of a move, you may drop a piece from your pocket on any empty square. A drop may "
        "give check, or even checkmate.\n"
        "A pawn may not be dropped on the first or last row. A promoted piece turns back into a "
        "pawn when it is captured.\n"
        "Everything else is as in chess, but there is no draw after fifty moves."
    )
    example = "e2e4 d7d5 e4d5 d8d5 b1c3 d5a5 f1c4 c8e6 c4e6 f7e6 B@b4"
    shows_material = has_fifty_move_rule = False
    state = PocketBoard
    replacements: ClassVar = {
        hand_over: common.hand_over_more,
        key_rights: _key_rights,
        move_pieces: _move_pieces,
        put_king_moves: _put_king_moves_and_drops,
        generate_checks: _generate_checks,
        is_legal: _is_legal,
        placement_fault: _placement_fault,
        play.is_drawn: _is_drawn,
        match_san: _match_san,
        write_san: _write_san,
    }

    def read_extras(self, board: Board, text: str) -> str:
        """The pockets follow the board in brackets, or as a ninth rank. `~` marks a promotion."""
        if not (parts := _FEN.fullmatch(text.strip())):
            return text
        placement, held = parts[1], Counter((parts[2] or parts[3] or "").removeprefix("-"))
        if not held.keys() <= set(LETTERS[: 2 * KING]):
            raise PositionError(f"bad FEN {quoted(text)}: a pocket holds only P, N, B, R and Q")
        if held.total() + sum(map(str.isalpha, placement)) > _MOST_PIECES:
            cause = f"it has more than {_MOST_PIECES} pieces"
            raise PositionError(f"impossible position {quoted(text)}: {cause}")
        whole = PocketBoard(board.address)
        for letter, number in held.items():
            kind, colour = divmod(LETTERS.index(letter), 2)
            whole.pockets[colour, kind] = number
        cells = re.findall("[^/]~?", re.sub("[1-8]", lambda run: "." * int(run[0]), placement))
        whole.promoted = sum(1 << (at ^ 56) for at, cell in enumerate(cells[:64]) if cell[1:])
        return re.sub("(?<=[A-Za-z])~", "", placement) + parts[4]

    def fen(self, state: Board, shredder: bool = False) -> str:
        whole, fields = PocketBoard(state.address), super().fen(state, shredder).split()
        if promoted := whole.promoted:
            taken = (at ^ 56 for at in range(64) if state.squares[at ^ 56] != EMPTY)
            marks = ("~" * (promoted >> square & 1) for square in taken)
            fields[0] = re.sub("[A-Za-z]", lambda letter: letter[0] + next(marks), fields[0])
        held = (
            LETTERS[2 * kind + colour] * pocket[kind]
            for colour, pocket in enumerate(whole.pockets.tolist())
            for kind in reversed(range(KING))
        )
        fields[0] += f"[{''.join(held)}]"
        fields[4] = str(whole.halfmove_clock)
        return " ".join(fields)

    def move_text(self, state: Board, move: int) -> str:
        if _is_drop(move):
            return f"{LETTERS[move >> PIECE_SHIFT & 14]}@{SQUARE_NAMES[move & 63]}"
        return super().move_text(state, move)

    def parse_move(self, state: Board, text: str) -> int:
        if text[1:2] == "@" and len(text) == 4 and (move := self.match(state, text.lower())) > 0:
            return move
        return super().parse_move(state, text)

    def ending(self, state: Board) -> str:
        return "insufficient material" if self.moves(state) else super().ending(state)

    def scene(self, state: Board) -> Scene:
        moves = self.moves(state)
        drops = {self.move_text(state, move): move for move in moves if _is_drop(move)}
        scene = chess_scene(self, state, filterfalse(_is_drop, moves))
        kit = {piece.letter: piece for piece in scene.kit}
        pockets = [
            Cell(
                _pocket_name(2 * kind + colour),
                2 + kind if colour == 0 else 5 - kind,
                _POCKET_ROWS[colour],
                Ground.POCKET,
                kit[LETTERS[2 * kind + colour]],
                stock=pocket[kind],
            )
            for colour, pocket in enumerate(PocketBoard(state.address).pockets.tolist())
            for kind in range(KING)
        ]
        gestures = {
            text: Gesture(text[2:], _pocket_name(move >> PIECE_SHIFT & 15))
            for text, move in drops.items()
        }
        return replace(
            scene,
            cells=[*(replace(cell, y=cell.y + 1) for cell in scene.cells), *pockets],
            gestures={**scene.gestures, **gestures},
            row_labels={y + 1: label for y, label in scene.row_labels.items()},
        )

    def arrange(self, scene: Scene, mover: int) -> str:
        board = super().arrange(replace(scene, cells=scene.cells[:64]), mover)
        held = "".join(cell.name[0] * cell.stock for cell in scene.cells[64:])
        return board.replace(" ", f"[{held}] ", 1)

    def refusal(self, state: Board, origin: str | None, target: str) -> str:
        if target not in SQUARE_NAMES:
            return ""
        if origin is None or origin in SQUARE_NAMES:
            return super().refusal(state, origin, target)
        if state.squares[SQUARE_NAMES.index(target)] != EMPTY:
            return "A piece can be dropped only on an empty square."
        if origin[0] in "Pp" and target[1] in "18":
            return "A pawn may not be dropped on the first or last row."
        return "Your king is in check." if state.checkers else ""
