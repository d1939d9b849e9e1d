"""The review: how far its grades agree with Stockfish, how long it takes, and its memory."""

import argparse
import math
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import chess
import chess.engine
import msgspec
import psutil

from bench.peers.stockfish import add_stockfish_option, open_stockfish
from bench.support.cli import at_least, new_parser, run_command
from bench.support.players import Player, play
from bench.support.shares import Share
from eval.scales import SearchScore
from movegen.errors import InputError
from movegen.files import write_file
from search.cores import usable_cores
from search.solver import is_small
from uci_engine import Position, game_names, load_game
from uci_engine.coach import MoveReview, Reviewer
from uci_engine.coach.analyst import Analyst
from uci_engine.coach.coaching import positions_along
from uci_engine.coach.results import GRADES
from uci_engine.coach.reviewer import DEFAULT_NODES
from uci_engine.formats.games import write_games
from uci_engine.formats.record import Record, line_of

_FIGURES = """\
figures:
  agreement   the grades of weak play, beside what Stockfish at 300,000 nodes says each move loses
  odds        for each game, the `odds_score` that best foretells games between two UCI_Elo 1500s
  speed       the time of `zermelo review` for a game of 40 moves
  memory      the most that it holds for a file of 100 games and for one of 1,000
"""
_LABEL_NODES = 300_000
_WEAK_RATINGS = (1350, 1500, 1650)
_WEAK_DEPTH = 6
_LONGEST_GAME = 100
_STOCKFISH_ODDS_SCORE = 1 / 0.00368208
"""Lichess's fit of Stockfish's centipawns to the results of games between people."""
_LOSS_BANDS = (0.0, 0.02, 0.05, 0.10, 0.15, 0.20, math.inf)
_LEAST_CAUGHT, _MOST_ACCUSED = 0.90, 0.01
_TIMED_PLIES, _MOST_SECONDS = 80, 10.0
_MOST_GROWTH = 1.1
_OUTPUTS = ("pgn", "json", "html", "puzzles")
_CLUB_RATING = "1500"
_SAMPLED_PLIES, _JUDGING_NODES = 5, 3000


class _Labelled(msgspec.Struct):
    """A game, with Stockfish's move and its score for the mover in each position."""

    moves: list[str]
    best: list[str | None]
    scores: list[int]

    def loss(self, ply: int) -> float:
        if self.moves[ply] == self.best[ply]:
            return 0.0
        return max(0.0, _expected(self.scores[ply]) - _expected(-self.scores[ply + 1]))


class _Cost(NamedTuple):
    seconds: float
    work: float
    """Seconds of processor time."""
    memory: int
    """The most bytes held."""


def main(argv: Sequence[str] | None = None) -> int:
    figures = {"agreement": _agreement, "odds": _odds, "speed": _speed, "memory": _memory}
    parser = new_parser("bench.review", __doc__, _FIGURES)
    add = parser.add_argument
    add("figures", nargs="+", choices=figures, metavar="FIGURE")
    add("--moves", type=at_least(1), default=1000, metavar="N", help="to agree on (1000)")
    add("--game", action="extend", nargs="+", help="for odds; every game by default")
    add("--games", type=at_least(1), default=100, metavar="N", help="for odds (100)")
    add("--plies", type=at_least(1), default=20, metavar="N", help="a game, for memory (20)")
    add("--nodes", type=at_least(1), metavar="N", help="the review's; for memory, 100 by default")
    add("--labels", type=Path, metavar="FILE", help="keep Stockfish's games and scores for reuse")
    add_stockfish_option(parser)
    arguments = parser.parse_args(argv)
    return run_command(
        parser.prog, lambda: max(figures[name](arguments) for name in arguments.figures)
    )


def _agreement(arguments: argparse.Namespace) -> int:
    game = load_game("chess")
    reviewer = Reviewer(game, arguments.nodes or DEFAULT_NODES)
    graded: list[tuple[float, MoveReview]] = []
    pairs: list[tuple[SearchScore, int]] = []
    for labelled in _labelled_games(arguments, lambda games: _plies(games) >= arguments.moves):
        positions = positions_along(game.position(), labelled.moves)
        for at, review in enumerate(reviewer.review_game(positions[0], labelled.moves).moves):
            graded.append((labelled.loss(at), review))
            if review.score is not None:
                ours = game.knowledge.from_reported(positions[at], review.score)
                pairs.append((ours, -labelled.scores[at + 1]))
    print(f"{'Points lost':12}" + "".join(f"{name:>11}" for name in ("moves", *GRADES)))
    blamed = []
    for low, high in pairwise(_LOSS_BANDS):
        grades = Counter(review.grade for loss, review in graded if low <= loss < high)
        band = f"{100 * low:g} to {100 * high:g}" if high < 1 else f"{100 * low:g} or more"
        print(f"{band:12}{grades.total():11}" + "".join(f"{grades[it]:11}" for it in GRADES))
        blamed.append(Share(grades["mistake"] + grades["blunder"], grades.total()))
    print(f"Of {len(graded)} moves, called a mistake or a blunder:")
    print(f"  losing 20 points (at least {_LEAST_CAUGHT:.0%}): {blamed[-1]}")
    print(f"  losing under 2 (at most {_MOST_ACCUSED:.0%}): {blamed[0]}")
    fitted = min(range(50, 1000, 5), key=partial(_misfit, pairs))
    print(f"odds_score is {reviewer.coaching.odds_score:g}; {fitted} would fit Stockfish's best")
    return 0 if blamed[-1].value >= _LEAST_CAUGHT and blamed[0].value <= _MOST_ACCUSED else 1


