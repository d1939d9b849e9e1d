"""New positions without end: short walks from the positions of games.

A walk takes any capture that wins material, and otherwise a move at random, favouring those that
the games' players chose. That is much like a line in a search, and needs no evaluation. Its
positions differ by a move or two, so the teacher and the trainer pay for a whole board only once a
walk.
"""

from typing import Annotated

import numpy as np

from bench.training.chess.replay import WINNING_EXCHANGE
from bench.training.chess.samples import HABIT_KINDS, SAMPLE_BYTES, Habits, Sample, record
from bench.training.examples import NO_RESULT
from movegen.contract import NO_MOVE, NOISY, MoveList
from movegen.games.chess.board import BLACK, KING, WHITE, Board, pieces
from movegen.games.chess.exchange import wins_exchange
from movegen.games.chess.generate import PIECE_VALUES
from movegen.games.chess.kernels import finish_board, legal_moves, play
from movegen.jit import U64, Array, Record, address_of, i64, inline, kernel, u64
from movegen.jit.intrinsics import clear_bytes, copy_bytes, popcount, scramble

WALK_LENGTH = 10
"""The most quiet positions that one walk gives."""
_LONGEST_WALK = 3 * WALK_LENGTH
_PARTING_PLIES = 4
"""A walk gives no position this near its start. Those are so like their neighbours in the game that
they double the noise of a gradient, and the network learns them by heart."""
_UNKNOWN = 1 << 30
_BOARD_BYTES = Board.dtype.itemsize

_CERTAIN, _NOISY_LIKING = 255, 40
_CERTAIN_SHARE, _SHARPNESS = 0.3, 1.5
_DECIDING_SWING = 150
"""A walk ends at the first quiet position in which one side has won this much material."""
_FEW_OFFERS = 30
"""A kind of move is taken to have been offered this many more times, and chosen once."""
_DRAWS = 3
"""A move that loses material is drawn again, up to this many times."""


class Walker(Record):
    legal: MoveList
    boards: Annotated[Array, Board, 2]
    likings: Annotated[Array, np.uint8, HABIT_KINDS]


def adopt(walker: Walker, habits: Habits) -> None:
    share = (habits.chosen + 1) / (habits.offered + _FEW_OFFERS)
    walker.likings = np.ceil(_CERTAIN * (share / _CERTAIN_SHARE).clip(max=1) ** _SHARPNESS)


@inline
def _material_lead(board: Board) -> int:
    lead = 0
    for kind in range(KING):
        surplus = popcount(pieces(board, kind, WHITE)) - popcount(pieces(board, kind, BLACK))
        lead += PIECE_VALUES[kind] * surplus
    return lead


@inline
def _winning_capture(board: Board, legal: MoveList, count: int) -> int:
    best, best_gain = NO_MOVE, 0
    for index in range(count):
        move, gain = legal.moves[index], legal.scores[index]
        if not move & NOISY:
            break
        if gain > best_gain and wins_exchange(board, move, WINNING_EXCHANGE):
            best, best_gain = move, gain
    return best


@inline
def _likely_move(walker: Walker, board: Board, count: int, luck: U64) -> int:
    legal, total, move = walker.legal, 0, NO_MOVE
    for index in range(count):
        move = legal.moves[index]
        total += _NOISY_LIKING if move & NOISY else walker.likings[move & HABIT_KINDS - 1]
        legal.scores[index] = total
    for draw in range(_DRAWS):
        point, place = i64(luck >> u64(16 * draw) & u64(0xFFFF)) * total >> 16, 0
        for index in range(count):
            place += legal.scores[index] <= point
        move = legal.moves[place]
        if wins_exchange(board, move, -WINNING_EXCHANGE):
            break
    return move


@kernel
def walk(walker: Walker, starts: int, walks: int, seed: U64, samples: int) -> int:
    """Fill `samples` with the quiet positions of a walk from each start, and count them."""
    count = 0
    for index in range(walks):
        start, board = Sample(starts + index * SAMPLE_BYTES), walker.boards[0]
        clear_bytes(address_of(board), _BOARD_BYTES)
        copy_bytes(address_of(board.squares), address_of(start.squares), 64)
        board.mover, board.castling_rooks = start.mover, start.castling_rooks
        finish_board(board, 0)
        first, first_lead = count, _UNKNOWN
        for ply in range(_LONGEST_WALK):
            board = walker.boards[ply & 1]
            moves = legal_moves(board, walker.legal)
            if not moves or board.drawn:
                break
            move = _winning_capture(board, walker.legal, moves)
            if not (move or board.checkers):
                if ply >= _PARTING_PLIES:
                    count = record(samples, count, board, 0, NO_RESULT)
                lead = _material_lead(board)
                first_lead = lead if first_lead == _UNKNOWN else first_lead
                if count == first + WALK_LENGTH or abs(lead - first_lead) >= _DECIDING_SWING:
                    break
            if not move:
                luck = scramble(seed + u64(index * _LONGEST_WALK + ply))
                move = _likely_move(walker, board, moves, luck)
            play(board, walker.boards[ply & 1 ^ 1], move)
    return count
