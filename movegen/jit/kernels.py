"""Compiled functions that Python can call."""

import ctypes
import os
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from movegen.jit.functions import Routine
from movegen.jit.keeping import kept_property
from movegen.jit.memory import U64, Pointer, Record

_loading: dict[str, threading.Lock] = defaultdict(threading.Lock)
if hasattr(os, "register_at_fork"):
    # A child lacks the threads that hold them.
    os.register_at_fork(after_in_child=_loading.clear)


class Kernel(Routine):
    """A function that Python can call too, and that has an address."""

    is_exported = True

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self.module: str = function.__module__
        self._address = 0
        # Kept in the module itself, since a game's file that is run again is a new module with the
        # old one's name.
        self._family: dict[str, Kernel] = function.__globals__.setdefault("__kernels__", {})
        self._family[self.symbol] = self

    @property
    def address(self) -> int:
        """Where the machine code is. The first use loads or compiles the whole module's kernels."""
        with _loading[self.module]:
            if not self._address:
                from movegen.jit.cache import load

                kernels = self._siblings()
                for kernel, address in zip(kernels, load(self.module, kernels), strict=True):
                    kernel._address = address
        return self._address

    @property
    def is_compiled(self) -> bool:
        """Whether using it would be immediate."""
        return bool(self._address) or self.is_stored

    @property
    def is_stored(self) -> bool:
        """Whether using it would be immediate in a new process."""
        from movegen.jit.cache import holds

        return holds(self.module, self._siblings())

    def _siblings(self) -> list["Kernel"]:
        # A notebook may since have defined another of the same name.
        return list({**self._family, self.symbol: self}.values())

    @kept_property
    def _foreign(self) -> Callable[..., Any]:
        c_types = (_c_type(annotation) for annotation in self.parameters.values())
        return ctypes.CFUNCTYPE(_c_type(self.result), *c_types)(self.address)

    def __call__(self, *arguments: Any) -> Any:
        return self._foreign(*arguments)


def kernel(function: Callable[..., Any]) -> Kernel:
    """Compile a function for Python, for other compiled functions, and for calls by address."""
    return Kernel(function)


def _c_type(annotation: Any) -> Any:
    if annotation is None:
        return None
    if annotation == U64:
        return ctypes.c_uint64
    if issubclass(annotation, Pointer):
        return np.ctypeslib.ndpointer(annotation.item, flags="C_CONTIGUOUS")
    if issubclass(annotation, Record):
        return ctypes.c_void_p
    return ctypes.c_double if annotation is float else ctypes.c_int64
