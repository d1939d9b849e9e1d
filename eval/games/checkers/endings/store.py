"""The tables' file in the cache folder: gzip, whose checksum shows damage, round a header and the
results."""

import gzip
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from eval.games.checkers.endings.retrograde import fill, materials
from eval.games.checkers.endings.tables import MOST_PIECES, Tables, new_tables
from movegen.files import replacing, writing
from movegen.jit import cache

_VERSION = 1
_HEADER = f"Zermelo checkers endings, version {_VERSION}\n".encode()
_CHUNK = 1 << 18
"""Bytes. Reading more at once would hold the interpreter's lock long enough to delay a move."""
_COMPRESSION = 3

_Materials = list[tuple[int, int, int, int]]


def path_of(most_pieces: int = MOST_PIECES) -> Path:
    return cache.folder() / f"checkers-endings-{most_pieces}.v{_VERSION}.gz"


def load(most_pieces: int = MOST_PIECES) -> Tables | None:
    """None if the file is missing or damaged."""
    tables, memory = new_tables(most_pieces)
    try:
        with gzip.open(path_of(most_pieces)) as file:
            if file.read(len(_HEADER)) != _HEADER:
                return None
            size = sum(
                file.readinto(memory[at : at + _CHUNK]) for at in range(0, memory.size, _CHUNK)
            )
            # The checksum is tested on reaching the end.
            return tables if size == memory.size and not file.read(1) else None
    except (OSError, EOFError, zlib.error):
        return None


def load_or_build(
    most_pieces: int = MOST_PIECES,
    track: Callable[[_Materials], Iterable[tuple[int, int, int, int]]] = iter,
) -> Tables:
    """Processes that ask together share one build. Raises `FileError` if it cannot be kept."""
    path = path_of(most_pieces)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if tables := load(most_pieces):
                return tables
            tables, memory = new_tables(most_pieces)
            for material in track(list(materials(most_pieces))):
                fill(tables, material)
            with replacing(path) as draft, gzip.open(draft, "wb", _COMPRESSION) as file:
                file.write(_HEADER)
                file.write(memory)
    return tables
