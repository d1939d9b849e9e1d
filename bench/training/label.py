"""Have Stockfish score the quiet positions along some games, and just off them."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench.peers import STOCKFISH
from bench.support.cli import at_least, new_parser, run_command
from bench.training._jobs import claim, progress_bar
from bench.training.chess.branches import MOST_BRANCHES, branch_commands
from bench.training.chess.games import NO_SCORE, Shard, shard_paths
from bench.training.chess.stockfish import Teacher, TeacherError


def label(shard: Shard, program: str, depth: int, branches: int, one_in: int, seed: int) -> Shard:
    """The same games, with Stockfish's scores of their branches in place of their own scores."""
    if len(shard.starts):
        raise TeacherError("only games from the usual start can be labelled; try train --teacher")
    searches, counts = branch_commands(shard, depth, branches, one_in, seed)
    with Teacher(program, depth) as teacher:
        scored = np.array(teacher.score_moves(searches, branches), np.int32).reshape(-1, 2)
    if len(scored) != counts.sum():
        raise TeacherError(f"{program} scored {len(scored)} of {counts.sum()} moves")
    return replace(
        shard,
        scores=np.full_like(shard.scores, NO_SCORE),
        labeller=teacher.name,
        branch_plies=np.repeat(np.arange(len(counts), dtype=np.int32), counts),
        branch_moves=scored[:, 0].astype(np.uint16),
        branch_scores=scored[:, 1].astype(np.int16),
    )


def _run(arguments: argparse.Namespace) -> int:
    program, sources = arguments.stockfish or STOCKFISH.require(), shard_paths(arguments.games)
    if arguments.games.resolve() == arguments.out.resolve():
        raise TeacherError("the labelled games need a folder of their own")
    settings = {name: getattr(arguments, name) for name in ("depth", "branches", "one_in", "seed")}
    claim(arguments.out, {"job": "label", "games": arguments.games.resolve().name, **settings})
    left = [source for source in sources if not (arguments.out / source.name).exists()]

    def label_file(source: Path) -> None:
        label(Shard.load(source), program, **settings).save(arguments.out / source.name)

    with progress_bar() as bar, ThreadPoolExecutor(arguments.workers) as pool:
        task = bar.add_task("shards", total=len(sources), completed=len(sources) - len(left))
        for _ in pool.map(label_file, left):
            bar.advance(task)
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.training.label", __doc__, "Run it again to resume.")
    parser.add_argument("games", type=Path, help="a folder from bench.training.generate")
    parser.add_argument("out", type=Path, help="a folder for the labelled games")
    parser.add_argument("--stockfish", help="its path, if it is not on PATH")
    parser.add_argument(
        "--depth", type=at_least(1), default=1, help="1, the default, is a quiescence search"
    )
    parser.add_argument(
        "--branches",
        type=int,
        choices=range(1, MOST_BRANCHES + 1),
        default=4,
        help="positions to score for each ply (4)",
    )
    parser.add_argument(
        "--one-in",
        type=at_least(1),
        default=3,
        metavar="N",
        help="use one ply in N (3): neighbouring plies teach much the same",
    )
    parser.add_argument("--seed", type=at_least(0), default=1)
    parser.add_argument("--workers", type=at_least(1), default=os.cpu_count())
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
