"""Compile the code that a wheel or the download comes with, for each processor that it serves.

It runs in the Python that will use the code, whose version goes into the object files' names.
"""

import argparse
import hashlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from movegen.jit import Kernel, cache, shipped, target
from movegen.jit.functions import Routine
from uci_engine.catalogue.compiling import kernels
from uci_engine.catalogue.discovery import built_in
from uci_engine.catalogue.registry import DEFAULT_GAME, load_game

_PACKAGES = ("movegen", "eval", "search")
"""Those that hold the kernels of play. The tools in `bench` compile their own when they are run."""
_ROOT = Path(__file__).resolve().parents[2]


Plan: TypeAlias = Mapping[tuple[str, str], str | None]
"""For each processor, as `target.processor` gives it, the one game to compile; or None for all.
The plainest comes first, so that no instruction of a later one is shared with it."""


def download_plan() -> Plan:
    return {build.processor: None for build in reversed(shipped.builds())}


def wheel_plan() -> Plan:
    """Most wheels are installed where they are built, while somebody waits. So other processors get
    only the game that a client starts with, and compile the rest when they are played."""
    own = shipped.best_build(target.processor()[1])
    others = dict.fromkeys(download_plan(), DEFAULT_GAME)
    return {**others, own.processor if own else target.processor(): None}


def precompile(folder: Path, plan: Plan) -> None:
    """Fill `folder` as `shipped.FOLDER`. Each processor gets a process, since a module may choose
    its instructions as it is imported."""
    folder.mkdir(parents=True)
    python = (
        sys.executable,
        "-I" if sys.flags.isolated else "-P",
        "-m",
        "uci_engine.catalogue.precompile",
    )
    with tempfile.TemporaryDirectory() as scratch:
        for (cpu, features), game in plan.items():
            print(f"Compiling {game or 'every game'} for {cpu}", flush=True)
            only = ["--game", game] if game else []
            subprocess.run(
                [*python, folder, "--lowered", Path(scratch, "lowered"), *only],
                env={**os.environ, "NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features},
                check=True,
            )


def all_kernels() -> dict[str, list[Kernel]]:
    """By module."""
    for package in _PACKAGES:
        for path in sorted((_ROOT / package).rglob("*.py")):
            import_module(module_name(path.relative_to(_ROOT)))
    # A game may make its kernels as it is loaded, and a specialised one belongs to no module.
    needed = [kernel for name in built_in() for kernel in kernels(load_game(name), optional=True)]
    return {kernel.module: [kernel] for kernel in needed} | {
        name: list(family.values())
        for name, module in sorted(sys.modules.items())
        if name.partition(".")[0] in (*_PACKAGES, "uci_engine")
        and (family := vars(module).get("__kernels__"))
    }


def module_name(source: os.PathLike[str]) -> str:
    return ".".join(Path(source).with_suffix("").parts).removesuffix(".__init__")


def _compile_into(folder: Path, game: str | None) -> None:
    families = all_kernels()
    if game:
        families = {k.module: families[k.module] for k in kernels(load_game(game), optional=True)}
    for module, family in families.items():
        cache.object_code(module, family)
        name = cache.file_name(module, family)
        shutil.copyfile(cache.folder() / name, folder / name)


@contextmanager
def _sharing_lowered_code(file: Path) -> Iterator[None]:
    """numba's step is most of the work, and its result serves any processor."""
    from movegen.jit import compiler

    known: dict[bytes, list[bytes]] = pickle.loads(file.read_bytes()) if file.exists() else {}
    lower = compiler._bitcode

    def recall(function: Routine) -> list[bytes]:
        key = hashlib.sha256(cache.describe_routine(function)).digest()
        if key not in known:
            known[key] = lower(function)
        return known[key]

    vars(compiler)["_bitcode"] = recall
    yield
    file.write_bytes(pickle.dumps(known))


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lowered", type=Path, help="compile for one processor, sharing this file")
    parser.add_argument("--game", help="and only this game")
    arguments = parser.parse_args()
    if arguments.lowered:
        with _sharing_lowered_code(arguments.lowered):
            _compile_into(arguments.folder, arguments.game)
    else:
        precompile(arguments.folder, wheel_plan())


if __name__ == "__main__":
    _main()
