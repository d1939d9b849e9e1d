"""A network for any game, and the file that holds it.

    sums      the rows of a position's features, added up in 16 bits
    layers    a head (`heads.py`) for each stage and mover, which gives player 1's score
    terms     a byte for each stage and term

The mover's score is what the game calls its base, plus its terms, plus what the layers say.

The file is `MAGIC`, the version in four bytes, and then a compressed NumPy archive. Versions 1 and
2 are chess's, whose features depend on where the kings are.
"""

import io
import struct
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from eval.nnue.features import Features
from eval.nnue.heads import Heads
from movegen.errors import InputError
from movegen.files import write_file
from movegen.jit import Array, aligned_zeros, kept_property
from movegen.jit.vectors import SHORT_LANES

MAGIC = b"ZERMNNUE"
ANY_GAME_VERSION = 3
_HEADER = struct.Struct("<8sI")

UNIT = 200
"""The score that an output of 1.0 stands for."""
TERM_UNIT = 2
FINE_BITS = 3
"""Rows are this much finer than the sums need be, since a feature may be added dozens of times."""
WIDEST = 1024


class NetworkError(InputError):
    """A file that is not a network that this version can use."""


class OtherGame(NetworkError):
    """A sound network, which learned another game."""


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    """That of its `Features`."""
    rows: Array
    biases: Array
    heads: Heads
    """By stage, then mover."""
    terms: Array

    @kept_property
    def packed_heads(self) -> Array:
        return self.heads.packed()

    def save(self, path: Path) -> None:
        arrays = {**vars(self.heads), "rows": self.rows, "biases": self.biases, "terms": self.terms}
        np.savez_compressed(archive := io.BytesIO(), name=self.name, **arrays)
        write_file(path, _HEADER.pack(MAGIC, ANY_GAME_VERSION) + archive.getvalue())


def load_network(path: Path, features: Features) -> Network:
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        return _unpack(path.read_bytes(), features)
    except OtherGame as error:
        raise OtherGame(f"the network {path} is for {error}, not {features.name}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError):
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


def _unpack(data: bytes, features: Features) -> Network:
    if len(data) < _HEADER.size or not data.startswith(MAGIC):
        raise ValueError("it is not a Zermelo network")
    if (version := _HEADER.unpack_from(data)[1]) < ANY_GAME_VERSION:
        raise OtherGame("chess")
    if version > ANY_GAME_VERSION:
        raise ValueError(
            f"it has format version {version}, and this engine reads up to {ANY_GAME_VERSION}"
        )
    stored = np.lib.npyio.NpzFile(io.BytesIO(data[_HEADER.size :]))
    if stored["name"] != features.name:
        raise OtherGame(stored["name"])
    sums = stored["biases"].size
    if sums % SHORT_LANES or not 0 < sums <= WIDEST:
        raise ValueError(f"its width is impossible: {sums}")

    def array(name: str, kind: str, shape: tuple[int, ...]) -> Array:
        found = stored[name]
        if (found.shape, found.dtype) != (shape, np.dtype(kind)):
            raise ValueError(f"its {name} do not fit the game's features, which have changed")
        aligned = aligned_zeros(found.size, kind).reshape(shape)
        aligned[:] = found
        return aligned

    layout = zip(fields(Heads), Heads.layout(2 * features.stages, sums // 2), strict=True)
    return Network(
        features.name,
        array("rows", "<i2", (features.count, sums)),
        array("biases", "<i2", (sums,)),
        Heads(*(array(field.name, *kind) for field, kind in layout)),
        array("terms", "i1", (features.stages, len(features.term_twins()))),
    )
