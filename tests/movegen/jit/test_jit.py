"""The compile layer, against each way in which numba's own cache has been seen to go wrong."""

import os
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest

from movegen.jit import U64, Array, Record, address_of, aligned_zeros, inline, kernel, u64

PROGRAM = """
import sys
from helper import step
from movegen.jit import kernel, routine

@routine
def descend(depth: int, first: bool) -> int:
    return step(0) if depth == 0 else descend(depth - 1, False) + descend(0, True)

@kernel
def total(depth: int) -> int:
    return descend(depth, True)

print(total(3), "numba" in sys.modules)
"""
HELPER = "from movegen.jit import inline\n@inline\ndef step(x: int) -> int:\n    return x + {}\n"


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        (folder / "program.py").write_text(PROGRAM)
        self.set_step(1)

    def set_step(self, step):
        (self.folder / "helper.py").write_text(HELPER.format(step))

    def start(self, script="program.py", **variables):
        environment = {**os.environ, "ZERMELO_CACHE_DIR": str(self.cache), **variables}
        command = [sys.executable, "-B", script]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=self.folder, env=environment, text=True, **pipes)

    def run(self, script="program.py", **variables):
        return self.start(script, **variables).communicate(timeout=120)[0].strip()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.slow
def test_the_cache_serves_recursion_and_notices_edits_and_damage(project):
    assert project.run() == "4 True"
    assert project.run() == "4 False"
    (stored,) = project.cache.glob("*.object")
    stored.write_bytes(stored.read_bytes()[:-20] + bytes(20).replace(b"\0", b"\xcc"))
    assert project.run() == "4 True"
    project.set_step(2)
    assert project.run() == "8 True"


def test_processes_that_start_together_share_one_compile(project):
    outputs = [p.communicate(timeout=120)[0].strip() for p in [project.start() for _ in range(4)]]
    assert sorted(outputs) == ["4 False"] * 3 + ["4 True"]


def test_a_cache_that_cannot_be_written_costs_only_a_compile(project):
    project.cache.write_text("a file stands where the folder should")
    assert project.run() == "4 True"


def test_shipped_code_is_used_and_the_cache_is_left_alone(project):
    (project.folder / "download.py").write_text(
        "import pathlib\nfrom movegen.jit import shipped\n"
        "shipped.FOLDER = pathlib.Path('shipped')\n"
        "shipped.builds = lambda: [shipped.Build('any', 'generic')]\n"
        "import program"
    )
    assert project.run("download.py", NUMBA_CPU_NAME="generic") == "4 True"
    project.cache.rename(project.folder / "shipped")
    assert project.run("download.py") == "4 False"
    assert not project.cache.exists()


@pytest.mark.slow
def test_like_named_kernels_compiled_apart_load_together(project):
    for name, value in (("one", 1), ("two", 2)):
        source = (
            f"from movegen.jit import kernel\n@kernel\ndef f() -> int:\n    return {value}\nf()"
        )
        (project.folder / f"{name}.py").write_text(source)
        (project.folder / "use.py").write_text(f"import {name}")
        assert project.run("use.py") == ""
    both = "import sys, one, two; print(one.f(), two.f(), 'numba' in sys.modules)"
    (project.folder / "use.py").write_text(both)
    assert project.run("use.py") == "1 2 False"


@pytest.mark.parametrize("index", [3, -1])
def test_bounds_checks_name_the_function(project, index):
    (project.folder / "stray.py").write_text(
        "import numpy as np\nfrom movegen.jit import kernel\nTABLE = np.arange(3)\n"
        f"@kernel\ndef read(i: int) -> int:\n    return TABLE[i]\nprint(read({index}))"
    )
    assert "out of bounds in __main__.read" in project.run("stray.py", NUMBA_BOUNDSCHECK="1")


class Inner(Record):
    small: Annotated[int, np.int8]
    row: Annotated[Array, np.int16, 32]


class Outer(Record):
    word: U64
    inner: Inner


@inline
def _masked(word: U64) -> U64:
    return word & -2


@kernel
def _shift_down(outer: Outer) -> U64:
    outer.inner.row[31] = outer.inner.small
    return _masked(outer.word) >> u64(1) if (is_set := outer.inner.small) else u64(is_set)


def test_records_are_shared_and_annotations_keep_words_unsigned():
    outer = Outer.new()
    outer.word, outer.inner.small = 2**64 - 1, -5
    assert _shift_down(outer) == 2**63 - 1
    assert outer.inner.row[31] == -5
    assert outer.inner.row.ctypes.data % 64 == 0


def test_only_kernels_can_be_called_from_python():
    with pytest.raises(TypeError, match="not a kernel"):
        _masked(1)


@pytest.mark.parametrize("count", [1, 1000, 1 << 17, (1 << 18) + 1])
def test_memory_of_any_size_is_aligned_blank_and_writable(count):
    words = aligned_zeros(count, np.uint64)
    assert (len(words), address_of(words) % 64, words.any()) == (count, 0, False)
    words[:] = 1
    assert words.sum() == count


def test_more_memory_than_there_is_raises_memory_error():
    with pytest.raises(MemoryError):
        aligned_zeros(1 << 58, np.uint64)
