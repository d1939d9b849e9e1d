"""Writing a file whole or not at all. It is in the lowest layer because the compile cache is."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from movegen.errors import FileError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft for the block to write, which then takes the place of `path` in one step.

    If anything fails, `path` is as it was and the draft is gone. The draft ends in `.part`.
    """
    with writing(path):
        if _is_special(path):
            yield path
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name[:40]}.{uuid.uuid4().hex[:12]}.part")
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def spooling(path: Path) -> Iterator[IO[bytes]]:
    """As `replacing`, for a block that takes long. Until it ends the file has no name, so a process
    that is killed meanwhile leaves nothing behind."""
    with writing(path):
        if _is_special(path):
            with path.open("wb") as stream:
                yield stream
            return
        with tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent) as spool:
            yield spool
            spool.seek(0)
            with replacing(path) as draft, draft.open("wb") as file:
                shutil.copyfileobj(spool, file)


def _is_special(path: Path) -> bool:
    """A pipe or a device is there to be written to, not replaced."""
    return path.exists() and not path.is_file()


def write_file(path: Path, content: str | bytes) -> None:
    """Text is written as UTF-8, with the line ends that it has."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name `path` in any error of the system's that the block meets."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None
