"""Let MCTS play a game against itself, and store the games with its visit counts.
`bench.training.selfplay.read_self_play` turns the file into arrays for a learner."""

import argparse
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from bench.support.cli import INTERRUPTED_STATUS, at_least, new_parser, run_command
from bench.training._jobs import progress_bar
from bench.training.selfplay.mcts import VisitedGames, play_itself
from movegen.errors import InputError
from search.cores import usable_cores
from uci_engine.catalogue.registry import load_game

_SIMULATIONS_PER_JOB = 2000
"""For each ply: enough that a job's start is not felt, and few enough that Ctrl-C is heard."""


def _run(arguments: argparse.Namespace) -> int:
    game, out = load_game(arguments.game), arguments.out
    if game.position().result:
        raise InputError(f"{game.rules.spec} is over before it begins")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out must name a file in a folder that exists, not {out}")
    seeds = np.random.default_rng(arguments.seed).integers(1 << 60, size=arguments.games).tolist()
    size = max(1, _SIMULATIONS_PER_JOB // arguments.simulations)
    jobs = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    settings = {"simulations": arguments.simulations, "varied_plies": arguments.varied_plies}
    parts, status = list[VisitedGames](), 0
    with progress_bar() as bar, ThreadPoolExecutor(arguments.threads) as pool:
        task = bar.add_task("playing", total=len(seeds))
        try:
            for part in pool.map(partial(play_itself, game.knowledge, **settings), jobs):
                parts.append(part)
                bar.advance(task, len(part.games.lengths))
        except KeyboardInterrupt:
            pool.shutdown(cancel_futures=True)
            status = INTERRUPTED_STATUS
    if parts:
        played = VisitedGames.joined(parts)
        played.save(out, game.rules.spec)
        print(
            f"{out} has {len(played.games.lengths):,} games, with {len(played.widths):,} positions."
        )
    return status


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.training.selfplay", __doc__, "Ctrl-C keeps the finished games.")
    add = parser.add_argument
    add("game", help="a name with any parameters, or a game's file")
    add("--out", type=Path, required=True, metavar="FILE", help="such as games.npz")
    add("--games", type=at_least(1), default=1000, help="(1000)")
    add("--simulations", type=at_least(1), default=400, help="for each move (400)")
    add("--varied-plies", type=at_least(0), default=12, help="are drawn by their visits (12)")
    add("--seed", type=at_least(0), default=1)
    add("--threads", type=at_least(1), default=usable_cores())
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
