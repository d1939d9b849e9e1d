"""The chess network in floating point, as it is trained, and its checkpoints."""

import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.training.adam import Parameters
from bench.training.heads import (
    float_heads,
    head_floats,
    rounded,
    rounded_heads,
    start_small_layers,
    unround_heads,
)
from eval.games.chess.network import (
    FLAT_HIDDEN_SCALE,
    FLAT_OUTPUT_SCALE,
    INPUTS,
    MOST_WIDTH,
    OUTPUT_BUCKETS,
    FlatNetwork,
    Network,
)
from eval.nnue.heads import (
    FIRST,
    VALUE_SCALE,
)
from movegen.errors import InputError
from movegen.files import replacing
from movegen.jit import Array
from movegen.jit.vectors import SHORT_LANES

_FLAT_VERSION, CHECKPOINT_VERSION = 1, 2

INPUT_LIMIT = 127 / VALUE_SCALE
"""What a byte can hold."""
_PARTS = "inputs", "biases", "heads"
_PARTING_NOISE = 0.03

# By rank from the side's own, then by file from a to d. The last row serves for the ranks left.
_KING_MAPS = {
    1: ((0, 0, 0, 0),),
    2: ((0, 0, 0, 0), (0, 0, 0, 0), (1, 1, 1, 1)),
    4: ((0, 0, 1, 1), (2, 2, 2, 2), (3, 3, 3, 3)),
    6: ((0, 0, 1, 2), (3, 3, 3, 3), (4, 4, 4, 4), (4, 4, 4, 4), (5, 5, 5, 5)),
    10: ((0, 1, 2, 3), (4, 4, 5, 5), (6, 6, 7, 7), (8, 8, 8, 8), (9, 9, 9, 9)),
    16: (
        *((0, 1, 2, 3), (4, 5, 6, 7), (8, 8, 9, 9), (10, 10, 11, 11)),
        *((12, 12, 13, 13), (12, 12, 13, 13), (14, 14, 15, 15)),
    ),
}
KING_BUCKET_COUNTS = tuple(_KING_MAPS)


def king_buckets(count: int) -> Array:
    ranks = _KING_MAPS[count]
    rows = [ranks[min(rank, len(ranks) - 1)] for rank in range(8)]
    return np.array([row + row[::-1] for row in rows], np.uint8).ravel()


