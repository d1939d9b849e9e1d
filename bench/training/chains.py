"""A chess network's first layer on a whole batch, in the order that suits the processor's caches.

A *link* is one side's view of one sample, written as the features by which it differs from the link
before. A *chain* is a run of links with one king bucket. The weights are cut into *strips* of sums
so narrow that a bucket's strip stays in the cache while many chains pass over it. Sample by sample,
nearly all the time would go on waiting for rows.
"""

from typing import Annotated

import numpy as np

from bench.training.samples import SAMPLE_BYTES, Sample
from eval.games.chess.features import input_index, output_bucket, slot_of, view_of
from eval.games.chess.network import INPUTS, MOST_KING_BUCKETS
from eval.nnue.heads import FIRST, HEAD_BYTES, Head, multiply_halves, weigh
from movegen.games.chess.board import EMPTY
from movegen.jit import (
    Array,
    Bytes,
    Ints,
    Longs,
    Record,
    address_of,
    aligned_zeros,
    inline,
    kernel,
    routine,
)
from movegen.jit.intrinsics import clear_bytes, lowest, popcount, without_lowest
from movegen.jit.layers import LANES, Ints16, load_ints, store_ints
from movegen.jit.vectors import SHORT_LANES, differing_bytes, load_shorts, store_shorts

STRIP_PRODUCTS = SHORT_LANES
STRIP_SUMS = 2 * STRIP_PRODUCTS
"""The sums of both halves that make those products."""
NO_FEATURE, BIAS, ROWS = INPUTS, INPUTS + 1, INPUTS + 2
"""A strip has a row for each feature, one of zeros, and one of biases."""
LINKS = 64

_FEWEST_LINKS = 48
"""From this length a chain ends at a link that begins afresh in any case."""
_CHAINS_AT_ONCE = 32
_SLOTS = 4 * MOST_KING_BUCKETS
_ROW_BYTES, _HALF_BYTES = 2 * STRIP_SUMS, STRIP_SUMS
_BARE_BOARD = np.full(64, EMPTY, np.int8)


class Link(Record):
    sample: Annotated[int, np.int32]
    changes: Annotated[int, np.uint8]
    is_fresh: Annotated[int, np.uint8]
    """If so its changes are all additions to nothing. Otherwise they are pairs: one feature to
    add, and one to remove."""
    head: Annotated[int, np.uint8]
    is_waiting: Annotated[int, np.uint8]
    """Whether this is the view of the side that is not to move."""


class Chain(Record):
    bucket: int
    length: int
    change_count: int
    links: Annotated[Array, Link, LINKS]
    first: Annotated[Array, np.int32, LINKS, FIRST]
    """Each link's part of the head's first layer."""
    changes: Annotated[Array, np.uint16, LINKS * 66]


CHAIN_BYTES = Chain.dtype.itemsize


class FirstLayer(Record):
    strips: int
    """The address of what `in_strips` gives."""
    strip_count: int
    heads: int
    limit: int
    rounding: int
    """As `multiply_halves` takes those two."""


class Scratch(Record):
    """One strip of one chain."""

    sums: Annotated[Array, np.int16, LINKS, STRIP_SUMS]
    products: Annotated[Array, np.uint8, LINKS, STRIP_PRODUCTS]


class Plan(Record):
    chains: int
    count: int
    order: int
    """The address of the chains' addresses, by bucket."""
    firsts: int
    """The address of two addresses for each sample: its links' `first`, the mover's leading."""
    king_buckets: Annotated[Array, np.uint8, 64]
    open_chains: Annotated[Array, np.int64, _SLOTS]
    scratch: Scratch


