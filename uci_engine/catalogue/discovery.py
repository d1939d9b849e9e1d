"""Where manifests come from: this package, other installed packages, and files."""

import os
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from movegen.errors import GameError, quoted
from uci_engine.catalogue.manifest import Manifest

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "zermelo.games"
FILES_VARIABLE = "ZERMELO_GAMES"
"""Games' files, separated as in PATH. It is how a process's children learn of its games."""

_BUILT_IN_PACKAGE = "uci_engine.games"


@cache
def built_in() -> dict[str, Manifest]:
    folders = import_module(_BUILT_IN_PACKAGE).__path__
    names = (module.name for module in pkgutil.iter_modules(folders))
    found = {name: import_module(f"{_BUILT_IN_PACKAGE}.{name}").GAME for name in names}
    return dict(sorted(found.items(), key=lambda item: item[1].place))


@cache
def installed() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    return {point.name.lower(): point for point in sorted(points, key=lambda point: point.name)}


def from_entry_point(point: "EntryPoint") -> Manifest:
    source = f"the installed game {point.name} ({point.value})"
    with blaming(source):
        return _manifest_in(point.load(), source)


def listed_files() -> list[Path]:
    return list(map(Path, filter(None, os.environ.get(FILES_VARIABLE, "").split(os.pathsep))))


def list_file(path: Path) -> None:
    """The latest file comes last, so that it wins a name that two of them want."""
    files = [*(other for other in listed_files() if other != path), path]
    os.environ[FILES_VARIABLE] = os.pathsep.join(map(str, files))


def from_file(path: Path) -> Manifest:
    """Runs the file, unless it is as it was when last run."""
    try:
        source = path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise GameError(f"cannot read the game's file {quoted(str(path))}: {cause}") from None
    return _run(path, source)


@cache
def _run(path: Path, source: bytes) -> Manifest:
    # Python's own bytecode cache would miss an edit made within a second of the last.
    stem = "".join(filter(str.isalnum, path.stem.encode("ascii", "ignore").decode()))
    module = ModuleType(f"zermelo_game_{stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # It may import its neighbours, as a script can.
    with blaming(str(path)):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return _manifest_in(module, str(path))


def _manifest_in(found: Any, source: str) -> Manifest:
    manifest = getattr(found, "GAME", None) if isinstance(found, ModuleType) else found
    if not isinstance(manifest, Manifest):
        raise GameError(f"{source} defines no game; it needs GAME = Manifest(rules, knowledge)")
    return manifest


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Turn a fault in somebody's game into one line that says where it is."""
    try:
        yield
    except GameError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join([f", line {f.lineno}" for f in frames if f.filename == source][-1:])
        raise GameError(f"{source}{line}: {type(error).__name__}: {error}") from error
