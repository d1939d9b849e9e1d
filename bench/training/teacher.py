"""Stockfish 15.1's network as a teacher, run in this process: a label costs about a microsecond.

The file is what Stockfish's `export_net` writes. Only its scores are learned from; none of its
weights go into ours. Its first layer has the same kind of features as ours, so it is put in our
order and runs on our accumulators.
"""

import io
import math
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np

from bench.training.samples import SAMPLE_BYTES, Sample
from bench.training.stockfish import TeacherError
from eval.games.chess.features import Views, bring, output_bucket, slot_of, start_views, view_of
from eval.games.chess.network import INPUTS, MOST_KING_BUCKETS, OUTPUT_BUCKETS
from eval.nnue.heads import HEAD_BYTES, Head, Heads, Values, multiply_halves, weigh, weigh_active
from movegen.games.chess.board import KING
from movegen.jit import Array, Ints, Record, address_of, aligned_zeros, inline, kernel
from movegen.jit.intrinsics import divide
from movegen.jit.layers import (
    LANES,
    clip_ints,
    load_ints,
    shift_down,
    store_ints,
    total_of_ints,
)

UNITS_PER_PAWN = 361
"""In which Stockfish 15.1 reports its network's output."""

_VERSION, _ARCHITECTURE = 0x7AF32F20, 0x1C102EF2
_SUMS, _PLANES, _HIDDEN, _ONE = 1024, 11, 15, 127
_OUTPUT_DIVISOR, _DIRECT_GAIN, _DIRECT_SCALE = 16, 600 * 16, 127 * 64

_EMPTY_GAIN, _GAIN_PER_OFFICER = 960, 5
"""In thousandths. A lead counts for more while there are pieces left to make it tell."""


class _Desk(Record):
    heads: int
    material_weights: int
    material: Annotated[Array, np.int32, MOST_KING_BUCKETS * 4, OUTPUT_BUCKETS]
    """For each view, the part of the score that comes straight from the features."""
    values: Values
    views: Views


class NetworkTeacher:
    def __init__(self, data: bytes) -> None:
        stream = io.BytesIO(data)

        def take(kind: str, *shape: int) -> Array:
            size = np.dtype(kind).itemsize * math.prod(shape)
            return np.frombuffer(stream.read(size), kind).reshape(shape)

        try:
            version, architecture, description = struct.unpack("<III", stream.read(12))
            if (version, architecture) != (_VERSION, _ARCHITECTURE):
                raise ValueError("it has another version or shape")
            stream.read(description + 4)
            self._biases = take("<i2", _SUMS)
            self._weights = _in_our_order(take("<i2", 32, _PLANES, 64, _SUMS))
            self._material = _in_our_order(take("<i4", 32, _PLANES, 64, OUTPUT_BUCKETS))
            layers = []
            for _ in range(OUTPUT_BUCKETS):
                stream.read(4)
                for inputs, outputs in ((_SUMS, 16), (32, 32), (32, 1)):
                    biases = take("<i4", outputs)
                    layers += [take("i1", outputs, inputs).T.squeeze(), biases.squeeze()]
        except (struct.error, ValueError) as error:
            raise TeacherError(f"the teacher is not Stockfish 15.1's network: {error}") from None
        self._heads = Heads(*(np.array(layers[part::6]) for part in range(6))).packed()

    @classmethod
    def of_program(cls, program: str) -> "NetworkTeacher":
        with tempfile.TemporaryDirectory() as folder:
            commands = b"export_net teacher.nnue\nquit\n"
            subprocess.run([program], input=commands, cwd=folder, stdout=subprocess.DEVNULL)
            exported = Path(folder, "teacher.nnue")
            if not exported.exists():
                raise TeacherError(f"{program} wrote no network in answer to export_net")
            return cls(exported.read_bytes())

    def desk(self) -> _Desk:
        """One thread's place to work. The teacher must outlive it."""
        desk, square = _Desk.new(), np.arange(64)
        desk.heads, desk.material_weights = address_of(self._heads), address_of(self._material)
        start_views(desk.views, 4 * (square >> 3) + (square & 3), self._weights, self._biases)
        return desk


def _in_our_order(table: Array) -> Array:
    """Stockfish keeps the king on files e to h, counts its buckets from the far side, and has one
    plane for both kings."""
    ordered = aligned_zeros(32 * INPUTS * table.shape[-1], table.dtype).reshape(32, 12, 64, -1)
    planes, squares = np.arange(12).clip(max=2 * KING), np.arange(64) ^ 7
    for bucket in range(32):
        ordered[bucket] = table[bucket ^ 28][planes][:, squares]
    return ordered.reshape(32 * INPUTS, -1)


@inline
def _see(desk: _Desk, sample: Sample, colour: int) -> int:
    view, rows = view_of(desk.views, sample.kings[colour], colour), desk.views.rows
    slot, weights = slot_of(view), Ints(desk.material_weights)
    bring(rows, desk.views.latest[slot], desk.views.latest[slot], address_of(sample.squares), view)
    for bucket in range(OUTPUT_BUCKETS):
        change = 0
        for index in range(rows.additions):
            change += weights[OUTPUT_BUCKETS * rows.added[index] + bucket]
        for index in range(rows.removals):
            change -= weights[OUTPUT_BUCKETS * rows.removed[index] + bucket]
        desk.material[slot, bucket] += change
    return slot


@kernel
def network_output(desk: _Desk, sample: Sample) -> int:
    """For the mover, in Stockfish's units."""
    own, other = _see(desk, sample, sample.mover), _see(desk, sample, sample.mover ^ 1)
    bucket, values, latest = output_bucket(sample.pieces), desk.values, desk.views.latest
    head, products = Head(desk.heads + bucket * HEAD_BYTES), address_of(values.products)
    multiply_halves(products, address_of(latest[own].sums), _SUMS, _ONE, 0)
    multiply_halves(products + _SUMS // 2, address_of(latest[other].sums), _SUMS, _ONE, 0)
    first = weigh_active(head, values, _SUMS)
    store_ints(address_of(values.first), first)
    for index in range(_HIDDEN):
        value = values.first[index]
        values.clipped[index] = min(_ONE, value * value >> 19)
        values.clipped[_HIDDEN + index] = max(0, min(_ONE, value >> 6))
    output = head.last_biases + divide(values.first[_HIDDEN] * _DIRECT_GAIN, _DIRECT_SCALE)
    for lane in (0, LANES):
        weights = address_of(head.second_weights) + 32 * lane
        biases = address_of(head.second_biases) + 4 * lane
        second = shift_down(weigh(address_of(values.clipped), 32, weights, biases), 6)
        last = load_ints(address_of(head.last_weights) + 4 * lane)
        output += total_of_ints(clip_ints(second, _ONE) * last)
    output += divide(desk.material[own, bucket] - desk.material[other, bucket], 2)
    return divide(output, _OUTPUT_DIVISOR)


@kernel
def label_samples(desk: _Desk, samples: int, count: int) -> None:
    for index in range(count):
        sample = Sample(samples + index * SAMPLE_BYTES)
        gain = _EMPTY_GAIN + _GAIN_PER_OFFICER * sample.officers
        sample.score = divide(network_output(desk, sample) * gain, 10 * UNITS_PER_PAWN)
