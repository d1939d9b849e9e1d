"""Generations: the model plays itself, learns from the games, and meets the best so far."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from bench.training.model import CHECKPOINT, Model, read_checkpoint
from bench.training.selfplay.games import Games, play_pairs, self_play
from bench.training.selfplay.mcts import play_against
from bench.training.selfplay.sampling import fit
from eval.knowledge import Knowledge
from eval.nnue.learned import LearnedKnowledge
from eval.nnue.network import Network, load_network
from movegen.errors import InputError

BEST = "best.nnue"
_NODES_PER_JOB = 10_000_000
"""A few seconds of work, after which Ctrl-C is heard."""
_PLIES_PER_GAME = 50
"""Only for sharing a match out."""
_HELD_OUT_SHARE = 50
_PAIRS_PER_MCTS_PAIR = 15
"""Games against MCTS are slower, and decide nothing."""

_Answer = TypeVar("_Answer")
Progress = Callable[[str, float], None]
"""Hears what is being done, and how much of it."""


@dataclass(frozen=True)
class Plan:
    """One generation's work. All of it may change when a run is resumed."""

    plies: int
    nodes: int
    random_plies: int
    reuse: float
    window: int
    rate: float
    pairs: int
    simulations: int
    seed: int
    threads: int


class Report(msgspec.Struct, frozen=True):
    positions: int
    loss: float
    held_out_loss: float
    pentanomial: tuple[int, ...]
    """The model's, against the best player before it."""
    seconds: float
    against_mcts: tuple[int, ...] = ()
    """The same against an opponent that never changes; empty if that was not played."""

    @property
    def score(self) -> float:
        return _share_of_points(self.pentanomial)

    @property
    def mcts_score(self) -> float | None:
        return _share_of_points(self.against_mcts) if self.against_mcts else None

    @property
    def is_kept(self) -> bool:
        return self.score > 0.5


class Run:
    """Takes up where the folder's checkpoint left off. `first` makes the first games, and is the
    best until the model beats it."""

    def __init__(self, folder: Path, model: Model, plain: Knowledge, first: Knowledge) -> None:
        self._folder, self._model, self._plain, self._best = folder, model, plain, first
        self.reports: list[Report] = []
        if (folder / CHECKPOINT).exists():
            with read_checkpoint(folder / CHECKPOINT) as stored:
                self._model = Model.of_checkpoint(model.features, stored)
                self.reports = msgspec.json.decode(stored["reports"].item(), type=list[Report])
        if kept := [number for number, report in enumerate(self.reports, 1) if report.is_kept]:
            self._keep(load_network(self._network_path(kept[-1]), model.features))

    @property
    def buckets(self) -> int:
        return len(self._model.rows.weights)

    def next_generation(self, plan: Plan, progress: Progress) -> Report:
        began, number = time.perf_counter(), len(self.reports) + 1
        seeds = np.random.default_rng([plan.seed, number]).integers(1 << 60, size=3).tolist()
        if not self._games_path(number).exists():
            games = self._play(plan, seeds[0], progress)
            games.save(self._games_path(number), self._plain.rules.spec)
        newest = Games.load(self._games_path(number))
        held_out, rest = newest.split(len(newest.lengths) // _HELD_OUT_SHARE)
        earlier = range(max(1, number - plan.window + 1), number)
        games = Games.joined([*(Games.load(self._games_path(n)) for n in earlier), rest])
        if not games.positions:
            raise InputError("the games had no quiet position to learn; lower --random-plies")

        count, learning = math.ceil(plan.reuse * plan.plies), partial(progress, "learning")
        losses = fit(
            self._model, games, held_out, count, plan.rate, seeds[1], plan.threads, learning
        )
        network = self._model.quantised()
        counts = self._match(network, plan, seeds[2], progress)
        measured = self._measure(network, plan, progress) if plan.simulations else ()
        report = Report(newest.positions, *losses, counts, time.perf_counter() - began, measured)
        if report.is_kept:
            network.save(self._network_path(number))
        self.reports.append(report)
        self._model.save(self._folder / CHECKPOINT, reports=msgspec.json.encode(self.reports))
        if report.is_kept:
            self._keep(network)
        return report

    def _play(self, plan: Plan, seed: int, progress: Progress) -> Games:
        def play(plies: int, job: int) -> Games:
            return self_play(player, plies, plan.nodes, plan.random_plies, seed + job)

        # A model that has lost its match plays too: only its own games show it its faults.
        player = self._knowledge(self._model.quantised()) if self.reports else self._best
        shares = _shares(plan.plies, _NODES_PER_JOB // plan.nodes)
        return Games.joined([*_each(play, shares, plan.threads, "playing", progress)])

    def _match(
        self, network: Network, plan: Plan, seed: int, progress: Progress
    ) -> tuple[int, ...]:
        def play(pairs: int, job: int) -> np.ndarray:
            return play_pairs(
                challenger, self._best, pairs, plan.nodes, plan.random_plies, seed + job
            )

        challenger = self._knowledge(network)
        shares = _shares(plan.pairs, _NODES_PER_JOB // (2 * _PLIES_PER_GAME * plan.nodes))
        return tuple(np.sum([*_each(play, shares, plan.threads, "match", progress)], 0).tolist())

    def _measure(self, network: Network, plan: Plan, progress: Progress) -> tuple[int, ...]:
        """Every generation gets the same openings."""

        def play(pairs: int, job: int) -> np.ndarray:
            effort = plan.nodes, plan.simulations, plan.random_plies
            return play_against(challenger, self._plain, pairs, *effort, plan.seed << 20 | job)

        challenger = self._knowledge(network)
        shares = _shares(math.ceil(plan.pairs / _PAIRS_PER_MCTS_PAIR), 2)
        return tuple(np.sum([*_each(play, shares, plan.threads, "MCTS", progress)], 0).tolist())

    def _knowledge(self, network: Network) -> Knowledge:
        return LearnedKnowledge(self._plain, self._model.features, lambda: network)

    def _keep(self, network: Network) -> None:
        self._best = self._knowledge(network)
        network.save(self._folder / BEST)

    def _games_path(self, number: int) -> Path:
        return self._folder / f"games-{number:03}.npz"

    def _network_path(self, number: int) -> Path:
        return self._folder / f"generation-{number:03}.nnue"


def _share_of_points(pentanomial: tuple[int, ...]) -> float:
    return float(np.average(np.linspace(0, 1, 5), weights=pentanomial))


def _shares(total: int, most: int) -> list[int]:
    count = math.ceil(total / max(1, most))
    return [(total + index) // count for index in range(count)]


def _each(
    job: Callable[[int, int], _Answer],
    shares: list[int],
    threads: int,
    doing: str,
    progress: Progress,
) -> Iterator[_Answer]:
    progress(doing, 0)
    with ThreadPoolExecutor(threads) as pool:
        for done, answer in enumerate(pool.map(job, shares, range(len(shares))), 1):
            progress(doing, done / len(shares))
            yield answer
