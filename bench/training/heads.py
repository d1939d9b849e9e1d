"""Training a network's heads, in any game: the loss, and its gradient back to the first layer.

The forward pass is the engine's own, on the rounded weights, so what is learned is what will play.
The gradient passes through each rounding as if it were not there.
"""

import math
from dataclasses import fields
from typing import Annotated

import numpy as np

from eval.nnue.heads import (
    FIRST,
    LAST_WEIGHT_SCALE,
    OUTPUT_SCALE,
    SECOND,
    SUM_SCALE,
    UNIT,
    VALUE_SCALE,
    WEIGHT_SCALE,
    Heads,
    Values,
    coarse_sums,
    in_fours,
)
from eval.nnue.rows import MOST_SUMS
from movegen.jit import Array, Bytes, Record, address_of, constant, inline
from movegen.jit.intrinsics import lowest, without_lowest
from movegen.jit.layers import (
    LANES,
    Floats16,
    add_dots,
    all_16_floats,
    as_floats,
    clip_ints,
    largest_size,
    load_16_floats,
    load_ints,
    nonzero_bytes,
    store_16_floats,
    store_as_bytes,
    truncated,
    where_unclipped,
)

SCORE_SPREAD = 160
"""The error is taken between sigmoids of scores over this."""
_ZERO_STEPS = 64
"""The first layer's gradient is rounded to bytes from 0 to 128, of which this one stands for 0."""
_DIRECT_LANE = constant(np.arange(FIRST) == 0, np.float32)
HEAD_LIMIT = 127 / WEIGHT_SCALE
"""What a byte can hold."""
_SCALES = WEIGHT_SCALE, SUM_SCALE, WEIGHT_SCALE, SUM_SCALE, LAST_WEIGHT_SCALE, OUTPUT_SCALE


class HeadFloats(Record):
    """A head's parameters or their gradient, as `Heads` has them. There are only as many first
    weights as the network needs, so nothing may follow those."""

    first_biases: Annotated[Array, np.float32, FIRST]
    second_biases: Annotated[Array, np.float32, SECOND]
    last_weights: Annotated[Array, np.float32, SECOND]
    last_biases: Annotated[Array, np.float32, 3 * LANES]
    """One, and room that keeps the record a whole number of vectors long."""
    second_weights: Annotated[Array, np.float32, 2 * FIRST, SECOND]
    first_weights: Annotated[Array, np.float32, MOST_SUMS, FIRST]


class Reversed(Record):
    """A head's weights in the order in which the gradient goes back through them."""

    last_weights: Annotated[Array, np.float32, SECOND]
    second_weights: Annotated[Array, np.float32, SECOND, 2 * FIRST]
    offsets: Annotated[Array, np.int32, MOST_SUMS]
    """What takes `_ZERO_STEPS` out again."""
    first_weights: Annotated[Array, np.int8, MOST_SUMS * FIRST]


class FirstGradient(Record):
    """One example's gradient in the head's first layer."""

    floats: Annotated[Array, np.float32, FIRST]
    steps: Annotated[Array, np.uint8, FIRST]
    """The same, rounded."""
    step_size: float


class HeadPass(Record):
    """One example's way up a head and down again."""

    values: Values
    second_gradient: Annotated[Array, np.float32, SECOND]


def head_floats(products: int) -> int:
    """How much of a `HeadFloats` is used."""
    return _offset("first_weights") + products * FIRST


def float_heads(table: Array) -> Heads:
    """Views of a table whose rows are the starts of `HeadFloats`."""
    return Heads(
        *(
            table[:, _offset(field.name) :][:, : math.prod(shape[1:])].reshape(shape)
            for field, (_, shape) in zip(fields(Heads), _layout(table), strict=True)
        )
    )


def rounded_heads(table: Array) -> Heads:
    kinds = (kind for kind, _ in _layout(table))
    parts = zip(vars(float_heads(table)).values(), _SCALES, kinds, strict=True)
    return Heads(*(rounded(*part) for part in parts))


def unround_heads(heads: Heads, table: Array) -> None:
    parts = zip(vars(float_heads(table)).values(), vars(heads).values(), _SCALES, strict=True)
    for floats, integers, scale in parts:
        floats[:] = integers / scale


def start_small_layers(heads: Heads, chance: np.random.Generator) -> None:
    """Heads start alike, and part only as far as the data asks."""
    heads.first_biases[:, 1:] = 0.4
    heads.second_weights[:] = chance.normal(0, 0.2, heads.second_weights.shape[1:])
    heads.second_biases[:] = 0.3
    heads.last_weights[:] = chance.normal(0, 0.03, heads.last_weights.shape[1:])


def reverse(heads: Heads, backwards: Array) -> None:
    """Fill `Reversed` records."""
    backwards["last_weights"] = heads.last_weights / LAST_WEIGHT_SCALE
    backwards["second_weights"] = heads.second_weights.swapaxes(1, 2) / WEIGHT_SCALE
    offsets = -_ZERO_STEPS * heads.first_weights.sum(2, np.int32)
    backwards["offsets"][:, : offsets.shape[1]] = offsets
    first = in_fours(heads.first_weights.swapaxes(1, 2)).reshape(len(backwards), -1)
    backwards["first_weights"][:, : first.shape[1]] = first


