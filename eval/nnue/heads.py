"""From the first layer's sums to a score. A network has several heads, for kinds of position.

    products   the sums are clipped to 0..1, and their two halves multiplied
    first      16 values. The first of them also goes straight to the output.
    second     32 values, from the first layer's, clipped to 0..1, and their squares
    output     from the second layer's, clipped to 0..1

All of it is in integers, so every processor gives the same score.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from eval.nnue.rows import MOST_SUMS
from movegen.jit import Array, Record, Shorts, address_of, aligned_zeros, constant, inline
from movegen.jit.intrinsics import popcount
from movegen.jit.layers import (
    LANES,
    Ints16,
    add_dots,
    all_ints,
    clip_ints,
    copy_8_shorts_plus,
    load_ints,
    load_shorts_as_ints,
    nonzero_ints,
    shift_down,
    store_as_bytes,
    store_ints,
    store_products,
    total_of_ints,
)
from movegen.jit.vectors import SHORT_LANES, clip_shorts, load_shorts

FIRST, SECOND = LANES, 2 * LANES
UNIT = 200
"""The score that an output of 1.0 stands for."""

# What 1.0 becomes in the integers.
VALUE_SCALE = 128
WEIGHT_SCALE = 64
SUM_SCALE = VALUE_SCALE * WEIGHT_SCALE
LAST_WEIGHT_SCALE = 1024
OUTPUT_SCALE = SUM_SCALE * LAST_WEIGHT_SCALE

_WEIGHT_BITS, _VALUE_BITS = 6, 7
_HALF_VALUE = VALUE_SCALE // 2

GROUP = 4
"""Products are weighed this many at a time."""
_PLACES_OF_BITS = constant(
    [np.resize(GROUP * np.flatnonzero(byte >> np.arange(8) & 1), 8) for byte in range(256)],
    np.int16,
)


@dataclass(frozen=True, eq=False)
class Heads:
    """Each array is by head, and weights then by input and by output."""

    first_weights: Array
    first_biases: Array
    second_weights: Array
    second_biases: Array
    last_weights: Array
    last_biases: Array

    @staticmethod
    def layout(count: int, products: int) -> list[tuple[str, tuple[int, ...]]]:
        """The type and shape of each array."""
        return [
            ("i1", (count, products, FIRST)),
            ("<i4", (count, FIRST)),
            ("i1", (count, 2 * FIRST, SECOND)),
            ("<i4", (count, SECOND)),
            ("<i4", (count, SECOND)),
            ("<i4", (count,)),
        ]

    def packed(self, into: Array | None = None) -> Array:
        """As `Head` records."""
        count = len(self.last_biases)
        heads = aligned_zeros(count, Head.dtype) if into is None else into
        for name in ("first_biases", "second_biases", "last_weights", "last_biases"):
            heads[name] = getattr(self, name)
        for name in ("first_weights", "second_weights"):
            weights = in_fours(getattr(self, name)).reshape(count, -1)
            heads[name][:, : weights.shape[1]] = weights
        return heads


def in_fours(weights: Array) -> Array:
    """From `[head, input, output]` to the order in which `weigh` reads: by 16 outputs, then by
    four inputs."""
    count, inputs, outputs = weights.shape
    return weights.reshape(count, inputs // 4, 4, outputs // LANES, LANES).transpose(0, 3, 1, 4, 2)


class Head(Record):
    first_biases: Annotated[Array, np.int32, FIRST]
    second_biases: Annotated[Array, np.int32, SECOND]
    last_weights: Annotated[Array, np.int32, SECOND]
    last_biases: int
    second_weights: Annotated[Array, np.int8, 2 * FIRST * SECOND]
    first_weights: Annotated[Array, np.int8, MOST_SUMS * FIRST]


HEAD_BYTES = Head.dtype.itemsize


class Values(Record):
    """What one position leaves in each layer, before clipping where it is 32 bits wide."""

    first: Annotated[Array, np.int32, FIRST]
    second: Annotated[Array, np.int32, SECOND]
    clipped: Annotated[Array, np.uint8, 2 * FIRST]
    zeros: Annotated[Array, np.uint8, 32]
    """For the places that fill out the last step through `active`."""
    products: Annotated[Array, np.uint8, MOST_SUMS]
    active: Annotated[Array, np.int16, MOST_SUMS // GROUP + 8]
    """Where each group of products begins that is not all zeros."""


@inline
def multiply_halves(products: int, sums: int, length: int, limit: int, bias: int) -> None:
    for lane in range(0, length >> 1, SHORT_LANES):
        low = clip_shorts(load_shorts(sums + 2 * lane), limit)
        high = clip_shorts(load_shorts(sums + length + 2 * lane), limit)
        store_products(products + lane, low, high, bias)


@inline
def coarse_sums(address: int, fine_bits: int) -> Ints16:
    return shift_down(load_shorts_as_ints(address), fine_bits)


@inline
def multiply_fine_halves(target: int, sums: int, length: int, fine_bits: int) -> None:
    """The same for a narrow layer, whose sums have more bits than are used."""
    for lane in range(0, length >> 1, LANES):
        low = clip_ints(coarse_sums(sums + 2 * lane, fine_bits), VALUE_SCALE)
        high = clip_ints(coarse_sums(sums + length + 2 * lane, fine_bits), VALUE_SCALE)
        products = shift_down(low * high + all_ints(_HALF_VALUE), _VALUE_BITS)
        store_as_bytes(target + lane, products)


@inline
def weigh(inputs: int, count: int, weights: int, biases: int) -> Ints16:
    """Sixteen outputs of a layer with `count` inputs, a multiple of 32."""
    # Separate totals, since each addition must otherwise wait for the last.
    a, b = load_ints(biases), all_ints(0)
    c = d = e = f = g = h = b
    for place in range(0, count, 32):
        at, by = inputs + place, weights + LANES * place
        a, b = add_dots(a, at, by), add_dots(b, at + 4, by + 64)
        c, d = add_dots(c, at + 8, by + 128), add_dots(d, at + 12, by + 192)
        e, f = add_dots(e, at + 16, by + 256), add_dots(f, at + 20, by + 320)
        g, h = add_dots(g, at + 24, by + 384), add_dots(h, at + 28, by + 448)
    return (a + b) + (c + d) + ((e + f) + (g + h))


@inline
def _list_active(values: Values, count: int) -> int:
    """By a table, since a branch for each group would be mispredicted half the time."""
    active, found = address_of(values.active), 0
    for start in range(0, count, GROUP * LANES):
        bits = nonzero_ints(address_of(values.products) + start)
        for half in range(2):
            byte = bits >> 8 * half & 255
            places = address_of(_PLACES_OF_BITS[byte])
            copy_8_shorts_plus(active + 2 * found, places, start + 8 * GROUP * half)
            found += popcount(byte)
    copy_8_shorts_plus(active + 2 * found, address_of(_PLACES_OF_BITS[0]), -GROUP)
    return found


@inline
def weigh_active(head: Head, values: Values, count: int) -> Ints16:
    """What `weigh` gives for the first layer, sooner where most of a wide one's products are 0."""
    at, by = address_of(values.products), address_of(head.first_weights)
    a, b = load_ints(address_of(head.first_biases)), all_ints(0)
    c = d = b
    active = Shorts(address_of(values.active))
    for index in range(0, _list_active(values, count), 4):
        a = add_dots(a, at + active[index], by + LANES * active[index])
        b = add_dots(b, at + active[index + 1], by + LANES * active[index + 1])
        c = add_dots(c, at + active[index + 2], by + LANES * active[index + 2])
        d = add_dots(d, at + active[index + 3], by + LANES * active[index + 3])
    return (a + b) + (c + d)


