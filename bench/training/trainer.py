"""Steps of learning, shared among threads, each with a gradient of its own."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from bench.training.adam import Optimiser
from bench.training.backprop import Pass, Shared, run_batch
from bench.training.heads import HEAD_LIMIT, reverse, rounded_heads
from bench.training.model import INPUT_LIMIT, Model
from eval.games.chess.features import start_views
from movegen.jit import Array, address_of, aligned_zeros

_Answer = TypeVar("_Answer")
Batch = Callable[[int], Array]
"""Gives a thread, by its number, its share of the samples. It is called on that thread."""


class Trainer:
    def __init__(self, model: Model, threads: int, result_weight: float, thinning: int = 3) -> None:
        self._model, self._pool, self._shared = model, ThreadPoolExecutor(threads), Shared.new()
        network = model.quantised()
        self._rows = aligned_zeros(network.input_weights.size, np.int8).reshape(-1, 2 * model.width)
        self._rows[:] = network.input_weights
        self.optimisers = inputs, biases, heads = (
            Optimiser(model.inputs, threads, INPUT_LIMIT, self._rows),
            Optimiser(model.biases, threads, HEAD_LIMIT),
            Optimiser(model.heads, threads, HEAD_LIMIT),
        )
        self._passes = [Pass.new() for _ in range(threads)]
        for thread, work in enumerate(self._passes):
            start_views(work.views, network.king_buckets, self._rows, network.hidden_biases)
            work.input_gradient = address_of(inputs.gradients[thread])
            work.bias_gradient = address_of(biases.gradients[thread])
            work.head_gradient = address_of(heads.gradients[thread])
            work.head_bytes, work.buckets = model.heads.weights[0].nbytes, model.buckets
            work.result_weight, work.top.thinning = result_weight, thinning
        self._heads = network.packed_heads
        self._round_small_layers()

    def loss(self, samples: Array) -> float:
        """The mean squared error."""
        shares = np.array_split(samples, len(self._passes))
        return self.run(shares.__getitem__, learn=False)[0]

    def learn(self, batch: Batch, rate: float) -> tuple[float, int]:
        """Take one step. Returns the samples' error before it, and their number."""
        loss, count = self.run(batch, learn=True)
        self._model.steps += 1
        for optimiser in self.optimisers:
            optimiser.prepare(rate, self._model.steps, max(1, count))
        self._share(self._step)
        self._round_small_layers()
        return loss, count

    def run(self, batch: Batch, learn: bool) -> tuple[float, int]:
        def run_share(thread: int) -> int:
            work, samples = self._passes[thread], batch(thread)
            work.loss, work.heads = 0, address_of(self._heads)
            run_batch(work, self._shared, address_of(samples), len(samples), learn)
            return len(samples)

        count = sum(self._share(run_share))
        return sum(work.loss for work in self._passes) / max(1, count), count

    def _step(self, thread: int) -> None:
        for optimiser in self.optimisers:
            optimiser.step(thread)

    def _round_small_layers(self) -> None:
        heads, sums = rounded_heads(self._model.heads.weights), 2 * self._model.width
        self._heads = heads.packed(self._heads)
        self._shared.hidden_biases[:sums] = self._model.rounded_biases()
        reverse(heads, self._shared.backwards)

    def _share(self, job: Callable[[int], _Answer]) -> list[_Answer]:
        others = [self._pool.submit(job, thread) for thread in range(1, len(self._passes))]
        return [job(0), *(other.result() for other in others)]
