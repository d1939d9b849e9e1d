"""A network's first layer on a whole batch, in the order that suits the processor's caches.

A *link* is one view of one example, written as the features by which it differs from the link
before. A *chain* is a run of links with one bucket. The weights are cut into *strips* of sums so
narrow that a bucket's strip stays in the cache while many chains pass over it. Example by example,
nearly all the time would go on waiting for rows.
"""

from typing import Annotated

import numpy as np

from bench.training.examples import Example
from eval.nnue.features import FINE_BITS, MOST_ANCHORS, MOST_SLOTS, Features
from eval.nnue.heads import FIRST, HEAD_BYTES, Head, multiply_fine_halves, multiply_halves, weigh
from eval.nnue.network import Network
from movegen.jit import (
    Array,
    Ints,
    Longs,
    Record,
    Shorts,
    address_of,
    aligned_zeros,
    inline,
    kernel,
    routine,
)
from movegen.jit.intrinsics import clear_bytes, lowest, popcount, without_lowest
from movegen.jit.layers import LANES, Ints16, load_ints, store_ints
from movegen.jit.vectors import SHORT_LANES, differing_shorts, load_shorts, store_shorts

STRIP_PRODUCTS = SHORT_LANES
STRIP_SUMS = 2 * STRIP_PRODUCTS
"""The sums of both halves that make those products."""
NO_FEATURE, BIAS, FIRST_INPUT = range(3)
"""A strip has a row of zeros, one of biases, and one for each input."""
LINKS = 64

_FEWEST_LINKS = 48
"""From this length a chain ends at a link that begins afresh in any case."""
_CHAINS_AT_ONCE = 32
_ROW_BYTES, _HALF_BYTES = 2 * STRIP_SUMS, STRIP_SUMS
_NOTHING = aligned_zeros(MOST_SLOTS, np.uint16)


class Link(Record):
    example: Annotated[int, np.int32]
    changes: Annotated[int, np.uint16]
    is_fresh: Annotated[int, np.uint8]
    """If so its changes are all additions to nothing. Otherwise they are pairs: one feature to
    add, and one to remove."""
    head: Annotated[int, np.uint8]
    is_waiting: Annotated[int, np.uint8]
    """Whether this is the view of the side that is not to move."""


class Chain(Record):
    """It has room for only as many changes as the game's slots can need."""

    bucket: int
    length: int
    change_count: int
    links: Annotated[Array, Link, LINKS]
    first: Annotated[Array, np.int32, LINKS, FIRST]
    """Each link's part of the head's first layer."""
    changes: Annotated[Array, np.uint16, LINKS * (MOST_SLOTS + 2)]


class FirstLayer(Record):
    strips: int
    strip_count: int
    rows: int
    """In each strip."""
    products: int
    """Of each view. The last strip is filled out with zeros."""
    heads: int
    fine_bits: int
    limit: int
    rounding: int
    """As `multiply_halves` takes those two."""


class Scratch(Record):
    """One strip of one chain."""

    sums: Annotated[Array, np.int16, LINKS, STRIP_SUMS]
    products: Annotated[Array, np.uint8, LINKS, STRIP_PRODUCTS]


class Plan(Record):
    chains: int
    chain_bytes: int
    count: int
    order: int
    """The address of the chains' addresses, by bucket."""
    firsts: int
    """The address of two addresses for each example: its links' `first`, the mover's leading."""
    open_chains: int
    """The address of the address of the latest chain for each bucket and view."""
    examples: int
    example_bytes: int
    slot_bytes: int
    players: int
    views: int
    view_count: int
    view_bytes: int
    buckets: Annotated[Array, np.uint8, MOST_ANCHORS]
    scratch: Scratch