@inline
def run_head(head: Head, values: Values, own_sums: int, other_sums: int, length: int) -> int:
    """For a network that has sums for each player's view, each `length` long."""
    products = address_of(values.products)
    multiply_halves(products, own_sums, length, VALUE_SCALE, _HALF_VALUE)
    multiply_halves(products + (length >> 1), other_sums, length, VALUE_SCALE, _HALF_VALUE)
    return run_small_layers(head, values, weigh_active(head, values, length))


@inline
def run_layers(head: Head, values: Values, count: int) -> int:
    """The score, in which 1.0 is `OUTPUT_SCALE`, of so many products."""
    weights, biases = address_of(head.first_weights), address_of(head.first_biases)
    first = weigh(address_of(values.products), count, weights, biases)
    return run_small_layers(head, values, first)


@inline
def run_small_layers(head: Head, values: Values, first: Ints16) -> int:
    clipped, half = address_of(values.clipped), _HALF_VALUE
    store_ints(address_of(values.first), first)
    plain = clip_ints(shift_down(first + all_ints(WEIGHT_SCALE // 2), _WEIGHT_BITS), VALUE_SCALE)
    store_as_bytes(clipped, plain)
    store_as_bytes(clipped + FIRST, shift_down(plain * plain + all_ints(half), _VALUE_BITS))

    total = all_ints(0)
    for lane in (0, LANES):
        weights = address_of(head.second_weights) + 2 * FIRST * lane
        second = weigh(clipped, 2 * FIRST, weights, address_of(head.second_biases) + 4 * lane)
        store_ints(address_of(values.second) + 4 * lane, second)
        total += clip_ints(second, SUM_SCALE) * load_ints(address_of(head.last_weights) + 4 * lane)
    return total_of_ints(total) + values.first[0] * LAST_WEIGHT_SCALE + head.last_biases
