"""The network's shape, its weights, and the file that holds them.

    inputs     for each side's view: its king's bucket x 12 pieces x 64 squares
    sums       twice `width` for each view, from weights of 8 bits
    output     one of 8 heads (`eval/nnue/heads.py`), by the number of pieces; times `CENTIPAWNS`

A side sees the board with itself at the bottom and its king on files a to d.

Version 1 is `FlatNetwork`: `width` sums from weights of 16 bits, clipped to 0..1 and squared, and
then one of 8 rows of output weights.

The file is little-endian: `_HEADER`, then the arrays in the order of `_layout`, then a SHA-256 of
all that came before.
"""

import hashlib
import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eval.nnue.heads import Heads
from eval.nnue.network import ANY_GAME_VERSION, MAGIC, UNIT, NetworkError
from eval.nnue.rows import MOST_SUMS
from movegen.files import write_file
from movegen.jit import Array, aligned_zeros, kept, kept_property
from movegen.jit.vectors import SHORT_LANES

INPUTS = 12 * 64
OUTPUT_BUCKETS = 8
MOST_KING_BUCKETS = 32
MOST_WIDTH = MOST_SUMS // 2
CENTIPAWNS = UNIT

FLAT_HIDDEN_SCALE = 255
FLAT_OUTPUT_SCALE = 64
"""The scales are what 1.0 becomes in the integer weights."""
_MOST_FLAT_OUTPUT_WEIGHT = 127
"""So that its product with a hidden value fits 16 bits."""

_FLAT_VERSION, FORMAT_VERSION = 1, 2
_HEADER = struct.Struct("<8sIII")
"""Magic, version, width, number of king buckets."""
_CHECKSUM_BYTES = 32

_BUILT_IN = Path(__file__).with_name("zermelo.nnue")


@dataclass(frozen=True, eq=False)
class _FirstLayer:
    king_buckets: Array
    """By the king's square, as its own side sees it."""
    input_weights: Array
    hidden_biases: Array

    def _write(self, path: Path, version: int, width: int, rest: Iterable[Array]) -> None:
        buckets = len(self.input_weights) // INPUTS
        arrays = self.king_buckets, self.input_weights, self.hidden_biases, *rest
        data = _HEADER.pack(MAGIC, version, width, buckets)
        for array, (kind, _) in zip(arrays, _layout(version, width, buckets), strict=True):
            data += array.astype(kind).tobytes()
        write_file(path, data + hashlib.sha256(data).digest())


@dataclass(frozen=True, eq=False)
class Network(_FirstLayer):
    heads: Heads

    @property
    def width(self) -> int:
        return len(self.hidden_biases) // 2

    @kept_property
    def packed_heads(self) -> Array:
        return self.heads.packed()

    def save(self, path: Path) -> None:
        self._write(path, FORMAT_VERSION, self.width, vars(self.heads).values())


@dataclass(frozen=True, eq=False)
class FlatNetwork(_FirstLayer):
    output_weights: Array
    output_biases: Array

    @property
    def width(self) -> int:
        return len(self.hidden_biases)

    def save(self, path: Path) -> None:
        self._write(path, _FLAT_VERSION, self.width, (self.output_weights, self.output_biases))


def load_network(path: Path) -> Network | FlatNetwork:
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        with path.open("rb") as stream:
            return _unpack(stream, path.stat().st_size)
    except (OSError, ValueError) as error:
        raise NetworkError(f"cannot use the network {path}: {error}") from None


@kept
def built_in_network() -> Network | FlatNetwork:
    return load_network(_BUILT_IN)


def _layout(version: int, width: int, buckets: int) -> list[tuple[str, tuple[int, ...]]]:
    if version == _FLAT_VERSION:
        return [
            ("i1", (64,)),
            ("<i2", (buckets * INPUTS, width)),
            ("<i2", (width,)),
            ("<i2", (OUTPUT_BUCKETS, 2, width)),
            ("<i4", (OUTPUT_BUCKETS,)),
        ]
    first = [("i1", (64,)), ("i1", (buckets * INPUTS, 2 * width)), ("<i2", (2 * width,))]
    return [*first, *Heads.layout(OUTPUT_BUCKETS, 2 * width)]


def _unpack(stream: BinaryIO, length: int) -> Network | FlatNetwork:
    header = stream.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise ValueError("it is not a Zermelo network")
    _, version, width, buckets = _HEADER.unpack(header)
    if version == ANY_GAME_VERSION:
        raise ValueError("it is for another game than chess; set Game first")
    if not _FLAT_VERSION <= version <= FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version}, and this engine reads up to {ANY_GAME_VERSION}"
        )
    if width % SHORT_LANES or not (0 < width <= MOST_WIDTH and 0 < buckets <= MOST_KING_BUCKETS):
        raise ValueError(f"its shape is impossible: width {width}, {buckets} king buckets")
    layout = [(np.dtype(kind), shape) for kind, shape in _layout(version, width, buckets)]
    sizes = (kind.itemsize * math.prod(shape) for kind, shape in layout)
    expected = _HEADER.size + sum(sizes) + _CHECKSUM_BYTES
    if length != expected:
        hint = "; was it cut short?" if length < expected else ""
        raise ValueError(f"it has {length} bytes, not {expected}{hint}")

    arrays, digest = [], hashlib.sha256(header)
    for kind, shape in layout:
        array = aligned_zeros(math.prod(shape), kind.newbyteorder("="))
        digest.update(data := stream.read(array.nbytes))
        array[:] = np.frombuffer(data, kind)
        arrays.append(array.reshape(shape))
    if digest.digest() != stream.read():
        raise ValueError("it is damaged: its checksum is wrong")
    king_buckets, input_weights, hidden_biases, *rest = arrays
    if king_buckets.min() < 0 or king_buckets.max() >= buckets:
        raise ValueError("it names a king bucket that it does not have")
    if version == FORMAT_VERSION:
        return Network(king_buckets, input_weights, hidden_biases, Heads(*rest))
    if abs(rest[0].astype(np.int32)).max() > _MOST_FLAT_OUTPUT_WEIGHT:
        raise ValueError(f"an output weight is beyond {_MOST_FLAT_OUTPUT_WEIGHT}")
    return FlatNetwork(*arrays)
