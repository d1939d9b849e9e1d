"""The chess network's error on a batch, and its gradient.

The first layer goes back along the chains of `chains.py`. A feature that a link adds is in all the
links after it, so its row takes the sum of their gradients; a removal takes that sum away again.
"""

from typing import Annotated

import numpy as np

from bench.training.chains import (
    BIAS,
    ROWS,
    STRIP_PRODUCTS,
    STRIP_SUMS,
    Chain,
    FirstLayer,
    Plan,
    chain_at,
    first_layer_of,
    first_product,
    sum_strip,
)
from bench.training.heads import (
    FirstGradient,
    HeadFloats,
    HeadPass,
    Reversed,
    add_first_weights_gradient,
    add_sums_gradient,
    back_through_small_layers,
    expectation,
    slope_of_loss,
)
from bench.training.samples import NO_RESULT, SAMPLE_BYTES, Sample
from eval.games.chess.features import output_bucket
from eval.games.chess.network import CENTIPAWNS, INPUTS, OUTPUT_BUCKETS
from eval.nnue.heads import (
    HEAD_BYTES,
    OUTPUT_SCALE,
    Head,
    multiply_halves,
    run_small_layers,
)
from movegen.jit import Array, Ints, Record, address_of, inline, kernel, routine
from movegen.jit.intrinsics import clear_bytes, prefetch
from movegen.jit.vectors import (
    FLOAT_LANES,
    all_floats,
    load_floats,
    store_floats,
    store_rounded_shorts,
)

FIRST_GRADIENT_BYTES = FirstGradient.dtype.itemsize
_VECTOR_BYTES = 4 * FLOAT_LANES


class Shared(Record):
    """What all threads read."""

    layer: FirstLayer
    result_weight: float
    least_slope: float
    """A sample with a smaller slope is learned from only that much of the time, and then with this
    one. The mean gradient stays the same, and the samples that have little to teach cost little."""
    thinning: int
    """The head's first weights learn from one sample in this many: every sample touches them, and
    neighbours say much the same."""
    backwards: Annotated[Array, Reversed, OUTPUT_BUCKETS]


class Pass(Record):
    """One thread's place to work. Its gradients are given by address."""

    input_gradient: int
    bias_gradient: int
    head_gradient: int
    head_bytes: int
    first_gradients: int
    """A `FirstGradient` for each sample."""
    loss: float
    top: HeadPass
    running: Annotated[Array, np.float32, STRIP_SUMS]
    """The gradient of the links from here to the next fresh one."""
    rows: Annotated[Array, np.float32, ROWS, STRIP_SUMS]
    """The gradient of one strip of one bucket."""


@kernel
def run_heads(
    work: Pass, shared: Shared, plan: Plan, samples: int, count: int, chosen: Ints, learn: bool
) -> int:
    """Add the samples' squared errors to `loss`. If learning, choose the samples to learn from, add
    their gradient as far back as the head's first layer, and return their number."""
    chosen_count, credit = 0, 0.5 * shared.least_slope
    for index in range(count):
        sample = Sample(samples + index * SAMPLE_BYTES)
        bucket = output_bucket(sample.pieces)
        head = Head(shared.layer.heads + bucket * HEAD_BYTES)
        output = run_small_layers(head, work.top.values, first_layer_of(plan, index, head))
        guess, target = expectation(output * CENTIPAWNS / OUTPUT_SCALE), expectation(sample.score)
        if sample.result != NO_RESULT:
            target += shared.result_weight * ((sample.result + 1) / 2 - target)
        work.loss += (guess - target) * (guess - target)
        slope = slope_of_loss(guess, target)
        credit += min(abs(slope), shared.least_slope)
        if not learn or credit < shared.least_slope or abs(slope) < 1e-12:
            continue
        credit -= shared.least_slope
        slope = max(slope, shared.least_slope) if slope > 0 else min(slope, -shared.least_slope)
        gradient = HeadFloats(work.head_gradient + bucket * work.head_bytes)
        first = FirstGradient(work.first_gradients + index * FIRST_GRADIENT_BYTES)
        back_through_small_layers(work.top, shared.backwards[bucket], gradient, slope, first)
        chosen[chosen_count] = index
        chosen_count += 1
    return chosen_count