def rounded(values: Array, scale: float, kind: str) -> Array:
    return np.rint(values * scale).astype(kind)


def _layout(table: Array) -> list[tuple[str, tuple[int, ...]]]:
    return Heads.layout(len(table), (table.shape[1] - head_floats(0)) // FIRST)


def _offset(name: str) -> int:
    """In floats."""
    assert HeadFloats.dtype.fields
    return int(HeadFloats.dtype.fields[name][1]) // 4


@inline
def expectation(score: float) -> float:
    return 1 / (1 + math.exp(-score / SCORE_SPREAD))


@inline
def slope_of_loss(guess: float, target: float) -> float:
    """With respect to the head's output. Both are expectations."""
    return 2 * (guess - target) * guess * (1 - guess) * UNIT / SCORE_SPREAD


@inline
def add_at(address: int, amount: Floats16) -> None:
    store_16_floats(address, load_16_floats(address) + amount)


@inline
def back_through_small_layers(
    work: HeadPass, weights: Reversed, gradient: HeadFloats, slope: float, first: FirstGradient
) -> None:
    """Add to the gradient of all of a head but its first weights, and fill `first`."""
    values, slopes = work.values, all_16_floats(slope)
    gradient.last_biases[0] += slope
    for place in (0, 4 * LANES):
        second = load_ints(address_of(values.second) + place)
        clipped = as_floats(clip_ints(second, SUM_SCALE)) * all_16_floats(1 / SUM_SCALE)
        add_at(address_of(gradient.last_weights) + place, clipped * slopes)
        on_second = load_16_floats(address_of(weights.last_weights) + place) * slopes
        on_second = where_unclipped(on_second, second, SUM_SCALE)
        store_16_floats(address_of(work.second_gradient) + place, on_second)
        add_at(address_of(gradient.second_biases) + place, on_second)
        on_second *= all_16_floats(1 / VALUE_SCALE)
        for index in range(2 * FIRST):
            value = all_16_floats(values.clipped[index])
            add_at(address_of(gradient.second_weights[index]) + place, value * on_second)

    on_plain = on_square = all_16_floats(0)
    for index in range(SECOND):
        row = address_of(weights.second_weights[index])
        on_second = all_16_floats(work.second_gradient[index])
        on_plain += load_16_floats(row) * on_second
        on_square += load_16_floats(row + 4 * FIRST) * on_second
    sums = load_ints(address_of(values.first))
    on_first = on_plain + on_square * as_floats(sums) * all_16_floats(2 / SUM_SCALE)
    on_first = where_unclipped(on_first, sums, SUM_SCALE)
    on_first += slopes * load_16_floats(address_of(_DIRECT_LANE))
    store_16_floats(address_of(first.floats), on_first)
    add_at(address_of(gradient.first_biases), on_first)

    step = largest_size(on_first) / _ZERO_STEPS + 1e-30
    steps = on_first * all_16_floats(1 / step) + all_16_floats(_ZERO_STEPS + 0.5)
    store_as_bytes(address_of(first.steps), truncated(steps))
    first.step_size = step / (WEIGHT_SCALE * VALUE_SCALE)


@inline
def add_first_weights_gradient(
    first: FirstGradient, weight: int, products: int, count: int, gradient: HeadFloats, start: int
) -> None:
    """For `count` products, which are the head's inputs from `start` on."""
    on_first = load_16_floats(address_of(first.floats)) * all_16_floats(weight / VALUE_SCALE)
    for block in range(0, count, 64):
        rest = nonzero_bytes(products + block)
        while rest:
            index, rest = block + lowest(rest), without_lowest(rest)
            row = address_of(gradient.first_weights[start + index])
            add_at(row, all_16_floats(Bytes(products)[index]) * on_first)


@inline
def add_sums_gradient(
    first: FirstGradient,
    weights: Reversed,
    start: int,
    sums: int,
    gradient: int,
    length: int,
    fine_bits: int,
) -> None:
    """Add to the floats at `gradient` that of `length` sums, whose products are the head's inputs
    from `start` on."""
    steps, half = address_of(first.steps), length >> 1
    step_size = all_16_floats(first.step_size)
    for lane in range(0, half, LANES):
        by = address_of(weights.first_weights) + FIRST * (start + lane)
        total = load_ints(address_of(weights.offsets) + 4 * (start + lane))
        total = add_dots(add_dots(total, steps, by), steps + 4, by + 64)
        total = add_dots(add_dots(total, steps + 8, by + 128), steps + 12, by + 192)
        on_product = as_floats(total) * step_size
        low = coarse_sums(sums + 2 * lane, fine_bits)
        high = coarse_sums(sums + 2 * (half + lane), fine_bits)
        on_low = on_product * as_floats(clip_ints(high, VALUE_SCALE))
        on_high = on_product * as_floats(clip_ints(low, VALUE_SCALE))
        add_at(gradient + 4 * lane, where_unclipped(on_low, low, VALUE_SCALE))
        add_at(gradient + 4 * (half + lane), where_unclipped(on_high, high, VALUE_SCALE))
