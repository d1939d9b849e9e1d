"""Steps of learning, shared among threads, each with a gradient of its own."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from bench.training.adam import Optimiser
from bench.training.backprop import Pass, Shared, back_along_chains, round_into_strips, run_heads
from bench.training.chains import Planner, in_strips, run_chains, set_biases
from bench.training.heads import HEAD_LIMIT, FirstGradient, reverse, rounded_heads
from bench.training.model import INPUT_LIMIT, Model
from eval.games.chess.network import INPUTS
from eval.nnue.heads import VALUE_SCALE
from movegen.jit import Array, address_of, aligned_zeros

_Answer = TypeVar("_Answer")
Batch = Callable[[int], Array]
"""Gives a thread, by its number, its share of the samples. It is called on that thread."""

_LEAST_SLOPE, _THINNING = 0.04, 3
"""As `Shared` has them."""


class Trainer:
    def __init__(
        self, model: Model, threads: int, result_weight: float, is_exact: bool = False
    ) -> None:
        """With `is_exact`, every weight learns from every sample."""
        self._model, self._pool = model, ThreadPoolExecutor(threads)
        network = model.quantised()
        self._strips = in_strips(network.input_weights, network.hidden_biases)
        self._heads = network.packed_heads
        self._shared = shared = Shared.new()
        shared.result_weight = result_weight
        shared.least_slope, shared.thinning = (0, 1) if is_exact else (_LEAST_SLOPE, _THINNING)
        layer = shared.layer
        layer.strips, layer.strip_count = address_of(self._strips), self._strips.shape[1]
        layer.heads, layer.limit = address_of(self._heads), VALUE_SCALE
        layer.rounding = VALUE_SCALE // 2
        self.optimisers = inputs, biases, heads = (
            Optimiser(model.inputs, threads, INPUT_LIMIT),
            Optimiser(model.biases, threads, HEAD_LIMIT),
            Optimiser(model.heads, threads, HEAD_LIMIT),
        )
        self._planners = [Planner(network.king_buckets) for _ in range(threads)]
        self._first_gradients = [aligned_zeros(1, FirstGradient.dtype) for _ in range(threads)]
        self._passes = [Pass.new() for _ in range(threads)]
        for thread, work in enumerate(self._passes):
            work.input_gradient = address_of(inputs.gradients[thread])
            work.bias_gradient = address_of(biases.gradients[thread])
            work.head_gradient = address_of(heads.gradients[thread])
            work.head_bytes = model.heads.weights[0].nbytes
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
        self._share(self._round_inputs)
        self._round_small_layers()
        return loss, count

    def run(self, batch: Batch, learn: bool) -> tuple[float, int]:
        count = sum(self._share(lambda thread: self._run_share(thread, batch(thread), learn)))
        return sum(work.loss for work in self._passes) / max(1, count), count

    def _run_share(self, thread: int, samples: Array, learn: bool) -> int:
        work, planner, shared = self._passes[thread], self._planners[thread], self._shared
        if len(self._first_gradients[thread]) < len(samples):
            self._first_gradients[thread] = aligned_zeros(2 * len(samples), FirstGradient.dtype)
        work.loss, work.first_gradients = 0, address_of(self._first_gradients[thread])
        plan, chosen = planner.link(samples), np.empty(len(samples), np.int32)
        run_chains(shared.layer, plan)
        if count := run_heads(work, shared, plan, address_of(samples), len(samples), chosen, learn):
            back_along_chains(work, shared, planner.link(samples, chosen[:count]))
        return len(samples)

    def _step(self, thread: int) -> None:
        for optimiser in self.optimisers:
            optimiser.step(thread)

    def _round_inputs(self, thread: int) -> None:
        features = self._model.buckets * INPUTS
        share = math.ceil(features / len(self._passes))
        first, last = thread * share, min(features, (thread + 1) * share)
        round_into_strips(self._shared.layer, address_of(self._model.inputs.weights), first, last)

    def _round_small_layers(self) -> None:
        heads = rounded_heads(self._model.heads.weights)
        heads.packed(self._heads)
        set_biases(self._strips, self._model.rounded_biases())
        reverse(heads, self._shared.backwards)

    def _share(self, job: Callable[[int], _Answer]) -> list[_Answer]:
        others = [self._pool.submit(job, thread) for thread in range(1, len(self._passes))]
        return [job(0), *(other.result() for other in others)]
