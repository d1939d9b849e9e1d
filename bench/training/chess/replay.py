"""Compiled help for walking through a shard's games."""

import numpy as np

from bench.training.chess.games import Shard
from movegen.contract import NO_MOVE, MoveList
from movegen.games.chess.board import (
    CASTLING,
    PROMOTION,
    Board,
    castling_squares,
    origin_of,
    promotion_of,
    target_of,
)
from movegen.games.chess.exchange import wins_exchange
from movegen.games.chess.kernels import legal_moves, noisy_moves, play
from movegen.games.chess.rules import Chess
from movegen.jit import Ints, Record, Shorts, address_of, aligned_zeros, inline, routine
from movegen.jit.intrinsics import copy_bytes

WINNING_EXCHANGE = 20
"""Centipawns: more than a bishop for a knight."""
_KINGS_FILE = 4
_RULES = Chess({"chess960": "true"})
_BOARD_BYTES = Board.dtype.itemsize


class Replay(Record):
    """A shard's arrays by address, and the place reached in them."""

    games: int
    lengths: int
    moves: int
    starts: int
    start_stride: int
    """0 if all games begin alike."""
    game: int
    ply: int
    """The index in `moves` of the move to be made on `board`; -1 before the first."""
    game_end: int
    move: int
    is_damaged: int
    move_count: int
    legal: MoveList
    scratch: MoveList
    board: Board
    child: Board


def new_replay(shard: Shard) -> Replay:
    """The shard must outlive the replay."""
    starts = [_RULES.parse(fen.decode()) for fen in shard.starts] or [_RULES.start()]
    memory = aligned_zeros(Replay.dtype.itemsize + len(starts) * _BOARD_BYTES, np.uint8)
    replay = Replay(address_of(memory), memory)
    replay.starts = replay.address + Replay.dtype.itemsize
    replay.start_stride = _BOARD_BYTES if len(shard.starts) else 0
    for index, start in enumerate(starts):
        Board(replay.starts + index * _BOARD_BYTES).assign(start)
    replay.games, replay.game, replay.ply = len(shard.lengths), -1, -1
    replay.lengths, replay.moves = address_of(shard.lengths), address_of(shard.moves)
    return replay


@inline
def packed(move: int) -> int:
    """As `games.pack_move` would give it. Where a king might step to the square that castling
    takes it to, as in Chess960, it is written as taking its rook."""
    origin, target = origin_of(move), target_of(move)
    if move & CASTLING and origin & 7 == _KINGS_FILE:
        target = castling_squares(origin, target)[0]
    return origin | target << 6 | (promotion_of(move) << 12 if move & PROMOTION else 0)


@routine
def find_move(replay: Replay, wanted: int) -> int:
    for index in range(replay.move_count):
        if packed(replay.legal.moves[index]) == wanted:
            return replay.legal.moves[index]
    replay.is_damaged = 1
    return NO_MOVE


@routine
def advance(replay: Replay) -> bool:
    """Go to the next position that has a move. False at the end, or at an illegal move."""
    replay.ply += 1
    following = address_of(replay.child)
    if replay.ply < replay.game_end:
        play(replay.board, replay.child, replay.move)
    while replay.ply == replay.game_end:
        replay.game += 1
        if replay.game == replay.games:
            return False
        replay.game_end += Ints(replay.lengths)[replay.game]
        following = replay.starts + replay.game * replay.start_stride
    copy_bytes(address_of(replay.board), following, _BOARD_BYTES)
    replay.move_count = legal_moves(replay.board, replay.legal)
    replay.move = find_move(replay, Shorts(replay.moves)[replay.ply])
    return not replay.is_damaged


@routine
def is_quiet(board: Board, scratch: MoveList) -> bool:
    """Whether the search would ask for this position's evaluation and be content with it."""
    if board.checkers or board.drawn:
        return False
    for index in range(noisy_moves(board, scratch)):
        if wins_exchange(board, scratch.moves[index], WINNING_EXCHANGE):
            return False
    return True
