"""Compiling chess's kernels again with a variant's rules in place of the standard ones.

`generate.py`, `play.move_pieces`, FEN and SAN are shared. A variant replaces what it needs of:

    legality.generate, is_legal    which moves are allowed
    legality.placement_fault       which positions may be set up
    play.move_pieces               a move's effect; a subclass of `Board` holds any further state
    play.settle                    checks, en passant and draws

It then writes its own `outcome` kernel. Standard chess pays nothing for any of this.
"""

from collections.abc import Mapping
from types import FunctionType
from typing import Any

from movegen.jit import Kernel
from movegen.jit.functions import Routine, reachable


def rebound(module: dict[str, Any], own: Mapping[Any, Any], *kernels: Kernel) -> list[Kernel]:
    """Copies of `kernels` that call each value of `own` wherever they would have called its key.
    The values themselves may still call the keys. `module` is the variant's `globals()`."""
    copies = dict(own)
    home = {"__name__": module["__name__"], "__kernels__": module.setdefault("__kernels__", {})}

    def copy_of(original: Any) -> Any:
        if isinstance(original, Routine) and original not in copies:
            copies[original] = original
            if own.keys() & reachable([original]):
                scope = original.function.__globals__ | home
                function = FunctionType(original.function.__code__, scope)
                function.__annotations__ = original.function.__annotations__
                function.__qualname__ = original.symbol
                copies[original] = (
                    Kernel(function)
                    if original.is_exported
                    else Routine(function, always_inline=original.always_inline)
                )
                scope |= {name: copy_of(value) for name, value in original.references.items()}
        return copies[original] if isinstance(original, Routine) else original

    return list(map(copy_of, kernels))
