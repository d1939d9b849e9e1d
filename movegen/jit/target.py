"""The machine that code is compiled for, and loading object files into this process."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from movegen.jit import shipped

BOUNDS_CHECKS = os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")

# Machine code lives as long as the engine that loaded it.
_engines: list[Any] = []


@cache
def processor() -> tuple[str, str]:
    """The CPU's name and features: those that numba's variables name, or else the best for which
    compiled code was shipped, or else the host's."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if name := os.environ.get("NUMBA_CPU_NAME"):
        return name, features or ""
    if features is None:
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            features = ""
    return shipped.best_processor(features) or (llvm.get_host_cpu_name(), features)


def machine() -> Any:
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        cpu=name, features=features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


def entry_symbol(symbol: str) -> str:
    return f"entry.{symbol}"


def link(object_code: bytes, symbols: Sequence[str]) -> list[int]:
    """Load an object file and return its kernels' addresses.

    Each file gets a linker of its own, so that names in different files cannot collide.
    """
    engine = llvm.create_mcjit_compiler(
        llvm.parse_assembly("", context=llvm.create_context()), machine()
    )
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
    engine.finalize_object()
    _engines.append(engine)
    return [engine.get_function_address(entry_symbol(symbol)) for symbol in symbols]
