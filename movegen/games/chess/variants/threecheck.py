"""Three-check: the third check wins."""

import re
from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np

from movegen.errors import PositionError, quoted
from movegen.games.chess import play
from movegen.games.chess.board import (
    KING,
    PAWN,
    PROMOTION,
    Board,
    attackers,
    king_square,
    occupied,
    origin_of,
    piece_attacks,
    piece_of,
    promotion_of,
    target_of,
)
from movegen.games.chess.exchange import wins_exchange
from movegen.games.chess.geometry import PAWN_ATTACKS
from movegen.games.chess.play import key_rights, move_pieces, settle
from movegen.games.chess.variants import common
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, Array, address_of, inline, u64
from movegen.jit.intrinsics import bit, scramble
from movegen.scene import Scene

CHECKS = 3
_CHECK_WORTH = (0, 20000, 330, 140)
"""In an exchange, by how many the mover has left to give."""
_COUNTS = re.compile(r"(?<!\S)(\+?)([0-9]{1,3})\+([0-9]{1,3})(?!\S)")


class CheckBoard(Board):
    checks_left: Annotated[Array, np.int8, 2]
    """For each side to give."""


@inline
def checks_left(board: Board, colour: int) -> int:
    return int(CheckBoard(address_of(board)).checks_left[colour])


@inline
def _has_given_all(board: Board, colour: int) -> bool:
    return checks_left(board, colour) == 0


@inline
def _count_key(board: Board) -> U64:
    return scramble(u64(4 * checks_left(board, 0) + checks_left(board, 1)))


@inline
def _key_rights(board: Board) -> None:
    key_rights(board)
    board.key ^= _count_key(board)


@inline
def _make_move(parent: Board, child: Board, move: int) -> None:
    passed_square, us = move_pieces(parent, child, move), parent.mover
    if attackers(child, king_square(child, us ^ 1), occupied(child)) & child.sides[us]:
        CheckBoard(address_of(child)).checks_left[us] -= 1
        child.key ^= _count_key(parent) ^ _count_key(child)
    settle(child, passed_square)


@inline
def _is_dead(board: Board) -> bool:
    return occupied(board) == board.kinds[KING]


@inline
def _wins_exchange(board: Board, move: int, threshold: int) -> bool:
    us, target = board.mover, target_of(move)
    kind = promotion_of(move) if move & PROMOTION else piece_of(move) >> 1
    if kind == PAWN:
        attacks = PAWN_ATTACKS[us, target]
    else:
        attacks = piece_attacks(kind, target, occupied(board) ^ bit(origin_of(move)))
    if attacks >> king_square(board, us ^ 1) & 1:
        threshold -= _CHECK_WORTH[checks_left(board, us)]
    return wins_exchange(board, move, threshold)


class ThreeCheck(Variant):
    name = "threecheck"
    title = "Three-check"
    tagline = "Give check three times"
    how_to_play = (
        "Give check three times, and you win. The number beside your name counts the checks that "
        "you have given.\n"
        "A check by two pieces at once counts as one.\n"
        "Checkmate wins too. Everything else is as in chess, except that any piece beside the king "
        "is enough to win with."
    )
    example = "e2e4 e7e5 f1c4 g8f6 c4f7"
    aim_reached = "three checks"
    state = CheckBoard
    replacements: ClassVar = {
        common.has_won: _has_given_all,
        play.hand_over: common.hand_over_more,
        play.make_move: _make_move,
        play.is_dead: _is_dead,
        key_rights: _key_rights,
        wins_exchange: _wins_exchange,
    }

    def read_extras(self, board: Board, text: str) -> str:
        """`2+3` are the checks left to give, and lichess's `+1+0` those that have been given."""
        counts = _COUNTS.search(text)
        numbers = [int(counts[2]), int(counts[3])] if counts else [CHECKS, CHECKS]
        left = [CHECKS - number for number in numbers] if counts and counts[1] else numbers
        if max(numbers) > CHECKS or not any(left):
            cause = f"a count of checks is 0 to {CHECKS}, and only one side can have given them all"
            raise PositionError(f"bad FEN {quoted(text)}: {cause}")
        CheckBoard(board.address).checks_left = left
        return _COUNTS.sub("", text, count=1)

    def fen(self, state: Board, shredder: bool = False) -> str:
        fields = super().fen(state, shredder).split()
        fields.insert(4, "{}+{}".format(*CheckBoard(state.address).checks_left))
        return " ".join(fields)

    def scene(self, state: Board) -> Scene:
        white, black = (CHECKS - CheckBoard(state.address).checks_left).tolist()
        note = f"Checks given: White {white}, Black {black}"
        return replace(super().scene(state), tallies=(white, black), notes=[note])

    def arrange(self, scene: Scene, mover: int) -> str:
        return "{} - +{}+{}".format(super().arrange(scene, mover), *scene.tallies or (0, 0))