def _expected(score: int, odds_score: float = _STOCKFISH_ODDS_SCORE) -> float:
    return (1 + math.tanh(score / (2 * odds_score))) / 2


def _misfit(pairs: list[tuple[SearchScore, int]], odds_score: int) -> float:
    return fmean(abs(_expected(ours, odds_score) - _expected(theirs)) for ours, theirs in pairs)


def _plies(games: list[_Labelled]) -> int:
    return sum(len(game.moves) for game in games)


def _labelled_games(
    arguments: argparse.Namespace, is_enough: Callable[[list[_Labelled]], bool]
) -> list[_Labelled]:
    """The fewest that are enough: those in the file first, and then new ones."""
    path, kept, games = arguments.labels, [], list[_Labelled]()
    if path and path.exists():
        try:
            kept = msgspec.json.decode(path.read_bytes(), type=list[_Labelled])
        except msgspec.DecodeError as error:
            raise InputError(f"{path} is not a file of labels: {error}") from None
    while not is_enough(games):
        if len(games) == len(kept):
            moves = weak_game(arguments, _WEAK_RATINGS[len(games) % len(_WEAK_RATINGS)])
            kept.append(_label(arguments, moves))
            if path:
                write_file(path, msgspec.json.encode(kept))
        games.append(kept[len(games)])
    return games


def weak_game(arguments: argparse.Namespace, rating: int) -> list[str]:
    board = chess.Board()
    with open_stockfish(arguments) as stockfish:
        stockfish.configure({"UCI_LimitStrength": True, "UCI_Elo": rating})
        while not board.is_game_over(claim_draw=True) and board.ply() < _LONGEST_GAME:
            move = stockfish.play(board, chess.engine.Limit(depth=_WEAK_DEPTH)).move
            assert move
            board.push(move)
    return [move.uci() for move in board.move_stack]


def _label(arguments: argparse.Namespace, moves: list[str]) -> _Labelled:
    board, labelled = chess.Board(), _Labelled(moves, [], [])
    with open_stockfish(arguments) as stockfish:
        for move in [*moves, None]:
            info = stockfish.analyse(board, chess.engine.Limit(nodes=_LABEL_NODES))
            labelled.best.append(info["pv"][0].uci() if info.get("pv") else None)
            labelled.scores.append(info["score"].relative.score(mate_score=10_000))
            if move:
                board.push_uci(move)
    return labelled


def _odds(arguments: argparse.Namespace) -> int:
    for spec in arguments.game or game_names():
        player, coaching = Player(spec, _CLUB_RATING), Reviewer(load_game(spec)).coaching
        judge = Analyst(coaching, proof_nodes=0, megabytes=1)
        samples: list[tuple[int, float]] = []
        for number in range(1, arguments.games + 1):
            player.new_game(number)
            positions: list[Position] = []
            result = play(coaching.game.position(), [player.move] * 2, positions.append)
            for position in positions[number % _SAMPLED_PLIES :: _SAMPLED_PLIES]:
                if not is_small(position):
                    score = judge.search(position, _JUDGING_NODES).score
                    samples.append((score, abs(position.mover - result)))
        now = coaching.odds_score
        fitted = min(range(20, 2000, 10), key=partial(_surprise, samples)) if samples else "none"
        print(f"{spec:12} odds_score is {now:g}; fitted to {len(samples)} positions: {fitted}")
    return 0


def _surprise(samples: list[tuple[int, float]], odds_score: int) -> float:
    return fmean((_expected(score, odds_score) - result) ** 2 for score, result in samples)


def _speed(arguments: argparse.Namespace) -> int:
    games = _labelled_games(arguments, lambda all: any(it.moves[_TIMED_PLIES - 1 :] for it in all))
    record = Record("chess", moves=line_of(games[-1].moves[:_TIMED_PLIES]))
    _run([Record("chess", moves=line_of(["f2f3", "e7e5", "g2g4", "d8h4"]))], None)  # Compiles.
    cost = _run([record], arguments.nodes)
    print(f"40 moves of weak play, with every output: {cost.work:.1f} s of processor time")
    print(f"  {cost.seconds:.1f} s on {usable_cores()} cores (at most {_MOST_SECONDS:g})")
    return 0 if cost.seconds <= _MOST_SECONDS else 1


def _memory(arguments: argparse.Namespace) -> int:
    peaks = []
    for count in (100, 1000):
        games = (_random_game(seed, arguments.plies) for seed in range(count))
        records = [Record("chess", moves=line_of(moves)) for moves in games]
        peaks.append(_run(records, arguments.nodes or 100).memory)
        print(f"{count} games, with every output: {peaks[-1] / 1e6:.0f} MB", flush=True)
    return 0 if peaks[1] <= peaks[0] * _MOST_GROWTH else 1


def _random_game(seed: int, plies: int) -> list[str]:
    board, chance = chess.Board(), random.Random(seed)
    while board.ply() < plies and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return [move.uci() for move in board.move_stack]


def _run(records: list[Record], nodes: int | None) -> _Cost:
    with tempfile.TemporaryDirectory() as folder:
        write_games(path := Path(folder, "games.pgn"), records)
        command = [sys.executable, "-m", "uci_engine", "review", str(path)]
        command += [f"--{kind}={Path(folder, kind)}" for kind in _OUTPUTS]
        command += [f"--nodes={nodes}"] if nodes else []
        started, work, peak = time.perf_counter(), 0.0, 0
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                    work = sum(process.cpu_times()[:2])
                time.sleep(0.02)
        if process.returncode:
            raise InputError(f"zermelo review ended with status {process.returncode}")
        return _Cost(time.perf_counter() - started, work, peak)


if __name__ == "__main__":
    sys.exit(main())
