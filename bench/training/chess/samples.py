"""Turning shards into what the trainer reads."""

from typing import Annotated

import numpy as np

from bench.training.chess.games import NO_SCORE, Shard, ShardError
from bench.training.chess.replay import Replay, advance, find_move, is_quiet, new_replay
from bench.training.examples import NO_RESULT, Example, new_examples
from eval.games.chess.features import ChessFeatures, see_squares, stage_of, view_of
from movegen.contract import NOISY
from movegen.games.chess.board import BISHOP, KNIGHT, QUEEN, ROOK, Board, king_square, occupied
from movegen.games.chess.kernels import play
from movegen.games.chess.rules import Chess
from movegen.jit import (
    U64,
    Array,
    Bytes,
    Ints,
    Record,
    Shorts,
    address_of,
    i64,
    inline,
    kernel,
    u64,
)
from movegen.jit.intrinsics import copy_bytes, popcount, scramble

FEATURES = ChessFeatures(Chess())
HABIT_KINDS = 1 << 18
_HOPELESS_SCORE = 3000
_LOPSIDED = 100
"""A lopsided position has less to teach. At this many centipawns, half as many are used."""
_CROWDED = 24
"""Short games have too much opening: with more pieces than this, half as many again."""


class Sample(Record):
    squares: Annotated[Array, np.int8, 64]
    castling_rooks: U64
    score: Annotated[int, np.int16]
    mover: Annotated[int, np.int8]
    """The score and the result are for this player."""
    result: Annotated[int, np.int8]
    kings: Annotated[Array, np.int8, 2]
    pieces: Annotated[int, np.int8]
    officers: Annotated[int, np.uint8]
    """The worth in pawns of all but kings and pawns."""


SAMPLE_BYTES = Sample.dtype.itemsize


class Habits(Record):
    """For each kind of quiet move, how often the games' players had it and how often they chose
    it."""

    offered: Annotated[Array, np.int32, HABIT_KINDS]
    chosen: Annotated[Array, np.int32, HABIT_KINDS]


class _Labels(Record):
    scores: int
    results: int
    branch_count: int
    branch_plies: int
    branch_moves: int
    branch_scores: int


def scored_samples(shard: Shard) -> Array:
    """Every scored, quiet position of a shard, as rows of bytes."""
    labels, replay = _Labels.new(), new_replay(shard)
    for name in ("scores", "results", "branch_plies", "branch_moves", "branch_scores"):
        setattr(labels, name, address_of(getattr(shard, name)))
    labels.branch_count = len(shard.branch_plies)
    samples = new_samples(len(shard.moves) + len(shard.branch_moves))
    return _filled(samples, _collect_scored(replay, labels, address_of(samples)), replay)


def starting_points(shard: Shard, one_in: int, seed: int, habits: Habits) -> Array:
    """Some of a shard's positions, unscored, to walk from. Their moves are added to `habits`."""
    samples, replay = new_samples(len(shard.moves)), new_replay(shard)
    count = _collect_starts(replay, shard.scores, one_in, seed, habits, address_of(samples))
    return _filled(samples, count, replay)


def new_samples(count: int) -> Array:
    """Rows of bytes, since numpy copies those faster than records, and never repacks them."""
    return np.empty((count, SAMPLE_BYTES), np.uint8)


def fields_of(samples: Array) -> Array:
    return samples.view(Sample.dtype)[:, 0]


def examples_of(samples: Array) -> Array:
    examples = new_examples(len(samples), FEATURES.padded_slots)
    _describe(address_of(samples), len(samples), address_of(examples), examples.shape[1])
    return examples


@kernel
def _describe(samples: int, count: int, examples: int, stride: int) -> None:
    for index in range(count):
        sample, example = Sample(samples + index * SAMPLE_BYTES), Example(examples + index * stride)
        see_squares(address_of(example.slots), address_of(sample.squares))
        for colour in range(2):
            example.views[colour], example.anchors[colour] = view_of(sample.kings[colour], colour)
        example.score, example.result, example.mover = sample.score, sample.result, sample.mover
        example.base, example.head, example.sign = 0, stage_of(sample.pieces), 1


def _filled(samples: Array, count: int, replay: Replay) -> Array:
    if replay.is_damaged:
        raise ShardError(f"game {replay.game + 1} of a shard has an illegal move")
    return samples[:count].copy()


@inline
def record(samples: int, count: int, board: Board, score: int, result: int) -> int:
    """Add a sample after the first `count`, and return the new count."""
    sample, kinds = Sample(samples + count * SAMPLE_BYTES), board.kinds
    copy_bytes(address_of(sample.squares), address_of(board.squares), 64)
    sample.castling_rooks, sample.mover = board.castling_rooks, board.mover
    sample.score, sample.result, sample.pieces = score, result, popcount(occupied(board))
    sample.kings[0], sample.kings[1] = king_square(board, 0), king_square(board, 1)
    majors = 5 * popcount(kinds[ROOK]) + 9 * popcount(kinds[QUEEN])
    sample.officers = 3 * popcount(kinds[KNIGHT] | kinds[BISHOP]) + majors
    return count + 1


@kernel
def _collect_scored(replay: Replay, labels: _Labels, samples: int) -> int:
    board, child, count, branch = replay.board, replay.child, 0, 0
    while advance(replay):
        score = Shorts(labels.scores)[replay.ply]
        result = i64(np.int8(Bytes(labels.results)[replay.game])) * (1 - 2 * board.mover)
        is_scored = score != NO_SCORE and abs(score) < _HOPELESS_SCORE
        if is_scored and not replay.move & NOISY and is_quiet(board, replay.scratch):
            count = record(samples, count, board, score, result)
        while branch < labels.branch_count and Ints(labels.branch_plies)[branch] == replay.ply:
            move = find_move(replay, Shorts(labels.branch_moves)[branch])
            score = Shorts(labels.branch_scores)[branch]
            branch += 1
            if move and abs(score) < _HOPELESS_SCORE:
                play(board, child, move)
                outcome = -result if move == replay.move else NO_RESULT
                count = record(samples, count, child, score, outcome)
    return count


@kernel
def _collect_starts(
    replay: Replay, scores: Shorts, one_in: int, seed: U64, habits: Habits, samples: int
) -> int:
    count = 0
    while advance(replay):
        score = scores[replay.ply]
        lead = 2 * _LOPSIDED if score == NO_SCORE else score
        odds = one_in + one_in * lead * lead // (_LOPSIDED * _LOPSIDED)
        odds *= 2 if popcount(occupied(replay.board)) > _CROWDED else 1
        if scramble(seed + u64(replay.ply)) % u64(odds):
            continue
        count = record(samples, count, replay.board, 0, NO_RESULT)
        if score != NO_SCORE and not replay.move & NOISY:
            habits.chosen[replay.move & HABIT_KINDS - 1] += 1
            for index in range(replay.move_count):
                move = replay.legal.moves[index]
                habits.offered[move & HABIT_KINDS - 1] += not move & NOISY
    return count
