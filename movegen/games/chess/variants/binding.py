"""Compiling chess's kernels again, with some of the functions that they reach replaced."""

from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from movegen.jit import Kernel
from movegen.jit.functions import Routine


def rebound(
    module: dict[str, Any], replacements: Mapping[Any, Any], entries: Sequence[Kernel]
) -> list[Kernel]:
    """The kernels as they would be if every call of a key went to its value, as with a method that
    is overridden. Only a replacement itself still reaches the function that it replaces.

    The copies belong to `module`, which is a `globals()`. A kernel that reaches nothing that is
    replaced is not copied, and so is not compiled again.
    """
    home = {"__name__": module["__name__"], "__kernels__": module.setdefault("__kernels__", {})}
    exported = [replacements.get(entry, entry) for entry in entries]
    copies: dict[Routine, Any] = {}

    def bound(original: Routine) -> Any:
        if original in copies:
            return copies[original]
        copies[original] = original
        changed = {}
        for name, callee in original.references.items():
            if isinstance(callee, Routine):
                meant = replacements.get(callee, callee)
                if (copy := bound(callee if meant is original else meant)) is not callee:
                    changed[name] = copy
        if changed or (original in exported and not original.is_exported):
            source = original.function
            function = FunctionType(source.__code__, source.__globals__ | changed | home)
            function.__annotations__ = source.__annotations__
            function.__qualname__ = original.symbol
            copies[original] = (
                Kernel(function)
                if original in exported
                else Routine(function, always_inline=original.always_inline)
            )
        return copies[original]

    return list(map(bound, exported))
