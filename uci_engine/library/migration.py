"""Brings the files of release 0.1 into the library, and leaves them where they are.

Each is taken once, and again only if it changes. So a game that is deleted here stays deleted, and
one that is played on with the old release is not missed.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from movegen.errors import FileError, InputError
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.formats.saved import read_saved
from uci_engine.formats.text import read_text
from uci_engine.library.importing import import_games, sheet_of_saved
from uci_engine.library.library import Library
from uci_engine.library.listing import MINE
from uci_engine.library.scoresheet import date_tag
from uci_engine.library.settings import SettingsStore

_SEAT_SETTINGS = ("opponent", "rival")


def migrate(folder: Path, library: Library) -> list[str]:
    """Returns a sentence for each thing that could not be taken."""
    readers: dict[str, Callable[[Path, Library], list[str]]] = {
        "settings.json": _take_settings,
        "last-tournament.pgn": _take_tournament,
        "games/*.json": _take_game,
    }
    warnings = []
    for pattern, take in readers.items():
        # The oldest first, so that the latest game of each kind is the one to resume.
        for path in sorted(folder.glob(pattern), key=_age):
            try:
                faults = _take_once(path, library, take)
                warnings += [f"Part of {path} was passed over: {fault}." for fault in faults]
            except (InputError, OSError) as error:
                warnings.append(f"{path} has been left alone: {error}.")
    # A file that failed is tried again each time, but once is enough to be told.
    told = library.recall("migration warnings", list[str], list[str]())
    if warnings != told:
        with suppress(FileError):
            library.remember("migration warnings", warnings)
    return [warning for warning in warnings if warning not in told]


def _age(path: Path) -> tuple[bool, float]:
    return ".previous" not in path.name, path.lstat().st_mtime


def _take_once(
    path: Path, library: Library, take: Callable[[Path, Library], list[str]]
) -> list[str]:
    # The old release renames a game when another begins, so the name cannot identify it.
    key = f"migrated {hashlib.blake2b(path.read_bytes(), digest_size=16).hexdigest()}"
    if library.recall(key, bool, False):
        return []
    with library.transaction():
        if library.recall(key, bool, False):
            return []
        faults = take(path, library)
        library.remember(key, True)
    return faults


def _take_tournament(path: Path, library: Library) -> list[str]:
    imported = import_games(library, path, collection=MINE)
    return [*imported.skipped, *filter(None, [imported.cut_short])]


def _take_game(path: Path, library: Library) -> list[str]:
    saved = read_saved(path)
    if saved.moves or saved.start:
        sheet = sheet_of_saved(saved)
        sheet.tags["Date"] = date_tag(path.stat().st_mtime)
        library.add(sheet)
    return []


def _take_settings(path: Path, library: Library) -> list[str]:
    """Whatever its version, each value that still means something is kept."""
    try:
        values = msgspec.json.decode(read_text(path), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(f"it holds no settings ({error})") from None
    settings_store, faults = SettingsStore(library), []
    values.pop("version", None)
    if "side" in values:
        values["sides"] = {str(values.get("game", DEFAULT_GAME)): values.pop("side")}
    for name, value in values.items():
        if name in _SEAT_SETTINGS and isinstance(value, list):
            value = dict(zip(("kind", "name"), value, strict=False))
        try:
            settings_store.change(**{name: value})
        except InputError as error:
            faults.append(str(error))
    return faults
