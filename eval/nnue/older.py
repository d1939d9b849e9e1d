"""Networks of versions 1 and 2, which were all chess's.

The file is little-endian: `_HEADER`, then the arrays one after another, then a SHA-256 of all that
came before. Version 2 has today's layers. Version 1 has a `FlatLayer` in place of the heads.
"""

import hashlib
import math
import struct
from dataclasses import dataclass, fields

import numpy as np

from eval.nnue.heads import UNIT, Heads
from movegen.jit import Array, Ints, inline
from movegen.jit.intrinsics import divide
from movegen.jit.vectors import (
    SHORT_LANES,
    clip_shorts,
    load_shorts,
    no_sums,
    paired_products,
    total_of_sums,
)

FLAT_HIDDEN_SCALE, FLAT_OUTPUT_SCALE = 255, 64
"""What 1.0 becomes in the integer weights."""
_MOST_FLAT_WEIGHT = 127
"""So that its product with a hidden value fits 16 bits."""
_HEADER = struct.Struct("<8sIII")
"""Magic, version, width, number of king buckets."""
_INPUTS, _STAGES, _CHECKSUM_BYTES = 768, 8, 32


@dataclass(frozen=True, eq=False)
class FlatLayer:
    """Both views' sums are clipped to 0..1, squared, and weighed by the stage's weights."""

    output_weights: Array
    output_biases: Array

    def __post_init__(self) -> None:
        if abs(self.output_weights.astype(np.int32)).max() > _MOST_FLAT_WEIGHT:
            raise ValueError(f"an output weight is beyond {_MOST_FLAT_WEIGHT}")

    @staticmethod
    def layout(count: int, sums: int) -> list[tuple[str, tuple[int, ...]]]:
        return [("<i2", (count, 2, sums)), ("<i4", (count,))]

    def packed(self) -> Array:
        """For each stage, its weights and then its bias."""
        weights = self.output_weights.reshape(len(self.output_biases), -1)
        return np.hstack([weights, self.output_biases[:, None].view(np.int16)])


@inline
def flat_score(packed: int, stage: int, own: int, other: int, length: int) -> int:
    totals, weights = no_sums(), packed + stage * (4 * length + 4)
    for sums in (own, other):
        for block in range(0, 2 * length, 2 * SHORT_LANES):
            hidden = clip_shorts(load_shorts(sums + block), FLAT_HIDDEN_SCALE)
            totals += paired_products(hidden * load_shorts(weights + block), hidden)
        weights += 2 * length
    output = total_of_sums(totals) + FLAT_HIDDEN_SCALE * Ints(weights)[0]
    return divide(output * UNIT, FLAT_HIDDEN_SCALE * FLAT_HIDDEN_SCALE * FLAT_OUTPUT_SCALE)


def read_older(data: bytes) -> dict[str, Array]:
    """The arrays that a file of today would have."""
    _, version, width, buckets = _HEADER.unpack(data[: _HEADER.size].ljust(_HEADER.size, b"\0"))
    kind, row_type, sums = (FlatLayer, "<i2", width) if version == 1 else (Heads, "i1", 2 * width)
    names = "buckets", "rows", "biases", *(field.name for field in fields(kind))
    layout = [("u1", (64,)), (row_type, (buckets * _INPUTS, sums)), ("<i2", (sums,))]
    layout += kind.layout(_STAGES, sums)
    sizes = [np.dtype(item).itemsize * math.prod(shape) for item, shape in layout]
    if len(data) != (expected := _HEADER.size + sum(sizes) + _CHECKSUM_BYTES):
        hint = "; was it cut short?" if len(data) < expected else ""
        raise ValueError(f"it has {len(data)} bytes, not {expected}{hint}")
    if hashlib.sha256(memoryview(data)[:-_CHECKSUM_BYTES]).digest() != data[-_CHECKSUM_BYTES:]:
        raise ValueError("it is damaged: its checksum is wrong")
    arrays, start = {"name": np.array("chess"), "terms": np.zeros((_STAGES, 0), "i1")}, _HEADER.size
    for name, (item, shape), size in zip(names, layout, sizes, strict=True):
        arrays[name], start = np.ndarray(shape, item, data, start), start + size
    return arrays
