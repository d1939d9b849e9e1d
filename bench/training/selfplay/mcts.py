"""Games in which MCTS plays: against itself, for its visit counts, or as a fixed opponent."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.training.selfplay.games import NO_TARGET, Games
from bench.training.selfplay.play import LONGEST_GAME, Board, Player
from eval.knowledge import Knowledge
from movegen.contract import MAX_MOVES
from movegen.jit import Array
from movegen.position import Position
from search.mcts import MonteCarlo
from search.mcts.tree import Node

_MOST_MEGABYTES = 1024


@dataclass(frozen=True)
class VisitedGames:
    """For each ply of the games, `widths` says how many of the moves `tried` are its own."""

    games: Games
    widths: Array
    tried: Array
    visits: Array

    @classmethod
    def joined(cls, parts: Sequence["VisitedGames"]) -> "VisitedGames":
        arrays = zip(*((part.widths, part.tried, part.visits) for part in parts), strict=True)
        return cls(Games.joined([part.games for part in parts]), *map(np.concatenate, arrays))

    def save(self, path: Path, game: str) -> None:
        self.games.save(path, game, widths=self.widths, tried=self.tried, visits=self.visits)


def _searcher(simulations: int) -> MonteCarlo:
    most_bytes = (simulations + 2) * MAX_MOVES * Node.dtype.itemsize
    return MonteCarlo(min(_MOST_MEGABYTES, 1 + (most_bytes >> 20)))


def play_itself(
    knowledge: Knowledge, seeds: Sequence[int], simulations: int, varied_plies: int
) -> VisitedGames:
    """A game for each seed. Its first moves are drawn in proportion to their visits, and the rest
    are the most visited."""
    searcher, start = _searcher(simulations), Position.start(knowledge.rules)
    lengths, moves, tried, visits = list[int](), list[int](), list[Array](), list[Array]()
    for seed in seeds:
        chance, position, ply = np.random.default_rng(seed), start, 0
        while ply < LONGEST_GAME and not position.result:
            codes, counts = searcher.visits(knowledge, position, simulations, seed)
            if ply < varied_plies:
                choice = np.searchsorted(counts.cumsum(), chance.integers(counts.sum()), "right")
            else:
                choice = counts.argmax()
            moves.append(int(codes[choice]))
            tried.append(codes)
            visits.append(counts)
            position, ply = position.after(moves[-1]), ply + 1
        lengths.append(ply)
    targets = np.full(len(moves), NO_TARGET, np.int16)
    games = Games(np.array(lengths, np.int32), np.array(moves, np.uint32), targets)
    widths = np.array(list(map(len, tried)), np.int16)
    return VisitedGames(games, widths, np.concatenate(tried), np.concatenate(visits))


def play_against(
    knowledge: Knowledge,
    plain: Knowledge,
    pairs: int,
    nodes: int,
    simulations: int,
    opening: int,
    seed: int,
) -> Array:
    """As `play_pairs`, against MCTS with the game's `plain` knowledge. The openings are judged by
    that too, so one seed gives every challenger the same ones."""
    player, judge, searcher = Player(knowledge), Player(plain), _searcher(simulations)
    board, chance, counts = Board(player.start), np.random.default_rng(seed), np.zeros(5, int)
    for _ in range(pairs):
        fair = board.fair_opening(judge, nodes, range(opening // 2, opening + 1), chance)
        start, half_points = player.start, 0
        for code in board.game.moves[: board.game.length].tolist():
            start = start.after(code)
        for side in (0, 1):
            position = start
            for _ in range(LONGEST_GAME):
                if position.result:
                    break
                if position.mover == side:
                    position = position.after(player.choose(position, nodes))
                else:
                    codes, visits = searcher.visits(plain, position, simulations, fair.seed)
                    position = position.after(int(codes[visits.argmax()]))
            winner = position.result.winner if position.result else None
            half_points += 1 if winner is None else 2 * (winner == side)
        counts[half_points] += 1
    return counts
