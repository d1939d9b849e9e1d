"""Measure what Contempt scores against a weaker opponent.

Zermelo plays each opening twice against itself at fewer nodes, with contempt and without. Every
search begins with an empty table, so the two games go alike until contempt changes a move, and
their difference varies far less than a match would.
"""

import argparse
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

from bench.support.cli import at_least, new_parser, run_command
from bench.support.players import LONGEST_GAME
from uci_engine import Engine, Limits, Position, load_game
from uci_engine.tournament import choose_openings
from uci_engine.tournament.statistics import Z_95

_HOPELESS = 400
"""A game ends once both players put one of them this many centipawns ahead."""


class _Player(NamedTuple):
    contempt: int
    nodes: int


@dataclass
class _Game:
    players: tuple[_Player, _Player]
    moves: tuple[str, ...]
    position: Position
    last_score: int = 0
    winner: int | None = None

    def play(self, move: str, score: int) -> None:
        if score * self.last_score < 0 and min(abs(score), abs(self.last_score)) >= _HOPELESS:
            self.winner = self.position.mover ^ (score < 0)
            return
        self.moves, self.last_score = (*self.moves, move), score
        self.position = self.position.play(move)
        self.winner = self.position.result.winner if self.position.result else None

    @property
    def goes_on(self) -> bool:
        return self.winner is None and not self.position.result and len(self.moves) < LONGEST_GAME

    def points_of(self, player: _Player) -> float:
        return 0.5 if self.winner is None else float(self.players[self.winner] is player)


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.contempt", __doc__, "")
    add = parser.add_argument
    add("--contempt", type=int, default=100, metavar="CP", help="(100)")
    add("--nodes", type=at_least(1), nargs=2, default=[300, 60], metavar="N", help="(300 60)")
    add("--games", type=at_least(2), default=3000, metavar="N", help="with each setting (3000)")
    add("--seed", type=int, default=0, metavar="N", help="for the openings (0)")
    arguments = parser.parse_args(argv)
    return run_command("bench.contempt", lambda: _measure(arguments))


def _measure(arguments: argparse.Namespace) -> int:
    start, openings = load_game("chess").position(), choose_openings(seed=arguments.seed)
    lines = [opening.moves for opening in openings for _ in range(2)][: arguments.games]
    positions = [start.play(*moves) for moves in lines]
    strong = [_Player(contempt, arguments.nodes[0]) for contempt in (0, arguments.contempt)]
    weak = _Player(0, arguments.nodes[1])
    matches = [
        [
            _Game((weak, player) if number % 2 else (player, weak), moves, positions[number])
            for number, moves in enumerate(lines)
        ]
        for player in strong
    ]
    _play_out([game for games in matches for game in games])
    scores = []
    for player, games in zip(strong, matches, strict=True):
        scores.append([game.points_of(player) for game in games])
        counts = Counter(scores[-1])
        record = f"{counts[1]} won, {counts[0.5]} drawn, {counts[0]} lost"
        print(f"Contempt {player.contempt:3}: {record} ({fmean(scores[-1]):.1%})")
    gains = [100 * (after - before) for before, after in zip(*scores, strict=True)]
    margin = Z_95 * stdev(gains) / math.sqrt(len(gains))
    print(f"It gains {fmean(gains):+.2f} +/- {margin:.2f} points in 100 games (95%).")
    return 0


def _play_out(games: list[_Game]) -> None:
    """All in step, so that a position which two games share is searched once."""
    engine = Engine()
    while games := [game for game in games if game.goes_on]:
        turns = defaultdict[_Player, list[_Game]](list)
        for game in games:
            turns[game.players[game.position.mover]].append(game)
        for player, waiting in turns.items():
            engine.set_option("Contempt", player.contempt)
            positions = {game.moves: game.position for game in waiting}
            found = engine.search_many(positions.values(), Limits(nodes=player.nodes))
            answers = dict(zip(positions, found, strict=True))
            for game in waiting:
                game.play(answers[game.moves].pv[0], answers[game.moves].score)


if __name__ == "__main__":
    sys.exit(main())
