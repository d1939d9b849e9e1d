"""Compiled code: how it is declared, built, cached and loaded.

Write a typed function and mark it `@inline`, `@routine` or `@kernel`. Its annotations are its
machine signature, so arguments and results are converted at every call and any function may call
any other, recursively too. Only kernels can be called from Python; they release the GIL.

numba turns each function into LLVM IR. All that a module's kernels reach is then linked and
optimised as one object file, which is cached under a hash of that code and its constants. A process
that finds the file never imports numba.

Compiled code checks no bounds (unless `NUMBA_BOUNDSCHECK=1`), allocates nothing, raises nothing and
has no negative indices or keyword arguments. It may use `np` scalar types, `math`, and module-level
numbers, tuples and arrays of under a million bytes, whose values are fixed when it is compiled. An
operation on a `U64` and a plain `int` gives an `int`, whose `>>` copies the sign bit: keep both
sides `U64`, with `u64(...)`. Parameters are numbers, records, pointers and vectors; a result may
also be a tuple.
"""

from movegen.jit.functions import inline, intrinsic, routine
from movegen.jit.keeping import kept, kept_property
from movegen.jit.kernels import Kernel, kernel
from movegen.jit.memory import (
    U64,
    Array,
    Bytes,
    Floats,
    Ints,
    Longs,
    Record,
    Shorts,
    Words,
    address_of,
    aligned_zeros,
    constant,
    i64,
    start_of,
    u64,
)

__all__ = [
    "U64",
    "Array",
    "Bytes",
    "Floats",
    "Ints",
    "Kernel",
    "Longs",
    "Record",
    "Shorts",
    "Words",
    "address_of",
    "aligned_zeros",
    "constant",
    "i64",
    "inline",
    "intrinsic",
    "kept",
    "kept_property",
    "kernel",
    "routine",
    "start_of",
    "u64",
]
