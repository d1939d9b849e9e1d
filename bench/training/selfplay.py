"""Zermelo against itself at a small fixed depth, whole games at a time in compiled code."""

from collections.abc import Iterator

import numpy as np

from bench.training.games import NO_SCORE, Shard
from bench.training.replay import packed
from eval.knowledge import Knowledge
from movegen.contract import MoveList, legal_moves, play
from movegen.games.chess.board import Board
from movegen.games.chess.rules import Chess
from movegen.jit import U64, Shorts, address_of, i64, inline, kernel, u64
from movegen.jit.intrinsics import copy_bytes, scramble
from movegen.position import Position
from search.alphabeta.deepening import SearchThread
from search.alphabeta.root import prepare, search_root
from search.alphabeta.state import FRAMES_BEFORE_ROOT, Worker, position_of, relative
from search.alphabeta.table import Table
from search.scores import INFINITE

RANDOM_PLIES = 8
"""Games begin with this many random moves, or one more."""
_CAREFUL_PLIES = 20
_CAREFUL_TRIES = 4
"""A careful opening has this many moves, each the first of so many random ones to pass."""
_FAIR_START = 120
"""Centipawns; a more lopsided start is thrown away."""
_DECISIVE_SCORE = 1300
_STALLED_PLIES = 30
_LONGEST_GAME = 300
_TABLE_MEGABYTES = 1
_CHESS960 = Chess({"chess960": "true"})
_BOARD_BYTES = Board.dtype.itemsize


def play_games(
    knowledge: Knowledge,
    games: int,
    depth: int,
    seed: int,
    care: int = 0,
    fens: Iterator[str] | None = None,
) -> Shard:
    """With `care`, an opening move may lose at most that many centipawns. Games from `fens` differ
    already, and have only a random move or two."""
    thread, table, stop_flag = SearchThread(), Table(_TABLE_MEGABYTES), np.zeros(1, np.int64)
    start = Position.start(knowledge.rules)
    thread.set_up(knowledge, start, table, stop_flag, 1 << 62, ())
    moves, scores = np.zeros((2, (games + 1) * _LONGEST_GAME), np.int16)
    lengths, results, end = list[int](), list[int](), 0
    seeds, legal = np.random.default_rng(seed), MoveList.new()
    opening, starts = 1 if fens else _CAREFUL_PLIES if care else RANDOM_PLIES, list[str]()
    while len(lengths) < games:
        game_seed, fen = int(seeds.integers(1 << 63)), next(fens) if fens else None
        first = _CHESS960.parse(fen) if fen else start.state
        length = _play_game(
            thread.worker, first, legal, depth, opening, care, game_seed, moves[end:], scores[end:]
        )
        if length:
            starts += [fen] if fen else []
            # The score after the last move is of the position at which play stopped.
            last = int(scores[end + length]) * (-1) ** length
            results.append(int(np.sign(last)) if abs(last) >= _DECISIVE_SCORE else 0)
            lengths.append(length)
            end += length
    return Shard(
        np.array(lengths, np.int32),
        moves[:end].astype(np.uint16),
        scores[:end],
        np.array(results, np.int8),
        f"Zermelo, depth {depth}",
        starts=np.array(starts, np.bytes_),
    )


@inline
def _make(worker: Worker, move: int) -> None:
    """Play a move at the root, whose old position joins the game's history."""
    frame = worker.frames[FRAMES_BEFORE_ROOT]
    root, child = position_of(frame), position_of(relative(frame, 1))
    play(worker.rules, root, child, move)
    worker.keys[worker.earlier_plies] = root.key
    worker.earlier_plies = worker.earlier_plies + 1 if child.reversible_plies else 0
    copy_bytes(address_of(root), address_of(child), _BOARD_BYTES)


@inline
def _careful_move(worker: Worker, depth: int, care: int, seed: U64) -> int:
    root = worker.root
    prepare(worker, address_of(position_of(worker.frames[FRAMES_BEFORE_ROOT])))
    worker.root_depth = depth
    search_root(worker, 0, -INFINITE, INFINITE, depth)
    best, bar, last = root.moves[0], root.score - care, root.count - 1
    for attempt in range(min(last, _CAREFUL_TRIES)):
        # Only the last of the root's moves is searched, so the candidate goes there.
        place = 1 + i64(scramble(seed + u64(attempt)) % u64(last))
        root.moves[place], root.moves[last] = root.moves[last], root.moves[place]
        search_root(worker, last, bar - 1, bar, depth)
        if root.score >= bar:
            return root.moves[last]
    return best


@kernel
def _play_game(
    worker: Worker,
    start: Board,
    legal: MoveList,
    depth: int,
    opening: int,
    care: int,
    seed: U64,
    moves: Shorts,
    scores: Shorts,
) -> int:
    """The game's length, or 0 if its opening was no good."""
    root = position_of(worker.frames[FRAMES_BEFORE_ROOT])
    copy_bytes(address_of(root), address_of(start), _BOARD_BYTES)
    worker.earlier_plies = 0
    opening_plies = opening + i64(seed & u64(1))
    for ply in range(opening_plies):
        count = legal_moves(worker.rules, root, legal)
        if not count:
            return 0
        luck = scramble(seed + u64(ply))
        move = _careful_move(worker, depth, care, luck) if care else legal.moves[luck % u64(count)]
        moves[ply], scores[ply] = packed(move), NO_SCORE
        _make(worker, move)

    for ply in range(opening_plies, _LONGEST_GAME):
        prepare(worker, address_of(root))
        scores[ply] = -_DECISIVE_SCORE if root.threatened else 0
        if not worker.root.count or root.drawn or root.reversible_plies > _STALLED_PLIES:
            scores[ply] *= not worker.root.count
            return ply
        worker.root_depth = depth
        search_root(worker, 0, -INFINITE, INFINITE, depth)
        moves[ply], scores[ply] = packed(worker.root.moves[0]), worker.root.score
        if ply == opening_plies and abs(worker.root.score) > _FAIR_START + 2 * care:
            return 0
        if abs(worker.root.score) >= _DECISIVE_SCORE:
            return ply
        _make(worker, worker.root.moves[0])
    return _LONGEST_GAME - 1
