"""Games to learn from, with a target for each position, and the file that holds them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from bench.training.archives import read_archive, write_archive
from bench.training.heads import SCORE_SPREAD, expectation
from bench.training.selfplay.endings import EndSolver
from bench.training.selfplay.play import LONGEST_GAME, Board, Played, Player, position_at
from eval.knowledge import Knowledge
from movegen.jit import Array, Shorts, inline, kernel
from search.scores import NO_SCORE, WON

FORMAT_VERSION = 1
NO_TARGET = -32768
LARGEST_TARGET = 1200

_TRACE = 0.7
"""Lambda: how much of a position's target is that of the next one."""
_RANDOM_ODDS = 24
"""One move in this many is random, since a search must judge bad positions too."""
_SOLVER_MOVES = 150
"""The solver has as many nodes for a game as the search has for this many moves."""


@dataclass(frozen=True)
class Games:
    """Games from the start position, end to end."""

    lengths: Array
    moves: Array
    targets: Array
    """For the player about to make each move, in the units of the evaluation."""

    @classmethod
    def joined(cls, parts: Sequence["Games"]) -> "Games":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    @property
    def positions(self) -> int:
        return int(np.count_nonzero(self.targets != NO_TARGET))

    def split(self, games: int) -> tuple["Games", "Games"]:
        """The first so many games, and the rest."""
        plies = int(self.lengths[:games].sum())
        return (
            Games(self.lengths[:games], self.moves[:plies], self.targets[:plies]),
            Games(self.lengths[games:], self.moves[plies:], self.targets[plies:]),
        )

    def save(self, path: Path, game: str, **more: Array) -> None:
        write_archive(path, FORMAT_VERSION, {**vars(self), "game": game, **more})

    @classmethod
    def load(cls, path: Path) -> "Games":
        with read_archive(path, "file of games", FORMAT_VERSION) as stored:
            return cls(*(stored[field.name] for field in fields(cls)))


@inline
def _worth(game: Played, score: int, point: int) -> float:
    if abs(score) >= WON and game.rules.scored:
        score = (score - WON if score > 0 else score + WON) * point
    return expectation(max(-LARGEST_TARGET, min(LARGEST_TARGET, score)))


@kernel
def _set_targets(game: Played, first_exact: int, point: int, targets: Shorts) -> None:
    """Blend what the search said of each position with what the rest of the game showed."""
    worth = _worth(game, game.scores[game.length], point)
    for ply in range(game.length - 1, -1, -1):
        if position_at(game, ply).mover != position_at(game, ply + 1).mover:
            worth = 1 - worth
        if game.scores[ply] != NO_SCORE:
            trace = 0.0 if game.is_random[ply] or ply >= first_exact else _TRACE
            worth = trace * worth + (1 - trace) * _worth(game, game.scores[ply], point)
        score = round(SCORE_SPREAD * math.log(worth / (1 - worth)))
        targets[ply] = score if game.is_quiet[ply] else NO_TARGET


def self_play(knowledge: Knowledge, plies: int, nodes: int, opening: int, seed: int) -> Games:
    """Games of at least so many plies in all, which begin with up to `opening` random ones."""
    player, chance = Player(knowledge), np.random.default_rng(seed)
    board, solver = Board(player.start), EndSolver(player.start)
    moves = np.zeros(plies + LONGEST_GAME, np.uint32)
    targets, lengths, end = np.zeros(len(moves), np.int16), list[int](), 0
    while end < plies:
        fair = board.fair_opening(player, nodes, range(opening + 1), chance)
        board.play((player, player), nodes, fair, _RANDOM_ODDS)
        length, first_exact = board.game.length, solver.solve(board.game, _SOLVER_MOVES * nodes)
        _set_targets(board.game, first_exact, knowledge.point, targets[end:])
        moves[end : end + length] = board.game.moves[:length]
        lengths.append(length)
        end += length
    return Games(np.array(lengths, np.int32), moves[:end], targets[:end])


def play_pairs(
    first: Knowledge, second: Knowledge, pairs: int, nodes: int, opening: int, seed: int
) -> Array:
    """How many pairs of games gave `first` 0 to 4 half points."""
    players, chance = (Player(first), Player(second)), np.random.default_rng(seed)
    board, counts = Board(players[0].start), np.zeros(5, int)
    for _ in range(pairs):
        fair = board.fair_opening(players[1], nodes, range(opening // 2, opening + 1), chance)
        half_points = 0
        for side in (0, 1):
            board.play((players[side], players[1 - side]), nodes, fair)
            half_points += 1 if board.winner is None else 2 * (board.winner == side)
        counts[half_points] += 1
    return counts
