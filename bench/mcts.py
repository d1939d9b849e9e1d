"""Our MCTS beside OpenSpiel's C++ MCTS: simulations a second, and games at equal time.

Each has one thread, one random rollout a leaf, and its solver on. It needs the `peers` extra.
"""

import argparse
import importlib.util
import json
import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count, product

from bench.peers.openspiel import MctsOpponent, Mirror, has_game
from bench.support.cli import at_least, new_parser, run_command
from movegen.position import Position
from search.limits import Control, Limits
from search.mcts import LEAVES, MonteCarlo
from search.report import Info, Settings
from uci_engine.catalogue.registry import Game, load_game
from uci_engine.commands.arguments import known_game, positive_seconds
from uci_engine.tournament.extras import install_command

_GAMES = ("connect4", "reversi")
_MEGABYTES = 256
_OPENING_PLIES = 2
_FIRST_SAMPLE = 2000
"""Simulations. Samples grow until one takes `_SAMPLE_SECONDS` of processor time."""
_SAMPLE_SECONDS = 0.5
_THEIR_EXPLORATION = 2.0


@dataclass
class Comparison:
    game: str
    our_rate: int
    their_rate: int
    """Simulations a second of processor time, from the start position."""
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def __str__(self) -> str:
        games = self.wins + self.draws + self.losses
        return (
            f"{self.game}: {self.our_rate:,} simulations/s against {self.their_rate:,} "
            f"({self.our_rate / self.their_rate:.1f}x); +{self.wins} ={self.draws} -{self.losses} "
            f"({(self.wins + self.draws / 2) / games:.0%})"
        )


def compare(game: Game, leaves: str, pairs: int, seconds: float, seed: int) -> Comparison:
    """Time both, then play `pairs` random openings from each side at `seconds` a move."""
    searcher = MonteCarlo(_MEGABYTES)
    searcher.leaves = leaves
    chance = random.Random(seed)

    def search(position: Position, limits: Limits) -> Info:
        settings = Settings(overhead=0.0, seed=chance.getrandbits(31))
        return searcher.search(
            game.knowledge, position, limits, settings, Control(), lambda _: None
        )

    def ours(simulations: int) -> int:
        return search(game.position(), Limits(nodes=simulations)).nodes

    ours(1)  # Compiling is not part of the rate.
    theirs = partial(_their_simulations, game)
    comparison = Comparison(game.rules.spec, _rate(ours), _rate(theirs))
    opponent = MctsOpponent(seconds, seed)
    for pair, our_side in product(range(pairs), (0, 1)):
        mirror, opening = Mirror(game.rules), random.Random(f"{seed} {pair}")
        for ply in count():
            if mirror.result:
                break
            if ply < _OPENING_PLIES:
                mirror.play(opening.choice(mirror.position.moves))
            elif mirror.position.mover == our_side:
                mirror.play(search(mirror.position, Limits(movetime=seconds)).pv[0])
            else:
                mirror.play(opponent.choose(mirror))
        assert mirror.result
        comparison.wins += mirror.result.winner == our_side
        comparison.draws += mirror.result.winner is None
        comparison.losses += mirror.result.winner == 1 - our_side
    return comparison


def _their_simulations(game: Game, simulations: int) -> int:
    import pyspiel

    state = Mirror(game.rules).state
    bot = pyspiel.MCTSBot(
        game=state.get_game(),
        evaluator=pyspiel.RandomRolloutEvaluator(1, 0),
        uct_c=_THEIR_EXPLORATION,
        max_simulations=simulations,
        max_memory_mb=_MEGABYTES,
        solve=True,
        seed=0,
        verbose=False,
    )
    return int(bot.mcts_search(state).explore_count)


def _rate(run: Callable[[int], int]) -> int:
    """`run` tries to do that many simulations, and does fewer if it solves the game."""
    asked = _FIRST_SAMPLE
    while True:
        started = time.process_time()
        done = run(asked)
        seconds = time.process_time() - started
        if seconds >= _SAMPLE_SECONDS or done < asked:
            return max(1, round(done / max(seconds, 1e-6)))
        asked *= 2


def _shared_game(spec: str) -> Game:
    if not has_game((game := known_game(spec)).rules):
        raise argparse.ArgumentTypeError(f"OpenSpiel has no game like {spec}; try connect4")
    return game


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.mcts", __doc__, "")
    add = parser.add_argument
    add("games", nargs="*", type=_shared_game, metavar="GAME", help=f"({' '.join(_GAMES)})")
    add("--pairs", type=at_least(1), default=50, help="openings, each played from both sides (50)")
    add("--seconds", type=positive_seconds, default=0.1, help="for each move (0.1)")
    add("--leaves", choices=LEAVES, default="rollouts", help="how ours judges a leaf (rollouts)")
    add("--seed", type=at_least(0), default=0)
    add("--json", action="store_true", help="print one JSON object for each game")
    options = parser.parse_args(argv)
    if not importlib.util.find_spec("pyspiel"):
        parser.error(f"OpenSpiel is not installed: {install_command('peers')}")

    def command() -> int:
        for game in options.games or map(load_game, _GAMES):
            found = compare(game, options.leaves, options.pairs, options.seconds, options.seed)
            print(
                json.dumps({"version": 1, **asdict(found)}) if options.json else found, flush=True
            )
        return 0

    return run_command("bench.mcts", command)


if __name__ == "__main__":
    sys.exit(main())
