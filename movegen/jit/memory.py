"""The data that Python and compiled code share: records, pointers and unsigned words."""

import ctypes
import inspect
import mmap
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from movegen.jit.keeping import kept_property

CACHE_LINE = 64
_HUGE_PAGE = 2 << 20
_SMALL_RECORD = 4096
"""Up to this many bytes, making a numpy array takes longer than zeroing the memory."""

U64: TypeAlias = Annotated[int, np.uint64]
u64 = cast(Callable[[Any], int], np.uint64)
i64 = cast(Callable[[Any], int], np.int64)

if TYPE_CHECKING:
    Array: TypeAlias = Any
else:
    Array = np.ndarray

_PLAIN_TYPES = {int: np.int64, float: np.float64, bool: np.bool_}


def aligned_zeros(count: int, dtype: DTypeLike) -> Array:
    """An array that starts on a cache line. Raises `MemoryError` if there is no room."""
    size = count * np.dtype(dtype).itemsize
    if size >= _HUGE_PAGE // 2 and hasattr(mmap, "MADV_HUGEPAGE"):
        raw, alignment = _huge_pages(size + -size % _HUGE_PAGE + _HUGE_PAGE), _HUGE_PAGE
    else:
        raw, alignment = np.zeros(size + CACHE_LINE, np.uint8), CACHE_LINE
    start = -start_of(raw) % alignment
    return raw[start : start + size].view(dtype)


def start_of(data: Array) -> int:
    """`address_of`, several times sooner, for a plain, writable array that is not empty."""
    return ctypes.addressof(ctypes.c_char.from_buffer(data))


def _huge_pages(size: int) -> Array:
    """Tables that are read at random miss the address cache on small pages. A mapping of its own
    also goes back to the system when freed, where the allocator might keep it."""
    try:
        mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    except (OSError, OverflowError):
        raise MemoryError(f"cannot have {size >> 20} MB") from None
    with suppress(OSError):  # The kernel may be built without them.
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(mapping, np.uint8)


def constant(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A table for compiled code. It is read-only, because that code keeps a copy of its own."""
    table = np.array(values, dtype, order="C")
    table.flags.writeable = False
    return table


def address_of(data: Any) -> int:
    """Where a record, an array or a pointer's target begins. Works in compiled code too."""
    return int(data.address if isinstance(data, Record) else data.ctypes.data)


def dtype_of(annotation: Any) -> np.dtype[Any]:
    """The layout named by `int`, a record class, or `Annotated[_, item type, *shape]`."""
    if details := get_args(annotation):
        _, item, *shape = details
        return np.dtype((dtype_of(item), tuple(shape)))
    if issubclass(annotation, Record):
        return annotation.dtype
    return np.dtype(_PLAIN_TYPES.get(annotation, annotation))


class Record:
    """A C struct, declared by annotations; a subclass begins with its parent's fields.

        class Board(Record):
            key: U64
            cells: Annotated[Array, np.int8, 8, 8]

    `Board.new()` allocates one, zeroed. `Board(address)` looks at one that exists, in Python and
    in compiled code alike. Records are passed by reference.
    """

    dtype: ClassVar[np.dtype[Any]]
    _layout: ClassVar[tuple[tuple[str, np.dtype[Any], int], ...]] = ()
    _alignment: ClassVar[int] = 8
    _block: ClassVar[type[ctypes.Array[ctypes.c_char]]]

    def __init_subclass__(cls) -> None:
        end = max((offset + dtype.itemsize for _, dtype, offset in cls._layout), default=0)
        for name, annotation in inspect.get_annotations(cls).items():
            dtype = dtype_of(annotation)
            # Vector loads are slow across cache lines, so whole lines of data start on one.
            alignment = dtype.alignment if dtype.itemsize % CACHE_LINE else CACHE_LINE
            offset = end + -end % alignment
            end = offset + dtype.itemsize
            cls._layout += ((name, dtype, offset),)
            cls._alignment = max(cls._alignment, alignment)
            setattr(cls, name, _field(name, annotation, offset))
        names, formats, offsets = zip(*cls._layout, strict=True)
        size = end + -end % cls._alignment
        layout = {"names": names, "formats": formats, "offsets": offsets, "itemsize": size}
        cls.dtype = np.dtype(cast(Any, layout), align=True)
        cls._block = ctypes.c_char * (size + CACHE_LINE)

    def __init__(self, address: int, _owner: object = None) -> None:
        self.address = self._as_parameter_ = address
        memory = (ctypes.c_char * self.dtype.itemsize).from_address(address)
        # Views of fields outlive the record object, so the memory itself holds its owner.
        vars(memory)["owner"] = _owner
        self._memory = memoryview(memory)

    @classmethod
    def new(cls) -> Self:
        size = cls.dtype.itemsize
        if size > _SMALL_RECORD:
            owner = aligned_zeros(size, np.uint8)
            return cls(start_of(owner), owner)
        # Every move that Python plays makes one of these.
        block, record = cls._block(), object.__new__(cls)
        skipped = -(first := ctypes.addressof(block)) % CACHE_LINE
        record.address = record._as_parameter_ = first + skipped
        record._memory = memoryview(block)[skipped : skipped + size]
        return record

    @kept_property
    def _data(self) -> Array:
        return np.ndarray((), self.dtype, self._memory)

    def copy(self) -> Self:
        twin = self.new()
        twin.assign(self)
        return twin

    def assign(self, other: Self) -> None:
        ctypes.memmove(self.address, other.address, self.dtype.itemsize)

    def to_bytes(self) -> bytes:
        return self._memory.tobytes()

    def clear(self) -> None:
        ctypes.memset(self.address, 0, self.dtype.itemsize)


def _field(name: str, annotation: Any, offset: int) -> property:
    def write(record: Record, value: Any) -> None:
        record._data[name] = value

    if isinstance(annotation, type) and issubclass(annotation, Record):
        return property(lambda record: annotation(record.address + offset, record))
    if dtype_of(annotation).shape:
        return property(lambda record: record._data[name], write)
    # `struct` reads a number in a quarter of numpy's time, which shows in every search.
    unpack = struct.Struct(dtype_of(annotation).char).unpack_from
    return property(lambda record: unpack(record._memory, offset)[0], write)


class Pointer:
    """Memory whose size is not known when compiling, and so is never bounds-checked.

    Compiled code makes one with `Words(address)`. From Python, pass a kernel an array instead.
    """

    item: ClassVar[type]

    if TYPE_CHECKING:

        def __init__(self, address: int) -> None: ...
        def __getitem__(self, index: int) -> Any: ...
        def __setitem__(self, index: int, value: Any) -> None: ...


class Bytes(Pointer):
    item = np.uint8


class Shorts(Pointer):
    item = np.int16


class Ints(Pointer):
    item = np.int32


class Longs(Pointer):
    item = np.int64


class Words(Pointer):
    item = np.uint64


class Floats(Pointer):
    item = np.float32


class Vector:
    """A kind of value that exists only in compiled code; `vectors.py` has the kinds."""

    llvm: ClassVar[tuple[str, int]]
    """Each lane's LLVM type, and the number of lanes."""

    if TYPE_CHECKING:

        def __add__(self, other: Self) -> Self: ...
        def __sub__(self, other: Self) -> Self: ...
        def __mul__(self, other: Self) -> Self: ...
