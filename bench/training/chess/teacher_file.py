"""Reading the file that Stockfish's `export_net` writes.

    header       version, a hash of the shape, and a description with its length
    first layer  a hash; then biases, weights, and the part of the score that is a plain sum
    8 heads      a hash each; then the biases and weights of layers of 16, 32 and 1

All is little-endian. Since Stockfish 16, each array of the first layer is packed as signed LEB128.
"""

import io
import math
import struct
from dataclasses import dataclass

import numpy as np

from bench.training.chess.stockfish import TeacherError
from eval.games.chess.features import INPUTS, STAGES
from eval.nnue.heads import Heads
from movegen.games.chess.board import KING
from movegen.jit import Array, Bytes, Ints, address_of, aligned_zeros, kernel

_VERSION = 0x7AF32F20
_KING_BUCKETS, _PLANES = 32, 11
_PACKED = b"COMPRESSED_LEB128"


@dataclass(frozen=True)
class Release:
    name: str
    sums: int
    is_packed: bool
    rounds_each_part: bool
    units_per_pawn: int
    """What brings its output to the scale of our networks."""


_RELEASES = {
    0x1C102EF2: Release("15.1", 1024, False, False, 361),
    0x1C1020F2: Release("17.1", 3072, True, True, 425),
}
"""By the hash of the shape."""
READABLE = "Stockfish 15.1's network, or the large one of Stockfish 17.1"


@dataclass(frozen=True, eq=False)
class TeacherWeights:
    """The tables have a row for each of our features."""

    release: Release
    biases: Array
    weights: Array
    material: Array
    heads: Heads


def read_teacher(data: bytes) -> TeacherWeights:
    stream = io.BytesIO(data)
    try:
        version, shape, description = struct.unpack("<III", stream.read(12))
        if version != _VERSION or shape not in _RELEASES:
            raise ValueError("it has another version or shape")
        release = _RELEASES[shape]
        stream.read(description + 4)
        read = _packed_array if release.is_packed else _array
        biases = read(stream, "<i2", release.sums)
        weights = read(stream, "<i2", _KING_BUCKETS, _PLANES, 64, release.sums)
        material = read(stream, "<i4", _KING_BUCKETS, _PLANES, 64, STAGES)
        layers = []
        for _ in range(STAGES):
            stream.read(4)
            for inputs, outputs in ((release.sums, 16), (32, 32), (32, 1)):
                offsets = _array(stream, "<i4", outputs)
                layers += [_array(stream, "i1", outputs, inputs).T.squeeze(), offsets.squeeze()]
    except (struct.error, ValueError) as error:
        raise TeacherError(f"the teacher is not {READABLE}: {error}") from None
    heads = Heads(*(np.array(layers[part::6]) for part in range(6)))
    return TeacherWeights(release, biases, _in_our_order(weights), _in_our_order(material), heads)


def _array(stream: io.BytesIO, kind: str, *shape: int) -> Array:
    size = np.dtype(kind).itemsize * math.prod(shape)
    if len(data := stream.read(size)) < size:
        raise ValueError("it is cut short")
    return np.frombuffer(data, kind).reshape(shape)


def _packed_array(stream: io.BytesIO, kind: str, *shape: int) -> Array:
    if stream.read(len(_PACKED)) != _PACKED:
        raise ValueError("its first layer is not packed")
    packed, values = _array(stream, "u1", int(_array(stream, "<u4"))), np.zeros(shape, np.int32)
    if np.count_nonzero(packed < 128) != values.size:
        raise ValueError("its first layer is damaged")
    _unpack(address_of(packed), values.size, address_of(values))
    return values.astype(kind)


@kernel
def _unpack(packed: int, count: int, values: int) -> None:
    """Seven bits to a byte, the lowest first. The eighth is clear in a number's last byte."""
    for index in range(count):
        value, bits, byte = 0, 0, 128
        while byte & 128:
            byte = Bytes(packed)[0]
            value |= (byte & 127) << bits
            bits, packed = min(bits + 7, 35), packed + 1
        Ints(values)[index] = value - ((byte >> 6 & 1) << bits)


def _in_our_order(table: Array) -> Array:
    """Stockfish keeps the king on files e to h, counts its buckets from the far side, and has one
    plane for both kings."""
    ordered = aligned_zeros(32 * INPUTS * table.shape[-1], table.dtype).reshape(32, 12, 64, -1)
    planes, squares = np.arange(12).clip(max=2 * KING), np.arange(64) ^ 7
    for bucket in range(32):
        ordered[bucket] = table[bucket ^ 28][planes][:, squares]
    return ordered.reshape(32 * INPUTS, -1)
