"""Hostile files on their whole way through the library: scanner, packed moves, index and printer.

Those work on bare addresses, which numba's bounds checks do not see. So here each of their arrays
ends at a page that may not be touched, and one byte too many kills the process.
"""

import ctypes
import mmap
import random
import sqlite3
import sys
from contextlib import closing, suppress
from types import SimpleNamespace

import numpy as np
import pytest

from movegen.errors import FileError, InputError
from tests.mangling import TRIES, check_message, mangle, mangle_bytes
from tests.uci_engine.formats.test_dialects import BOARD
from tests.uci_engine.formats.test_scanner import annotated, spoiled
from tests.uci_engine.library.archives import KINDS, random_games, text_of
from uci_engine.formats import packed, printer, scanner
from uci_engine.library import (
    Filter,
    explore,
    export_games,
    games,
    import_games,
    indexing,
    open_library,
    positions,
    search,
    volumes,
    write_book,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fences need mprotect")

GGF = (
    "(;GM[Othello]PB[Ann]PW[Bob]RE[-12.00:r]DT[2004.09.18_05:54]TI[15:00/2]TY[8]"
    f"{BOARD}B[F5//1.2]W[d6/-2.00/1:00]B[c3]W[D3];)\n"
)
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "
DENSE = {
    "games": '[A ""]\n*\n' * 3000,
    "tags": "".join(f'[T{n} ""]\n' for n in range(900)) + "*\n",
    "too many tags": "".join(f'[T{n} "{n}"]\n' for n in range(10_000)) + "*\n",
    "a long value": f'[A "{"x" * 1000}"]\n*\n[A "{"x" * 10_000}"]\n*\n',
    "plies": f'[A ""]\n{SHUFFLE * 500}*\n',
    "glyphs": f'[A ""]\ne4{"$1" * 20_000} *\n',
    "marks": f'[A ""]\n{SHUFFLE.replace(" ", "! ") * 400}*\n',
    "clocks": '[A ""]\n' + SHUFFLE.replace(" ", "{[%clk 99:99:99.999]}", 1) * 400 + "*\n",
    "a long comment": f'[A ""]\ne4 {{{"x" * 100_000}}} *\n',
}
"""The most of each thing that so many bytes can hold, at its limit or past it."""


@pytest.fixture(autouse=True)
def fences(monkeypatch):
    """Its list keeps the memory, of which compiled code may hold only the address."""
    kept = []

    def zeros(shape, dtype=float):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        end = size + -size % mmap.PAGESIZE
        kept.append(pages := np.frombuffer(mmap.mmap(-1, end + mmap.PAGESIZE), np.uint8))
        assert not ctypes.CDLL(None).mprotect(ctypes.c_void_p(pages.ctypes.data + end), 1, 0)
        return pages[end - size : end].view(dtype).reshape(shape)

    def as_array(data):
        fenced = zeros(len(data), np.uint8)
        fenced[:] = np.frombuffer(data, np.uint8)
        return fenced

    numpy = SimpleNamespace(**vars(np) | {"zeros": zeros, "empty": zeros})
    for module in (scanner, printer, packed, indexing, volumes, positions):
        monkeypatch.setattr(module, "np", numpy)
        monkeypatch.setattr(module, "as_array", as_array)
    return kept


def stored(library):
    return sorted((it.record.game, it.record.main_line) for it in games(library))


def take_and_ask(folder, data):
    """Returns how many games were kept. They must come out again as they went in."""
    folder.mkdir()
    (folder / "in.pgn").write_bytes(data)
    with open_library(folder / "first") as first, open_library(folder / "second") as second:
        try:
            imported = import_games(first, folder / "in.pgn")
        except FileError as error:
            check_message(error)
            return 0
        for skipped in imported.skipped:
            check_message(skipped)
        assert search(first).total == imported.added
        assert search(first, Filter(words="no such word")).total == 0
        assert explore(first, Filter(moves=["f3"])).games <= explore(first).games
        with suppress(InputError):  # It may have no move.
            write_book(first, folder / "book.bin")
        if export_games(first, folder / "out.pgn"):
            import_games(second, folder / "out.pgn")
        assert {*map(repr, stored(second))} == {*map(repr, stored(first))}
        return imported.added


@pytest.mark.parametrize("kind", DENSE)
def test_files_as_dense_as_can_be(kind, tmp_path):
    assert take_and_ask(tmp_path / "dense", DENSE[kind].encode())


def test_mangled_files(tmp_path, fences):
    sources, kept = [random_games(12, kind, 50) for kind in KINDS], 0
    for seed in range(TRIES // 10):
        chance = random.Random(seed)
        texts = [annotated(game, chance) for game in chance.choice(sources)] * 3
        if seed % 5 == 4:
            texts = [GGF] * 30
        # One byte that is not UTF-8 sends its game to the tolerant reader, so most stay text.
        odd = [chance.choice((spoiled(it, chance), mangle(it, texts, chance))) for it in texts]
        data = texts[0].encode() + mangle_bytes("".join(odd).encode(errors="replace"), chance)
        kept += take_and_ask(tmp_path / str(seed), data)
        fences.clear()
    assert kept > TRIES // 5


def test_damaged_parts_are_noticed_or_do_no_harm(library, take, tmp_path, fences):
    take(text_of(random_games(60)))
    question = Filter(moves=["f3"])
    expected = explore(library, question), stored(library)
    for seed in range(TRIES // 10):
        chance, folder = random.Random(seed), tmp_path / str(seed)
        folder.mkdir()
        with (
            closing(sqlite3.connect(tmp_path / "data" / "library.sqlite")) as sound,
            closing(sqlite3.connect(folder / "library.sqlite")) as db,
        ):
            sound.backup(db)
            parts = db.execute("SELECT id, data FROM parts ORDER BY id").fetchall()
            id, data = chance.choice(parts[: chance.choice((volumes.PRINTS + 1, None))])
            with db:
                db.execute(
                    "UPDATE parts SET data = ? WHERE id = ?", (mangle_bytes(data, chance), id)
                )
        notices = []
        with open_library(folder, notices.append) as damaged:
            assert notices or (explore(damaged, question), stored(damaged)) == expected
        assert len(notices) == len(list(folder.glob("library-damaged-*.sqlite")))
