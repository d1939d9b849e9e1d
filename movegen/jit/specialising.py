"""A second compilation of a kernel, for records whose contents are known beforehand.

Code that serves every game reads its settings from memory, and calls the game by address. With
those records as constants, LLVM drops the techniques that are off, and makes the calls directly.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from movegen.jit.functions import Routine
from movegen.jit.kernels import Kernel
from movegen.jit.target import entry_symbol

Word = int | Kernel
"""A kernel stands for its address, as `intrinsics.call` takes it."""


class Specialised(Kernel):
    """A kernel in which each inline function in `records` gives a constant record of those words.

    `name` tells its file in the cache from those of other specialisations.
    """

    def __init__(self, kernel: Kernel, name: str, records: Mapping[Any, Sequence[Word]]) -> None:
        Routine.__init__(self, kernel.function)
        self.module, self._address, self._family = f"{kernel.module}.{name}", 0, {}
        constants = {getter.symbol: _Constant(getter, words) for getter, words in records.items()}
        self.references = constants | kernel.references


class _Constant(Routine):
    def __init__(self, getter: Routine, words: Sequence[Word]) -> None:
        table = f'@"{getter.symbol}.constant"'
        super().__init__(getter.function, always_inline=True, llvm=f"ret ptr {table}")
        self.replaces = getter
        self.references = {str(index): word for index, word in enumerate(words)}
        items = ", ".join(
            f'i64 ptrtoint (ptr @"thunk.{word.symbol}" to i64)'
            if isinstance(word, Kernel)
            else f"i64 {word}"
            for word in words
        )
        thunks = (_thunk(word) for word in dict.fromkeys(words) if isinstance(word, Kernel))
        definition = f"{table} = private constant [{len(words)} x i64] [{items}]"
        self.llvm_globals = "\n".join([definition, *thunks])


def _thunk(kernel: Kernel) -> str:
    """A call by address has three arguments and a result, and LLVM inlines only an exact match."""
    entry, result = f'@"{entry_symbol(kernel.symbol)}"', "void" if kernel.result is None else "i64"
    arguments = ", ".join(f"i64 %{name}" for name in "abc"[: len(kernel.parameters)])
    call = f"call {result} {entry}({arguments})"
    body = f"{call} ret i64 0" if kernel.result is None else f"%r = {call} ret i64 %r"
    return f"""declare {result} {entry}({arguments})
        define private i64 @"thunk.{kernel.symbol}"(i64 %a, i64 %b, i64 %c) {{ {body} }}"""
