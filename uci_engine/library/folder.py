"""Where a person's library is."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path

import platformdirs

from movegen.errors import InputError
from uci_engine.library.database import DAMAGE_NOTICE
from uci_engine.library.library import Library
from uci_engine.library.migration import migrate

LIBRARY_FILE = "library.sqlite"


def default_folder() -> Path:
    if chosen := os.environ.get("ZERMELO_DATA_DIR"):
        return Path(chosen)
    try:
        return platformdirs.user_data_path("zermelo", appauthor=False)
    except RuntimeError:
        raise InputError("this user has no home folder; name one in ZERMELO_DATA_DIR") from None


def open_library(
    folder: str | os.PathLike[str] | None = None, on_notice: Callable[[str], object] = warnings.warn
) -> Library:
    """By default the one that the interfaces use. Raises `FileError` if it cannot be used.
    `on_notice` is told, once, what became of a library that was damaged."""
    path = Path(folder) if folder else default_folder()
    library = Library(path / LIBRARY_FILE)
    migrate(path, library)
    if notice := library.recall(DAMAGE_NOTICE, str, ""):
        on_notice(notice)
        library.forget(DAMAGE_NOTICE)
    return library