class Planner:
    """One thread's chains, and the memory for them."""

    def __init__(self, king_buckets: Array) -> None:
        self.plan, self._room = Plan.new(), -1
        self.plan.king_buckets = king_buckets

    def link(self, samples: Array, chosen: Array | None = None) -> Plan:
        """Make the chains of all the samples, or of those at the `chosen` indices."""
        plan = self.plan
        if len(samples) > self._room:
            self._room = 2 * len(samples)
            self._chains = aligned_zeros(2 * self._room // _FEWEST_LINKS + _SLOTS, Chain.dtype)
            self._firsts = aligned_zeros(2 * self._room, np.int64)
            plan.chains, plan.firsts = address_of(self._chains), address_of(self._firsts)
        indices = np.arange(len(samples), dtype=np.int32) if chosen is None else chosen
        _link_samples(plan, address_of(samples), indices, len(indices))
        order = np.argsort(self._chains["bucket"][: plan.count], kind="stable")
        self._order = plan.chains + CHAIN_BYTES * order
        plan.order = address_of(self._order)
        return plan


def in_strips(weights: Array, biases: Array) -> Array:
    """From weights by feature and sum to 16-bit ones by bucket, strip, row, half and lane."""
    buckets, count = len(weights) // INPUTS, len(biases) // STRIP_SUMS
    shape = buckets, count, ROWS, 2, STRIP_PRODUCTS
    strips = aligned_zeros(int(np.prod(shape)), np.int16).reshape(shape)
    by_half = weights.reshape(buckets, INPUTS, 2, count, STRIP_PRODUCTS)
    strips[:, :, :INPUTS] = by_half.transpose(0, 3, 1, 2, 4)
    set_biases(strips, biases)
    return strips


def set_biases(strips: Array, biases: Array) -> None:
    strips[:, :, BIAS] = biases.reshape(2, -1, STRIP_PRODUCTS).swapaxes(0, 1)


@inline
def _list_afresh(chain: Chain, squares: int, outlook: int) -> int:
    end, rest = chain.change_count + 1, differing_bytes(squares, address_of(_BARE_BOARD))
    chain.changes[end - 1] = BIAS
    while rest:
        square, rest = lowest(rest), without_lowest(rest)
        chain.changes[end] = input_index(outlook, Bytes(squares)[square], square)
        end += 1
    return end


@inline
def _list_pairs(chain: Chain, before: int, after: int, outlook: int) -> int:
    added = removed = chain.change_count
    rest = differing_bytes(before, after)
    while rest:
        square, rest = lowest(rest), without_lowest(rest)
        old, new = Bytes(before)[square], Bytes(after)[square]
        chain.changes[added] = input_index(outlook, new, square)
        chain.changes[removed + 1] = input_index(outlook, old, square)
        added += 2 * (new != EMPTY)
        removed += 2 * (old != EMPTY)
    end = max(added, removed)
    for place in range(added, end, 2):
        chain.changes[place] = NO_FEATURE
    for place in range(removed, end, 2):
        chain.changes[place + 1] = NO_FEATURE
    return end


@inline
def _link_view(plan: Plan, samples: int, index: int, colour: int) -> None:
    sample = Sample(samples + index * SAMPLE_BYTES)
    view = view_of(Bytes(address_of(plan.king_buckets)), sample.kings[colour], colour)
    slot, squares = slot_of(view), address_of(sample.squares)
    is_fresh, before, length = True, squares, LINKS
    if plan.open_chains[slot]:
        chain = Chain(plan.open_chains[slot])
        length = chain.length
        before += (chain.links[length - 1].sample - index) * SAMPLE_BYTES
        is_fresh = popcount(differing_bytes(before, squares)) >= sample.pieces
    if length == LINKS or (is_fresh and length >= _FEWEST_LINKS):
        plan.open_chains[slot], is_fresh = plan.chains + plan.count * CHAIN_BYTES, True
        plan.count += 1
        chain = Chain(plan.open_chains[slot])
        chain.bucket, chain.length, chain.change_count = view >> 10, 0, 0

    chain = Chain(plan.open_chains[slot])
    if is_fresh:
        end = _list_afresh(chain, squares, view & 1023)
    else:
        end = _list_pairs(chain, before, squares, view & 1023)
    link = chain.links[chain.length]
    link.sample, link.changes, link.is_fresh = index, end - chain.change_count, is_fresh
    link.head, link.is_waiting = output_bucket(sample.pieces), colour ^ sample.mover
    Longs(plan.firsts)[2 * index + link.is_waiting] = address_of(chain.first[chain.length])
    chain.length, chain.change_count = chain.length + 1, end


@kernel
def _link_samples(plan: Plan, samples: int, indices: Ints, count: int) -> None:
    plan.count = 0
    clear_bytes(address_of(plan.open_chains), 8 * _SLOTS)
    for place in range(count):
        _link_view(plan, samples, indices[place], 0)
        _link_view(plan, samples, indices[place], 1)


@inline
def chain_at(plan: Plan, place: int) -> Chain:
    return Chain(Longs(plan.order)[place])


@inline
def first_product(layer: FirstLayer, link: Link, strip: int) -> int:
    """Where a link's strip begins among the inputs of its head."""
    return (link.is_waiting * layer.strip_count + strip) * STRIP_PRODUCTS


@routine
def sum_strip(layer: FirstLayer, chain: Chain, strip: int, scratch: Scratch) -> None:
    table = layer.strips + (chain.bucket * layer.strip_count + strip) * ROWS * _ROW_BYTES
    low = high = zeros = load_shorts(table + NO_FEATURE * _ROW_BYTES)
    end = 0
    for index in range(chain.length):
        start, end = end, end + chain.links[index].changes
        if chain.links[index].is_fresh:
            low = high = zeros
            for place in range(start, end):
                row = table + chain.changes[place] * _ROW_BYTES
                low, high = low + load_shorts(row), high + load_shorts(row + _HALF_BYTES)
        else:
            for place in range(start, end, 2):
                added = table + chain.changes[place] * _ROW_BYTES
                removed = table + chain.changes[place + 1] * _ROW_BYTES
                low += load_shorts(added) - load_shorts(removed)
                high += load_shorts(added + _HALF_BYTES) - load_shorts(removed + _HALF_BYTES)
        store_shorts(address_of(scratch.sums[index]), low)
        store_shorts(address_of(scratch.sums[index]) + _HALF_BYTES, high)


@inline
def _weigh_strip(layer: FirstLayer, chain: Chain, strip: int, scratch: Scratch) -> None:
    for index in range(chain.length):
        products, sums = address_of(scratch.products[index]), address_of(scratch.sums[index])
        multiply_halves(products, sums, STRIP_SUMS, layer.limit, layer.rounding)
    for index in range(chain.length):
        link, first = chain.links[index], address_of(chain.first[index])
        weights = address_of(Head(layer.heads + link.head * HEAD_BYTES).first_weights)
        weights += LANES * first_product(layer, link, strip)
        store_ints(
            first, weigh(address_of(scratch.products[index]), STRIP_PRODUCTS, weights, first)
        )


@kernel
def run_chains(layer: FirstLayer, plan: Plan) -> None:
    """Fill every chain's `first`."""
    for start in range(0, plan.count, _CHAINS_AT_ONCE):
        for strip in range(layer.strip_count):
            for place in range(start, min(plan.count, start + _CHAINS_AT_ONCE)):
                chain = chain_at(plan, place)
                if not strip:
                    clear_bytes(address_of(chain.first), 4 * FIRST * chain.length)
                sum_strip(layer, chain, strip, plan.scratch)
                _weigh_strip(layer, chain, strip, plan.scratch)


@inline
def first_layer_of(plan: Plan, index: int, head: Head) -> Ints16:
    """A sample's values in its head's first layer, once the chains have been run."""
    own, other = Longs(plan.firsts)[2 * index], Longs(plan.firsts)[2 * index + 1]
    return load_ints(own) + load_ints(other) + load_ints(address_of(head.first_biases))
