"""Compile every kernel of the games and the searches, for each processor that the download serves.

It runs in the Python that is to be frozen, since object files are named after that Python.
"""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from movegen.errors import InputError
from movegen.jit import Kernel, cache, shipped, target
from uci_engine.discovery import built_in
from uci_engine.registry import load_game
from uci_engine.warmup import kernels

_PACKAGES = ("movegen", "eval", "search")
"""Those that hold the kernels of play. The tools in `bench` compile their own when they are run."""
_ROOT = Path(__file__).resolve().parents[2]


def processors() -> list[str]:
    if platform.machine().lower() in ("x86_64", "amd64"):
        return list(shipped.X86_64)
    if sys.platform == "darwin":
        return list(shipped.APPLE)
    raise InputError(f"there is no download for {sys.platform} on {platform.machine()}")


def _modules_of(package: str) -> Iterator[str]:
    for path in sorted((_ROOT / package).rglob("*.py")):
        yield ".".join(path.relative_to(_ROOT).with_suffix("").parts).removesuffix(".__init__")


def all_kernels() -> dict[str, list[Kernel]]:
    """By module."""
    for package in _PACKAGES:
        for module in _modules_of(package):
            import_module(module)
    for name in built_in():
        kernels(load_game(name), optional=True)  # A game may make its kernels as it is loaded.
    return {
        name: list(family.values())
        for name, module in sorted(sys.modules.items())
        if name.partition(".")[0] in (*_PACKAGES, "uci_engine")
        and (family := vars(module).get("__kernels__"))
    }


def precompile(folder: Path) -> None:
    """Fill `folder` as `shipped.FOLDER`. One process does it all, so that numba's share of the work
    is done once."""
    *_, plainest = names = processors()
    os.environ.pop("NUMBA_CPU_FEATURES", None)
    _aim_at(plainest)  # Importing a module may run its kernels.
    families = all_kernels()
    for name in reversed(names):
        _aim_at(name)
        (folder / name).mkdir(parents=True)
        print(f"Compiling {len(families)} modules for {name}", flush=True)
        for module, family in families.items():
            cache.object_code(module, family)
            file = cache.file_name(module, family)
            shutil.copyfile(cache.folder() / file, folder / name / file)


def _aim_at(processor: str) -> None:
    os.environ["NUMBA_CPU_NAME"] = processor
    target.processor.cache_clear()
