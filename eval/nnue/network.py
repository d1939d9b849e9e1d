"""A network, and the file that holds it.

    buckets   for each anchor, which set of rows a view uses
    rows      by bucket and input. Those of a position's features are added up in 16 bits.
    heads     the layers (`heads.py`) that take the sums to a score
    terms     a byte for each stage and term

The mover's score is what the game calls its base, plus its terms, plus what the layers say. With a
view for each player, rows have 8 bits, and each stage has a head that gives the mover's score. With
one view, rows have 16 bits, and each stage has a head for each mover that gives player 1's score.

The file is `MAGIC`, the version in four bytes, and then a NumPy archive of those arrays. Version 3
had no buckets, and `older.py` reads versions 1 and 2.
"""

import io
import struct
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import BinaryIO

import numpy as np

from eval.nnue.features import Features
from eval.nnue.heads import Heads
from eval.nnue.older import FlatLayer, read_older
from eval.nnue.rows import MOST_SUMS
from movegen.errors import InputError
from movegen.files import write_file
from movegen.jit import Array, aligned_zeros, kept_property
from movegen.jit.vectors import SHORT_LANES

MAGIC = b"ZERMNNUE"
FORMAT_VERSION, _FIRST_ARCHIVE_VERSION = 4, 3
_HEADER = struct.Struct("<8sI")

TERM_UNIT = 2
MOST_BUCKETS = 32


class NetworkError(InputError):
    """A file that is not a network that this version can use."""


class OtherGame(NetworkError):
    """A sound network, which learned another game."""


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    """That of its `Features`."""
    buckets: Array
    rows: Array
    biases: Array
    heads: Heads | FlatLayer
    terms: Array

    @kept_property
    def packed_heads(self) -> Array:
        return self.heads.packed()

    def save(self, path: Path) -> None:
        names = "name", "buckets", "rows", "biases", "terms"
        arrays = {name: getattr(self, name) for name in names} | vars(self.heads)
        # Rows of bytes are many and shrink little, and inflating them would slow every start.
        save = np.savez if self.rows.itemsize == 1 else np.savez_compressed
        save(archive := io.BytesIO(), **arrays)
        write_file(path, _HEADER.pack(MAGIC, FORMAT_VERSION) + archive.getvalue())


def load_network(path: Path, features: Features, *, may_extend: bool = True) -> Network:
    """With `may_extend`, it may be a network of the features that these extend."""
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        with path.open("rb") as stream:
            return _fitted(_read(stream), features, may_extend)
    except OtherGame as error:
        raise OtherGame(f"the network {path} is for {error}, not {features.name}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError):
        raise NetworkError(f"cannot use the network {path}: it is damaged or cut short") from None
    except (OSError, ValueError) as error:
        raise NetworkError(f"cannot use the network {path}: {error}") from None


def built_in_network(features: Features) -> Network:
    """Read once, however many games are played with it."""
    assert features.network
    if (key := (features.network, features.name)) not in _built_in:
        # Compiled code may have the address of one that another thread has just put here.
        _built_in.setdefault(key, load_network(features.network, features))
    return _built_in[key]


_built_in: dict[tuple[Path, str], Network] = {}


def _read(stream: BinaryIO) -> Mapping[str, Array]:
    header = stream.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise ValueError("it is not a Zermelo network")
    if not 0 < (version := _HEADER.unpack(header)[1]) <= FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version}, and this engine reads up to {FORMAT_VERSION}"
        )
    if version < _FIRST_ARCHIVE_VERSION:
        stream.seek(0)
        return read_older(stream.read())
    with zipfile.ZipFile(stream) as archive:
        # A member is read whole, so that its checksum is tested before NumPy believes its header.
        members = ((name, io.BytesIO(archive.read(name))) for name in archive.namelist())
        stored = {name.removesuffix(".npy"): np.load(data) for name, data in members}
    return stored if version == FORMAT_VERSION else stored | {"buckets": np.zeros(1, np.uint8)}


def _fitted(stored: Mapping[str, Array], features: Features, may_extend: bool) -> Network:
    def array(name: str, kind: str, shape: tuple[int, ...]) -> Array:
        found = arrays[name]
        if (found.shape, found.dtype) != (shape, np.dtype(kind)):
            raise ValueError(f"its {name} do not fit the game's features, which have changed")
        aligned = aligned_zeros(found.size, kind).reshape(shape)
        aligned[:] = found
        return aligned

    if (name := str(stored["name"])) not in (features.name, may_extend and features.extends):
        raise OtherGame(name)
    arrays, sums = dict(stored), stored["biases"].size
    buckets = array("buckets", "u1", (features.anchors,))
    count = int(buckets.max()) + 1
    if sums % SHORT_LANES or not 0 < sums <= MOST_SUMS or count > MOST_BUCKETS:
        raise ValueError(f"its shape is impossible: {sums} sums, {count} buckets")
    if name != features.name:
        rows = arrays["rows"].reshape(count, -1, sums)
        added = (0, 0), (0, features.inputs - rows.shape[1]), (0, 0)
        arrays["rows"] = np.pad(rows, added).reshape(-1, sums)
    kind = FlatLayer if "output_weights" in stored and features.players == 2 else Heads
    layout = zip(fields(kind), kind.layout(*features.head_shape(sums)), strict=True)
    row_type = "<i2" if kind is FlatLayer else features.row_type
    return Network(
        features.name,
        buckets,
        array("rows", row_type, (count * features.inputs, sums)),
        array("biases", "<i2", (sums,)),
        kind(*(array(field.name, *shape) for field, shape in layout)),
        array("terms", "i1", (features.stages, len(features.term_twins()))),
    )
