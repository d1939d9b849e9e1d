"""The sums of the first layer along a line of play, for each of its positions and views.

An accumulator keeps the slots that it has summed. It can be brought to any others by adding and
removing the rows that differ, so a stale one costs time and is never wrong, and moves need not know
of the network.
"""

from typing import Annotated

import numpy as np

from eval.nnue.features import MOST_ANCHORS, MOST_SLOTS, Features, Sight
from eval.nnue.network import Network
from eval.nnue.rows import Rows, apply_changes, point_at
from movegen.jit import U64, Array, Record, Shorts, address_of, aligned_zeros, inline, routine
from movegen.jit.intrinsics import copy_bytes, lowest, without_lowest
from movegen.jit.vectors import differing_shorts

HEIGHTS = 128
NO_STAGE = -1


class Accumulator(Record):
    """Only as many slots are kept as the game has, and the sums follow them."""

    key: U64
    outlook: int
    """A number for its bucket and view together, or 0 before it is first used."""
    stage: int
    score: int
    """Where `anticipate` leaves the stage, or `NO_STAGE`, and the score before the layers."""
    slots: Annotated[Array, np.uint16, MOST_SLOTS]


_HEADER_BYTES = Accumulator.dtype.itemsize - 2 * MOST_SLOTS


class Accumulators(Record):
    line: int
    """The address of one for each player and height, and then the latest of each outlook."""
    stride: int
    slot_bytes: int
    views: int
    """The address of `Features.view_table`."""
    view_count: int
    view_bytes: int
    inputs: int
    buckets: Annotated[Array, np.uint8, MOST_ANCHORS]
    rows: Rows


def start_accumulators(stack: Accumulators, features: Features, network: Network) -> Array:
    """Returns their memory, which must outlive the record, as must the features and network."""
    views, start = features.view_table, _HEADER_BYTES // 2 + features.padded_slots
    line, outlooks = HEIGHTS * features.players, len(views) * (int(network.buckets.max()) + 1)
    length = start + len(network.biases)
    memory = aligned_zeros((line + outlooks) * length, np.int16).reshape(-1, length)
    memory[line if features.players == 2 else 0 :, start:] = network.biases
    stack.line, stack.stride = address_of(memory), 2 * length
    stack.slot_bytes = 2 * features.padded_slots
    stack.views, stack.view_count, stack.view_bytes = address_of(views), len(views), views[0].nbytes
    stack.inputs, stack.buckets[: len(network.buckets)] = features.inputs, network.buckets
    point_at(stack.rows, network.rows)
    return memory


@inline
def accumulator_at(stack: Accumulators, height: int, player: int) -> Accumulator:
    return Accumulator(stack.line + (player * HEIGHTS + height) * stack.stride)


@inline
def sums_of(stack: Accumulators, accumulator: Accumulator) -> int:
    return address_of(accumulator.slots) + stack.slot_bytes


@inline
def _bring(
    stack: Accumulators, target: Accumulator, source: Accumulator, after: int, view: int, first: int
) -> None:
    """Make `target`, which may be `source`, the sums of the slots at `after`. Features are row
    numbers, unless `view` is the address of their inputs, which count from row `first`."""
    rows, before, size = stack.rows, address_of(source.slots), stack.slot_bytes
    additions = removals = 0
    for start in range(0, size, 128):
        changed = differing_shorts(before + start, after + start)
        while changed:
            slot, changed = lowest(changed), without_lowest(changed)
            old, new = Shorts(before + start)[slot], Shorts(after + start)[slot]
            rows.removed[removals] = first + Shorts(view)[old] if view else old
            rows.added[additions] = first + Shorts(view)[new] if view else new
            removals += old != 0
            additions += new != 0
        copy_bytes(address_of(target.slots) + start, after + start, 128)
    rows.additions, rows.removals = additions, removals
    apply_changes(rows, before + size, address_of(target.slots) + size)


@routine
def update(stack: Accumulators, sight: Sight, key: U64, height: int, source_height: int) -> None:
    """With one view: make the sums at `height` those of the position in sight."""
    target, source = accumulator_at(stack, height, 0), accumulator_at(stack, source_height, 0)
    target.key = key
    _bring(stack, target, source, address_of(sight.slots), 0, 0)


@inline
def update_views(stack: Accumulators, sight: Sight, height: int) -> None:
    """The same for both players' views, from the parent's or else the latest that was alike."""
    slots = address_of(sight.slots)
    for player in (0, 1):
        bucket, view = stack.buckets[sight.anchors[player]], sight.views[player]
        inputs, first = stack.views + view * stack.view_bytes, bucket * stack.inputs
        outlook = 1 + bucket * stack.view_count + view
        source = accumulator_at(stack, max(0, height - 1), player)
        if source.outlook != outlook:
            source = accumulator_at(stack, outlook - 1, 2)
            _bring(stack, source, source, slots, inputs, first)
        target = accumulator_at(stack, height, player)
        target.outlook = outlook
        _bring(stack, target, source, slots, inputs, first)
