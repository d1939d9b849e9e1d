"""AdamW, for parameters that come in groups of like meaning: king buckets, or heads.

Each group takes a step that all of them agree on, and a smaller one of its own, so that a rare
group learns from the others.
"""

import math
from dataclasses import dataclass

import numpy as np

from movegen.jit import Array, Record, address_of, aligned_zeros, inline, kernel
from movegen.jit.vectors import (
    FLOAT_LANES,
    FloatVector,
    all_floats,
    clip_floats,
    load_floats,
    over_root,
    store_floats,
)

_BLOCK_BYTES = 4 * FLOAT_LANES
_STRIP_BYTES = 16 * _BLOCK_BYTES
_OWN_SHARE = 0.5
_MOMENTUM_DECAY, _VARIANCE_DECAY, _LEAST_VARIANCE = 0.9, 0.999, 1e-18
_WEIGHT_DECAY = 0.01


def float_table(*shape: int) -> Array:
    return aligned_zeros(math.prod(shape), np.float32).reshape(shape)


@dataclass
class Parameters:
    """`weights` is by group. The running means have one more group, for the common step."""

    weights: Array
    momentum: Array
    variance: Array

    @classmethod
    def zeros(cls, groups: int, *shape: int) -> "Parameters":
        return cls(*(float_table(groups + extra, *shape) for extra in (0, 1, 1)))


class _Step(Record):
    weights: int
    momentum: int
    variance: int
    gradients: int
    threads: int
    groups: int
    group_bytes: int
    gradient_scale: float
    rate: float
    decay: float
    limit: float


class Optimiser:
    """Keeps weights within `limit`."""

    def __init__(self, parameters: Parameters, threads: int, limit: float) -> None:
        self.gradients = float_table(threads, *parameters.weights.shape)
        self._step = step = _Step.new()
        for name, table in vars(parameters).items():
            setattr(step, name, address_of(table))
        step.gradients, step.threads, step.limit = address_of(self.gradients), threads, limit
        step.groups, step.group_bytes = len(parameters.weights), parameters.weights[0].nbytes
        self._strips = [float_table(_STRIP_BYTES // 4) for _ in range(threads)]

    def prepare(self, rate: float, steps: int, samples: int) -> None:
        step = self._step
        step.gradient_scale, step.decay = 1 / samples, rate * _WEIGHT_DECAY
        step.rate = rate * math.sqrt(1 - _VARIANCE_DECAY**steps)

    def step(self, thread: int) -> None:
        """Move one thread's share of the weights, and clear their gradients."""
        _step_share(self._step, thread, address_of(self._strips[thread]))


@inline
def _adam(step: _Step, place: int, gradient: FloatVector) -> FloatVector:
    """Update the running means at a place in the table, and return how far to move."""
    gradient *= all_floats(step.gradient_scale)
    momentum, variance = load_floats(step.momentum + place), load_floats(step.variance + place)
    momentum += all_floats(1 - _MOMENTUM_DECAY) * (gradient - momentum)
    # The floor also keeps both means out of the denormal range, where arithmetic crawls.
    square = gradient * gradient + all_floats(_LEAST_VARIANCE)
    variance += all_floats(1 - _VARIANCE_DECAY) * (square - variance)
    store_floats(step.momentum + place, momentum + all_floats(_LEAST_VARIANCE * _LEAST_VARIANCE))
    store_floats(step.variance + place, variance)
    return all_floats(step.rate) * over_root(momentum, variance)


@inline
def _take_gradient(step: _Step, place: int) -> FloatVector:
    gradient = load_floats(step.gradients + place)
    store_floats(step.gradients + place, all_floats(0))
    return gradient


@inline
def _step_strip(step: _Step, start: int, size: int, common: int) -> None:
    """A strip of every group is small enough to stay in the cache between the two steps."""
    table_bytes, zero = step.groups * step.group_bytes, all_floats(0)
    for block in range(0, size, _BLOCK_BYTES):
        total = zero
        for place in range(start + block, step.threads * table_bytes, step.group_bytes):
            total += load_floats(step.gradients + place)
        store_floats(common + block, _adam(step, table_bytes + start + block, total))
    for strip in range(start, table_bytes, step.group_bytes):
        for block in range(0, size, _BLOCK_BYTES):
            place, total = strip + block, zero
            for thread in range(step.threads):
                total += _take_gradient(step, thread * table_bytes + place)
            weights = load_floats(step.weights + place) * all_floats(1 - step.decay)
            weights -= load_floats(common + block)
            weights -= all_floats(_OWN_SHARE) * _adam(step, place, total)
            weights = clip_floats(weights, all_floats(-step.limit), all_floats(step.limit))
            store_floats(step.weights + place, weights)


@kernel
def _step_share(step: _Step, thread: int, common: int) -> None:
    for start in range(thread * _STRIP_BYTES, step.group_bytes, step.threads * _STRIP_BYTES):
        _step_strip(step, start, min(_STRIP_BYTES, step.group_bytes - start), common)
