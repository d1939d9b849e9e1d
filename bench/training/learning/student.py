"""Any game's network in floating point, and the steps by which it learns."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bench.training.adam import Optimiser, Parameters, float_table
from bench.training.heads import (
    HEAD_LIMIT,
    Reversed,
    float_heads,
    head_floats,
    reverse,
    rounded,
    rounded_heads,
    start_small_layers,
    unround_heads,
)
from bench.training.learning.gradient import Desk, games_for, run_games
from bench.training.learning.lessons import Lessons
from eval.nnue.features import Features
from eval.nnue.heads import FIRST, VALUE_SCALE
from eval.nnue.learned import open_eye
from eval.nnue.network import FINE_BITS, TERM_UNIT, Network
from eval.nnue.rows import point_at
from movegen.jit import Array, address_of, aligned_zeros

_ROW_SCALE = VALUE_SCALE << FINE_BITS
_BATCH = 8000
_WARM_UP_STEPS = 20
_STEPS_PER_ROUNDING = 25
"""Of the terms, which are many and change slowly."""
_TERM_RATE = 0.06
"""A term that has been seen n times moves by about this over the root of n, of an error."""


class Student:
    def __init__(self, features: Features, sums: int, seed: int) -> None:
        """It begins by adding next to nothing to the game's base."""
        self.features, self.twins = features, features.term_twins().astype(np.int32)
        self.rows, self.biases = (
            Parameters.zeros(1, features.count, sums),
            Parameters.zeros(1, sums),
        )
        self.heads = Parameters.zeros(2 * features.stages, head_floats(sums // 2))
        self.terms = float_table(1 + features.stages, len(self.twins), 2)
        self.steps = np.zeros(1, np.int64)
        chance, heads = np.random.default_rng(seed), float_heads(self.heads.weights)
        spread = 0.3 / math.sqrt(features.slots)
        self.rows.weights[0, 1:] = chance.normal(0, spread, (features.count - 1, sums))
        self.biases.weights[:] = 0.3
        heads.first_weights[..., 1:] = chance.normal(0, 2 / math.sqrt(sums), (sums // 2, FIRST - 1))
        start_small_layers(heads, chance)

    @classmethod
    def of_network(cls, features: Features, network: Network) -> "Student":
        student = cls(features, len(network.biases), 0)
        student.rows.weights[:] = network.rows / _ROW_SCALE
        student.biases.weights[:] = network.biases / _ROW_SCALE
        unround_heads(network.heads, student.heads.weights)
        student.take_terms(TERM_UNIT * network.terms.astype(np.float32))
        return student

    def take_terms(self, by_stage: Array) -> None:
        self.terms[0, :, 0] = by_stage.mean(axis=0)
        self.terms[1:, :, 0] = by_stage - by_stage.mean(axis=0)

    def rounded_terms(self) -> Array:
        terms = (self.terms[1:, :, 0] + self.terms[0, :, 0]) / TERM_UNIT
        return rounded(terms.clip(-127, 127), 1, "i1").take(self.twins, axis=1)

    def network(self) -> Network:
        return Network(
            self.features.name,
            rounded(self.rows.weights[0], _ROW_SCALE, "<i2"),
            rounded(self.biases.weights[0], _ROW_SCALE, "<i2"),
            rounded_heads(self.heads.weights),
            self.rounded_terms(),
        )

    def tables(self) -> dict[str, Array]:
        """All that a checkpoint must keep."""
        parts = {"rows": self.rows, "biases": self.biases, "heads": self.heads}
        tables = {f"{p}_{name}": it for p in parts for name, it in vars(parts[p]).items()}
        return tables | {"terms": self.terms, "steps": self.steps}

    def restore(self, stored: Mapping[str, Array]) -> None:
        for name, table in self.tables().items():
            table[:] = stored[name]


class Tutor:
    """Shares each step among threads, each of which has a gradient of its own."""

    def __init__(self, student: Student, threads: int, thinning: int = 2) -> None:
        self._student, self._pool = student, ThreadPoolExecutor(threads)
        features, parts = student.features, (student.rows, student.biases, student.heads)
        self.optimisers = [Optimiser(part, threads, HEAD_LIMIT) for part in parts]
        self._rows, self._biases = (
            aligned_zeros(p.weights.size, np.int16).reshape(p.weights.shape[1:]) for p in parts[:2]
        )
        self._heads = rounded_heads(student.heads.weights).packed()
        self._terms = student.rounded_terms()
        self._backwards = aligned_zeros(len(self._heads), Reversed.dtype)
        images = [(np.arange(features.count), False), *features.symmetries()]
        self._symmetries = np.array([np.append(*image) for image in images], np.int16)
        self._start, self._data = features.rules.start(), features.data()
        self._spares = aligned_zeros(2 * threads, features.rules.state.dtype)
        self._desks = [self._new_desk(thread, thinning) for thread in range(threads)]
        self._round()

    def loss(self, lessons: Lessons) -> float:
        """The mean squared error."""
        return self.run(lessons, _starts(lessons), len(lessons.lengths), None)[0]

    def teach(
        self,
        lessons: Lessons,
        samples: int,
        rate: float,
        seed: int,
        on_step: Callable[[float], None],
    ) -> float:
        """The rate falls to 0 on the way. Returns the error over the last steps."""
        starts, steps, losses = _starts(lessons), math.ceil(samples / _BATCH), list[float]()
        games = games_for(_BATCH, lessons.positions / len(lessons.lengths))
        for step, luck in enumerate(np.random.default_rng(seed).integers(1 << 62, size=steps)):
            share = min((step + 1) / min(_WARM_UP_STEPS, steps), 1 - step / steps)
            for desk in self._desks:
                desk.term_rate = _TERM_RATE * share
            loss, count = self.run(lessons, starts, games, int(luck))
            self._student.steps += 1
            for optimiser in self.optimisers:
                optimiser.prepare(rate * share, int(self._student.steps[0]), max(1, count))
            self._share(self._step, len(self._desks))
            self._round()
            if (steps - 1 - step) % _STEPS_PER_ROUNDING == 0:
                self._terms[:] = self._student.rounded_terms()
            losses.append(loss)
            on_step((step + 1) / steps)
        return float(np.mean(losses[-1 - steps // 10 :]))

    def run(
        self, lessons: Lessons, starts: Array, games: int, seed: int | None
    ) -> tuple[float, int]:
        """The error and the number of samples. With a seed, their gradient is left to be used."""
        desks = self._desks[: 1 if seed is None else None]
        for thread, desk in enumerate(desks):
            desk.games, desk.starts = len(lessons.lengths), address_of(starts)
            desk.moves, desk.targets = address_of(lessons.moves), address_of(lessons.targets)
            desk.loss, desk.samples, desk.random_state = 0, 0, (seed or 0) + (thread << 40)
        share = math.ceil(games / len(desks))
        self._share(lambda thread: run_games(desks[thread], share, seed is not None), len(desks))
        count = sum(desk.samples for desk in desks)
        return sum(desk.loss for desk in desks) / max(1, count), count

    def _new_desk(self, thread: int, thinning: int) -> Desk:
        desk, student, features = Desk.new(), self._student, self._student.features
        open_eye(desk.eye, features, self._data)
        point_at(desk.rows, self._rows)
        desk.rules.assign(features.rules.table)
        desk.start, desk.spare_positions = (
            self._start.address,
            address_of(self._spares[2 * thread :]),
        )
        desk.symmetries, desk.symmetry_count = address_of(self._symmetries), len(self._symmetries)
        desk.feature_count, desk.biases = features.count, address_of(self._biases)
        desk.heads, desk.backwards = address_of(self._heads), address_of(self._backwards)
        gradients = (address_of(optimiser.gradients[thread]) for optimiser in self.optimisers)
        desk.row_gradient, desk.bias_gradient, desk.head_gradient = gradients
        desk.head_bytes, desk.thinning = student.heads.weights[0].nbytes, thinning
        desk.terms, desk.twins = address_of(student.terms), address_of(student.twins)
        desk.rounded_terms, desk.term_count = address_of(self._terms), len(student.twins)
        return desk

    def _step(self, thread: int) -> None:
        for optimiser in self.optimisers:
            optimiser.step(thread)

    def _round(self) -> None:
        self._rows[:] = np.rint(self._student.rows.weights[0] * _ROW_SCALE)
        self._biases[:] = np.rint(self._student.biases.weights[0] * _ROW_SCALE)
        heads = rounded_heads(self._student.heads.weights)
        heads.packed(self._heads)
        reverse(heads, self._backwards)

    def _share(self, job: Callable[[int], None], threads: int) -> None:
        others = [self._pool.submit(job, thread) for thread in range(1, threads)]
        job(0)
        for other in others:
            other.result()


def _starts(lessons: Lessons) -> Array:
    return np.append(0, np.cumsum(lessons.lengths, dtype=np.int64))
