"""Zermelo against itself at a small fixed depth, whole games at a time in compiled code."""

from collections.abc import Iterator

import numpy as np

from bench.training.chess.games import NO_SCORE, Shard
from bench.training.chess.replay import packed
from bench.training.selfplay.play import Player
from eval.knowledge import Knowledge
from movegen.contract import MoveList, legal_moves, play
from movegen.games.chess.board import Board
from movegen.games.chess.rules import Chess
from movegen.jit import U64, Array, Shorts, address_of, i64, inline, kernel, u64
from movegen.jit.intrinsics import copy_bytes, scramble
from search.alphabeta.root import prepare, search_root
from search.alphabeta.state import FRAMES_BEFORE_ROOT, Root, Worker, position_of, relative
from search.scores import INFINITE

RANDOM_PLIES = 8
"""Games begin with this many random moves, or one more."""
_CAREFUL_PLIES = 20
_CAREFUL_TRIES = 4
"""A careful opening has this many moves, each the first of so many random ones to pass."""
_PLIES_AFTER_BOOK = 4
_FAIR_START = 120
"""Centipawns; a more lopsided start is thrown away."""
_DECISIVE_SCORE = 1300
_STALLED_PLIES, _EVEN_STALLED_PLIES = 30, 12
_EVEN_LEAD, _KEPT_LEAD = 200, 60
"""In an even game, a player who leads by the first may throw away all but the second."""
_SURE_MOVES, _SEEN_SHARE = 3, 0.4
"""It looks at its likeliest moves, and at this share of the rest."""
_LONGEST_GAME = 300
_CHESS960 = Chess({"chess960": "true"})
_BOARD_BYTES = Board.dtype.itemsize


def play_games(
    knowledge: Knowledge,
    games: int,
    depth: int,
    seed: int,
    care: int = 0,
    fens: Iterator[str] | None = None,
    book: Array | None = None,
    is_even: bool = False,
) -> Shard:
    """With `care`, an opening move may lose at most that many centipawns. Games from `fens` differ
    already, and have only a random move or two. So do those that begin with a row of `book`, which
    holds packed moves and then zeros.

    With `is_even`, the players look at only some of their moves, and give back any large lead.
    """
    player = Player(knowledge)
    moves, scores = np.zeros((2, (games + 1) * _LONGEST_GAME), np.int16)
    lengths, results, end = list[int](), list[int](), 0
    seeds, legal = np.random.default_rng(seed), MoveList.new()
    opening, starts = 1 if fens else _CAREFUL_PLIES if care else RANDOM_PLIES, list[str]()
    while len(lengths) < games:
        game_seed, fen = int(seeds.integers(1 << 63)), next(fens) if fens else None
        first = _CHESS960.parse(fen) if fen else player.start.state
        moves[end : end + _LONGEST_GAME] = 0
        if book is not None:
            line = np.trim_zeros(book[seeds.integers(len(book))])
            moves[end : end + len(line)], opening = line, len(line) + _PLIES_AFTER_BOOK
        settings = depth, opening, care, is_even, game_seed
        length = _play_game(player.worker, first, legal, *settings, moves[end:], scores[end:])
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
    prepare(worker, address_of(position_of(worker.frames[FRAMES_BEFORE_ROOT])))
    worker.root_depth = depth
    search_root(worker, 0, -INFINITE, INFINITE, depth)
    return _move_within(worker, depth, care, seed)


@inline
def _overlook_moves(root: Root, luck: U64) -> None:
    kept = min(root.count, _SURE_MOVES)
    for index in range(kept, root.count):
        root.moves[kept] = root.moves[index]
        kept += scramble(luck + u64(index)) & u64(1023) < 1024 * _SEEN_SHARE
    root.count = kept


@inline
def _move_within(worker: Worker, depth: int, care: int, seed: U64) -> int:
    """After a search: a random move that loses at most `care`, or else the best."""
    root = worker.root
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
    is_even: bool,
    seed: U64,
    moves: Shorts,
    scores: Shorts,
) -> int:
    """The game's length, or 0 if its opening was no good. It begins with any moves that are in
    `moves` already."""
    root = position_of(worker.frames[FRAMES_BEFORE_ROOT])
    copy_bytes(address_of(root), address_of(start), _BOARD_BYTES)
    worker.earlier_plies = 0
    opening_plies = opening + i64(seed & u64(1))
    for ply in range(opening_plies):
        count = legal_moves(worker.rules, root, legal)
        if not count:
            return 0
        luck = scramble(seed + u64(ply))
        move = legal.moves[luck % u64(count)]
        if moves[ply]:
            for index in range(count):
                move = legal.moves[index] if packed(legal.moves[index]) == moves[ply] else move
        elif care:
            move = _careful_move(worker, depth, care, luck)
        moves[ply], scores[ply] = packed(move), NO_SCORE
        _make(worker, move)

    for ply in range(opening_plies, _LONGEST_GAME):
        prepare(worker, address_of(root))
        scores[ply] = -_DECISIVE_SCORE if root.threatened else 0
        is_stalled = root.reversible_plies > (_EVEN_STALLED_PLIES if is_even else _STALLED_PLIES)
        if not worker.root.count or root.drawn or is_stalled:
            scores[ply] *= not worker.root.count
            return ply
        luck, worker.root_depth = scramble(seed + u64(ply)), depth
        if is_even and not root.threatened:
            _overlook_moves(worker.root, luck)
        search_root(worker, 0, -INFINITE, INFINITE, depth)
        move, score = worker.root.moves[0], worker.root.score
        scores[ply] = score
        if ply == opening_plies and abs(score) > _FAIR_START + 2 * care:
            return 0
        if abs(score) >= _DECISIVE_SCORE:
            return ply
        if is_even and score > _EVEN_LEAD:
            move = _move_within(worker, depth, score - _KEPT_LEAD, luck)
        moves[ply] = packed(move)
        _make(worker, move)
    return _LONGEST_GAME - 1
