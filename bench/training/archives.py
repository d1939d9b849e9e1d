"""Games and checkpoints are NumPy archives with a version, written whole or not at all."""

import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from movegen.errors import InputError
from movegen.files import replacing
from movegen.jit import Array


def write_archive(path: Path, version: int, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as draft, draft.open("wb") as stream:
        np.savez(stream, version=version, **arrays)


@contextmanager
def read_archive(path: Path, kind: str, newest: int) -> Iterator[Mapping[str, Array]]:
    """Whatever the block finds missing or out of shape is reported as a fault of the file."""
    try:
        # Given anything but an archive, `np.load` would advise unpickling it.
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as stored:
            if not 1 <= (version := stored.get("version", 1)) <= newest:
                raise ValueError(f"its format version is {version}, and the newest is {newest}")
            yield stored
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a usable {kind}: {error}") from None
