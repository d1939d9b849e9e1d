"""Scratch memory: a record on the stack of the compiled function that asks for it."""

from functools import cached_property
from typing import Any, TypeVar

from movegen.jit.memory import CACHE_LINE, Record

LARGEST_SCRATCH = 1 << 16
"""Bytes. A thread's stack may be as small as half a megabyte."""

_Kind = TypeVar("_Kind", bound=Record)


class _Scratch:
    """`scratch(Kind)` gives a zeroed record of that kind, which lasts until the function that
    called it returns. Every call and every thread has its own."""

    __name__ = "scratch"

    def __call__(self, kind: type[_Kind]) -> _Kind:
        return kind.new()

    @cached_property
    def _numba_type_(self) -> Any:
        """numba asks for this as it compiles, so no other process need import it."""
        import numba
        from llvmlite import ir
        from numba.core import cgutils
        from numba.core.registry import cpu_target

        @numba.extending.intrinsic
        def allocate(typing_context: Any, kind: Any) -> Any:
            # In compiled code a record's class is a function from an address to the record.
            record = kind.templates[0].cases[0].return_type
            if record.size > LARGEST_SCRATCH:
                raise ValueError(f"scratch has at most {LARGEST_SCRATCH} bytes, not {record.size}")

            def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
                with builder.goto_entry_block():
                    memory = builder.alloca(ir.ArrayType(ir.IntType(8), record.size))
                    memory.align = CACHE_LINE
                cgutils.memset(builder, memory, ir.IntType(64)(record.size), 0)
                return builder.bitcast(memory, context.get_value_type(record))

            return record(kind), generate

        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(allocate)


scratch = _Scratch()
