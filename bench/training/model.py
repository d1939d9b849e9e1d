"""A network in floating point, as it is trained, and its checkpoints.

Version 2 of the checkpoint was chess's, and called the rows `inputs`. Version 1 was of three kinds:
self-play's, with today's tables; a flat chess network's; and reversi's, with the terms alone.
"""

import math
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from bench.training.adam import Parameters, float_table
from bench.training.archives import read_archive, write_archive
from bench.training.heads import (
    HEAD_LIMIT,
    float_heads,
    head_floats,
    rounded,
    rounded_heads,
    start_small_layers,
    unround_heads,
)
from eval.nnue.features import FINE_BITS, Features
from eval.nnue.heads import FIRST, VALUE_SCALE, Heads
from eval.nnue.network import TERM_UNIT, Network, load_network
from eval.nnue.older import FLAT_HIDDEN_SCALE, FLAT_OUTPUT_SCALE, FlatLayer
from eval.nnue.rows import MOST_SUMS
from movegen.errors import InputError
from movegen.jit import Array
from movegen.jit.vectors import SHORT_LANES

CHECKPOINT, CHECKPOINT_VERSION = "checkpoint.npz", 3
_PARTING_NOISE = 0.03


class Model:
    def __init__(self, features: Features, sums: int, buckets: int = 1, seed: int = 0) -> None:
        """An untrained one. Its buckets start alike, and part only as far as the data asks."""
        if sums % SHORT_LANES or not 0 < sums <= MOST_SUMS or buckets not in features.bucket_counts:
            raise InputError(f"{features.name} cannot have {sums} sums in {buckets} buckets")
        self.features, self.sums, self.steps = features, sums, 0
        self.buckets, self.twins = features.buckets(buckets), features.term_twins().astype(np.int32)
        self.fine_bits = 0 if features.players == 2 else FINE_BITS
        self.row_scale = VALUE_SCALE << self.fine_bits
        self.row_limit = HEAD_LIMIT if self.fine_bits else 127 / VALUE_SCALE
        count, products = features.head_shape(sums)
        self.rows = Parameters.zeros(buckets, features.inputs, sums)
        self.biases = Parameters.zeros(1, sums)
        self.heads = Parameters.zeros(count, head_floats(products))
        self.terms = float_table(1 + features.stages, len(self.twins), 2)
        """Pairs of a weight and its visits: for all stages together, and then for each one."""

        chance, heads = np.random.default_rng(seed), float_heads(self.heads.weights)
        spread = 0.3 / math.sqrt(features.slots)
        self.rows.weights[:] = chance.normal(0, spread, (features.inputs, sums))
        own = chance.normal(0, 2 * math.sqrt(features.players / sums), (sums // 2, FIRST))
        if features.players == 2:
            self.biases.weights[:], heads.first_weights[:] = 0.2, np.vstack([own, -own])
        else:
            # It begins by adding next to nothing to the game's base.
            self.biases.weights[:], heads.first_weights[..., 1:] = 0.3, own[:, 1:]
        start_small_layers(heads, chance)

    @classmethod
    def of_network(
        cls, features: Features, network: Network, buckets: int | None = None
    ) -> "Model":
        """The weights of a finished network, to be trained further. In another number of buckets,
        each has the mean of the rows that its anchors had."""
        is_flat = isinstance(network.heads, FlatLayer)
        sums = len(network.biases) * (2 if is_flat else 1)
        model = cls(features, sums, buckets or int(network.buckets.max()) + 1)
        earlier = network.rows.reshape(-1, features.inputs, len(network.biases))
        parents = (network.buckets[model.buckets == it] for it in np.unique(model.buckets))
        rows = np.array([earlier[among].mean(axis=0) for among in parents])
        model.take_terms(TERM_UNIT * network.terms.astype(np.float32))
        if isinstance(network.heads, Heads):
            model.rows.weights[:] = rows / model.row_scale
            model.biases.weights[:] = network.biases / model.row_scale
            unround_heads(network.heads, model.heads.weights)
            return model
        # A square is the product of two equal sums. Opposite noise lets them grow apart.
        noise = np.random.default_rng(0).normal(0, _PARTING_NOISE, rows.shape[1:])
        halves = np.concatenate([rows / FLAT_HIDDEN_SCALE + sign * noise for sign in (1, -1)], -1)
        model.rows.weights[:] = halves.clip(-model.row_limit, model.row_limit)
        model.biases.weights[:] = np.tile(network.biases / FLAT_HIDDEN_SCALE, 2)
        heads, flat = float_heads(model.heads.weights), network.heads
        heads.first_weights[..., 0] = flat.output_weights.reshape(-1, sums) / FLAT_OUTPUT_SCALE
        heads.last_biases[:] = flat.output_biases / (FLAT_HIDDEN_SCALE * FLAT_OUTPUT_SCALE)
        return model

    @classmethod
    def of_checkpoint(cls, features: Features, stored: Mapping[str, Array]) -> "Model":
        if "weights" in stored:
            model = cls.of_network(features, _oldest_network(features, stored["weights"]))
        else:
            names = {name.replace("inputs_", "rows_"): name for name in stored}
            buckets, _, sums = stored[names["rows_weights"]].shape
            model = cls(features, sums, buckets)
            for name, table in model._tables().items():
                if table.size:
                    table[:] = stored[names[name]]
        model.steps = int(np.sum(stored.get("steps", 0)))
        return model

    def take_terms(self, by_stage: Array) -> None:
        self.terms[0, :, 0] = by_stage.mean(axis=0)
        self.terms[1:, :, 0] = by_stage - by_stage.mean(axis=0)

    def rounded_terms(self) -> Array:
        terms = (self.terms[1:, :, 0] + self.terms[0, :, 0]) / TERM_UNIT
        return rounded(terms.clip(-127, 127), 1, "i1").take(self.twins, axis=1)

    def rounded_biases(self) -> Array:
        return rounded(self.biases.weights[0], self.row_scale, "<i2")

    def quantised(self) -> Network:
        rows = rounded(self.rows.weights, self.row_scale, self.features.row_type)
        return Network(
            self.features.name,
            self.buckets,
            rows.reshape(-1, self.sums),
            self.rounded_biases(),
            rounded_heads(self.heads.weights),
            self.rounded_terms(),
        )

    def save(self, path: Path, **extras: Any) -> None:
        write_archive(path, CHECKPOINT_VERSION, {"steps": self.steps, **self._tables(), **extras})

    def _tables(self) -> dict[str, Array]:
        parts = {"rows": self.rows, "biases": self.biases, "heads": self.heads}
        tables = {f"{p}_{name}": table for p in parts for name, table in vars(parts[p]).items()}
        return tables | {"terms": self.terms}


def read_checkpoint(path: Path) -> AbstractContextManager[Mapping[str, Array]]:
    return read_archive(path, "checkpoint", CHECKPOINT_VERSION)


def network_at(path: Path, features: Features) -> Network:
    """That of a network file, a checkpoint or a run's folder, in the shape that it was trained."""
    if not (path.is_dir() or (path.is_file() and _is_archive(path))):
        return load_network(path, features)
    with read_checkpoint(path / CHECKPOINT if path.is_dir() else path) as stored:
        if "weights" in stored:
            return _oldest_network(features, stored["weights"])
        return Model.of_checkpoint(features, stored).quantised()


def _is_archive(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(2) == b"PK"
    return False


def _oldest_network(features: Features, table: Array) -> Network:
    """A flat network's table has its rows, its biases, its output weights and their biases."""
    if features.players == 1:
        model = Model(features, features.sums)
        model.take_terms(features.older_terms(table))
        return model.quantised()
    (rows, width), stages = table.shape, features.stages
    buckets = rows // features.inputs
    shape, end = Model(features, width, buckets), buckets * features.inputs + 1
    hidden = rounded(table[:end], FLAT_HIDDEN_SCALE, "<i2")
    flat = FlatLayer(
        rounded(table[end:-1].reshape(stages, 2, -1), FLAT_OUTPUT_SCALE, "<i2"),
        rounded(table[-1, :stages], FLAT_HIDDEN_SCALE * FLAT_OUTPUT_SCALE, "<i4"),
    )
    return Network(
        features.name, shape.buckets, hidden[:-1], hidden[-1], flat, shape.rounded_terms()
    )
