"""Batches from any number of shards, in memory that does not grow with them.

The shards are shuffled for each epoch and read a few at a time; each such window is shuffled within
itself. All chance comes from the seed and the place, so a run can resume at any batch.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from bench.training.chess.games import Shard
from bench.training.chess.samples import (
    Habits,
    examples_of,
    new_samples,
    scored_samples,
    starting_points,
)
from bench.training.chess.teacher import NetworkTeacher
from bench.training.chess.walks import WALK_LENGTH, Walker, adopt, walk
from bench.training.trainer import Batch
from movegen.errors import InputError
from movegen.jit import Array, address_of

_HELD_OUT_SHARE = 200
"""One part in this many, from the end of each shard, so that few games straddle the line."""
_STARTS_ONE_IN = 1


@dataclass(frozen=True)
class Place:
    """Before which batch of which window, counting through all epochs."""

    window: int = 0
    batch: int = 0


class Stream:
    """The positions that the shards have scores for."""

    shards_per_window = 8
    samples_per_item = 1

    def __init__(self, paths: Sequence[Path], batch_size: int, threads: int, seed: int) -> None:
        self._paths, self._threads, self._seed = paths, threads, seed
        self._items_per_batch = max(1, batch_size // self.samples_per_item)
        self._windows = math.ceil(len(paths) / self.shards_per_window)

    def held_out(self) -> Array:
        """Examples that no batch has, from the first window."""
        return self._examples(0, self._read(0)[1], 0)

    def batches(self, start: Place) -> Iterator[tuple[Batch, float, Place]]:
        """Without end: each batch, the epochs done before it, and the place after it."""
        for window in count(start.window):
            items = self._read(window)[0]
            if not len(items):
                raise InputError("the games hold no scored, quiet positions")
            chance = np.random.default_rng([self._seed, 1, window])
            total = math.ceil(len(items) / self._items_per_batch)
            choices = np.array_split(chance.permutation(len(items)), total)
            seeds = chance.integers(1 << 62, size=(total, self._threads)).tolist()
            for number in range(start.batch if window == start.window else 0, total):
                shares = np.array_split(items[choices[number]], self._threads)
                after = Place(window, number + 1) if number + 1 < total else Place(window + 1)
                epochs = (window + number / total) / self._windows
                yield partial(self._share, shares, seeds[number]), epochs, after

    def _share(self, shares: Sequence[Array], seeds: Sequence[int], thread: int) -> Array:
        return self._examples(thread, shares[thread], seeds[thread])

    def _examples(self, thread: int, items: Array, seed: int) -> Array:
        return examples_of(items)

    def _items(self, paths: Sequence[Path], window: int) -> Iterator[Array]:
        return (scored_samples(Shard.load(path)) for path in paths)

    def _read(self, window: int) -> tuple[Array, Array]:
        """Those to train on, and those held out."""
        epoch, part = divmod(window, self._windows)
        order = np.random.default_rng([self._seed, 0, epoch]).permutation(len(self._paths))
        paths = [self._paths[index] for index in np.array_split(order, self._windows)[part]]
        training, held_out = [], []
        for items in self._items(paths, window):
            cut = len(items) - math.ceil(len(items) / _HELD_OUT_SHARE)
            training.append(items[:cut])
            held_out.append(items[cut:])
        return np.concatenate(training), np.concatenate(held_out)


class TaughtStream(Stream):
    """Walks from the shards' positions, scored by a teacher. No epoch repeats another."""

    shards_per_window = 24
    samples_per_item = WALK_LENGTH

    def __init__(
        self,
        teacher: NetworkTeacher,
        paths: Sequence[Path],
        batch_size: int,
        threads: int,
        seed: int,
    ) -> None:
        super().__init__(paths, batch_size, threads, seed)
        self._teacher = teacher
        self._planners = [teacher.planner() for _ in range(threads)]
        self._walkers = [Walker.new() for _ in range(threads)]

    def _items(self, paths: Sequence[Path], window: int) -> Iterator[Array]:
        habits, chance = Habits.new(), np.random.default_rng([self._seed, 2, window])
        for path in paths:
            seed = int(chance.integers(1 << 62))
            yield starting_points(Shard.load(path), _STARTS_ONE_IN, seed, habits)
        for walker in self._walkers:
            adopt(walker, habits)

    def _examples(self, thread: int, items: Array, seed: int) -> Array:
        samples = new_samples(WALK_LENGTH * len(items))
        found = walk(
            self._walkers[thread], address_of(items), len(items), seed, address_of(samples)
        )
        return self._teacher.labelled(self._planners[thread], samples[:found])
