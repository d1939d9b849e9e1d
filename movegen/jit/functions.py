"""The decorators that mark a function for compiling. They do no work until a kernel is used."""

import ctypes
import dis
import inspect
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import CodeType
from typing import Any, TypeVar, cast

import numpy as np

from movegen.jit.memory import U64, Pointer, Record

_Function = TypeVar("_Function", bound=Callable[..., Any])

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]

_kernels_by_module: dict[str, dict[str, "Kernel"]] = defaultdict(dict)
_loading: dict[str, threading.Lock] = defaultdict(threading.Lock)


class Routine:
    """A function that only compiled code can call."""

    def __init__(self, function: Any, *, always_inline: bool = False, llvm: str = "") -> None:
        self.function = function
        self.always_inline = always_inline
        self.llvm = llvm
        self.symbol = f"{function.__module__}.{function.__qualname__}"
        self.__doc__ = function.__doc__

    @cached_property
    def parameters(self) -> dict[str, Any]:
        annotations = inspect.get_annotations(self.function, eval_str=True)
        code = self.function.__code__
        return {name: annotations[name] for name in code.co_varnames[: code.co_argcount]}

    @cached_property
    def result(self) -> Any:
        return inspect.get_annotations(self.function, eval_str=True)["return"]

    @cached_property
    def references(self) -> dict[str, Any]:
        """The module-level values that the function uses."""
        namespace = self.function.__globals__
        names = () if self.llvm else _global_names(self.function.__code__)
        return {name: namespace[name] for name in names if name in namespace}

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.symbol} is not a kernel: only compiled code can call it")


class Kernel(Routine):
    """A function that Python can call too, and that has an address."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self.module: str = function.__module__
        self._address = 0
        _kernels_by_module[self.module][self.symbol] = self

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
        return list(_kernels_by_module[self.module].values())

    @cached_property
    def _foreign(self) -> Callable[..., Any]:
        c_types = (_c_type(annotation) for annotation in self.parameters.values())
        return ctypes.CFUNCTYPE(_c_type(self.result), *c_types)(self.address)

    def __call__(self, *arguments: Any) -> Any:
        return self._foreign(*arguments)


def inline(function: _Function) -> _Function:
    """Compile a small function into each of its callers."""
    return cast(_Function, Routine(function, always_inline=True))


def routine(function: _Function) -> _Function:
    """Compile a function for other compiled functions to call."""
    return cast(_Function, Routine(function))


def kernel(function: Callable[..., Any]) -> Kernel:
    """Compile a function for Python, for other compiled functions, and for calls by address."""
    return Kernel(function)


def intrinsic(llvm: str) -> Callable[[_Function], _Function]:
    """Give a function's body as LLVM IR, in which `%name` is the parameter of that name."""

    def declare(function: _Function) -> _Function:
        return cast(_Function, Routine(function, always_inline=True, llvm=llvm))

    return declare


def reachable(kernels: Sequence[Routine]) -> list[Routine]:
    """The kernels and everything that they call, in a repeatable order."""
    found = list(kernels)
    for caller in found:
        for value in caller.references.values():
            if isinstance(value, Routine) and value not in found:
                found.append(value)
    return found


def _global_names(code: CodeType) -> Iterator[str]:
    # `co_names` alone would mix in attribute names, and `dis` is slow enough to delay start-up.
    high_bits = 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high_bits | argument) >> 1]
        high_bits = (high_bits | argument) << 8 if operation == dis.EXTENDED_ARG else 0
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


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
