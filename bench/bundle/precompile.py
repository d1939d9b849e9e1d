"""Compile every kernel of the games and the searches, for each processor that the download serves.

It runs in the Python that is to be frozen, whose version goes into the object files' names.
"""

import hashlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from movegen.jit import Kernel, cache, shipped
from movegen.jit.functions import Routine
from uci_engine.discovery import built_in
from uci_engine.registry import load_game
from uci_engine.warmup import kernels

_PACKAGES = ("movegen", "eval", "search")
"""Those that hold the kernels of play. The tools in `bench` compile their own when they are run."""
_ROOT = Path(__file__).resolve().parents[2]


def precompile(folder: Path) -> None:
    """Fill `folder` as `shipped.FOLDER`. Each processor gets a process, since a module may choose
    its instructions as it is imported."""
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        # The plainest comes first, so that no instruction of a later one is shared with it.
        for build in reversed(shipped.builds()):
            print(f"Compiling for {build.title}", flush=True)
            cpu, features = build.processor
            subprocess.run(
                [sys.executable, "-I", "-m", __name__, folder, Path(scratch, "lowered")],
                env={**os.environ, "NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features},
                check=True,
            )


def all_kernels() -> dict[str, list[Kernel]]:
    """By module."""
    for package in _PACKAGES:
        for path in sorted((_ROOT / package).rglob("*.py")):
            import_module(module_name(path.relative_to(_ROOT)))
    for name in built_in():
        kernels(load_game(name), optional=True)  # A game may make its kernels as it is loaded.
    return {
        name: list(family.values())
        for name, module in sorted(sys.modules.items())
        if name.partition(".")[0] in (*_PACKAGES, "uci_engine")
        and (family := vars(module).get("__kernels__"))
    }


def module_name(source: os.PathLike[str]) -> str:
    return ".".join(Path(source).with_suffix("").parts).removesuffix(".__init__")


def _compile_into(folder: Path) -> None:
    for module, family in all_kernels().items():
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


if __name__ == "__main__":
    with _sharing_lowered_code(Path(sys.argv[2])):
        _compile_into(Path(sys.argv[1]))
