"""The chess network's error, and its gradient.

A feature's gradient is the sum of the blame on all the samples that had it. So each view keeps a
running sum of blame, which is subtracted from a feature's row when the feature appears and added
when it goes: a sample costs only the rows by which it differs from the one before.
"""

from typing import Annotated

import numpy as np

from bench.training.heads import (
    HeadFloats,
    HeadPass,
    Reversed,
    add_at,
    blame_head,
    blame_sums,
    expectation,
    slope_of_loss,
)
from bench.training.samples import NO_RESULT, SAMPLE_BYTES, Sample
from eval.games.chess.features import (
    Views,
    list_changes,
    output_bucket,
    slot_of,
    view_of,
)
from eval.games.chess.network import CENTIPAWNS, MOST_KING_BUCKETS, OUTPUT_BUCKETS
from eval.nnue.heads import (
    HEAD_BYTES,
    OUTPUT_SCALE,
    Head,
    run_head,
)
from eval.nnue.rows import MOST_SUMS, apply_changes
from movegen.games.chess.board import EMPTY
from movegen.jit import Array, Record, address_of, inline, kernel, routine
from movegen.jit.intrinsics import clear_bytes, copy_bytes
from movegen.jit.layers import (
    LANES,
    load_16_floats,
)
from movegen.jit.vectors import (
    FLOAT_LANES,
    all_floats,
    load_brief_floats,
    load_floats,
    store_brief_floats,
)

_BARE_BOARD = np.full(64, EMPTY, np.int8)


class Shared(Record):
    """What all threads read."""

    hidden_biases: Annotated[Array, np.int16, MOST_SUMS]
    backwards: Annotated[Array, Reversed, OUTPUT_BUCKETS]


class Pass(Record):
    """One thread's place to work. Its three gradients are given by address."""

    heads: int
    input_gradient: int
    bias_gradient: int
    head_gradient: int
    head_bytes: int
    buckets: int
    result_weight: float
    loss: float
    top: HeadPass
    blame: Annotated[Array, np.float32, MOST_KING_BUCKETS * 4, MOST_SUMS + LANES]
    """By view. The lanes to spare keep the views from meeting in the cache."""
    views: Views


@inline
def _settle(work: Pass, slot: int) -> None:
    """Square the accounts of the features listed in the rows."""
    rows, blame = work.views.rows, address_of(work.blame[slot])
    for index in range(rows.additions):
        _add_to_row(work, rows.added[index], blame, -1)
    for index in range(rows.removals):
        _add_to_row(work, rows.removed[index], blame, 1)


@inline
def _add_to_row(work: Pass, feature: int, blame: int, sign: float) -> None:
    length = work.views.rows.length
    row = work.input_gradient + 2 * length * feature
    for lane in range(0, length, FLOAT_LANES):
        amounts = all_floats(sign) * load_floats(blame + 4 * lane)
        store_brief_floats(row + 2 * lane, load_brief_floats(row + 2 * lane) + amounts)


@routine
def _clear_view(work: Pass, shared: Shared, slot: int, learn: bool) -> None:
    """Go back to an empty board, with no blame."""
    rows, seen, blame = work.views.rows, work.views.latest[slot], address_of(work.blame[slot])
    list_changes(rows, address_of(seen.squares), address_of(_BARE_BOARD), seen.outlook)
    if learn and rows.removals:
        _settle(work, slot)
        for place in range(0, 4 * rows.length, 4 * LANES):
            add_at(work.bias_gradient + place, load_16_floats(blame + place))
        clear_bytes(blame, 4 * rows.length)
    copy_bytes(address_of(seen.squares), address_of(_BARE_BOARD), 64)
    copy_bytes(address_of(seen.sums), address_of(shared.hidden_biases), 2 * rows.length)


@routine
def _see(work: Pass, shared: Shared, sample: Sample, colour: int, learn: bool) -> int:
    """Bring a side's view to the sample, and return its slot."""
    view, squares = view_of(work.views, sample.kings[colour], colour), address_of(sample.squares)
    rows, slot = work.views.rows, slot_of(view)
    seen = work.views.latest[slot]
    list_changes(rows, address_of(seen.squares), squares, view)
    if rows.additions + rows.removals >= sample.pieces:
        _clear_view(work, shared, slot, learn)
        list_changes(rows, address_of(seen.squares), squares, view)
    elif learn:
        _settle(work, slot)
    seen.outlook = view
    copy_bytes(address_of(seen.squares), squares, 64)
    apply_changes(rows, address_of(seen.sums), address_of(seen.sums))
    return slot


@kernel
def run_batch(work: Pass, shared: Shared, samples: int, count: int, learn: bool) -> None:
    """Add the samples' squared errors to `loss`, and if learning, their gradient."""
    length, latest = work.views.rows.length, work.views.latest
    for index in range(count):
        sample = Sample(samples + index * SAMPLE_BYTES)
        own = _see(work, shared, sample, sample.mover, learn)
        other = _see(work, shared, sample, sample.mover ^ 1, learn)
        bucket = output_bucket(sample.pieces)
        head = Head(work.heads + bucket * HEAD_BYTES)
        own_sums, other_sums = address_of(latest[own].sums), address_of(latest[other].sums)
        output = run_head(head, work.top.values, own_sums, other_sums, length)

        guess, target = expectation(output * CENTIPAWNS / OUTPUT_SCALE), expectation(sample.score)
        if sample.result != NO_RESULT:
            target += work.result_weight * ((sample.result + 1) / 2 - target)
        work.loss += (guess - target) * (guess - target)
        slope = slope_of_loss(guess, target)
        if not learn or abs(slope) < 1e-12:
            continue

        weights = shared.backwards[bucket]
        gradient = HeadFloats(work.head_gradient + bucket * work.head_bytes)
        blame_head(work.top, weights, gradient, slope, length, index)
        for slot, sums, first in ((own, own_sums, 0), (other, other_sums, length >> 1)):
            blame_sums(work.top, weights, first, sums, address_of(work.blame[slot]), length, 0)
    for slot in range(4 * work.buckets):
        _clear_view(work, shared, slot, learn)
