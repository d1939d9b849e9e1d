"""Checkers' knowledge: material, the back rank, runaways, room to move, and hunting down kings."""

import numpy as np

from eval.games.checkers.endings.tables import probe
from eval.knowledge import Knowledge
from eval.margins import Margins
from movegen.contract import MoveList
from movegen.games.checkers import (
    CROWNING_ROW,
    QUIET_PLIES_TO_DRAW,
    Board,
    add_steps,
    captured_by,
    downward,
    jumpers,
    list_jumps,
    movers,
    origin_of,
    place,
    squares,
    target_of,
    upward,
    vacant,
)
from movegen.jit import inline, kernel
from movegen.jit.intrinsics import divide, lowest, popcount

MAN = 100
KING = 135
FIRST_KING = 15
"""For having a king at all."""
TRADE_DOWN = 350
"""A lead grows by this many times itself over all the material left, so exchanges help it."""

GUARD = 5
"""A man still on the back rank, outside the single corner, while there are men to keep out."""
BRIDGE = 9
"""The two guards that together let no lone man through."""
CENTRAL_MAN = 3
EDGE_MAN = -2
DOG_HOLE = -8
"""A man wedged into the far double corner by the guard there."""
ADVANCE = 1
"""Per rank, in the ending. Early on it is as bad as this, since waiting moves run out."""
LATE_ADVANCE = 3
"""Per rank, once only a few pieces are left."""
RUNAWAY = (26, 20, 14)
"""A man with a free path to the far row, by its steps."""

SAFE_STEP = 2
"""A square that one side can step to and the other does not touch."""
CENTRAL_KING = 6
EDGE_KING = -4
CORNERED_KING = -14
"""A king with no safe step."""
PENDING_CAPTURE = -12
"""The mover must first deal with a threat."""

HUNTING_STEP = -4
"""For the side ahead in an ending: each step between one of its kings and the nearest enemy."""
REFUGE = 10
"""For the side behind: a king in a double corner, which takes two kings to dig out."""

_OPENING_PIECES = 18
_ENDING_PIECES = 12
_FEW_PIECES = 8

_LEAVING_GUARD_ORDER = -2000
_CENTRE_ORDER = 1000


def _by_player(*numbers: int) -> tuple[int, int]:
    """Some squares as Black sees them, and the same for White."""
    return squares(*numbers), squares(*(33 - number for number in numbers))


_GUARDS = _by_player(1, 2, 3)
_BRIDGE = _by_player(1, 3)
_DOG_HOLE = _by_player(28)
_DOG_HOLE_GUARD = _by_player(32)
_RANK_BITS = tuple(
    _by_player(*(n for n in range(1, 33) if place(n)[1] >> digit & 1)) for digit in range(3)
)
"""By binary digit: the squares whose rank has it, so that three counts add up all the ranks."""
_CENTRE = squares(10, 11, 14, 15, 18, 19, 22, 23)
_SIDES = squares(4, 5, 12, 13, 20, 21, 28, 29)
_RIM = _SIDES | CROWNING_ROW[0] | CROWNING_ROW[1]
_DOUBLE_CORNERS = squares(1, 5, 28, 32)

