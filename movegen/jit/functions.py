"""The decorators that mark a function for compiling. They do no work until a kernel is used."""

import dis
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from types import CodeType
from typing import Any, ClassVar, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


class Routine:
    """A function that only compiled code can call."""

    is_exported: ClassVar[bool] = False
    replaces: "Routine | None" = None
    """Another of the same symbol, which is left out of whatever reaches this one first."""
    llvm_globals = ""
    """Definitions that `llvm` uses."""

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


def inline(function: _Function) -> _Function:
    """Compile a small function into each of its callers."""
    return cast(_Function, Routine(function, always_inline=True))


def routine(function: _Function) -> _Function:
    """Compile a function for other compiled functions to call."""
    return cast(_Function, Routine(function))


def intrinsic(llvm: str) -> Callable[[_Function], _Function]:
    """Give a function's body as LLVM IR, in which `%name` is the parameter of that name."""

    def declare(function: _Function) -> _Function:
        return cast(_Function, Routine(function, always_inline=True, llvm=llvm))

    return declare


def reachable(kernels: Sequence[Routine]) -> list[Routine]:
    """The kernels and everything that they call, in a repeatable order."""
    found, seen = list(kernels), set[Routine | None](kernels)
    for caller in found:
        for value in caller.references.values():
            if isinstance(value, Routine) and value not in seen:
                found.append(value)
                seen |= {value, value.replaces}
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
