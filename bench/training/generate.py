"""Play games to learn from: Zermelo against itself, or Stockfish against itself."""

import argparse
import os
import random
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import chess
import numpy as np

from bench.peers import STOCKFISH
from bench.support.cli import at_least, new_parser, run_command
from bench.training._jobs import claim, progress_bar
from bench.training.chess.games import Shard, pack_move
from bench.training.chess.selfplay import RANDOM_PLIES, play_games
from bench.training.chess.starts import STARTS
from bench.training.chess.stockfish import Teacher
from movegen.errors import InputError
from movegen.jit import Array
from uci_engine.catalogue.registry import load_game
from uci_engine.tournament.cluster import connect
from uci_engine.tournament.openings import BOOK_PLIES, read_openings


@dataclass(frozen=True)
class Recipe:
    """With its number, all that decides a shard's games."""

    player: str
    depth: int
    games: int
    seed: int
    stockfish: str | None
    care: int = 0
    start: str | None = None
    book: Array | None = None
    even: bool = False

    def make(self, number: int) -> Shard:
        chance = random.Random(f"{self.seed}/{number}")
        if self.player == "stockfish":
            with Teacher(self.stockfish or STOCKFISH.require(), self.depth) as teacher:
                openings = [_random_opening(chance) for _ in range(self.games)]
                return Shard.of(teacher.play(openings), teacher.name)
        knowledge = load_game("chess").knowledge
        if self.player == "classical":
            knowledge = knowledge.casual()
        fens = map(STARTS[self.start], repeat(chance)) if self.start else None
        games, depth, care, seed = self.games, self.depth, self.care, chance.getrandbits(63)
        return play_games(knowledge, games, depth, seed, care, fens, self.book, self.even)


def _random_opening(chance: random.Random) -> chess.Board:
    board = chess.Board()
    for _ in range(chance.choice((RANDOM_PLIES, RANDOM_PLIES + 1))):
        moves = list(board.legal_moves)
        if not moves:
            return _random_opening(chance)
        board.push(chance.choice(moves))
    return board


def _read_book(path: Path) -> Array:
    openings = read_openings(path, plies=BOOK_PLIES)
    if any(opening.start for opening in openings):
        raise InputError(f"{path} has set positions; --openings takes games from the usual start")
    book = np.zeros((len(openings), BOOK_PLIES), np.int16)
    for row, opening in zip(book, openings, strict=True):
        row[: len(opening.moves)] = [pack_move(move) for move in opening.moves]
    return book


def _make_here(recipe: Recipe, numbers: Sequence[int], workers: int) -> Iterator[tuple[int, Shard]]:
    with ThreadPoolExecutor(workers) as pool:
        yield from zip(numbers, pool.map(recipe.make, numbers), strict=True)


def _make_on_cluster(
    recipe: Recipe, numbers: Sequence[int], scheduler: str
) -> Iterator[tuple[int, Shard]]:
    """The shards come back here to be saved, so the workers need no shared disk."""
    with connect(scheduler) as client:
        from distributed import as_completed

        tasks = (client.submit(_make_numbered, asdict(recipe), n, pure=False) for n in numbers)
        for task in as_completed(tasks, loop=client.loop):
            yield task.result()


def _make_numbered(recipe: dict[str, Any], number: int) -> tuple[int, Shard]:
    return number, Recipe(**recipe).make(number)


def _run(arguments: argparse.Namespace) -> int:
    settings = {
        name: getattr(arguments, name) for name in ("player", "depth", "games", "seed", "start")
    }
    care, openings = arguments.care, arguments.openings
    if (care or arguments.start or openings or arguments.even) and arguments.player == "stockfish":
        raise InputError("--care, --start, --openings and --even are for Zermelo's own games")
    book = openings and _read_book(openings)
    extras = {"care": care or None, "openings": openings and openings.name}
    extras["even"] = arguments.even or None
    claim(arguments.out, {"job": "generate", **settings, **extras})
    recipe = Recipe(
        **settings, stockfish=arguments.stockfish, care=care, book=book, even=arguments.even
    )
    paths = [arguments.out / f"{number:06}.npz" for number in range(arguments.shards)]
    left = [number for number, path in enumerate(paths) if not path.exists()]
    if arguments.scheduler:
        made = _make_on_cluster(recipe, left, arguments.scheduler)
    else:
        made = _make_here(recipe, left, arguments.workers)
    with progress_bar() as bar:
        task = bar.add_task("shards", total=len(paths), completed=len(paths) - len(left))
        for number, shard in made:
            shard.save(paths[number])
            bar.advance(task)
    return 0


def main(argv: list[str] | None = None) -> int:
    epilog = "Run it again to resume, or with more --shards to add games."
    parser = new_parser("bench.training.generate", __doc__, epilog)
    parser.add_argument("out", type=Path, help="a folder for the games")
    parser.add_argument("--shards", type=at_least(1), default=100, help="files to fill (100)")
    parser.add_argument("--games", type=at_least(1), default=2000, help="in each file (2000)")
    parser.add_argument(
        "--player",
        choices=("network", "classical", "stockfish"),
        default="network",
        help="Zermelo with its network or its hand-written evaluation, or Stockfish",
    )
    parser.add_argument("--depth", type=int, choices=range(1, 31), default=2, metavar="PLIES")
    parser.add_argument(
        "--care",
        type=at_least(0),
        default=0,
        metavar="CENTIPAWNS",
        help="open with 20 random plies that each lose at most this, in place of any 8",
    )
    parser.add_argument(
        "--even", action="store_true", help="quick games that stay level, for a teacher to score"
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--start", choices=STARTS, help="begin from random positions of this kind")
    add("--openings", type=Path, metavar="FILE", help="begin with its games, then 4 random plies")
    parser.add_argument("--stockfish", help="its path, if it is not on PATH")
    parser.add_argument("--seed", type=at_least(0), default=1)
    parser.add_argument("--workers", type=at_least(1), default=os.cpu_count())
    parser.add_argument("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