_PLACES = np.array([place(index - index // 9 + 1) for index in range(35)])
_DISTANCE = np.abs(_PLACES[:, None] - _PLACES).max(axis=2).astype(np.int8)
"""A king's steps between two bits."""


@inline
def _reach(board: Board, side: int) -> int:
    up, down = movers(board, side)
    return upward(up) | downward(down)


@inline
def _material(board: Board, side: int) -> int:
    own = board.pieces[side]
    return MAN * popcount(own) + (KING - MAN) * popcount(own & board.kings)


@inline
def _men_score(board: Board, side: int, safe: int, pieces: int) -> int:
    men, enemies = board.pieces[side] & ~board.kings, board.pieces[1 - side]
    score = CENTRAL_MAN * popcount(men & _CENTRE) + EDGE_MAN * popcount(men & _SIDES)
    if enemies & ~board.kings and pieces > _FEW_PIECES:
        score += GUARD * popcount(men & _GUARDS[side])
        score += BRIDGE * (men & _BRIDGE[side] == _BRIDGE[side])
    score += DOG_HOLE * ((men & _DOG_HOLE[side] != 0) & (enemies & _DOG_HOLE_GUARD[side] != 0))

    ranks = 0
    for digit in range(3):
        ranks += popcount(men & _RANK_BITS[digit][side]) << digit
    if pieces >= _OPENING_PIECES:
        score -= ADVANCE * ranks
    elif pieces <= _ENDING_PIECES:
        score += (LATE_ADVANCE if pieces <= _FEW_PIECES else ADVANCE) * ranks

    path = CROWNING_ROW[side] & vacant(board)
    for bonus in RUNAWAY:
        path = upward(path) if side else downward(path)
        score += bonus * popcount(path & men)
        path &= safe
    return score


@inline
def _side_score(board: Board, side: int, pieces: int) -> int:
    safe = vacant(board) & ~_reach(board, 1 - side)
    score = _men_score(board, side, safe, pieces) + SAFE_STEP * popcount(_reach(board, side) & safe)
    kings = board.pieces[side] & board.kings
    if kings:
        score += FIRST_KING + CENTRAL_KING * popcount(kings & _CENTRE)
        score += EDGE_KING * popcount(kings & _RIM)
        score += CORNERED_KING * popcount(kings & ~upward(safe) & ~downward(safe))
    return score


@inline
def _hunt(board: Board, hunter: int) -> int:
    """Material alone would let the stronger side wander until the game is drawn."""
    kings, quarry = board.pieces[hunter] & board.kings, board.pieces[1 - hunter]
    score = -REFUGE * popcount(quarry & board.kings & _DOUBLE_CORNERS)
    while kings and quarry:
        nearest, others = 7, quarry
        while others:
            nearest = min(nearest, _DISTANCE[lowest(kings), lowest(others)])
            others &= others - 1
        score += HUNTING_STEP * (max(nearest, 2) - 7)
        kings &= kings - 1
    return score


@kernel
def evaluate(board: Board) -> int:
    black, white = _material(board, 0), _material(board, 1)
    pieces, lead = popcount(board.pieces[0] | board.pieces[1]), black - white
    score = lead + divide(TRADE_DOWN * lead, black + white)
    score += _side_score(board, 0, pieces) - _side_score(board, 1, pieces)
    if pieces <= _ENDING_PIECES and 2 * abs(lead) > MAN:
        score += _hunt(board, 0) if lead > 0 else -_hunt(board, 1)
    pending = PENDING_CAPTURE if jumpers(board, 1 - board.mover) else 0
    return (-score if board.mover else score) + pending


@kernel
def noisy_moves(board: Board, moves: MoveList) -> int:
    """Captures, which are compulsory, and crownings."""
    count = list_jumps(board, moves) if board.threatened else add_steps(board, moves, 0, True)
    for index in range(count):
        move = moves.moves[index]
        captured = captured_by(move)
        crowned = (
            CROWNING_ROW[board.mover] >> target_of(move) & ~board.kings >> origin_of(move)
        ) & 1
        kings = popcount(captured & board.kings) + crowned
        moves.scores[index] = MAN * popcount(captured) + (KING - MAN) * kings
    return count


@kernel
def quiet_moves(board: Board, moves: MoveList) -> int:
    count = 0 if board.threatened else add_steps(board, moves, 0, False)
    guards = _GUARDS[board.mover] & ~board.kings
    for index in range(count):
        move = moves.moves[index]
        leaves_guard, centralises = guards >> origin_of(move) & 1, _CENTRE >> target_of(move) & 1
        moves.scores[index] = _LEAVING_GUARD_ORDER * leaves_guard + _CENTRE_ORDER * centralises
    return count


class CheckersKnowledge(Knowledge):
    """There is no null move, since running out of safe moves is how most games are lost."""

    evaluate = evaluate
    noisy_moves = noisy_moves
    quiet_moves = quiet_moves
    probe = probe  # The `Endings` oracle supplies the tables, to the searches that may use them.

    margins = Margins(
        aspiration_window=15,
        stale_plies=QUIET_PLIES_TO_DRAW - 16,
        fading_plies=3 * QUIET_PLIES_TO_DRAW,
        reverse_futility_depth=8,
        reverse_futility_margin=22,
        futility_depth=4,
        futility_base=40,
        futility_margin=30,
        unhashed_depth=6,
        reduction_depth=3,
        reduction_base=800,
        reduction_scale=400,
        cut_node_reduction=512,
        not_improving_reduction=300,
        noisy_hash_move_reduction=0,
    )
