"""Stockfish's network as a teacher, run in this process on whole batches.

Only its scores are learned from; none of its weights go into ours. Its first layer has the same
kind of features as ours, so it runs on the trainer's own chains.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from bench.training.chains import (
    FIRST_INPUT,
    FirstLayer,
    Plan,
    Planner,
    Strips,
    chain_at,
    example_at,
    first_layer_of,
    run_chains,
)
from bench.training.chess.samples import FEATURES, examples_of, fields_of
from bench.training.chess.stockfish import TeacherError
from bench.training.chess.teacher_file import read_teacher
from bench.training.examples import field_of
from eval.games.chess.features import INPUTS, STAGES
from eval.nnue.heads import HEAD_BYTES, Head, Values, weigh
from eval.nnue.network import Network
from movegen.jit import Array, Ints, address_of, aligned_zeros, inline, kernel
from movegen.jit.intrinsics import divide
from movegen.jit.layers import (
    LANES,
    all_ints,
    clip_ints,
    load_ints,
    shift_down,
    store_ints,
    total_of_ints,
)

_HIDDEN, _ONE = 15, 127
_OUTPUT_DIVISOR, _DIRECT_GAIN, _DIRECT_SCALE = 16, 600 * 16, 127 * 64
_KING_BUCKETS = np.array([4 * (square >> 3) + (square & 3) for square in range(64)])
_ROWS = FIRST_INPUT + INPUTS

_EMPTY_GAIN, _GAIN_PER_OFFICER = 0.96, 0.005
"""A lead counts for more while there are pieces left to make it tell."""


class NetworkTeacher:
    def __init__(self, data: bytes) -> None:
        """`data` is what Stockfish's `export_net` writes."""
        weights = read_teacher(data)
        self.release, self._layer = weights.release, FirstLayer.new()
        parts = _KING_BUCKETS, weights.weights, weights.biases, weights.heads, np.zeros(0)
        self._strips, self._layer.limit = Strips(Network("teacher", *parts), self._layer), _ONE
        material = weights.material.reshape(-1, INPUTS, STAGES)
        self._material = aligned_zeros(len(material) * _ROWS * LANES, np.int32)
        self._material.reshape(-1, _ROWS, LANES)[:, FIRST_INPUT:, :STAGES] = material

    @classmethod
    def of_file(cls, path: Path) -> "NetworkTeacher":
        try:
            return cls(path.read_bytes())
        except OSError as error:
            raise TeacherError(f"cannot read the teacher {path}: {error.strerror}") from None

    @classmethod
    def of_program(cls, program: str) -> "NetworkTeacher":
        with tempfile.TemporaryDirectory() as folder:
            commands = b"export_net teacher.nnue\nquit\n"
            subprocess.run([program], input=commands, cwd=folder, stdout=subprocess.DEVNULL)
            exported = Path(folder, "teacher.nnue")
            if not exported.exists():
                raise TeacherError(f"{program} wrote no network in answer to export_net")
            return cls.of_file(exported)

    @staticmethod
    def planner() -> Planner:
        """One thread's place to work."""
        return Planner(FEATURES, _KING_BUCKETS)

    def outputs(self, planner: Planner, examples: Array) -> Array:
        """For each example's mover, in Stockfish's units."""
        plan, (material, rest) = planner.link(examples), np.zeros((2, len(examples)), np.int32)
        run_chains(self._layer, plan)
        _add_material(plan, address_of(self._material), Values.new(), material)
        _run_heads(plan, self._layer.heads, Values.new(), len(examples), rest)
        material = np.trunc(material / 2)
        parts = (material, rest) if self.release.rounds_each_part else (material + rest,)
        return sum(np.trunc(part / _OUTPUT_DIVISOR) for part in parts)

    def labelled(self, planner: Planner, samples: Array) -> Array:
        """The samples as examples, with the teacher's scores."""
        examples, scale = examples_of(samples), 100 / self.release.units_per_pawn
        gains = _EMPTY_GAIN + _GAIN_PER_OFFICER * fields_of(samples)["officers"]
        field_of(examples, "score")[:] = np.rint(self.outputs(planner, examples) * gains * scale)
        return examples


@kernel
def _add_material(plan: Plan, tables: int, values: Values, leads: Ints) -> None:
    """The part of the score that comes straight from the features: the mover's less the other's."""
    for place in range(plan.count):
        chain, end, sums = chain_at(plan, place), 0, all_ints(0)
        table = tables + 4 * LANES * _ROWS * chain.bucket
        for index in range(chain.length):
            link = chain.links[index]
            start, end = end, end + link.changes
            sums *= all_ints(not link.is_fresh)
            for change in range(start, end):
                row = load_ints(table + 4 * LANES * chain.changes[change])
                sums += row * all_ints(1 if link.is_fresh or not change - start & 1 else -1)
            store_ints(address_of(values.first), sums)
            leads[link.example] += values.first[link.head] * (1 - 2 * link.is_waiting)


@inline
def _run_small_layers(head: Head, values: Values) -> int:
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
    return output


@kernel
def _run_heads(plan: Plan, heads: int, values: Values, count: int, outputs: Ints) -> None:
    for index in range(count):
        head = Head(heads + example_at(plan, index).head * HEAD_BYTES)
        store_ints(address_of(values.first), first_layer_of(plan, index, head))
        outputs[index] = _run_small_layers(head, values)
