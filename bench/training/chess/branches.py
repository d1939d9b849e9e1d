"""Choosing the positions to label, and writing the commands that have Stockfish label them.

Setting up a position costs Stockfish several times what scoring one does. So each position of a
game is set up once, and several quiet positions one move away are scored from it: the game's own
next position, and others at random, which are the kind that a search spends its time on.
"""

import zlib

import numpy as np

from bench.training.chess.games import NO_SCORE, Shard, ShardError
from bench.training.chess.replay import Replay, advance, is_quiet, new_replay, packed
from movegen.games.chess.board import Board
from movegen.games.chess.fen import write_fen
from movegen.games.chess.kernels import play
from movegen.games.chess.letters import write_letter, write_square
from movegen.jit import U64, Array, Bytes, address_of, i64, inline, kernel, u64
from movegen.jit.intrinsics import copy_bytes, scramble

MOST_BRANCHES = 8
_LONGEST_COMMAND = 256
_LOPSIDED, _LOPSIDED_ODDS = 400, 3
"""Beyond this many centipawns there is less to learn, and only one position in so many is used."""


def _text(words: str) -> Array:
    return np.frombuffer(words.encode(), np.uint8)


_POSITION, _PROMOTIONS = _text("position fen "), _text(" nbrq")
_SPACE, _NEWLINE = b" \n"
_BOARD_BYTES = Board.dtype.itemsize


def branch_commands(
    shard: Shard, depth: int, branches: int, one_in: int, seed: int
) -> tuple[str, Array]:
    """The commands for one ply in so many, and for each ply the number of moves asked about."""
    odds = np.where(abs(shard.scores) > _LOPSIDED, _LOPSIDED_ODDS, 1) * one_in
    chance = np.random.default_rng([seed, zlib.crc32(shard.moves.data)])
    is_chosen = (shard.scores != NO_SCORE) & (chance.integers(odds) == 0)
    counts = (is_chosen * branches).astype(np.uint8)
    out = np.empty(len(shard.moves) * _LONGEST_COMMAND + 1, np.uint8)
    replay = new_replay(shard)
    go = _text(f"\ngo depth {depth} searchmoves\0")
    length = _write_commands(replay, seed, go, out, counts)
    if replay.is_damaged:
        raise ShardError(f"game {replay.game + 1} of a shard has an illegal move")
    return out[:length].tobytes().decode(), counts


@inline
def _write_position(out: Bytes, end: int, replay: Replay) -> int:
    for character in _POSITION:
        end = write_letter(out, end, character)
    copy_bytes(address_of(replay.child), address_of(replay.board), _BOARD_BYTES)
    # Stockfish shrinks its scores as the fifty-move count grows, which a network cannot see.
    replay.child.reversible_plies = replay.child.plies_played = 0
    return write_fen(replay.child, out, end, False)


@inline
def _choose(replay: Replay, branches: int, seed: U64) -> int:
    """Bring the chosen moves to the front of the legal ones, and count them."""
    moves, chosen = replay.legal.moves, 0
    for tried in range(replay.move_count):
        pick = tried + i64(scramble(seed + u64(tried)) % u64(replay.move_count - tried))
        if tried == 0:
            pick = 0
            while moves[pick] != replay.move:
                pick += 1
        move = moves[pick]
        moves[pick] = moves[tried]
        play(replay.board, replay.child, move)
        if is_quiet(replay.child, replay.scratch):
            moves[chosen] = move
            chosen += 1
            if chosen == branches:
                break
    return chosen


@kernel
def _write_commands(replay: Replay, seed: U64, go: Bytes, out: Bytes, counts: Bytes) -> int:
    """`counts` gives the branches wanted at each ply, and is left with the branches found."""
    end = 0
    while advance(replay):
        if not counts[replay.ply]:
            continue
        count = counts[replay.ply] = _choose(replay, counts[replay.ply], seed ^ replay.board.key)
        if not count:
            continue
        end, letter = _write_position(out, end, replay), 0
        while go[letter]:
            end, letter = write_letter(out, end, go[letter]), letter + 1
        for index in range(count):
            move = packed(replay.legal.moves[index])
            end = write_square(out, write_letter(out, end, _SPACE), move & 63)
            end = write_square(out, end, move >> 6 & 63)
            if move >> 12:
                end = write_letter(out, end, _PROMOTIONS[move >> 12])
        end = write_letter(out, end, _NEWLINE)
    return end
