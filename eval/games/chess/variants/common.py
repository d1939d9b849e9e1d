"""What the variants' knowledge shares. Scores are in centipawns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

import numpy as np

from eval.games.chess.margins import NETWORK_MARGINS
from eval.knowledge import Knowledge
from movegen.games.chess.attacks import pawn_attacks
from movegen.games.chess.board import (
    EMPTY,
    KING,
    KNIGHT,
    PAWN,
    Board,
    occupied,
    piece_attacks,
    pieces,
)
from movegen.games.chess.geometry import FILE_A, FILE_H
from movegen.games.chess.variants.rules import Variant
from movegen.jit import U64, Array, Record, Shorts, constant, inline, routine
from movegen.jit.intrinsics import lowest, without_lowest

_Worth: TypeAlias = Callable[[int, int, int], float]
"""Of a kind, by its rank from its own side and its distance from the nearer edge file."""

WIN_IN_HAND = 3000
"""For a mover who can win with the next move. The search proves it when it looks a ply deeper."""

LEARNED_MARGINS = replace(NETWORK_MARGINS, foresees_repetition=0)
HAND_WRITTEN_MARGINS = replace(
    LEARNED_MARGINS,
    aspiration_window=18,
    forcing_plies=1,
    delta_margin=160,
    reverse_futility_depth=8,
    reverse_futility_margin=65,
    reverse_futility_curve=10,
    razoring_depth=1,
    razoring_margin=300,
    null_move_lead=0,
    null_move_reduction=4,
    null_move_score_divisor=180,
    probcut_margin=200,
    stored_probcut_margin=350,
    futility_base=120,
    futility_margin=90,
    quiet_exchange_margin=25,
    singular_margin=20,
    double_extension_margin=20,
    triple_extension_margin=100,
    hindsight_margin=45,
    deeper_search_margin=45,
    swing_bonus=6,
    tempo=30,
    correction_weight=64,
)
"""Chess's search, at the longer odds that a rougher evaluation calls for."""


class VariantKnowledge(Knowledge):
    margins = HAND_WRITTEN_MARGINS

    def __init__(self, rules: Variant) -> None:
        super().__init__(rules)
        vars(self).update(rules.search_kernels)


def placements(white: _Worth, black: _Worth | None = None) -> Array:
    """A table for `placed`. Black's pieces are worth as much as White's unless it has its own."""
    table = np.zeros((EMPTY, 64))
    for piece, square in np.ndindex(table.shape):
        (kind, colour), (rank, file) = divmod(piece, 2), divmod(square, 8)
        wing = min(file, 7 - file)
        worth = -(black or white)(kind, 7 - rank, wing) if colour else white(kind, rank, wing)
        table[piece, square] = worth
    return constant(table.round(), np.int16)


@inline
def placed(board: Board, table: Shorts) -> int:
    """White's lead by a table of `placements`."""
    lead, rest = 0, occupied(board)
    while rest:
        square = lowest(rest)
        lead += table[64 * board.squares[square] + square]
        rest = without_lowest(rest)
    return lead


class Reach(Record):
    """The squares that each side attacks."""

    by: Annotated[Array, np.uint64, 2, 6]
    """By colour and kind."""
    once: Annotated[Array, np.uint64, 2]
    twice: Annotated[Array, np.uint64, 2]
    """With at least so many pieces, kings apart."""


@inline
def _note(board: Board, reach: Reach, colour: int, kind: int) -> None:
    rest = pieces(board, kind, colour)
    while rest:
        attacks = piece_attacks(kind, lowest(rest), occupied(board))
        reach.by[colour, kind] |= attacks
        if kind != KING:
            reach.twice[colour] |= attacks & reach.once[colour]
            reach.once[colour] |= attacks
        rest = without_lowest(rest)


@routine
def survey(board: Board, reach: Reach) -> None:
    """Fill a record that is still zero."""
    for colour in range(2):
        pawns = pieces(board, PAWN, colour)
        reach.by[colour, PAWN] = reach.once[colour] = pawn_attacks(pawns, colour)
        for kind in range(KNIGHT, KING + 1):
            _note(board, reach, colour, kind)


@inline
def attacked_by(reach: Reach, colour: int) -> U64:
    return reach.once[colour] | reach.by[colour, KING]


def weights(*values: Any) -> Array:
    return constant(values, np.int16)


@inline
def widened(squares: U64) -> U64:
    """With the squares to their left and right."""
    return squares | (squares & ~FILE_A) >> 1 | (squares & ~FILE_H) << 1


@inline
def beyond(squares: U64, colour: int) -> U64:
    """The squares further along their files, as that side's pawns go."""
    squares = squares >> 8 if colour else squares << 8
    for step in (8, 16, 32):
        squares |= squares >> step if colour else squares << step
    return squares
