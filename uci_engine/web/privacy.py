"""Keeping the host's folders out of what a guest is told."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from uci_engine.client.programs import split_command

_SEPARATOR = r"[\\/]+"
"""JSON and Python's own errors both double a backslash."""
_GUESTS_FOLDER = rf"(?:{_SEPARATOR}guests(?:{_SEPARATOR}[0-9a-f]{{32}})?)?"
"""Its name is its guest's secret, which a friend at their table must not learn."""


@lru_cache
def folders_in(command: str) -> tuple[Path, ...]:
    """Those of an engine's program and of its arguments."""
    paths = [Path(command)]
    with suppress(ValueError):
        paths += map(Path, split_command(command))
    return tuple(path.parent for path in paths if path.is_absolute())


def without_folders(text: str, folders: Iterable[Path]) -> str:
    """Plain text or JSON, with an ellipsis for each of these absolute paths."""
    for folder in sorted(folders, key=lambda it: -len(it.parts)):
        if folder.name and folder.name in text:
            path = _SEPARATOR.join(map(re.escape, re.split(_SEPARATOR, str(folder))))
            text = re.sub(rf"(?<![\w./-]){path}{_GUESTS_FOLDER}(?![\w-])", "…", text)
    return text
