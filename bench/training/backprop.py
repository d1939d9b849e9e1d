"""A network's error on a batch, and its gradient.

The first layer goes back along the chains of `chains.py`. A feature that a link adds is in all the
links after it, so its row takes the sum of their gradients; a removal takes that sum away again.
"""

from typing import Annotated

import numpy as np

from bench.training.chains import (
    BIAS,
    FIRST_INPUT,
    STRIP_PRODUCTS,
    STRIP_SUMS,
    Chain,
    FirstLayer,
    Plan,
    chain_at,
    example_at,
    first_layer_of,
    first_product,
    multiply_strip,
    sum_strip,
)
from bench.training.examples import NO_RESULT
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
from eval.nnue.heads import (
    HEAD_BYTES,
    OUTPUT_SCALE,
    UNIT,
    Head,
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
_REVERSED_BYTES = Reversed.dtype.itemsize
_VECTOR_BYTES = 4 * FLOAT_LANES


class Shared(Record):
    """What all threads read."""

    layer: FirstLayer
    result_weight: float
    least_slope: float
    """An example with a smaller slope is learned from only that much of the time, and then with
    this one. The mean gradient stays the same, and examples with little to teach cost little."""
    thinning: int
    """The head's first weights learn from one example in this many: every example touches them, and
    neighbours say much the same."""
    backwards: int
    """The address of a `Reversed` for each head."""


class Pass(Record):
    """One thread's place to work. Its gradients are given by address."""

    strip_gradient: int
    """Of the rows of one strip of one bucket."""
    input_gradient: int
    bias_gradient: int
    head_gradient: int
    head_bytes: int
    first_gradients: int
    """A `FirstGradient` for each example."""
    loss: float
    top: HeadPass
    running: Annotated[Array, np.float32, STRIP_SUMS]
    """The gradient of the links from here to the next fresh one."""


@kernel
def run_heads(work: Pass, shared: Shared, plan: Plan, count: int, chosen: Ints, learn: bool) -> int:
    """Add the examples' squared errors to `loss`. If learning, choose those to learn from, add
    their gradient as far back as the head's first layer, and return their number."""
    chosen_count, credit = 0, 0.5 * shared.least_slope
    for index in range(count):
        example = example_at(plan, index)
        head = Head(shared.layer.heads + example.head * HEAD_BYTES)
        output = run_small_layers(head, work.top.values, first_layer_of(plan, index, head))
        guess = expectation(example.base + example.sign * output * UNIT / OUTPUT_SCALE)
        target = expectation(example.score)
        if example.result != NO_RESULT:
            target += shared.result_weight * ((example.result + 1) / 2 - target)
        work.loss += (guess - target) * (guess - target)
        slope = example.sign * slope_of_loss(guess, target)
        credit += min(abs(slope), shared.least_slope)
        if not learn or credit < shared.least_slope or abs(slope) < 1e-12:
            continue
        credit -= shared.least_slope
        slope = max(slope, shared.least_slope) if slope > 0 else min(slope, -shared.least_slope)
        gradient = HeadFloats(work.head_gradient + example.head * work.head_bytes)
        first = FirstGradient(work.first_gradients + index * FIRST_GRADIENT_BYTES)
        weights = Reversed(shared.backwards + example.head * _REVERSED_BYTES)
        back_through_small_layers(work.top, weights, gradient, slope, first)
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
        row = work.strip_gradient + 4 * STRIP_SUMS * chain.changes[place]
        store_floats(row, load_floats(row) + a)
        store_floats(row + _VECTOR_BYTES, load_floats(row + _VECTOR_BYTES) + b)
        store_floats(row + 2 * _VECTOR_BYTES, load_floats(row + 2 * _VECTOR_BYTES) + c)
        store_floats(row + 3 * _VECTOR_BYTES, load_floats(row + 3 * _VECTOR_BYTES) + d)


@routine
def _back_along(work: Pass, shared: Shared, plan: Plan, chain: Chain, strip: int) -> None:
    layer, scratch, end = shared.layer, plan.scratch, chain.change_count
    running = address_of(work.running)
    for index in range(chain.length):
        first = FirstGradient(
            work.first_gradients + chain.links[index].example * FIRST_GRADIENT_BYTES
        )
        prefetch(address_of(first))
    sum_strip(layer, chain, strip, scratch)
    for index in range(chain.length - 1, -1, -1):
        link, sums = chain.links[index], address_of(scratch.sums[index])
        first = FirstGradient(work.first_gradients + link.example * FIRST_GRADIENT_BYTES)
        product = first_product(layer, link, strip)
        weights = Reversed(shared.backwards + link.head * _REVERSED_BYTES)
        if link.example % shared.thinning == 0:
            products = address_of(scratch.products)
            multiply_strip(layer, products, sums)
            gradient = HeadFloats(work.head_gradient + link.head * work.head_bytes)
            add_first_weights_gradient(
                first, shared.thinning, products, STRIP_PRODUCTS, gradient, product
            )
        add_sums_gradient(first, weights, product, sums, running, STRIP_SUMS, layer.fine_bits)
        start = end - link.changes
        if link.is_fresh:
            _add_to_rows(work, chain, start, end, 1, 1)
            clear_bytes(running, 4 * STRIP_SUMS)
        else:
            _add_to_rows(work, chain, start, end, 2, 1)
            _add_to_rows(work, chain, start + 1, end, 2, -1)
        end = start


@inline
def _place_in_row(layer: FirstLayer, strip: int, lane: int) -> int:
    """Where a strip's lane lies among all the sums, or -1 if it only fills the strip out."""
    half, product = divmod(lane, STRIP_PRODUCTS)
    product += strip * STRIP_PRODUCTS
    return half * layer.products + product if product < layer.products else -1


@inline
def _move_row(work: Pass, layer: FirstLayer, strip: int, row: int, target: int) -> None:
    source = work.strip_gradient + 4 * STRIP_SUMS * row
    for lane in range(0, STRIP_SUMS, FLOAT_LANES):
        if (place := _place_in_row(layer, strip, lane)) >= 0:
            total = load_floats(target + 4 * place) + load_floats(source + 4 * lane)
            store_floats(target + 4 * place, total)
        store_floats(source + 4 * lane, all_floats(0))


@kernel
def back_along_chains(work: Pass, shared: Shared, plan: Plan) -> None:
    """Add the rest of the gradient, for the chains of the examples that `run_heads` chose."""
    end, layer, inputs = 0, shared.layer, shared.layer.rows - FIRST_INPUT
    while end < plan.count:
        start, bucket = end, chain_at(plan, end).bucket
        while end < plan.count and chain_at(plan, end).bucket == bucket:
            end += 1
        for strip in range(layer.strip_count):
            for place in range(start, end):
                _back_along(work, shared, plan, chain_at(plan, place), strip)
            for row in range(inputs):
                target = work.input_gradient + 8 * layer.products * (bucket * inputs + row)
                _move_row(work, layer, strip, FIRST_INPUT + row, target)
            _move_row(work, layer, strip, BIAS, work.bias_gradient)


@kernel
def round_into_strips(layer: FirstLayer, weights: int, first: int, last: int) -> None:
    """Write the float weights of the rows from `first` up to `last` into the strips."""
    count, scale = layer.strip_count, all_floats(layer.limit << layer.fine_bits)
    for index in range(first, last):
        bucket, row = divmod(index, layer.rows - FIRST_INPUT)
        source = weights + 8 * layer.products * index
        for strip in range(count):
            target = (bucket * count + strip) * layer.rows + FIRST_INPUT + row
            for lane in range(0, STRIP_SUMS, FLOAT_LANES):
                if (place := _place_in_row(layer, strip, lane)) >= 0:
                    floats = load_floats(source + 4 * place) * scale
                    store_rounded_shorts(layer.strips + 2 * (STRIP_SUMS * target + lane), floats)