@dataclass
class Model:
    inputs: Parameters
    """By king bucket, input and sum."""
    biases: Parameters
    heads: Parameters
    """Each is the start of a `HeadFloats`."""
    steps: int = 0

    @classmethod
    def untrained(cls, width: int, buckets: int, seed: int) -> "Model":
        model = cls(
            Parameters.zeros(buckets, INPUTS, 2 * width),
            Parameters.zeros(1, 2 * width),
            Parameters.zeros(OUTPUT_BUCKETS, head_floats(2 * width)),
        )
        # Buckets start alike, and part only as far as the data asks.
        chance, heads = np.random.default_rng(seed), float_heads(model.heads.weights)
        model.inputs.weights[:] = chance.normal(0, 0.04, (INPUTS, 2 * width))
        model.biases.weights[:] = 0.2
        own = chance.normal(0, 2 / math.sqrt(width), (width, FIRST))
        heads.first_weights[:] = np.vstack([own, -own])
        start_small_layers(heads, chance)
        return model

    @classmethod
    def of_network(cls, network: Network | FlatNetwork, buckets: int) -> "Model":
        """The weights of a finished network, to be trained further, in as many buckets or more."""
        model = cls.untrained(network.width, buckets, 0)
        inputs, heads = _split_buckets(network, buckets), float_heads(model.heads.weights)
        if isinstance(network, Network):
            model.inputs.weights[:] = inputs / VALUE_SCALE
            model.biases.weights[:] = network.hidden_biases / VALUE_SCALE
            unround_heads(network.heads, model.heads.weights)
            return model
        # A square is the product of two equal sums. Opposite noise lets them grow apart.
        noise = np.random.default_rng(0).normal(0, _PARTING_NOISE, inputs.shape[1:])
        halves = [inputs / FLAT_HIDDEN_SCALE + sign * noise for sign in (1, -1)]
        model.inputs.weights[:] = np.concatenate(halves, axis=-1).clip(-INPUT_LIMIT, INPUT_LIMIT)
        model.biases.weights[:] = np.tile(network.hidden_biases / FLAT_HIDDEN_SCALE, 2)
        outputs = network.output_weights.reshape(OUTPUT_BUCKETS, -1)
        heads.first_weights[..., 0] = outputs / FLAT_OUTPUT_SCALE
        heads.last_biases[:] = network.output_biases / (FLAT_HIDDEN_SCALE * FLAT_OUTPUT_SCALE)
        return model

    @property
    def buckets(self) -> int:
        return len(self.inputs.weights)

    @property
    def width(self) -> int:
        return int(self.biases.weights.size) // 2

    def rounded_biases(self) -> Array:
        return rounded(self.biases.weights[0], VALUE_SCALE, "i2")

    def quantised(self) -> Network:
        inputs = rounded(self.inputs.weights, VALUE_SCALE, "i1").reshape(-1, 2 * self.width)
        return Network(
            king_buckets(self.buckets),
            inputs,
            self.rounded_biases(),
            rounded_heads(self.heads.weights),
        )

    def save(self, path: Path, **extras: Array) -> None:
        with replacing(path) as draft, draft.open("wb") as stream:
            np.savez(
                stream, version=CHECKPOINT_VERSION, steps=self.steps, **self._tables(), **extras
            )

    @classmethod
    def load(cls, path: Path) -> "Model":
        """A checkpoint of version 1 becomes the same network in today's shape."""
        with _opened(path) as stored:
            if stored["version"] == _FLAT_VERSION:
                flat = _flat_network(stored["weights"])
                model = cls.of_network(flat, len(flat.input_weights) // INPUTS)
            else:
                buckets, _, sums = stored["inputs_weights"].shape
                _check_shape(sums // 2, buckets)
                model = cls.untrained(sums // 2, buckets, 0)
                for name, table in model._tables().items():
                    table[:] = stored[name]
            model.steps = int(stored["steps"])
        return model

    def _tables(self) -> dict[str, Array]:
        return {
            f"{part}_{name}": table
            for part in _PARTS
            for name, table in vars(getattr(self, part)).items()
        }


def checkpoint_network(path: Path) -> tuple[Network | FlatNetwork, int]:
    """The network that a checkpoint holds, in the shape in which it was trained, and its steps."""
    with _opened(path) as stored:
        if stored["version"] == _FLAT_VERSION:
            return _flat_network(stored["weights"]), int(stored["steps"])
    model = Model.load(path)
    return model.quantised(), model.steps


@contextmanager
def _opened(path: Path) -> Iterator[Mapping[str, Array]]:
    try:
        with np.load(path) as stored:
            if not _FLAT_VERSION <= stored["version"] <= CHECKPOINT_VERSION:
                raise ValueError(f"its format version is {stored['version']}")
            yield stored
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a usable checkpoint: {error}") from None


def _check_shape(width: int, buckets: int) -> None:
    if width % SHORT_LANES or not 0 < width <= MOST_WIDTH or buckets not in _KING_MAPS:
        raise ValueError(f"its width is {width}, with {buckets} king buckets")


def _flat_network(table: Array) -> FlatNetwork:
    """The rows are the inputs, the hidden biases, the output rows, and the output biases."""
    rows, width = table.shape
    buckets = rows // INPUTS
    _check_shape(width, buckets)
    hidden = rounded(table[: buckets * INPUTS + 1], FLAT_HIDDEN_SCALE, "i2")
    outputs = table[buckets * INPUTS + 1 : -1].reshape(OUTPUT_BUCKETS, 2, width)
    return FlatNetwork(
        king_buckets(buckets),
        hidden[:-1],
        hidden[-1],
        rounded(outputs, FLAT_OUTPUT_SCALE, "i2"),
        rounded(table[-1, :OUTPUT_BUCKETS], FLAT_HIDDEN_SCALE * FLAT_OUTPUT_SCALE, "i4"),
    )


def _split_buckets(network: Network | FlatNetwork, buckets: int) -> Array:
    """For each new bucket, the weights of the old one that held its squares."""
    new, parents = king_buckets(buckets), np.zeros(buckets, int)
    parents[new] = network.king_buckets
    if (parents[new] != network.king_buckets).any():
        raise InputError(f"the network's king buckets do not divide into this trainer's {buckets}")
    return network.input_weights.reshape(-1, INPUTS, len(network.hidden_biases))[parents]