class Planner:
    """One thread's chains, and the memory for them."""

    def __init__(self, features: Features, buckets: Array) -> None:
        self.plan = plan = Plan.new()
        self._views, self._room = features.view_table + FIRST_INPUT, -1
        self._open = np.zeros(len(self._views) * (int(buckets.max()) + 1), np.int64)
        plan.buckets[: len(buckets)], plan.open_chains = buckets, address_of(self._open)
        plan.views, plan.view_bytes = address_of(self._views), self._views[0].nbytes
        plan.view_count, plan.players = len(self._views), features.players
        plan.slot_bytes = 2 * features.padded_slots
        plan.chain_bytes = Chain.dtype.itemsize - LINKS * (2 * MOST_SLOTS - plan.slot_bytes)

    def link(self, examples: Array, chosen: Array | None = None) -> Plan:
        """Make the chains of all the examples, or of those at the `chosen` indices."""
        plan = self.plan
        if len(examples) > self._room:
            self._room = 2 * len(examples)
            most = plan.players * self._room // _FEWEST_LINKS + len(self._open)
            self._chains = aligned_zeros(most * plan.chain_bytes // 8, np.int64).reshape(most, -1)
            self._firsts = np.full(2 * self._room, address_of(_NOTHING), np.int64)
            plan.chains, plan.firsts = address_of(self._chains), address_of(self._firsts)
        indices = np.arange(len(examples), dtype=np.int32) if chosen is None else chosen
        plan.examples, plan.example_bytes = address_of(examples), examples.shape[1]
        plan.count = self._open[:] = 0
        _link_examples(plan, indices, len(indices))
        buckets = self._chains[: plan.count, 0]
        self._order = plan.chains + plan.chain_bytes * np.argsort(buckets, kind="stable")
        plan.order = address_of(self._order)
        return plan


class Strips:
    """A network's rows in 16 bits, by bucket, strip, row, half and lane, and its packed heads."""

    def __init__(self, network: Network, layer: FirstLayer) -> None:
        buckets, products = int(network.buckets.max()) + 1, len(network.biases) // 2
        inputs, count = len(network.rows) // buckets, -(-products // STRIP_PRODUCTS)
        shape = buckets, count, FIRST_INPUT + inputs, 2, STRIP_PRODUCTS
        self._table = aligned_zeros(int(np.prod(shape)), np.int16).reshape(shape)
        self._write(slice(FIRST_INPUT, None), network.rows.reshape(buckets, inputs, 2, products))
        self.set_biases(network.biases)
        self.heads = network.packed_heads
        layer.strips, layer.heads = address_of(self._table), address_of(self.heads)
        layer.strip_count, layer.rows, layer.products = count, shape[2], products

    def set_biases(self, biases: Array) -> None:
        self._write(slice(BIAS, BIAS + 1), biases.reshape(1, 1, 2, -1))

    def _write(self, rows: slice, by_half: Array) -> None:
        for strip in range(self._table.shape[1]):
            lanes = by_half[..., strip * STRIP_PRODUCTS :][..., :STRIP_PRODUCTS]
            self._table[:, strip, rows, :, : lanes.shape[-1]] = lanes


@inline
def example_at(plan: Plan, index: int) -> Example:
    return Example(plan.examples + index * plan.example_bytes)


@inline
def _count_changes(plan: Plan, before: int, after: int) -> int:
    count = 0
    for start in range(0, plan.slot_bytes, 128):
        count += popcount(differing_shorts(before + start, after + start))
    return count


@inline
def _list_afresh(plan: Plan, chain: Chain, slots: int, rows: Shorts) -> int:
    end = chain.change_count + 1
    chain.changes[end - 1] = BIAS
    for start in range(slots, slots + plan.slot_bytes, 128):
        rest = differing_shorts(start, address_of(_NOTHING))
        while rest:
            chain.changes[end], rest = rows[Shorts(start)[lowest(rest)]], without_lowest(rest)
            end += 1
    return end


@inline
def _list_pairs(plan: Plan, chain: Chain, before: int, after: int, rows: Shorts) -> int:
    added = removed = chain.change_count
    for start in range(0, plan.slot_bytes, 128):
        rest = differing_shorts(before + start, after + start)
        while rest:
            slot, rest = lowest(rest), without_lowest(rest)
            old, new = Shorts(before + start)[slot], Shorts(after + start)[slot]
            chain.changes[added], chain.changes[removed + 1] = rows[new], rows[old]
            added += 2 * (new != 0)
            removed += 2 * (old != 0)
    end = max(added, removed)
    for place in range(added, end, 2):
        chain.changes[place] = NO_FEATURE
    for place in range(removed, end, 2):
        chain.changes[place + 1] = NO_FEATURE
    return end


@inline
def _link_view(plan: Plan, index: int, player: int) -> None:
    example, open_chains = example_at(plan, index), Longs(plan.open_chains)
    bucket, view = plan.buckets[example.anchors[player]], example.views[player]
    outlook, slots = bucket * plan.view_count + view, address_of(example.slots)
    is_fresh, before, length = True, slots, LINKS
    if open_chains[outlook]:
        chain = Chain(open_chains[outlook])
        length = chain.length
        before = address_of(example_at(plan, chain.links[length - 1].example).slots)
        # A link has room for pairs in only half of the slots.
        most = min(_count_changes(plan, address_of(_NOTHING), slots), plan.slot_bytes >> 2)
        is_fresh = _count_changes(plan, before, slots) >= most
    if length == LINKS or (is_fresh and length >= _FEWEST_LINKS):
        open_chains[outlook], is_fresh = plan.chains + plan.count * plan.chain_bytes, True
        plan.count += 1
        chain = Chain(open_chains[outlook])
        chain.bucket, chain.length, chain.change_count = bucket, 0, 0

    chain, rows = Chain(open_chains[outlook]), Shorts(plan.views + view * plan.view_bytes)
    if is_fresh:
        end = _list_afresh(plan, chain, slots, rows)
    else:
        end = _list_pairs(plan, chain, before, slots, rows)
    link = chain.links[chain.length]
    link.example, link.changes, link.is_fresh = index, end - chain.change_count, is_fresh
    link.head, link.is_waiting = example.head, plan.players == 2 and player != example.mover
    Longs(plan.firsts)[2 * index + link.is_waiting] = address_of(chain.first[chain.length])
    chain.length, chain.change_count = chain.length + 1, end


@kernel
def _link_examples(plan: Plan, indices: Ints, count: int) -> None:
    for place in range(count):
        for player in range(plan.players):
            _link_view(plan, indices[place], player)


@inline
def chain_at(plan: Plan, place: int) -> Chain:
    return Chain(Longs(plan.order)[place])


@inline
def first_product(layer: FirstLayer, link: Link, strip: int) -> int:
    """Where a link's strip begins among the inputs of its head."""
    return link.is_waiting * layer.products + strip * STRIP_PRODUCTS


@routine
def sum_strip(layer: FirstLayer, chain: Chain, strip: int, scratch: Scratch) -> None:
    table = layer.strips + (chain.bucket * layer.strip_count + strip) * layer.rows * _ROW_BYTES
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
def multiply_strip(layer: FirstLayer, products: int, sums: int) -> None:
    if layer.fine_bits:
        multiply_fine_halves(products, sums, STRIP_SUMS, FINE_BITS)
    else:
        multiply_halves(products, sums, STRIP_SUMS, layer.limit, layer.rounding)


@inline
def _weigh_strip(layer: FirstLayer, chain: Chain, strip: int, scratch: Scratch) -> None:
    for index in range(chain.length):
        multiply_strip(layer, address_of(scratch.products[index]), address_of(scratch.sums[index]))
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
    """An example's values in its head's first layer, once the chains have been run."""
    own, other = Longs(plan.firsts)[2 * index], Longs(plan.firsts)[2 * index + 1]
    return load_ints(own) + load_ints(other) + load_ints(address_of(head.first_biases))
