"""Object files on disk.

A file's name holds a hash of all that went into it, so it is never stale. It starts with a checksum
and appears by renaming, so it is never trusted when damaged or half written. A cache that cannot be
read or written costs a compile and nothing else. What was shipped is looked for first.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, get_args

import llvmlite
import numpy as np

from movegen.errors import FileError
from movegen.files import write_file
from movegen.jit import shipped, target
from movegen.jit.forking import delaying_forks
from movegen.jit.functions import Routine, reachable
from movegen.jit.memory import Record
from movegen.jit.refusals import explained

_FORMAT = b"zermelo object 1"
_CHECKSUM_BYTES = 32
_VERSIONS_KEPT = 12


def folder() -> Path:
    if chosen := os.environ.get("ZERMELO_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    try:
        return platformdirs.user_cache_path("zermelo", appauthor=False)
    except RuntimeError:  # A container's user may have no home, and so has nowhere to write.
        return Path(os.devnull)


def is_writable() -> bool:
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder(), buffering=0) as trial:
            trial.write(_FORMAT)
    except OSError:
        return False
    return True


def holds(module: str, kernels: Sequence[Routine]) -> bool:
    return _find(file_name(module, kernels)) is not None


def load(module: str, kernels: Sequence[Routine]) -> list[int]:
    """The addresses of one module's kernels, compiled now if they must be."""
    code = object_code(module, kernels)
    with delaying_forks():
        return target.link(code, [kernel.symbol for kernel in kernels])


def object_code(module: str, kernels: Sequence[Routine]) -> bytes:
    """Compiled now if it must be. It may be for a processor that this machine could not run."""
    name = file_name(module, kernels)
    code = _find(name)
    if code is None:
        with _one_compiler_at_a_time(folder() / f"{module}.lock"):
            code = _find(name)
            if code is None:
                code = _compile(kernels)
                _write(folder() / name, code)
                _forget_old_versions(module)
    return code


@delaying_forks()
def _compile(kernels: Sequence[Routine]) -> bytes:
    from movegen.jit.compiler import compile_object

    with explained(kernels):
        return compile_object(kernels)


@delaying_forks()
def file_name(module: str, kernels: Sequence[Routine]) -> str:
    return f"{module}-{_fingerprint(tuple(kernels), target.processor())}.object"


def _find(name: str) -> bytes | None:
    return _read(shipped.FOLDER / name) or _read(folder() / name)


def _read(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return code if checksum == _checksum(path, code) else None


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _write(path: Path, code: bytes) -> None:
    with suppress(FileError):
        write_file(path, _checksum(path, code) + code)


def _forget_old_versions(module: str) -> None:
    with suppress(OSError):
        versions = sorted(folder().glob(f"{module}-*.object"), key=os.path.getmtime)
        for path in versions[:-_VERSIONS_KEPT]:
            path.unlink()


@contextmanager
def _one_compiler_at_a_time(lock: Path) -> Iterator[None]:
    """Engines that start together share one compile."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            lock.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(lock))
        yield


@cache
def _fingerprint(kernels: tuple[Routine, ...], processor: tuple[str, str]) -> str:
    digest = hashlib.sha256(_FORMAT)
    # Each numba release needs its own llvmlite, whose version costs no import of numba.
    # The download is compiled by one build of Python and run by another, of the same version.
    tools = sys.version_info[:2], sys.platform, llvmlite.__version__, target.BOUNDS_CHECKS
    digest.update(repr((tools, processor)).encode())
    for name in ("compiler.py", "lowering.py", "target.py"):
        digest.update(Path(__file__).with_name(name).read_bytes())
    digest.update(_describe(kernels))
    for function in reachable(kernels):
        digest.update(describe_routine(function))
    return digest.hexdigest()[:20]


def describe_routine(function: Routine) -> bytes:
    signature = (*function.parameters.values(), function.result)
    body = function.llvm or function.function.__code__
    references = tuple(function.references.items())
    return _describe((function, function.always_inline, signature, body, references))


def _describe(value: Any) -> bytes:
    """Bytes that change whenever the value would compile differently."""
    match value:
        case int() | float() | str() | None:
            return repr(value).encode()
        case Routine():
            return value.symbol.encode()
        case tuple():
            return b"(" + b",".join(map(_describe, value)) + b")"
        case CodeType():
            return value.co_code + _describe((value.co_consts, value.co_names))
        case np.ndarray():
            return _describe((value.dtype.str, value.shape)) + hashlib.sha256(value.data).digest()
        case type() if issubclass(value, Record):
            return _describe_layout(value.dtype)
        case ModuleType() if value.__name__ not in ("math", "numpy"):
            raise TypeError(
                f"compiled code must import names from {value.__name__}, not the module"
            )
        case _ if get_args(value):
            return _describe(get_args(value))
        case _:
            return (getattr(value, "__name__", None) or repr(value)).encode()


@cache
def _describe_layout(dtype: np.dtype[Any]) -> bytes:
    return hashlib.sha256(repr(dtype).encode()).digest()