@inline
def _add_to_rows(work: Pass, chain: Chain, start: int, end: int, stride: int, sign: float) -> None:
    running, signs = address_of(work.running), all_floats(sign)
    a, b = load_floats(running) * signs, load_floats(running + _VECTOR_BYTES) * signs
    c = load_floats(running + 2 * _VECTOR_BYTES) * signs
    d = load_floats(running + 3 * _VECTOR_BYTES) * signs
    for place in range(start, end, stride):
        row = address_of(work.rows[chain.changes[place]])
        store_floats(row, load_floats(row) + a)
        store_floats(row + _VECTOR_BYTES, load_floats(row + _VECTOR_BYTES) + b)
        store_floats(row + 2 * _VECTOR_BYTES, load_floats(row + 2 * _VECTOR_BYTES) + c)
        store_floats(row + 3 * _VECTOR_BYTES, load_floats(row + 3 * _VECTOR_BYTES) + d)


@routine
def _back_along(work: Pass, shared: Shared, plan: Plan, chain: Chain, strip: int) -> None:
    layer, scratch, end = shared.layer, plan.scratch, chain.change_count
    for index in range(chain.length):
        first = FirstGradient(
            work.first_gradients + chain.links[index].sample * FIRST_GRADIENT_BYTES
        )
        prefetch(address_of(first))
    sum_strip(layer, chain, strip, scratch)
    for index in range(chain.length - 1, -1, -1):
        link, sums = chain.links[index], address_of(scratch.sums[index])
        first = FirstGradient(work.first_gradients + link.sample * FIRST_GRADIENT_BYTES)
        product, weights = first_product(layer, link, strip), shared.backwards[link.head]
        if link.sample % shared.thinning == 0:
            products = address_of(scratch.products)
            multiply_halves(products, sums, STRIP_SUMS, layer.limit, layer.rounding)
            gradient = HeadFloats(work.head_gradient + link.head * work.head_bytes)
            add_first_weights_gradient(
                first, shared.thinning, products, STRIP_PRODUCTS, gradient, product
            )
        add_sums_gradient(first, weights, product, sums, address_of(work.running), STRIP_SUMS, 0)
        start = end - link.changes
        if link.is_fresh:
            _add_to_rows(work, chain, start, end, 1, 1)
            clear_bytes(address_of(work.running), 4 * STRIP_SUMS)
        else:
            _add_to_rows(work, chain, start, end, 2, 1)
            _add_to_rows(work, chain, start + 1, end, 2, -1)
        end = start


@inline
def _place_in_row(strip: int, strip_count: int, lane: int) -> int:
    """Where a strip's lane lies among all the sums."""
    half, product = divmod(lane, STRIP_PRODUCTS)
    return (half * strip_count + strip) * STRIP_PRODUCTS + product


@inline
def _move_row(source: int, target: int, strip: int, strip_count: int) -> None:
    for lane in range(0, STRIP_SUMS, FLOAT_LANES):
        place = target + 4 * _place_in_row(strip, strip_count, lane)
        store_floats(place, load_floats(place) + load_floats(source + 4 * lane))
        store_floats(source + 4 * lane, all_floats(0))


@kernel
def back_along_chains(work: Pass, shared: Shared, plan: Plan) -> None:
    """Add the rest of the gradient, for the chains of the samples that `run_heads` chose."""
    end, count = 0, shared.layer.strip_count
    while end < plan.count:
        start, bucket = end, chain_at(plan, end).bucket
        while end < plan.count and chain_at(plan, end).bucket == bucket:
            end += 1
        for strip in range(count):
            for place in range(start, end):
                _back_along(work, shared, plan, chain_at(plan, place), strip)
            for row in range(INPUTS):
                target = work.input_gradient + 4 * STRIP_SUMS * count * (bucket * INPUTS + row)
                _move_row(address_of(work.rows[row]), target, strip, count)
            _move_row(address_of(work.rows[BIAS]), work.bias_gradient, strip, count)


@kernel
def round_into_strips(layer: FirstLayer, weights: int, first: int, last: int) -> None:
    """Write the float weights of the features from `first` up to `last` into the strips."""
    count, scale = layer.strip_count, all_floats(layer.limit)
    for feature in range(first, last):
        bucket, row = divmod(feature, INPUTS)
        source = weights + 4 * STRIP_SUMS * count * feature
        for strip in range(count):
            target = layer.strips + 2 * STRIP_SUMS * ((bucket * count + strip) * ROWS + row)
            for lane in range(0, STRIP_SUMS, FLOAT_LANES):
                floats = load_floats(source + 4 * _place_in_row(strip, count, lane))
                store_rounded_shorts(target + 2 * lane, floats * scale)
