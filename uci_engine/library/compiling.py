"""Compiling ahead what importing, searching and exporting need."""

from movegen.jit import Kernel
from uci_engine.catalogue.compiling import run_python
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.formats.archiving import archiving_of
from uci_engine.formats.printer import print_games
from uci_engine.formats.scanner import scan_games
from uci_engine.library.indexing import describe
from uci_engine.library.lookup import find_position


def kernels() -> list[Kernel]:
    """One from each module."""
    reader = filter(None, [archiving_of(DEFAULT_GAME).read_move])
    return [scan_games, *reader, describe, find_position, print_games]


def prepare() -> None:
    """In another process, so that a server goes on answering. Raises `InputError` if that fails."""
    if not all(kernel.is_compiled for kernel in kernels()):
        run_python("-P", "-c", f"import {__name__} as it; it.load()")
    load()


def load() -> None:
    for kernel in kernels():
        _ = kernel.address
