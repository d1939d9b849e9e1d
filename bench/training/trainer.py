"""Steps of learning, shared among threads, each with a gradient of its own."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from bench.training.adam import Optimiser, float_table
from bench.training.backprop import Pass, Shared, back_along_chains, round_into_strips, run_heads
from bench.training.chains import STRIP_SUMS, Planner, Strips, run_chains
from bench.training.heads import HEAD_LIMIT, FirstGradient, Reversed, reverse, rounded_heads
from bench.training.model import Model
from eval.nnue.heads import VALUE_SCALE
from movegen.jit import Array, address_of, aligned_zeros

_Answer = TypeVar("_Answer")
Batch = Callable[[int], Array]
"""Gives a thread, by its number, its share of the examples. It is called on that thread."""


class Trainer:
    def __init__(
        self,
        model: Model,
        threads: int,
        result_weight: float = 0,
        least_slope: float = 0,
        thinning: int = 1,
    ) -> None:
        """The last two are as `Shared` has them. By default every weight learns from every
        example."""
        self._model, self._pool = model, ThreadPoolExecutor(threads)
        self._shared = shared = Shared.new()
        self._strips, layer = Strips(model.quantised(), shared.layer), shared.layer
        self._backwards = aligned_zeros(len(self._strips.heads), Reversed.dtype)
        shared.result_weight, shared.backwards = result_weight, address_of(self._backwards)
        shared.least_slope, shared.thinning = least_slope, thinning
        layer.fine_bits, layer.limit = model.fine_bits, VALUE_SCALE
        layer.rounding = VALUE_SCALE // 2
        self.optimisers = inputs, biases, heads = (
            Optimiser(model.rows, threads, model.row_limit),
            Optimiser(model.biases, threads, HEAD_LIMIT),
            Optimiser(model.heads, threads, HEAD_LIMIT),
        )
        self._planners = [Planner(model.features, model.buckets) for _ in range(threads)]
        self._first_gradients = [aligned_zeros(1, FirstGradient.dtype) for _ in range(threads)]
        self._strip_gradients = float_table(threads, layer.rows, STRIP_SUMS)
        self._passes = [Pass.new() for _ in range(threads)]
        for thread, work in enumerate(self._passes):
            work.strip_gradient = address_of(self._strip_gradients[thread])
            work.input_gradient = address_of(inputs.gradients[thread])
            work.bias_gradient = address_of(biases.gradients[thread])
            work.head_gradient = address_of(heads.gradients[thread])
            work.head_bytes = model.heads.weights[0].nbytes
        self._round_small_layers()

    def loss(self, examples: Array) -> float:
        """The mean squared error."""
        shares = np.array_split(examples, len(self._passes))
        return self.run(shares.__getitem__, learn=False)[0]

    def learn(self, batch: Batch, rate: float) -> tuple[float, int]:
        """Take one step. Returns the examples' error before it, and their number."""
        loss, count = self.run(batch, learn=True)
        self._model.steps += 1
        for optimiser in self.optimisers:
            optimiser.prepare(rate, self._model.steps, max(1, count))
        self._share(self._step)
        self._share(self._round_inputs)
        self._round_small_layers()
        return loss, count

    def run(self, batch: Batch, learn: bool) -> tuple[float, int]:
        count = sum(self._share(lambda thread: self._run_share(thread, batch(thread), learn)))
        return sum(work.loss for work in self._passes) / max(1, count), count

    def _run_share(self, thread: int, examples: Array, learn: bool) -> int:
        work, planner, shared = self._passes[thread], self._planners[thread], self._shared
        if len(self._first_gradients[thread]) < len(examples):
            self._first_gradients[thread] = aligned_zeros(2 * len(examples), FirstGradient.dtype)
        work.loss, work.first_gradients = 0, address_of(self._first_gradients[thread])
        plan, chosen = planner.link(examples), np.empty(len(examples), np.int32)
        run_chains(shared.layer, plan)
        if count := run_heads(work, shared, plan, len(examples), chosen, learn):
            back_along_chains(work, shared, planner.link(examples, chosen[:count]))
        return len(examples)

    def _step(self, thread: int) -> None:
        for optimiser in self.optimisers:
            optimiser.step(thread)

    def _round_inputs(self, thread: int) -> None:
        weights = self._model.rows.weights
        count, threads = weights.size // self._model.sums, len(self._passes)
        first, last = count * thread // threads, count * (thread + 1) // threads
        round_into_strips(self._shared.layer, address_of(weights), first, last)

    def _round_small_layers(self) -> None:
        heads = rounded_heads(self._model.heads.weights)
        heads.packed(self._strips.heads)
        self._strips.set_biases(self._model.rounded_biases())
        reverse(heads, self._backwards)

    def _share(self, job: Callable[[int], _Answer]) -> list[_Answer]:
        others = [self._pool.submit(job, thread) for thread in range(1, len(self._passes))]
        return [job(0), *(other.result() for other in others)]
